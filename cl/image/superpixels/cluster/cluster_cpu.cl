// The clustering on a CPU: one work-item takes a whole strip, eight columns at a time.

#include "image/superpixels/cluster/assign_cpu.h"
#include "image/superpixels/cluster/features_cpu.h"
#include "image/superpixels/cluster/seeds.h"

// A cell's sums for one candidate, kept lane by lane with two 16-bit sums to a word. A lane meets
// at most 40 samples, whose bytes cannot overflow that.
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

INLINE LaneSums lane_sums_of(int8 colors, int8 geometry, int blocks_before, int rows_before) {
    LaneSums sums;
    sums.l_and_b = colors & ALTERNATE_BYTES;
    sums.a_and_count = colors >> 8 & ALTERNATE_BYTES;
    sums.x_and_y = blocks_before | rows_before << 16;
#if HAS_DEPTH
    sums.normal_x_and_y = NORMAL_OF(geometry, 0) | NORMAL_OF(geometry, 1) << 16;
    sums.normal_z_and_count = NORMAL_OF(geometry, 2) | ((geometry != 0) & 1 << 16);
    sums.depth = DEPTH_OF(geometry);
#endif
    return sums;
}

#define ADD_WHERE(sums, more, chosen, part)                                                        \
    sums.part = as_int8(as_uint8(sums.part) + as_uint8(more.part & chosen))

INLINE LaneSums add_where(LaneSums sums, LaneSums more, int8 chosen) {
    ADD_WHERE(sums, more, chosen, l_and_b);
    ADD_WHERE(sums, more, chosen, a_and_count);
    ADD_WHERE(sums, more, chosen, x_and_y);
#if HAS_DEPTH
    ADD_WHERE(sums, more, chosen, normal_x_and_y);
    ADD_WHERE(sums, more, chosen, normal_z_and_count);
    ADD_WHERE(sums, more, chosen, depth);
#endif
    return sums;
}

#define LOW_HALVES(words) ((words)&0xffff)
#define HIGH_HALVES(words) ((words) >> 16 & 0xffff)

