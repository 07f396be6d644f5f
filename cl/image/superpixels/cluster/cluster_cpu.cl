// SLIC clustering on a CPU. move_centers is one k-means pass over a sample of the pixels, and
// assign_pixels gives every pixel its cluster. A task takes a strip of cells, in blocks of 8x8
// pixels whose rows are vectors.

#include "image/superpixels/cluster/assign_cpu.h"
#include "image/superpixels/cluster/pack_cpu.h"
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
    sums.l_and_b = colors & kAlternateBytes;
    sums.a_and_count = colors >> 8 & kAlternateBytes;
    sums.x_and_y = blocks_before | rows_before << 16;
#if HAS_DEPTH
    sums.normal_x_and_y = normal_component8(geometry, 0) | normal_component8(geometry, 1) << 16;
    sums.normal_z_and_count = normal_component8(geometry, 2) | ((geometry != 0) & 1 << 16);
    sums.depth = log_depth8(geometry);
#endif
    return sums;
}

// The upper sum may reach the sign bit.
INLINE int8 wrapping_add(int8 a, int8 b) {
    return as_int8(as_uint8(a) + as_uint8(b));
}

INLINE LaneSums add_where(LaneSums sums, LaneSums more, int8 chosen) {
    sums.l_and_b = wrapping_add(sums.l_and_b, more.l_and_b & chosen);
    sums.a_and_count = wrapping_add(sums.a_and_count, more.a_and_count & chosen);
    sums.x_and_y = wrapping_add(sums.x_and_y, more.x_and_y & chosen);
#if HAS_DEPTH
    sums.normal_x_and_y = wrapping_add(sums.normal_x_and_y, more.normal_x_and_y & chosen);
    sums.normal_z_and_count =
        wrapping_add(sums.normal_z_and_count, more.normal_z_and_count & chosen);
    sums.depth = wrapping_add(sums.depth, more.depth & chosen);
#endif
    return sums;
}

INLINE int8 low_halves(int8 words) {
    return words & 0xffff;
}

INLINE int8 high_halves(int8 words) {
    return words >> 16 & 0xffff;
}

// `first` is the position of the cell's first sample, relative to the cluster's own cell.
INLINE void add_lanes(global Sums* sums, LaneSums lanes, int2 first, int2 step) {
    const int8 counts = high_halves(lanes.a_and_count);
    const int count = sum_lanes(counts);
    sums->field[kSumL] += sum_lanes(low_halves(lanes.l_and_b));
    sums->field[kSumA] += sum_lanes(low_halves(lanes.a_and_count));
    sums->field[kSumB] += sum_lanes(high_halves(lanes.l_and_b));
    sums->field[kSumCount] += count;
    sums->field[kSumX] += count * first.x + step.x * sum_lanes(8 * low_halves(lanes.x_and_y) +
                                                               LANE_NUMBERS8 * counts);
    sums->field[kSumY] += count * first.y + step.y * sum_lanes(high_halves(lanes.x_and_y));
#if HAS_DEPTH
    sums->field[kSumNormal] += sum_lanes(low_halves(lanes.normal_x_and_y));
    sums->field[kSumNormal + 1] += sum_lanes(high_halves(lanes.normal_x_and_y));
    sums->field[kSumNormal + 2] += sum_lanes(low_halves(lanes.normal_z_and_count));
    sums->field[kSumDepth] += sum_lanes(lanes.depth);
    sums->field[kSumDepthCount] += sum_lanes(high_halves(lanes.normal_z_and_count));
#endif
}

// The samples of eight columns.
typedef struct {
    LaneSums rows[kSampleRows];
    int8 choices[kSampleRows]; // kNoChoice for what is no sample
} Samples;

enum { kNoChoice = kChoiceMask };

// Adds the samples to the `sums` of their choices. Most choices have none, so `used` has a bit for
// each of the sums that is set up. Returns the new `used`.
INLINE uint add_samples(const Samples* samples, LaneSums* sums, uint used) {
    int8 seen = 0;
#pragma unroll
    for (int row = 0; row < kSampleRows; ++row) {
        seen |= (int8)1 << samples->choices[row];
    }
    const uint present = or_lanes(seen) & ~(1 << kNoChoice);
    for (uint left = present; left != 0; left &= left - 1) {
        const int choice = lowest_bit(left);
        LaneSums sum = sums[used >> choice & 1 ? choice : kChoices];
#pragma unroll
        for (int row = 0; row < kSampleRows; ++row) {
            sum = add_where(sum, samples->rows[row], samples->choices[row] == choice);
        }
        sums[choice] = sum;
    }
    return used | present;
}

