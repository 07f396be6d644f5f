// A coarser level's colour at the pixels of one row of the finer level. If such a pixel is covered,
// so are all those that count here: it went into each of them.
#pragma once

#include "image/blend/run.h"

typedef struct {
    struct Patch coarse;
    global const float4* colors;
    int rows[3]; // where they start in `colors`
    bool is_odd_row;
    int middle; // the coarse column around which the three below were read
    float4 before, at, after;
} Upsampler;

// The filter 1 4 6 4 1 meets three coarse pixels from an even fine one, and two from an odd one.
INLINE float4 interpolated(float4 before, float4 at, float4 after, bool is_odd) {
    return is_odd ? (at + after) * 0.5f : (before + after) * 0.125f + at * 0.75f;
}

// `y` is the finer level's row.
INLINE void start_upsampling(const struct Patch coarse, global const float4* colors, int y,
                             Upsampler* upsampler) {
    upsampler->coarse = coarse;
    upsampler->colors = colors;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        upsampler->rows[i] = clamp(y / 2 + i - 1 - coarse.y, 0, coarse.height - 1) * coarse.width;
    }
    upsampler->is_odd_row = y % 2 == 1;
    upsampler->middle = -3;
    upsampler->before = upsampler->at = upsampler->after = 0;
}

// `x` is the finer level's column. It is quickest for one column after another.
INLINE float3 upsampled(Upsampler* upsampler, int x) {
    const struct Patch coarse = upsampler->coarse;
    const int middle = x >> 1;
    const int moved = middle - upsampler->middle;
    for (int dx = moved == 0 ? 2 : moved == 1 ? 1 : -1; dx <= 1; ++dx) {
        const int next =
            coarse.closed ? middle + dx : clamp(middle + dx, 0, coarse.level_width - 1);
        global const float4* column = upsampler->colors + patch_column(coarse, next);
        upsampler->before = upsampler->at;
        upsampler->at = upsampler->after;
        upsampler->after = interpolated(column[upsampler->rows[0]], column[upsampler->rows[1]],
                                        column[upsampler->rows[2]], upsampler->is_odd_row);
    }
    upsampler->middle = middle;
    return interpolated(upsampler->before, upsampler->at, upsampler->after, x & 1).xyz;
}
