// The assignment on a CPU, a block of 8x8 pixels at a time. Most centres are so far from a block
// that they cannot beat its own, whatever they look like, and are never compared with its pixels.
#pragma once

#include "superpixels/strip.h"

// A walk down the rows is too hard for the hardware to foresee.
#define PREFETCH_COLUMNS 48

#define OWN_CHOICE 4

// The nine centres of a cell, and the positions of the eight that are not its own.
typedef struct {
    local const Center* centers;
    float8 x, y;
} Rivals;

INLINE Rivals rivals_of(local const Center* centers) {
#define OTHERS(axis)                                                                               \
    (float8)(centers[0].position.axis, centers[1].position.axis, centers[2].position.axis,         \
             centers[3].position.axis, centers[5].position.axis, centers[6].position.axis,         \
             centers[7].position.axis, centers[8].position.axis)
    const Rivals rivals = {centers, OTHERS(x), OTHERS(y)};
    return rivals;
}

// How far each of `values` lies outside the range from `low` to `high`.
INLINE float8 distance_outside(float8 values, float low, float high) {
    const float8 nearest = values < low ? (float8)low : values > high ? (float8)high : values;
    return nearest - values;
}

// A bit for each rival that may get a key below one of `keys` between the positions `first` and
// `last`. The bound rounds as choice_keys does, so it is never too high.
INLINE uint rivals_within(Rivals rivals, int8 keys, float2 first, float2 last) {
    const int4 halves = max(keys.lo, keys.hi);
    const int worst = max(max(halves.x, halves.y), max(halves.z, halves.w));
    const float8 across = distance_outside(rivals.x, first.x, last.x);
    const float8 down = distance_outside(rivals.y, first.y, last.y);
    return lane_bits8(as_int8(fma(down, down, across * across)) <= (worst | CHOICE_MASK));
}

typedef struct {
    int8 colors[kSampleRows];
    int8 geometry[kSampleRows];
    int8 keys[kSampleRows];
} Block;

// The block's first pixel is `at`, and its pixels lie `step` apart. Those from row `rows` on repeat
// the last.
INLINE void assign_block(FEATURES, Grid grid, Strip strip, int2 at, int2 step, int rows,
                         Rivals rivals, Weights weights, Block* block) {
    const int width = grid.x.length;
    const int ahead = min(at.x + PREFETCH_COLUMNS, width - 1);
    const float8 x = convert_float8(at.x - strip.corner.x + LANES * step.x);
    const Center own = rivals.centers[OWN_CHOICE];
    Looks looks[kSampleRows];
    float y[kSampleRows];
    int8 worst = 0;
    for (int row = 0; row < kSampleRows; ++row) {
        const int source = at.y + min(row, rows - 1) * step.y;
        PREFETCH_FOR_READING(ROW(colors, source) + ahead);
        block->colors[row] = load_lanes(ROW(colors, source), at.x, step.x, width);
#if HAS_DEPTH
        PREFETCH_FOR_READING(ROW(geometry, source) + ahead);
        block->geometry[row] = load_lanes(ROW(geometry, source), at.x, step.x, width);
#endif
        y[row] = source - strip.corner.y;
        looks[row] =
            pixel_looks(block->colors[row], HAS_DEPTH ? block->geometry[row] : (int8)0, weights);
        block->keys[row] = choice_keys(looks[row], x, (float8)y[row], own, OWN_CHOICE, weights);
        worst = max(worst, block->keys[row]);
    }
    for (uint left =
             rivals_within(rivals, worst, (float2)(x.s0, y[0]), (float2)(x.s7, y[kSampleRows - 1]));
         left != 0; left &= left - 1) {
        const int choice = lowest_bit(left) + (lowest_bit(left) >= OWN_CHOICE);
        const Center center = rivals.centers[choice];
#pragma unroll 1
        for (int row = 0; row < kSampleRows; ++row) {
            block->keys[row] = min(block->keys[row], choice_keys(looks[row], x, (float8)y[row],
                                                                 center, choice, weights));
        }
    }
}