// `first` is the position of the cell's first sample, relative to the cluster's own cell.
INLINE void add_lanes(global Sums* sums, LaneSums lanes, int2 first, int2 step) {
    const int8 counts = HIGH_HALVES(lanes.a_and_count);
    const int count = sum_lanes(counts);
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

// The samples of eight columns.
typedef struct {
    LaneSums rows[kSampleRows];
    int8 choices[kSampleRows]; // NO_CHOICE for what is no sample
} Samples;

#define NO_CHOICE CHOICE_MASK

// Adds the samples to the `sums` of their choices. Most choices have none, so `used` has a bit for
// each of the sums that is set up. Returns the new `used`.
INLINE uint add_samples(const Samples* samples, LaneSums* sums, uint used) {
    int8 seen = 0;
#pragma unroll
    for (int row = 0; row < kSampleRows; ++row) {
        seen |= (int8)1 << samples->choices[row];
    }
    const int4 halves = seen.lo | seen.hi;
    const uint present = (halves.x | halves.y | halves.z | halves.w) & ~(1 << NO_CHOICE);
    for (uint left = present; left != 0; left &= left - 1) {
        const int choice = lowest_bit(left);
        LaneSums sum = sums[used >> choice & 1 ? choice : 9];
#pragma unroll
        for (int row = 0; row < kSampleRows; ++row) {
            sum = add_where(sum, samples->rows[row], samples->choices[row] == choice);
        }
        sums[choice] = sum;
    }
    return used | present;
}

// Assigns the samples of the strip's `cell`, and adds them to its nine `slots`.
INLINE void sample_cell(FEATURES, Grid grid, Strip strip, int cell, int2 phase, Weights weights,
                        local const Center* centers, global Sums* slots) {
    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    const uint left = first_sample(grid.x, cell_start(grid.x, strip.first_column + cell), phase.x);
    const uint right = cell_start(grid.x, strip.first_column + cell + 1);
    const int top = strip.corner.y + phase.y;
    const int rows = CEIL_DIV(strip.end.y - top, step.y);
    const Rivals rivals = rivals_of(centers);
    const LaneSums none = {0};
    LaneSums sums[10]; // the last stays 0
    sums[9] = none;
    uint used = 0;
    for (uint x = left, blocks = 0; x < right && rows > 0; x += 8 * step.x, ++blocks) {
        Block block;
        assign_block(PASS_FEATURES, grid, strip, (int2)(x, top), step, rows, rivals, weights,
                     &block);
        const int8 is_beyond = LANES * step.x >= (int)(right - x);
        Samples samples;
        for (int row = 0; row < kSampleRows; ++row) {
            const int8 words = block.colors[row];
            samples.rows[row] =
                lane_sums_of(words, HAS_DEPTH ? block.geometry[row] : (int8)0, blocks, row);
            samples.choices[row] =
                (block.keys[row] | words == 0 | is_beyond | -(row >= rows)) & NO_CHOICE;
        }
        used = add_samples(&samples, sums, used);
    }
    for (; used != 0; used &= used - 1) {
        const int choice = lowest_bit(used);
        const int2 first = (int2)(left - strip.corner.x, phase.y);
        add_lanes(slots + choice, sums[choice],
                  first + shift_of_slot(grid, strip, 3 * cell + choice), step);
    }
}

GROUP_KERNEL void move_centers(FEATURES, CLUSTERS, int2 phase, global Sums* next) {
    local Center centers[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    global Sums* slots = next + first_slot_of(grid, strip_cells, strip.row, get_group_id(1));
    for (int slot = 0; slot < slot_count(strip); ++slot) {
        const Sums none = {{0}};
        slots[slot] = none;
    }
    for (int cell = 0; cell < strip.cells; ++cell) {
        sample_cell(PASS_FEATURES, grid, strip, cell, phase, weights, centers + 3 * cell,
                    slots + 3 * cell);
    }
}

// Writes the clusters of `rows` rows of the strip's `cell`, from `top`. Lanes that run into the
// next cell are written again in its turn.
INLINE void assign_cell(FEATURES, Grid grid, Strip strip, int cell, int top, int rows,
                        Rivals rivals, Weights weights, IMAGE(int, clusters)) {
    const int column = strip.first_column + cell;
    for (int x = cell_start(grid.x, column); x < cell_start(grid.x, column + 1); x += 8) {
        Block block;
        assign_block(PASS_FEATURES, grid, strip, (int2)(x, top), (int2)1, rows, rivals, weights,
                     &block);
        for (int row = 0; row < rows; ++row) {
            global int* chosen = ROW(clusters, top + row);
            PREFETCH_FOR_WRITING(chosen + min(x + PREFETCH_COLUMNS, grid.x.length - 1));
            store_lanes(chosen_clusters(grid, column, strip.row, block.keys[row] & CHOICE_MASK,
                                        block.colors[row]),
                        chosen, x, strip.end.x);
        }
    }
}

// The third index of the groups counts bands of `band_rows` rows within the strip.
GROUP_KERNEL void assign_pixels(FEATURES, CLUSTERS, int band_rows, IMAGE(int, clusters),
                                global Look* looks, global int* kept) {
    local Center centers[MAX_SLOTS];
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(PASS_CLUSTERS, strip, centers);
    if (get_group_id(2) == 0) {
        hand_over(grid, strip, centers, looks, kept);
    }
    const uint top = strip.corner.y + get_group_id(2) * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += kSampleRows) {
        for (int cell = 0; cell < strip.cells; ++cell) {
            assign_cell(PASS_FEATURES, grid, strip, cell, y,
                        min((int)(bottom - y), (int)kSampleRows), rivals_of(centers + 3 * cell),
                        weights, PASS_IMAGE(clusters));
        }
    }
}
