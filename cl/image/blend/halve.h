// Makes a layer's next coarser level, with the filter 1 4 6 4 1. The includer first declares the
// type Level, and these for a pixel of its patch:
//
//   float4 color_at(const Level*, int column, int row)   the colour times the coverage, and that
//   float mask_at(const Level*, int column, int row)
#pragma once

#include "image/blend/run.h"

enum { kTaps = 5 };

INLINE float tap(int index) {
    return index == 2 ? 0.375f : index % 2 == 1 ? 0.25f : 0.0625f;
}

// The rows of the finer patch that one coarse row is made of. One outside it weighs nothing.
typedef struct {
    int rows[kTaps];
    float weights[kTaps];
} RowFilter;

// The last five columns, each filtered down its rows.
typedef struct {
    float4 colors[kTaps];
    float masks[kTaps];
} ColumnWindow;

INLINE void slide_window(const Level* level, const RowFilter* filter, int column,
                         ColumnWindow* window) {
    float4 color = 0;
    float mask = 0;
    if (column >= 0) {
#pragma unroll
        for (int i = 0; i < kTaps; ++i) {
            color += color_at(level, column, filter->rows[i]) * filter->weights[i];
            mask += mask_at(level, column, filter->rows[i]) * filter->weights[i];
        }
    }
#pragma unroll
    for (int i = 0; i < kTaps; ++i) {
        window->colors[i] = i + 1 < kTaps ? window->colors[(i + 1) % kTaps] : color;
        window->masks[i] = i + 1 < kTaps ? window->masks[(i + 1) % kTaps] : mask;
    }
}

INLINE void halve_run(const Level* level, const struct Patch fine, const struct Patch coarse,
                      global float4* restrict colors, global float* restrict masks) {
    const Run run = own_run(coarse);
    RowFilter filter;
    ColumnWindow window;
#pragma unroll
    for (int i = 0; i < kTaps; ++i) {
        const int row = 2 * (coarse.y + run.row) + i - 2 - fine.y;
        filter.rows[i] = clamp(row, 0, fine.height - 1);
        filter.weights[i] = row == filter.rows[i] ? tap(i) : 0;
        window.colors[i] = 0;
        window.masks[i] = 0;
    }
    for (int column = run.first; column < run.end; ++column) {
        const int x = level_column(coarse, column);
        for (int dx = column == run.first || x == 0 ? -2 : 1; dx <= 2; ++dx) {
            slide_window(level, &filter, patch_column(fine, 2 * x + dx), &window);
        }
        float4 color = 0;
        float mask = 0;
#pragma unroll
        for (int i = 0; i < kTaps; ++i) {
            color += window.colors[i] * tap(i);
            mask += window.masks[i] * tap(i);
        }
        colors[run.row * coarse.width + column] = normalized(color);
        masks[run.row * coarse.width + column] = mask;
    }
}
