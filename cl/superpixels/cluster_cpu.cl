// The clustering on a CPU: one work-item takes a whole strip, eight columns at a time.

#include "superpixels/features.h"
#include "superpixels/seeds.h"
#include "superpixels/strip.h"

// Eight sampled pixels of a row, from column `x` of one cell.
typedef struct {
    int8 colors;
    int8 geometry;
    int8 choices;
} Block;

INLINE Block assign_block(FEATURES, Grid grid, Strip strip, int x, int y, int step,
                          local const Center* centers, Weights weights) {
    Block block;
    block.colors = load_lanes(ROW(colors, y), x, step, grid.x.length);
    block.geometry = HAS_DEPTH ? load_lanes(ROW(geometry, y), x, step, grid.x.length) : (int8)0;
    block.choices = nearest_centers(block.colors, block.geometry,
                                    convert_float8(x - strip.corner.x + LANES * step),
                                    (float8)(y - strip.corner.y), centers, weights);
    return block;
}

// A cell's sums for one candidate, kept lane by lane with two 16-bit sums to a word. A lane meets
// at most 256 samples, whose bytes cannot overflow that.
typedef struct {
    int8 l_and_b;
    int8 a_and_count;
    int8 x_and_y; // in blocks and sampled rows
#if HAS_DEPTH
    int8 normal_x_and_y;
    int8 normal_z_and_count;
    int8 depth;
#endif
} LaneSums;

INLINE LaneSums lane_sums_of(Block block, int blocks_before, int rows_before) {
    LaneSums sums;
    sums.l_and_b = block.colors & ALTERNATE_BYTES;
    sums.a_and_count = block.colors >> 8 & ALTERNATE_BYTES;
    sums.x_and_y = blocks_before | rows_before << 16;
#if HAS_DEPTH
    sums.normal_x_and_y = NORMAL_OF(block.geometry, 0) | NORMAL_OF(block.geometry, 1) << 16;
    sums.normal_z_and_count = NORMAL_OF(block.geometry, 2) | ((block.geometry != 0) & 1 << 16);
    sums.depth = DEPTH_OF(block.geometry);
#endif
    return sums;
}

#define ADD_WHERE(sums, more, chosen, part)                                                        \
    sums->part = as_int8(as_uint8(sums->part) + as_uint8(more.part & chosen))

INLINE void add_where(LaneSums* sums, LaneSums more, int8 chosen) {
    ADD_WHERE(sums, more, chosen, l_and_b);
    ADD_WHERE(sums, more, chosen, a_and_count);
    ADD_WHERE(sums, more, chosen, x_and_y);
#if HAS_DEPTH
    ADD_WHERE(sums, more, chosen, normal_x_and_y);
    ADD_WHERE(sums, more, chosen, normal_z_and_count);
    ADD_WHERE(sums, more, chosen, depth);
#endif
}

#define LOW_HALVES(words) ((words)&0xffff)
#define HIGH_HALVES(words) ((words) >> 16 & 0xffff)

// `first` is the position of the cell's first sample.
INLINE void add_lanes(local Sums* sums, LaneSums lanes, int2 first, int2 step) {
    const int8 counts = HIGH_HALVES(lanes.a_and_count);
    const int count = sum_lanes(counts);
    if (count == 0) {
        return;
    }
    sums->field[kSumL] += sum_lanes(LOW_HALVES(lanes.l_and_b));
    sums->field[kSumA] += sum_lanes(LOW_HALVES(lanes.a_and_count));
    sums->field[kSumB] += sum_lanes(HIGH_HALVES(lanes.l_and_b));
    sums->field[kSumCount] += count;
    sums->field[kSumX] +=
        count * first.x + step.x * sum_lanes(8 * LOW_HALVES(lanes.x_and_y) + LANES * counts);
    sums->field[kSumY] += count * first.y + step.y * sum_lanes(HIGH_HALVES(lanes.x_and_y));
#if HAS_DEPTH
    sums->field[kSumNormal] += sum_lanes(LOW_HALVES(lanes.normal_x_and_y));
    sums->field[kSumNormal + 1] += sum_lanes(HIGH_HALVES(lanes.normal_x_and_y));
    sums->field[kSumNormal + 2] += sum_lanes(LOW_HALVES(lanes.normal_z_and_count));
    sums->field[kSumDepth] += sum_lanes(lanes.depth);
    sums->field[kSumDepthCount] += sum_lanes(HIGH_HALVES(lanes.normal_z_and_count));
#endif
}

