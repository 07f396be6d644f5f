// What the two shapes of the clustering share. A group takes a strip of cells from one row of the
// grid. The clusters that its pixels can join, three rows of them, are its slots. Positions are
// relative to the strip's top-left pixel.
#pragma once

#include "common/row_lanes.h"
#include "superpixels/grid.h"
#include "superpixels/results.h"
#include "superpixels/sums.h"

#define MAX_SLOTS (3 * (kMaxStripCells + 2))

// The lightness of a slot beyond the grid's edge: worse even than an empty cluster.
#define OUTSIDE_LIGHTNESS 1e16f

// The parameters that say where the centres are: the last pass's sums, or without any the seed.
#define CLUSTERS                                                                                   \
    Grid grid, int strip_cells, Weights weights, global const int4 *seeds, global const Sums *sums
#define PASS_CLUSTERS grid, strip_cells, weights, seeds, sums

typedef struct {
    int row;
    int first_column;
    int cells;
    int2 corner;
    int2 end; // one past its last pixel
} Strip;

INLINE Strip strip_of_group(Grid grid, int strip_cells) {
    Strip strip;
    strip.row = get_group_id(0);
    strip.first_column = get_group_id(1) * strip_cells;
    strip.cells = min(strip_cells, grid.x.cells - strip.first_column);
    strip.corner = cell_corner(grid, strip.first_column, strip.row);
    strip.end = cell_corner(grid, strip.first_column + strip.cells, strip.row + 1);
    return strip;
}

// Slots run down each column, then across, so the nine of the strip's cell i start at 3 * i.
INLINE int slot_count(Strip strip) {
    return 3 * (strip.cells + 2);
}

INLINE int2 cell_of_slot(Strip strip, int slot) {
    return (int2)(strip.first_column - 1 + slot / 3, strip.row - 1 + slot % 3);
}

INLINE int cluster_of_cell(Grid grid, int2 cell) {
    return cell.y * grid.x.cells + cell.x;
}

INLINE Center center_of_slot(CLUSTERS, Strip strip, int slot) {
    const int2 cell = cell_of_slot(strip, slot);
    if (!has_cell(grid, cell.x, cell.y)) {
        const Center outside = {
            {(float4)(OUTSIDE_LIGHTNESS, 0, 0, 0), (float4)0}, (float2)0, (float2)0};
        return outside;
    }
    Sums members = sums[cluster_of_cell(grid, cell)];
    const int4 seed = seeds[cluster_of_cell(grid, cell)];
    if (members.field[kSumCount] == 0 && seed.z != 0) {
        add_pixel(&members, seed.z, seed.w, seed.xy);
    }
    return mean_center(&members, cell_corner(grid, cell.x, cell.y) - strip.corner, weights);
}

INLINE void load_centers(CLUSTERS, Strip strip, local Center* centers) {
    for (int slot = local_index(); slot < slot_count(strip); slot += GROUP_SIZE) {
        centers[slot] = center_of_slot(PASS_CLUSTERS, strip, slot);
    }
}

// Three sets of sums take turns: a pass reads one, adds to the next and clears the third.
INLINE void clear_sums(Grid grid, Strip strip, global Sums* stale) {
    global int* fields = stale[cluster_of_cell(grid, (int2)(strip.first_column, strip.row))].field;
    for (int i = local_index(); i < strip.cells * SUM_FIELDS; i += GROUP_SIZE) {
        fields[i] = 0;
    }
}

// Adds a slot's `value` of one field, summed over `count` pixels, to its cluster, whose positions
// are relative to its own cell.
INLINE void add_to_cluster(Grid grid, Strip strip, int slot, int field, int value, int count,
                           global Sums* sums) {
    const int2 cell = cell_of_slot(strip, slot);
    const int2 shift = strip.corner - cell_corner(grid, cell.x, cell.y);
    const int per_pixel = field == kSumX ? shift.x : field == kSumY ? shift.y : 0;
    atomic_add(&sums[cluster_of_cell(grid, cell)].field[field], value + count * per_pixel);
}

// The looks of the strip's own clusters, by which stray pieces later choose a neighbour.
INLINE void store_looks(Grid grid, Strip strip, local const Center* centers, global Look* looks) {
    for (int i = local_index(); i < strip.cells; i += GROUP_SIZE) {
        looks[cluster_of_cell(grid, (int2)(strip.first_column + i, strip.row))] =
            centers[3 * i + 4].look;
    }
}

// The first sampled column at or after `x`.
INLINE uint first_sample(Axis axis, int x) {
    return axis.sample_step == 1 ? x : CEIL_DIV((uint)x, axis.sample_step) * axis.sample_step;
}

INLINE float8 add_square(float8 sum, float8 value, float center) {
    const float8 difference = value - center;
    return fma(difference, difference, sum);
}

// For eight pixels of one cell, the nearest of its nine `centers`. The choice rides in the low four
// bits of the distance, so near-ties go to the first.
INLINE int8 nearest_centers(int8 colors, int8 geometry, float8 x, float8 y,
                            local const Center* centers, Weights weights) {
    const float8 l = convert_float8(LIGHTNESS_OF(colors)) * weights.lightness;
    const float8 a = convert_float8(A_OF(colors)) * weights.chroma;
    const float8 b = convert_float8(B_OF(colors)) * weights.chroma;
#if HAS_DEPTH
    const float8 normal_x = convert_float8(NORMAL_OF(geometry, 0)) * weights.normal;
    const float8 normal_y = convert_float8(NORMAL_OF(geometry, 1)) * weights.normal;
    const float8 normal_z = convert_float8(NORMAL_OF(geometry, 2)) * weights.normal;
    const float8 depth = convert_float8(DEPTH_OF(geometry)) * weights.depth;
    const float8 has_depth = geometry != 0 ? (float8)1 : (float8)0;
#endif
    int8 best = INT_MAX;
#pragma unroll
    for (int choice = 0; choice < 9; ++choice) {
        const float2 position = centers[choice].position;
        const float4 color = centers[choice].look.color;
        float8 distance = add_square((x - position.x) * (x - position.x), y, position.y);
        distance = add_square(add_square(add_square(distance, l, color.x), a, color.y), b, color.z);
#if HAS_DEPTH
        const float4 surface = centers[choice].look.geometry;
        float8 apart = add_square((depth - surface.w) * (depth - surface.w), normal_x, surface.x);
        apart = add_square(add_square(apart, normal_y, surface.y), normal_z, surface.z);
        distance = fma(color.w != 0 ? apart : (float8)weights.missing_depth, has_depth, distance);
#endif
        best = min(best, (as_int8(distance) & ~15) | choice);
    }
    return best & 15;
}

// The clusters that `choices` name for pixels of the grid's cell (column, row).
INLINE int8 chosen_clusters(Grid grid, int column, int row, int8 choices, int8 colors) {
    const int8 across = choices * 11 >> 5; // choices / 3
    const int8 clusters = (choices - 3 * across + row - 1) * grid.x.cells + across + column - 1;
    return colors != 0 ? clusters : (int8)NO_SUPERPIXEL;
}
