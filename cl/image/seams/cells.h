// The layers on a grid of cells: what they cover, and what a seam between two of them costs.
#pragma once

#include "image/seams/content.h"
#include "image/seams/coverage.h"
#include "image/seams/tone.h"

enum {
    // Costs count halves of an 8-bit level.
    kCostPerLevel = 2,
    // Where one of the two layers ends, nothing tells how well they agree.
    kBlindCost = 200 * kCostPerLevel,
    // A node's four edges and its supply then fit 16 bits.
    kGreatestCost = 500 * kCostPerLevel,
    // Even between equal pixels, a shorter seam is better.
    kLengthCost = 1,
    // A coarse cell's cost is the mean over at most 2^this pixels in each direction.
    kSampleShift = 2,
};

typedef struct {
    struct CellGrid grid;
    global const struct LayerBox* boxes;
    global const uint* tones;
    global const uint* coverage; // only for sliver_pull
} Cells;

// `pixel` may lie past the canvas, in its last cells.
INLINE uint tone_at(const Cells* cells, const struct LayerBox box, int2 pixel) {
    const int width = cells->grid.canvas_width;
    const int x = layer_column(box, width, min(pixel.x, width - 1));
    const int y = min(pixel.y, cells->grid.canvas_height - 1) - box.y;
    return x < box.width && (uint)y < (uint)box.height ? cells->tones[pixel_of(box, x, y)] : 0;
}

INLINE int2 middle_of(const struct CellGrid grid, int2 cell) {
    const int half_side = (1 << grid.shift) / 2;
    return (int2)(min((cell.x << grid.shift) + half_side, grid.canvas_width - 1),
                  min((cell.y << grid.shift) + half_side, grid.canvas_height - 1));
}

// A layer covers a cell if it covers the pixel in its middle.
INLINE bool covers_cell(const Cells* cells, int layer, int2 cell) {
    return tone_at(cells, cells->boxes[layer], middle_of(cells->grid, cell)) != 0;
}

// The distance between two layers' colours (Kwatra et al., 2003).
INLINE int cell_cost(const Cells* cells, int first, int second, int2 cell) {
    const struct LayerBox first_box = cells->boxes[first];
    const struct LayerBox second_box = cells->boxes[second];
    const int shift = min(cells->grid.shift, (int)kSampleShift);
    const int step = 1 << (cells->grid.shift - shift);
    const int2 corner = cell * (1 << cells->grid.shift) + step / 2;
    int sum = 0;
    for (int i = 0; i < 1 << 2 * shift; ++i) {
        const int2 pixel = corner + step * (int2)(i & ((1 << shift) - 1), i >> shift);
        const uint a = tone_at(cells, first_box, pixel);
        const uint b = tone_at(cells, second_box, pixel);
        const int cost = (int)(exact_sqrt_of_whole(squared_tone_distance(a, b)) * kCostPerLevel);
        sum += a != 0 && b != 0 ? min(cost, (int)kGreatestCost) : kBlindCost;
    }
    return sum >> 2 * shift;
}

// Where layers end side by side, one may reach a row further than the other. Such a sliver slips
// between the samples, but will need a seam along it if the cell goes to the layer that lacks it.
// Returns how much more that costs for `second` than for `first`.
INLINE int sliver_pull(const Cells* cells, int first, int second, int2 cell) {
    const struct CellGrid grid = cells->grid;
    const struct LayerBox first_box = cells->boxes[first];
    const struct LayerBox second_box = cells->boxes[second];
    const int side = 1 << grid.shift;
    const int2 corner = cell * side;
    const int2 end = min(corner + side, (int2)(grid.canvas_width, grid.canvas_height));
    const uint columns = UINT_MAX >> max(kStripWidth - side, 0) << corner.x % kStripWidth;
    int2 lacking = 0;
    for (int strip = corner.x / kStripWidth; strip * kStripWidth < end.x && side > 1; ++strip) {
        for (int y = corner.y; y < end.y; ++y) {
            const uint a = coverage_word(cells->coverage, first_box, grid.canvas_width, strip, y);
            const uint b = coverage_word(cells->coverage, second_box, grid.canvas_width, strip, y);
            lacking += (int2)(popcount(b & ~a & columns), popcount(a & ~b & columns));
        }
    }
    return (min(lacking.y, side) - min(lacking.x, side)) * kBlindCost / side;
}

// The length of the side that the cells of `row` share with those above. On a sphere it shrinks
// towards the poles, as Bhaskara's approximation of the cosine does.
INLINE int upper_side(const struct CellGrid grid, int row) {
    if (grid.sphere_height == 0) {
        return grid.cell_width;
    }
    enum { kPole = 256 };
    const int y = clamp(grid.first_row + row * (1 << grid.shift), 0, grid.sphere_height);
    const int latitude = (long)(2 * y - grid.sphere_height) * kPole / grid.sphere_height;
    const int square = latitude * latitude;
    return grid.cell_width * 4 * (kPole * kPole - square) / (4 * kPole * kPole + square);
}

// Of a seam along a side of that length, between cells of these costs.
INLINE int seam_cost(int cost, int other_cost, int side) {
    return max((cost + other_cost + kLengthCost) * side / kWholeSide, 1);
}