// Assigns the samples of the strip's `cell`, and adds them to its nine `slots`.
INLINE void sample_cell(PackedPixels pixels, Grid grid, Strip strip, int cell, int2 phase,
                        Weights weights, local const Center* centers, global Sums* slots) {
    const int2 step = (int2)(grid.x.sample_step, grid.y.sample_step);
    const uint left = first_sample(grid.x, cell_start(grid.x, strip.first_column + cell), phase.x);
    const uint right = cell_start(grid.x, strip.first_column + cell + 1);
    const int top = strip.corner.y + phase.y;
    const int rows = CEIL_DIV(strip.end.y - top, step.y);
    const Rivals rivals = rivals_of(centers);
    const LaneSums none = {0};
    LaneSums sums[kChoices + 1]; // the last stays 0
    sums[kChoices] = none;
    uint used = 0;
    for (uint x = left, blocks = 0; x < right && rows > 0; x += 8 * step.x, ++blocks) {
        Block block;
        assign_block(pixels, grid, strip, (int2)(x, top), step, rows, rivals, weights, &block);
        const int8 is_beyond = LANE_NUMBERS8 * step.x >= (int)(right - x);
        Samples samples;
        for (int row = 0; row < kSampleRows; ++row) {
            const int8 words = block.colors[row];
            samples.rows[row] =
                lane_sums_of(words, HAS_DEPTH ? block.geometry[row] : (int8)0, blocks, row);
            samples.choices[row] =
                (block.keys[row] | (words == 0) | is_beyond | -(row >= rows)) & kNoChoice;
        }
        used = add_samples(&samples, sums, used);
    }
    for (; used != 0; used &= used - 1) {
        const int choice = lowest_bit(used);
        const int2 first = (int2)(left - strip.corner.x, phase.y);
        add_lanes(slots + choice, sums[choice],
                  first + shift_of_slot(grid, strip, slot_of_choice(cell, choice)), step);
    }
}

GROUP_KERNEL void move_centers(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                               int strip_cells, Weights weights, global int4* seeds,
                               global const Sums* sums, int2 phase, global Sums* next) {
    local Center centers[kMaxSlots];
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering clustering = {grid, strip_cells, weights, seeds, sums};
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(clustering, strip, centers);
    global Sums* slots = next + first_slot_of(grid, strip_cells, strip.row, get_group_id(1));
    for (int slot = 0; slot < slot_count(strip); ++slot) {
        const Sums none = {{0}};
        slots[slot] = none;
    }
    for (int cell = 0; cell < strip.cells; ++cell) {
        sample_cell(pixels, grid, strip, cell, phase, weights, centers + slot_of_choice(cell, 0),
                    slots + slot_of_choice(cell, 0));
    }
}

// Writes the clusters of `rows` rows of the strip's `cell`, from `top`. Lanes that run into the
// next cell are written again in its turn.
INLINE void assign_cell(PackedPixels pixels, Grid grid, Strip strip, int cell, int top, int rows,
                        Rivals rivals, Weights weights, IMAGE(int, clusters)) {
    const int column = strip.first_column + cell;
    for (int x = cell_start(grid.x, column); x < cell_start(grid.x, column + 1); x += 8) {
        Block block;
        assign_block(pixels, grid, strip, (int2)(x, top), (int2)1, rows, rivals, weights, &block);
        for (int row = 0; row < rows; ++row) {
            global int* chosen = ROW(clusters, top + row);
            prefetch_for_writing(chosen + min(x + kPrefetchColumns, grid.x.length - 1));
            store_lanes(chosen_clusters(grid, column, strip.row, block.keys[row] & kChoiceMask,
                                        block.colors[row]),
                        chosen, x, strip.end.x);
        }
    }
}

// The third index of the groups counts bands of `band_rows` rows within the strip.
GROUP_KERNEL void assign_pixels(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                                int strip_cells, Weights weights, global int4* seeds,
                                global const Sums* sums, int band_rows, IMAGE(int, clusters),
                                global Features* features, global int* kept) {
    local Center centers[kMaxSlots];
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering clustering = {grid, strip_cells, weights, seeds, sums};
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(clustering, strip, centers);
    if (get_group_id(2) == 0) {
        store_cluster_features(grid, strip, centers, features, kept);
    }
    const uint top = strip.corner.y + get_group_id(2) * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += kSampleRows) {
        for (int cell = 0; cell < strip.cells; ++cell) {
            assign_cell(pixels, grid, strip, cell, y, min((int)(bottom - y), (int)kSampleRows),
                        rivals_of(centers + slot_of_choice(cell, 0)), weights,
                        PASS_IMAGE(clusters));
        }
    }
}
