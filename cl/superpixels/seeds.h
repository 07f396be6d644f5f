// Where the clusters start, the same in both shapes.
#pragma once

#include "superpixels/grid.h"
#include "superpixels/sums.h"

// How much the look changes across a pixel. The edge of the mask counts as the steepest.
INLINE float gradient_at(FEATURES, int2 at, int2 size, Weights weights) {
    float gradient = 0;
#pragma unroll
    for (int vertical = 0; vertical < 2; ++vertical) {
        const int2 step = (int2)(1 - vertical, vertical);
        const int2 a = max(at - step, 0);
        const int2 b = min(at + step, size - 1);
        const int color_a = ROW(colors, a.y)[a.x];
        const int color_b = ROW(colors, b.y)[b.x];
        const float change =
            look_distance(pixel_look(color_a, GEOMETRY_AT(a.x, a.y), weights),
                          pixel_look(color_b, GEOMETRY_AT(b.x, b.y), weights), weights);
        gradient += color_a != 0 && color_b != 0 ? change : EMPTY_LIGHTNESS * EMPTY_LIGHTNESS;
    }
    return gradient;
}

// A seed is x and y within its cell, then the pixel's two words. It lies at the lowest gradient of
// the 3x3 pixels around the cell's middle; ties go to the middle, then to the first. If all nine
// are left out, the cluster starts empty. Also clears the first two sets of sums.
kernel void place_seeds(FEATURES, Grid grid, Weights weights, global int4* seeds,
                        global Sums* first_sums, global Sums* second_sums) {
    const uint cluster = item_index();
    if (cluster >= (uint)(grid.x.cells * grid.y.cells)) {
        return;
    }
    const int row = cluster / grid.x.cells;
    const int column = cluster - row * grid.x.cells;
    const int2 size = (int2)(grid.x.length, grid.y.length);
    const int2 corner = cell_corner(grid, column, row);
    const int2 extent = cell_corner(grid, column + 1, row + 1) - corner;
    const int2 middle = corner + extent / 2;
    int2 best = middle;
    float lowest = INFINITY;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const int2 at = clamp(middle + (int2)(i % 3 - 1, i / 3 - 1), corner, corner + extent - 1);
        const float gradient = gradient_at(PASS_FEATURES, at, size, weights);
        if (ROW(colors, at.y)[at.x] != 0 && (gradient < lowest || (gradient == lowest && i == 4))) {
            best = at;
            lowest = gradient;
        }
    }
    seeds[cluster] =
        (int4)(best - corner, ROW(colors, best.y)[best.x], GEOMETRY_AT(best.x, best.y));
    const Sums none = {{0}};
    first_sums[cluster] = none;
    second_sums[cluster] = none;
}
