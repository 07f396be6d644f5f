// Where the clusters start, the same in both shapes. One work-item chooses each seed.
#pragma once

#include "image/superpixels/grid.h"
#include "image/superpixels/sums.h"
#include "primitives/batch.h"

// The sum of the differences in each field of two pixels' words.
INLINE int difference_of(int2 a, int2 b) {
    return abs(lab_channel(a.x, kChannelL) - lab_channel(b.x, kChannelL)) +
           abs(lab_channel(a.x, kChannelA) - lab_channel(b.x, kChannelA)) +
           abs(lab_channel(a.x, kChannelB) - lab_channel(b.x, kChannelB)) +
           abs(log_depth(a.y) - log_depth(b.y)) +
           abs(normal_component(a.y, 0) - normal_component(b.y, 0)) +
           abs(normal_component(a.y, 1) - normal_component(b.y, 1)) +
           abs(normal_component(a.y, 2) - normal_component(b.y, 2));
}

// Of the nearest pixel within the picture.
INLINE int2 words_at(PackedPixels pixels, int2 at, int2 size) {
    at = clamp(at, (int2)0, size - 1);
    return (int2)(color_at(pixels, at.x, at.y), geometry_at(pixels, at.x, at.y));
}

// The change from left to right of a pixel, plus that from above to below.
INLINE int gradient_at(PackedPixels pixels, int2 at, int2 size) {
    return difference_of(words_at(pixels, at - (int2)(1, 0), size),
                         words_at(pixels, at + (int2)(1, 0), size)) +
           difference_of(words_at(pixels, at - (int2)(0, 1), size),
                         words_at(pixels, at + (int2)(0, 1), size));
}

// A seed is x and y within its cell, then the pixel's two words. It lies at the lowest gradient of
// the 3x3 pixels around the cell's middle; ties go to the middle, then to the first. If all nine
// are left out, the cluster starts empty.
INLINE int4 choose_seed(PackedPixels pixels, Grid grid, int column, int row) {
    const int2 size = (int2)(grid.x.length, grid.y.length);
    const int2 corner = cell_corner(grid, column, row);
    const int2 extent = cell_corner(grid, column + 1, row + 1) - corner;
    const int2 middle = corner + extent / 2;
    enum { kMiddle = 4 };
    int4 seed = 0;
    int lowest = INT_MAX;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const int2 at = clamp(middle + (int2)(i % 3 - 1, i / 3 - 1), corner, corner + extent - 1);
        const int2 words = words_at(pixels, at, size);
        const int rank = 2 * gradient_at(pixels, at, size) + (i != kMiddle);
        const bool is_better = (words.x != 0) & (rank < lowest);
        seed = is_better ? (int4)(at - corner, words) : seed;
        lowest = is_better ? rank : lowest;
    }
    return seed;
}

kernel void place_seeds(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                        global int4* seeds) {
    SKIP_PICTURES(colors, own_picture(), grid.y.length);
    seeds += own_picture() * cell_count(grid);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const uint cluster = item_index();
    if (cluster < (uint)cell_count(grid)) {
        seeds[cluster] = choose_seed(pixels, grid, cluster % grid.x.cells, cluster / grid.x.cells);
    }
}
