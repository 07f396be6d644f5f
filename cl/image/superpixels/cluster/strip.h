// What the two shapes of the clustering share. A group takes a strip of cells from one row of the
// grid. The clusters that its pixels can join, three rows of them, are its slots. Positions are
// relative to the strip's top-left pixel.
#pragma once

#include "common/row_lanes.h"
#include "image/superpixels/grid.h"
#include "image/superpixels/results.h"
#include "image/superpixels/sums.h"

#define MAX_SLOTS (3 * (kMaxStripCells + 2))

// The lightness of a slot beyond the grid's edge: worse even than an empty cluster.
#define OUTSIDE_LIGHTNESS 1e16f

// The parameters that say where the centres are: the last pass's sums, or without any the seed.
// Each strip leaves its own sums for each of its slots, so that none waits on another; `sums` is
// null before the first pass.
#define CLUSTERS                                                                                   \
    Grid grid, int strip_cells, Weights weights, global int4 *seeds, global const Sums *sums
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

INLINE int2 nearest_cell_of_slot(Grid grid, Strip strip, int slot) {
    return clamp(cell_of_slot(strip, slot), (int2)0, (int2)(grid.x.cells, grid.y.cells) - 1);
}

INLINE int cluster_of_cell(Grid grid, int2 cell) {
    return cell.y * grid.x.cells + cell.x;
}

// Where the sums of a strip's first slot are kept.
INLINE size_t first_slot_of(Grid grid, int strip_cells, int row, int strip) {
    return (size_t)(strip * grid.y.cells + row) * 3 * (strip_cells + 2);
}

// A cluster's sums from all the strips that have a slot for it.
INLINE Sums gather_sums(Grid grid, int strip_cells, global const Sums* sums, int2 cell) {
    Sums total = {{0}};
    const uint last_column = min(cell.x + 1, grid.x.cells - 1);
    for (uint strip = (uint)max(cell.x - 1, 0) / strip_cells; strip * strip_cells <= last_column;
         ++strip) {
#pragma unroll
        for (int below = -1; below <= 1; ++below) {
            const int row = clamp(cell.y + below, 0, grid.y.cells - 1);
            const int slot = 3 * (cell.x + 1 - strip * strip_cells) + 1 - below;
            global const Sums* part = sums + first_slot_of(grid, strip_cells, row, strip) + slot;
#pragma unroll
            for (int field = 0; field < SUM_FIELDS; ++field) {
                total.field[field] += part->field[field] & -(row == cell.y + below);
            }
        }
    }
    return total;
}

INLINE Center center_of_slot(CLUSTERS, Strip strip, int slot, int4 seed) {
    const int2 cell = cell_of_slot(strip, slot);
    if (!has_cell(grid, cell.x, cell.y)) {
        Center outside; // field by field, because Rusticl loses the constants of its initialiser
        outside.look.color = (float4)(OUTSIDE_LIGHTNESS, 0, 0, 0);
        outside.look.geometry = 0;
        outside.position = outside.padding = 0;
        return outside;
    }
    Sums members = {{0}};
    if (sums) {
        members = gather_sums(grid, strip_cells, sums, cell);
    }
    if (members.field[kSumCount] == 0 && seed.z != 0) {
        add_pixel(&members, seed.z, seed.w, seed.xy);
    }
    return mean_center(&members, cell_corner(grid, cell.x, cell.y) - strip.corner, weights);
}

INLINE void load_centers(CLUSTERS, Strip strip, local Center* centers) {
    for (int slot = local_index(); slot < slot_count(strip); slot += GROUP_SIZE) {
        const int cluster = cluster_of_cell(grid, nearest_cell_of_slot(grid, strip, slot));
        centers[slot] = center_of_slot(PASS_CLUSTERS, strip, slot, seeds[cluster]);
    }
}

// What to add to a slot's positions, so that they are relative to its cluster's own cell.
INLINE int2 shift_of_slot(Grid grid, Strip strip, int slot) {
    const int2 cell = nearest_cell_of_slot(grid, strip, slot);
    return strip.corner - cell_corner(grid, cell.x, cell.y);
}

// Leaves for connectivity the looks of the strip's own clusters, and that none has `kept` a piece.
INLINE void hand_over(Grid grid, Strip strip, local const Center* centers, global Look* looks,
                      global int* kept) {
    for (int i = local_index(); i < strip.cells; i += GROUP_SIZE) {
        const int cluster = cluster_of_cell(grid, (int2)(strip.first_column + i, strip.row));
        looks[cluster] = centers[3 * i + 4].look;
        kept[cluster] = NO_PIECE;
    }
}

// The first sampled column at or after `x`, in a pass that samples column `phase`.
INLINE uint first_sample(Axis axis, int x, int phase) {
    const uint step = axis.sample_step;
    return step == 1 ? x : CEIL_DIV(x + step - phase, step) * step + phase - step;
}

INLINE float8 add_square(float8 sum, float8 value, float center) {
    const float8 difference = center - value;
    return fma(difference, difference, sum);
}

// The looks of eight pixels.
typedef struct {
    float8 l, a, b;
#if HAS_DEPTH
    float8 normal_x, normal_y, normal_z, depth, has_depth;
#endif
} Looks;

INLINE Looks pixel_looks(int8 colors, int8 geometry, Weights weights) {
    Looks looks;
    looks.l = convert_float8(LIGHTNESS_OF(colors)) * weights.lightness;
    looks.a = convert_float8(A_OF(colors)) * weights.chroma;
    looks.b = convert_float8(B_OF(colors)) * weights.chroma;
#if HAS_DEPTH
    looks.normal_x = convert_float8(NORMAL_OF(geometry, 0)) * weights.normal;
    looks.normal_y = convert_float8(NORMAL_OF(geometry, 1)) * weights.normal;
    looks.normal_z = convert_float8(NORMAL_OF(geometry, 2)) * weights.normal;
    looks.depth = convert_float8(DEPTH_OF(geometry)) * weights.depth;
    looks.has_depth = geometry != 0 ? (float8)1 : (float8)0;
#endif
    return looks;
}

#define CHOICE_MASK 15

// The cost of giving eight pixels to `center`, with its number `choice` in the low bits. The least
// key thus names the nearest centre, and near-ties go to the first.
INLINE int8 choice_keys(Looks looks, float8 x, float8 y, Center center, int choice,
                        Weights weights) {
    const float4 color = center.look.color;
    const float8 across = x - center.position.x;
    float8 distance = add_square(across * across, y, center.position.y);
    distance = add_square(distance, looks.l, color.x);
    distance = add_square(distance, looks.a, color.y);
    distance = add_square(distance, looks.b, color.z);
#if HAS_DEPTH
    const float4 surface = center.look.geometry;
    const float8 step = surface.w - looks.depth;
    float8 apart = add_square(step * step, looks.normal_x, surface.x);
    apart = add_square(add_square(apart, looks.normal_y, surface.y), looks.normal_z, surface.z);
    distance = fma(color.w != 0 ? apart : (float8)weights.missing_depth, looks.has_depth, distance);
#endif
    return (as_int8(distance) & ~CHOICE_MASK) | choice;
}

// The clusters that `choices` name for pixels of the grid's cell (column, row).
INLINE int8 chosen_clusters(Grid grid, int column, int row, int8 choices, int8 colors) {
    const int8 across = choices * 11 >> 5; // choices / 3
    const int8 clusters = (choices - 3 * across + row - 1) * grid.x.cells + across + column - 1;
    return colors != 0 ? clusters : (int8)NO_SUPERPIXEL;
}
