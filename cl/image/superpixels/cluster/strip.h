// What the two shapes of the clustering share. A group takes a strip of cells from one row of the
// grid. The clusters that its pixels can join, three rows of them, are its slots. Positions are
// relative to the strip's top-left pixel.
#pragma once

#include "common/vectors.h"
#include "image/superpixels/grid.h"
#include "image/superpixels/results.h"
#include "image/superpixels/sums.h"
#include "primitives/batch.h"

// Slots run down each column of three cells, then across. So the nine that a cell's pixels choose
// from are consecutive, and its own cluster is the middle one.
enum {
    kSlotRows = 3,
    kChoices = 9,
    kOwnChoice = 4,
    kMaxSlots = kSlotRows * (kMaxStripCells + 2),
};

// The lightness of a slot beyond the grid's edge: worse even than an empty cluster.
constant float kOutsideLightness = 1e16f;

// The state of the clustering. A centre is the mean of the last pass's sums, or without any its
// seed. Each strip leaves its own sums for each of its slots, so that none waits on another.
typedef struct {
    Grid grid;
    int strip_cells;
    Weights weights;
    global int4* seeds;
    global const Sums* sums; // null before the first pass
} Clustering;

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

INLINE int slot_count(Strip strip) {
    return kSlotRows * (strip.cells + 2);
}

// The slot of one of the choices of the strip's `cell`.
INLINE int slot_of_choice(int cell, int choice) {
    return kSlotRows * cell + choice;
}

INLINE int2 cell_of_slot(Strip strip, int slot) {
    return (int2)(strip.first_column - 1 + slot / kSlotRows, strip.row - 1 + slot % kSlotRows);
}

// Whether the slot's cluster is that of one of the strip's own cells.
INLINE bool is_own_slot(Strip strip, int slot) {
    return slot % kSlotRows == 1 && slot / kSlotRows >= 1 && slot / kSlotRows <= strip.cells;
}

INLINE int2 nearest_cell_of_slot(Grid grid, Strip strip, int slot) {
    return clamp(cell_of_slot(strip, slot), (int2)0, (int2)(grid.x.cells, grid.y.cells) - 1);
}

INLINE int cluster_of_cell(Grid grid, int2 cell) {
    return cell.y * grid.x.cells + cell.x;
}

// Where the sums of a strip's first slot are kept.
INLINE size_t first_slot_of(Grid grid, int strip_cells, int row, int strip) {
    return (size_t)(strip * grid.y.cells + row) * kSlotRows * (strip_cells + 2);
}

// Those of all the strips of one picture.
INLINE size_t slots_per_picture(Grid grid, int strip_cells) {
    return first_slot_of(grid, strip_cells, 0, get_num_groups(1));
}

// From the state of a whole batch, that of one picture.
INLINE Clustering clustering_of(size_t picture, Clustering batch) {
    batch.seeds += picture * cell_count(batch.grid);
    batch.sums += batch.sums ? picture * slots_per_picture(batch.grid, batch.strip_cells) : 0;
    return batch;
}

// In assign_pixels the third index of the groups counts the bands of rows within a strip, and then
// the pictures.
typedef struct {
    uint number;
    size_t picture;
} Band;

INLINE Band own_band(uint bands) {
    const uint index = get_group_id(2);
    const Band band = {BATCHED ? index % bands : index, BATCHED ? index / bands : 0};
    return band;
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
            const int slot = kSlotRows * (cell.x + 1 - strip * strip_cells) + 1 - below;
            global const Sums* part = sums + first_slot_of(grid, strip_cells, row, strip) + slot;
#pragma unroll
            for (int field = 0; field < kSumFields; ++field) {
                total.field[field] += part->field[field] & -(row == cell.y + below);
            }
        }
    }
    return total;
}

INLINE Center center_of_slot(Clustering clustering, Strip strip, int slot, int4 seed) {
    const Grid grid = clustering.grid;
    const int2 cell = cell_of_slot(strip, slot);
    if (!has_cell(grid, cell.x, cell.y)) {
        Center outside; // field by field, because Rusticl loses the constants of its initialiser
        outside.features.color = (float4)(kOutsideLightness, 0, 0, 0);
        outside.features.geometry = 0;
        outside.position = outside.padding = 0;
        return outside;
    }
    Sums total = {{0}};
    if (clustering.sums) {
        total = gather_sums(grid, clustering.strip_cells, clustering.sums, cell);
    }
    if (total.field[kSumCount] == 0 && seed.z != 0) {
        add_pixel(&total, seed.z, seed.w, seed.xy);
    }
    return mean_center(&total, cell_corner(grid, cell.x, cell.y) - strip.corner,
                       clustering.weights);
}

INLINE void load_centers(Clustering clustering, Strip strip, local Center* centers) {
    const Grid grid = clustering.grid;
    for (int slot = local_index(); slot < slot_count(strip); slot += GROUP_SIZE) {
        const int cluster = cluster_of_cell(grid, nearest_cell_of_slot(grid, strip, slot));
        centers[slot] = center_of_slot(clustering, strip, slot, clustering.seeds[cluster]);
    }
}

// What to add to a slot's positions, so that they are relative to its cluster's own cell.
INLINE int2 shift_of_slot(Grid grid, Strip strip, int slot) {
    const int2 cell = nearest_cell_of_slot(grid, strip, slot);
    return strip.corner - cell_corner(grid, cell.x, cell.y);
}

// Stores the features of the strip's own clusters for the connectivity stage, and notes that none
// has `kept` a piece yet.
INLINE void store_cluster_features(Grid grid, Strip strip, local const Center* centers,
                                   global Features* features, global int* kept) {
    for (int i = local_index(); i < strip.cells; i += GROUP_SIZE) {
        const int cluster = cluster_of_cell(grid, (int2)(strip.first_column + i, strip.row));
        features[cluster] = centers[slot_of_choice(i, kOwnChoice)].features;
        kept[cluster] = kNoPiece;
    }
}

// The first sampled column at or after `x`, in a pass that samples column `phase`.
INLINE uint first_sample(Axis axis, int x, int phase) {
    const uint step = axis.sample_step;
    return step == 1 ? x : CEIL_DIV(x + step - phase, step) * step + phase - step;
}
