// The assignment on a CPU, a block of 8x8 pixels at a time. Most centres are so far from a block
// that they cannot beat its own, whatever their features, and are never compared with its pixels.
#pragma once

// A vector holds two rows of a block.
#define FEATURE_LANES 16
#include "image/superpixels/cluster/distance.h"

enum { kRowPairs = kSampleRows / 2 };

// A walk down the rows is too hard for the hardware to foresee.
enum { kPrefetchColumns = 48 };

// The nine centres of a cell, and the positions of the eight that are not its own.
typedef struct {
    local const Center* centers;
    float8 x, y;
} Rivals;

INLINE Rivals rivals_of(local const Center* centers) {
    const float16 positions =
        (float16)(centers[0].position, centers[1].position, centers[2].position,
                  centers[3].position, centers[5].position, centers[6].position,
                  centers[7].position, centers[8].position);
    const Rivals rivals = {centers, positions.even, positions.odd};
    return rivals;
}

// How far each of `values` lies outside the range from `low` to `high`.
INLINE float8 distance_outside(float8 values, float low, float high) {
    const float8 nearest = values < low ? (float8)low : values > high ? (float8)high : values;
    return nearest - values;
}

// What each rival costs at least between the positions `first` and `last`. This rounds as
// choice_keys does, so it is never too high.
INLINE float8 least_distances(Rivals rivals, float2 first, float2 last) {
    const float8 across = distance_outside(rivals.x, first.x, last.x);
    const float8 down = distance_outside(rivals.y, first.y, last.y);
    return fma(down, down, across * across);
}

// A bit for each rival that may get a key below one of `keys`.
INLINE uint rivals_within(float8 least, int8 keys) {
    return lane_bits8(as_int8(least) <= (greatest_lane(keys) | kChoiceMask));
}

typedef struct {
    int8 colors[kSampleRows];
    int8 geometry[kSampleRows];
    int8 keys[kSampleRows];
} Block;

// Eight rows from `at` on, whose pixels lie `step` apart. Those from row `rows` on repeat the last.
INLINE void load_block(IMAGE(const int, image), int2 at, int2 step, int rows, int width,
                       int8* block) {
    const long pitch = ROW(image, step.y) - ROW(image, 0);
    const int ahead = min(at.x + kPrefetchColumns, width - 1);
    global const int* row = ROW(image, at.y);
#pragma unroll
    for (int i = 0; i < kSampleRows; ++i) {
        prefetch_for_reading(row + ahead);
        block[i] = load_lanes(row, at.x, step.x, width);
        row += i + 1 < rows ? pitch : 0;
    }
}

INLINE int16 row_pair(const int8* rows, int pair) {
    return (int16)(rows[2 * pair], rows[2 * pair + 1]);
}

// Of the pixels that load_block names.
INLINE void assign_block(PackedPixels pixels, Grid grid, Strip strip, int2 at, int2 step, int rows,
                         Rivals rivals, Weights weights, Block* block) {
    load_block(PASS_IMAGE(pixels.colors), at, step, rows, grid.x.length, block->colors);
#if HAS_DEPTH
    load_block(PASS_IMAGE(pixels.geometry), at, step, rows, grid.x.length, block->geometry);
#endif
    const int2 first = at - strip.corner;
    const float8 columns = convert_float8(first.x + LANE_NUMBERS8 * step.x);
    const float16 x = (float16)(columns, columns);
    const Center own = rivals.centers[kOwnChoice];
    FeatureLanes features[kRowPairs];
    float16 y[kRowPairs];
    int16 keys[kRowPairs];
    int16 worst = 0;
#pragma unroll
    for (int pair = 0; pair < kRowPairs; ++pair) {
        y[pair] = pair == 0 ? (float16)((float8)first.y, (float8)(first.y + step.y))
                            : y[pair - 1] + (float)(2 * step.y);
        features[pair] =
            feature_lanes(row_pair(block->colors, pair),
                          HAS_DEPTH ? row_pair(block->geometry, pair) : (int16)0, weights);
        keys[pair] = choice_keys(features[pair], x, y[pair], own, kOwnChoice, weights);
        worst = HIGHER(worst, keys[pair]);
    }
    const float8 bounds =
        least_distances(rivals, (float2)(x.s0, y[0].s0), (float2)(x.s7, y[kRowPairs - 1].sf));
    for (uint left = rivals_within(bounds, max(worst.lo, worst.hi)); left != 0; left &= left - 1) {
        const int choice = lowest_bit(left) + (lowest_bit(left) >= kOwnChoice);
        const Center center = rivals.centers[choice];
#pragma unroll
        for (int pair = 0; pair < kRowPairs; ++pair) {
            const int16 rival = choice_keys(features[pair], x, y[pair], center, choice, weights);
            keys[pair] = LOWER(keys[pair], rival);
        }
    }
#pragma unroll
    for (int pair = 0; pair < kRowPairs; ++pair) {
        block->keys[2 * pair] = keys[pair].lo;
        block->keys[2 * pair + 1] = keys[pair].hi;
    }
}
