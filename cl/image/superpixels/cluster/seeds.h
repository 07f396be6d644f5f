// Where the clusters start, the same in both shapes.
#pragma once

#include "image/superpixels/grid.h"
#include "image/superpixels/sums.h"

// The sum of the differences in each field of two pixels' words.
INLINE int difference_of(int2 a, int2 b) {
    return abs(LIGHTNESS_OF(a.x) - LIGHTNESS_OF(b.x)) + abs(A_OF(a.x) - A_OF(b.x)) +
           abs(B_OF(a.x) - B_OF(b.x)) + abs(DEPTH_OF(a.y) - DEPTH_OF(b.y)) +
           abs(NORMAL_OF(a.y, 0) - NORMAL_OF(b.y, 0)) + abs(NORMAL_OF(a.y, 1) - NORMAL_OF(b.y, 1)) +
           abs(NORMAL_OF(a.y, 2) - NORMAL_OF(b.y, 2));
}

// Of the nearest pixel within the picture.
INLINE int2 words_at(FEATURES, int2 at, int2 size) {
    at = clamp(at, (int2)0, size - 1);
    return (int2)(ROW(colors, at.y)[at.x], GEOMETRY_AT(at.x, at.y));
}

// The change from left to right of a pixel, plus that from above to below.
INLINE int gradient_at(FEATURES, int2 at, int2 size) {
    return difference_of(words_at(PASS_FEATURES, at - (int2)(1, 0), size),
                         words_at(PASS_FEATURES, at + (int2)(1, 0), size)) +
           difference_of(words_at(PASS_FEATURES, at - (int2)(0, 1), size),
                         words_at(PASS_FEATURES, at + (int2)(0, 1), size));
}

// A seed is x and y within its cell, then the pixel's two words. It lies at the lowest gradient of
// the 3x3 pixels around the cell's middle; ties go to the middle, then to the first. If all nine
// are left out, the cluster starts empty.
INLINE int4 choose_seed(FEATURES, Grid grid, int column, int row) {
    const int2 size = (int2)(grid.x.length, grid.y.length);
    const int2 corner = cell_corner(grid, column, row);
    const int2 extent = cell_corner(grid, column + 1, row + 1) - corner;
    const int2 middle = corner + extent / 2;
    int4 seed = 0;
    int lowest = INT_MAX;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const int2 at = clamp(middle + (int2)(i % 3 - 1, i / 3 - 1), corner, corner + extent - 1);
        const int2 words = words_at(PASS_FEATURES, at, size);
        const int rank = 2 * gradient_at(PASS_FEATURES, at, size) + (i != 4);
        const bool is_better = (words.x != 0) & (rank < lowest);
        seed = is_better ? (int4)(at - corner, words) : seed;
        lowest = is_better ? rank : lowest;
    }
    return seed;
}

kernel void place_seeds(FEATURES, Grid grid, global int4* seeds) {
    const uint cluster = item_index();
    if (cluster < (uint)(grid.x.cells * grid.y.cells)) {
        seeds[cluster] =
            choose_seed(PASS_FEATURES, grid, cluster % grid.x.cells, cluster / grid.x.cells);
    }
}
