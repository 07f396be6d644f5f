// The clustering on a GPU: a work-item takes eight rows of one column, so that it loads each
// candidate once for all of them and its neighbours read beside it.

#include "image/superpixels/cluster/features_gpu.h"
#include "image/superpixels/cluster/seeds.h"
#include "image/superpixels/cluster/strip.h"

// Each slot's sums are spread over up to MAX_COPIES bins, so that few work-items wait on one word.
#define BINS 256
#define MAX_COPIES 8

// Rows y, y + step, ... of a column; 0 from `bottom` on.
INLINE int8 load_column(IMAGE(const int, image), int x, int y, int step, int bottom) {
    int lanes[8];
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        lanes[lane] = lane * step < bottom - y ? ROW(image, y + lane * step)[x] : 0;
    }
    return vload8(0, lanes);
}

typedef struct {
    int8 colors;
    int8 geometry;
    int cell; // within the strip
} Column;

INLINE Column read_column(FEATURES, Grid grid, Strip strip, int x, int y, int step) {
    Column column;
    column.colors = load_column(PASS_IMAGE(colors), x, y, step, strip.end.y);
    column.geometry =
        HAS_DEPTH ? load_column(PASS_IMAGE(geometry), x, y, step, strip.end.y) : (int8)0;
    column.cell = cell_of(grid.x, x) - strip.first_column;
    return column;
}

// The column starts at `position` within the strip.
INLINE int8 nearest_centers(Column column, int2 position, int step, local const Center* centers,
                            Weights weights) {
    const Looks looks = pixel_looks(column.colors, column.geometry, weights);
    const float8 rows = convert_float8(position.y + LANES * step);
    int8 best = INT_MAX;
    // Each work-item comes here once or twice, so longer code would wait for its instructions.
#pragma unroll 1
    for (int choice = 0; choice < 9; ++choice) {
        best = min(best, choice_keys(looks, (float8)position.x, rows,
                                     centers[3 * column.cell + choice], choice, weights));
    }
    return best & CHOICE_MASK;
}

// Adds a column's pixels to this work-item's bins, one stretch of equal choices at a time.
INLINE void bin_column(Column column, int8 nearest, int2 position, int step, int copies,
                       local int* bins) {
    int colors[8];
    int geometry[8];
    int choices[9];
    vstore8(column.colors, 0, colors);
    vstore8(column.geometry, 0, geometry);
    vstore8(column.colors != 0 ? nearest : (int8)-1, 0, choices);
    choices[8] = -1;
    const Sums none = {{0}};
    Sums stretch = none;
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        if (choices[lane] >= 0) {
            add_pixel(&stretch, colors[lane], geometry[lane], position + (int2)(0, lane * step));
            if (choices[lane + 1] != choices[lane]) {
                local int* bin = bins + (3 * column.cell + choices[lane]) * copies +
                                 (local_index() & (copies - 1));
#pragma unroll
                for (int field = 0; field < SUM_FIELDS; ++field) {
                    atomic_add(bin + field * BINS, stretch.field[field]);
                }
                stretch = none;
            }
        }
    }
}

INLINE int total_of_bins(local const int* first, int copies) {
    int total = 0;
#pragma unroll
    for (int copy = 0; copy < MAX_COPIES; ++copy) {
        // Neighbouring work-items start on different copies, which lie in different banks.
        total += copy < copies ? first[(copy + local_index() / 4) & (copies - 1)] : 0;
    }
    return total;
}

INLINE void store_bins(Grid grid, Strip strip, local const int* bins, int copies,
                       global int* fields) {
    for (int i = local_index(); i < slot_count(strip) * SUM_FIELDS; i += GROUP_SIZE) {
        const int slot = i / SUM_FIELDS;
        const int field = i % SUM_FIELDS;
        const int2 shift = shift_of_slot(grid, strip, slot);
        const int per_pixel = field == kSumX ? shift.x : field == kSumY ? shift.y : 0;
        fields[i] = total_of_bins(bins + field * BINS + slot * copies, copies) +
                    total_of_bins(bins + kSumCount * BINS + slot * copies, copies) * per_pixel;
    }
}

// load_centers for the first pass, which also stores the strip's own seeds. Choosing each seed
// several times costs less than a launch of place_seeds.
INLINE void seed_centers(FEATURES, CLUSTERS, Strip strip, local Center* centers) {
    for (int slot = local_index(); slot < slot_count(strip); slot += GROUP_SIZE) {
        const int2 cell = nearest_cell_of_slot(grid, strip, slot);
        const int4 seed = choose_seed(PASS_FEATURES, grid, cell.x, cell.y);
        centers[slot] = center_of_slot(PASS_CLUSTERS, strip, slot, seed);
        if (slot % 3 == 1 && slot / 3 >= 1 && slot / 3 <= strip.cells) {
            seeds[cluster_of_cell(grid, cell)] = seed;
        }
    }
}

GROUP_KERNEL void move_centers(FEATURES, CLUSTERS, int2 phase, global Sums* next) {
    local Center centers[MAX_SLOTS];
    local int bins[SUM_FIELDS * BINS];
    const Strip strip = strip_of_group(grid, strip_cells);
    int copies = MAX_COPIES;
    while (copies * slot_count(strip) > BINS) {
        copies /= 2;
    }
    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    const int top = strip.corner.y + phase.y;
    int x = first_sample(grid.x, strip.corner.x, phase.x) + local_index() * step.x;
    // The pixels are on their way while the centres are.
    Column column = read_column(PASS_FEATURES, grid, strip, min(x, strip.end.x - 1), top, step.y);
    if (sums) {
        load_centers(PASS_CLUSTERS, strip, centers);
    } else {
        seed_centers(PASS_FEATURES, PASS_CLUSTERS, strip, centers);
    }
    for (int i = local_index(); i < SUM_FIELDS * BINS; i += GROUP_SIZE) {
        bins[i] = 0;
    }
    local_barrier();

    while (x < strip.end.x) {
        const int2 position = (int2)(x, top) - strip.corner;
        bin_column(column, nearest_centers(column, position, step.y, centers, weights), position,
                   step.y, copies, bins);
        x += GROUP_SIZE * step.x;
        if (x < strip.end.x) {
            column = read_column(PASS_FEATURES, grid, strip, x, top, step.y);
        }
    }
    local_barrier();
    store_bins(grid, strip, bins, copies,
               next[first_slot_of(grid, strip_cells, strip.row, get_group_id(1))].field);
}

// The third index of the groups counts bands of `band_rows` rows within the strip.
GROUP_KERNEL void assign_pixels(FEATURES, CLUSTERS, int band_rows, IMAGE(int, clusters),
                                global Look* looks, global int* kept) {
    local Center centers[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    local_barrier();
    if (get_group_id(2) == 0) {
        hand_over(grid, strip, centers, looks, kept);
    }
    const uint top = strip.corner.y + get_group_id(2) * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += 8) {
        for (uint x = strip.corner.x + local_index(); x < (uint)strip.end.x; x += GROUP_SIZE) {
            const Column column = read_column(PASS_FEATURES, grid, strip, x, y, 1);
            const int8 choices =
                nearest_centers(column, (int2)(x, y) - strip.corner, 1, centers, weights);
            store_column(chosen_clusters(grid, strip.first_column + column.cell, strip.row, choices,
                                         column.colors),
                         PASS_IMAGE(clusters), x, y, bottom - y);
        }
    }
}
