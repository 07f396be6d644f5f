// The clustering on a GPU: a work-item takes eight rows of one column, so that it loads each
// candidate once for all of them and its neighbours read beside it.

#include "superpixels/features_gpu.h"
#include "superpixels/seeds.h"
#include "superpixels/strip.h"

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
    int8 choices;
    int cell; // within the strip
} Column;

INLINE Column assign_column(FEATURES, Grid grid, Strip strip, int x, int y, int step,
                            local const Center* centers, Weights weights) {
    Column column;
    column.colors = load_column(PASS_IMAGE(colors), x, y, step, strip.end.y);
    column.geometry =
        HAS_DEPTH ? load_column(PASS_IMAGE(geometry), x, y, step, strip.end.y) : (int8)0;
    column.cell = cell_of(grid.x, x) - strip.first_column;
    const Looks looks = pixel_looks(column.colors, column.geometry, weights);
    const float8 rows = convert_float8(y - strip.corner.y + LANES * step);
    int8 best = INT_MAX;
#pragma unroll
    for (int choice = 0; choice < 9; ++choice) {
        best = min(best, choice_keys(looks, (float8)(x - strip.corner.x), rows,
                                     centers[3 * column.cell + choice], choice, weights));
    }
    column.choices = best & CHOICE_MASK;
    return column;
}

// Adds a column's pixels to this work-item's bins, one stretch of equal choices at a time.
INLINE void bin_column(Column column, int2 position, int step, int copies, local int* bins) {
    int colors[8];
    int geometry[8];
    int choices[9];
    vstore8(column.colors, 0, colors);
    vstore8(column.geometry, 0, geometry);
    vstore8(column.colors != 0 ? column.choices : (int8)-1, 0, choices);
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
    for (int copy = 0; copy < copies; ++copy) {
        // Neighbouring work-items start on different copies, which lie in different banks.
        total += first[(copy + local_index() / 4) & (copies - 1)];
    }
    return total;
}

GROUP_KERNEL void move_centers(FEATURES, CLUSTERS, int2 phase, global Sums* next) {
    local Center centers[MAX_SLOTS];
    local int bins[SUM_FIELDS * BINS];
    const Strip strip = strip_of_group(grid, strip_cells);
    const int slots = slot_count(strip);
    int copies = MAX_COPIES;
    while (copies * slots > BINS) {
        copies /= 2;
    }
    load_centers(PASS_CLUSTERS, strip, centers);
    for (int i = local_index(); i < SUM_FIELDS * BINS; i += GROUP_SIZE) {
        bins[i] = 0;
    }
    local_barrier();

    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    for (uint x = first_sample(grid.x, strip.corner.x, phase.x) + local_index() * step.x;
         x < (uint)strip.end.x; x += GROUP_SIZE * step.x) {
        const Column column = assign_column(PASS_FEATURES, grid, strip, x, strip.corner.y + phase.y,
                                            step.y, centers, weights);
        bin_column(column, (int2)(x - strip.corner.x, phase.y), step.y, copies, bins);
    }
    local_barrier();

    global int* fields = next[first_slot_of(grid, strip_cells, strip.row, get_group_id(1))].field;
    for (int i = local_index(); i < slots * SUM_FIELDS; i += GROUP_SIZE) {
        const int slot = i / SUM_FIELDS;
        const int field = i % SUM_FIELDS;
        const int2 shift = shift_of_slot(grid, strip, slot);
        const int per_pixel = field == kSumX ? shift.x : field == kSumY ? shift.y : 0;
        fields[i] = total_of_bins(bins + field * BINS + slot * copies, copies) +
                    total_of_bins(bins + kSumCount * BINS + slot * copies, copies) * per_pixel;
    }
}

// The third index of the groups counts bands of `band_rows` rows within the strip.
GROUP_KERNEL void assign_pixels(FEATURES, CLUSTERS, int band_rows, IMAGE(int, clusters),
                                global Look* looks) {
    local Center centers[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    local_barrier();
    if (get_group_id(2) == 0) {
        store_looks(grid, strip, centers, looks);
    }
    const uint top = strip.corner.y + get_group_id(2) * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += 8) {
        for (uint x = strip.corner.x + local_index(); x < (uint)strip.end.x; x += GROUP_SIZE) {
            const Column column =
                assign_column(PASS_FEATURES, grid, strip, x, y, 1, centers, weights);
            store_column(chosen_clusters(grid, strip.first_column + column.cell, strip.row,
                                         column.choices, column.colors),
                         PASS_IMAGE(clusters), x, y, bottom - y);
        }
    }
}