// Assigns the samples of the strip's `cell`, and adds them to its nine `slots`.
INLINE void sample_cell(FEATURES, Grid grid, Strip strip, int cell, int first_row, Weights weights,
                        local const Center* centers, local Sums* slots) {
    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    const uint left = first_sample(grid.x, cell_start(grid.x, strip.first_column + cell));
    const uint right = cell_start(grid.x, strip.first_column + cell + 1);
    LaneSums sums[9] = {{0}};
    int rows = 0;
    for (uint y = strip.corner.y + first_row; y < (uint)strip.end.y; y += step.y, ++rows) {
        int blocks = 0;
        for (uint x = left; x < right; x += 8 * step.x, ++blocks) {
            const Block block =
                assign_block(PASS_FEATURES, grid, strip, x, y, step.x, centers, weights);
            const int8 choices =
                block.choices | (block.colors == 0) | (LANES * step.x >= (int)(right - x));
            const LaneSums more = lane_sums_of(block, blocks, rows);
#pragma unroll
            for (int choice = 0; choice < 9; ++choice) {
                add_where(&sums[choice], more, choices == choice);
            }
        }
    }
    for (int choice = 0; choice < 9; ++choice) {
        add_lanes(slots + choice, sums[choice], (int2)(left - strip.corner.x, first_row), step);
    }
}

GROUP_KERNEL void move_centers(FEATURES, CLUSTERS, int first_row, global Sums* next,
                               global Sums* stale) {
    local Center centers[MAX_SLOTS];
    local Sums slots[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    clear_sums(grid, strip, stale);
    for (int slot = 0; slot < slot_count(strip); ++slot) {
        const Sums none = {{0}};
        slots[slot] = none;
    }
    for (int cell = 0; cell < strip.cells; ++cell) {
        sample_cell(PASS_FEATURES, grid, strip, cell, first_row, weights, centers + 3 * cell,
                    slots + 3 * cell);
    }
    for (int slot = 0; slot < slot_count(strip); ++slot) {
        const int count = slots[slot].field[kSumCount];
        for (int field = 0; count > 0 && field < SUM_FIELDS; ++field) {
            add_to_cluster(grid, strip, slot, field, slots[slot].field[field], count, next);
        }
    }
}

// The third index of the groups counts bands of `band_rows` rows within the strip.
GROUP_KERNEL void assign_pixels(FEATURES, CLUSTERS, int band_rows, IMAGE(int, clusters),
                                global Look* looks) {
    local Center centers[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    if (get_group_id(2) == 0) {
        store_looks(grid, strip, centers, looks);
    }
    const uint top = strip.corner.y + get_group_id(2) * band_rows;
    for (uint y = top; y < min(top + band_rows, (uint)strip.end.y); ++y) {
        for (int cell = 0; cell < strip.cells; ++cell) {
            const int column = strip.first_column + cell;
            // Lanes that run into the next cell are written again in its turn.
            for (uint x = cell_start(grid.x, column); x < (uint)cell_start(grid.x, column + 1);
                 x += 8) {
                const Block block =
                    assign_block(PASS_FEATURES, grid, strip, x, y, 1, centers + 3 * cell, weights);
                store_lanes(chosen_clusters(grid, column, strip.row, block.choices, block.colors),
                            ROW(clusters, y), x, 1, strip.end.x);
            }
        }
    }
}
