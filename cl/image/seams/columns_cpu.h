// The layers in one row of a strip, with a vector's lanes for its columns.
#pragma once

#include "image/distance/exact/loops_cpu.h"
#include "image/seams/stack.h"

// Lane i is true where bit i is set.
INLINE short16 lanes_of(uint bits) {
    const ushort16 lanes = (ushort16)(0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200,
                                      0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000);
    return ((ushort16)(ushort)bits & lanes) == lanes;
}

INLINE void store_shorts(const Shorts* values, global ushort* to) {
    store_global_ushort16(values->halves[0], to);
    store_global_ushort16(values->halves[1], to + kHalfStrip);
}

// In the rest, the stack stands at a strip's first column.

INLINE uint covered_columns(const Stack stack, const struct LayerBox box) {
    return coverage_word(stack.coverage, box, stack.canvas_width, stack.x / kStripWidth, stack.y);
}

INLINE bool holds_row(const Stack stack, const struct LayerBox box) {
    return (uint)(stack.y - box.y) < (uint)box.height;
}

INLINE void store_weights(const Stack stack, const struct LayerBox box, const Shorts* values,
                          global ushort* weights) {
    const int left = layer_column(box, stack.canvas_width, stack.x);
    const int count = min((int)kStripWidth, stack.canvas_width - stack.x);
    weights += pixel_of(box, 0, stack.y - box.y);
    if (count == kStripWidth && left + kStripWidth <= box.width) {
        store_shorts(values, weights + left);
    } else if (left < box.width || left + count > stack.canvas_width) {
        for (int i = 0; i < count; ++i) {
            const int x = layer_column(box, stack.canvas_width, stack.x + i);
            if (x < box.width) {
                weights[x] = values->columns[i];
            }
        }
    }
}

// The layer's depths in the columns of `wanted`, which it covers. The others get any value.
INLINE void load_depths(const Stack stack, const struct LayerBox box, uint wanted, float* depths) {
    const int left = layer_column(box, stack.canvas_width, stack.x);
    global const float* row = stack.depths + pixel_of(box, 0, stack.y - box.y);
    if (left + kStripWidth <= box.width) {
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            depths[x] = row[left + x];
        }
        return;
    }
    for (int x = 0; x < kStripWidth; ++x) {
        depths[x] = wanted >> x & 1 ? row[layer_column(box, stack.canvas_width, stack.x + x)] : 0;
    }
}

// The three greatest depths in each column, or -1. Which of two equals is second never matters:
// either both have weight, or neither has.
typedef struct {
    float first[kStripWidth], second[kStripWidth], third[kStripWidth];
    int owner[kStripWidth], runner_up[kStripWidth];
    int owner_area[kStripWidth];
} Ranking;

// Layers come in their own order, so a later one needs a greater area to win a tie.
INLINE void rank_layer(const Stack stack, int layer, uint shared, Ranking* ranking) {
    const struct LayerBox box = stack.boxes[layer];
    const uint word = covered_columns(stack, box);
    if (word == 0) {
        return;
    }
    float depths[kStripWidth];
    load_depths(stack, box, word & shared, depths);
    const int area = stack.areas[layer];
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        const float found = (word & shared) >> x & 1 ? depths[x] : word >> x & 1 ? 0.0f : -1.0f;
        const float depth = found < stack.greatest ? found : stack.greatest;
        const float first = ranking->first[x];
        const float second = ranking->second[x];
        const float third = ranking->third[x];
        const int owner = ranking->owner[x];
        const int owner_area = ranking->owner_area[x];
        const int runner_up = ranking->runner_up[x];
        const bool wins = (depth > first) | ((depth == first) & (area > owner_area));
        const bool places = depth > second;
        ranking->third[x] = places ? second : depth > third ? depth : third;
        ranking->second[x] = wins ? first : places ? depth : second;
        ranking->first[x] = wins ? depth : first;
        ranking->runner_up[x] = wins ? owner : places ? layer : runner_up;
        ranking->owner[x] = wins ? layer : owner;
        ranking->owner_area[x] = wins ? area : owner_area;
    }
}

INLINE void rank_layers(const Stack stack, uint shared, Ranking* ranking) {
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        ranking->first[x] = ranking->second[x] = ranking->third[x] = -1;
        ranking->owner[x] = ranking->runner_up[x] = kNoOwner;
        ranking->owner_area[x] = INT_MAX;
    }
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        rank_layer(stack, stack.cell_layers[i], shared, ranking);
    }
}
