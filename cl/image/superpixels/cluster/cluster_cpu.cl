// SLIC clustering on a CPU. move_centers is one k-means pass over a sample of the pixels, and
// assign_pixels gives every pixel its cluster. A task takes a strip of cells, in blocks of 8x8
// pixels whose rows are vectors.

#include "image/superpixels/cluster/assign_cpu.h"
#include "image/superpixels/cluster/pack_cpu.h"
#include "image/superpixels/cluster/seeds.h"

// A cell's sums for one candidate, kept lane by lane with two 16-bit sums to a word. A cell has at
// most 256 samples, whose bytes cannot overflow that.
typedef struct {
    uint16 l_and_b;
    uint16 a_and_count;
    uint16 x_and_y; // in sampled columns and rows
#if HAS_DEPTH
    uint16 normal_x_and_y;
    uint16 normal_z_and_count;
    uint16 depth;
#endif
} LaneSums;

INLINE LaneSums lane_sums_of(uint16 colors, uint16 geometry, int16 columns, int16 rows) {
    LaneSums sums;
    sums.l_and_b = colors & (uint)kAlternateBytes;
    sums.a_and_count = colors >> 8 & (uint)kAlternateBytes;
    sums.x_and_y = as_uint16(columns | rows << 16);
#if HAS_DEPTH
    const uint mask = kNormalMask;
    sums.normal_x_and_y = (geometry & mask) | (geometry >> kNormalBits & mask) << 16;
    sums.normal_z_and_count =
        (geometry >> 2 * kNormalBits & mask) | as_uint16((geometry != 0) & 1 << 16);
    sums.depth = geometry >> kLogDepthShift;
#endif
    return sums;
}

INLINE LaneSums add_where(LaneSums sums, LaneSums more, uint16 chosen) {
    sums.l_and_b += more.l_and_b & chosen;
    sums.a_and_count += more.a_and_count & chosen;
    sums.x_and_y += more.x_and_y & chosen;
#if HAS_DEPTH
    sums.normal_x_and_y += more.normal_x_and_y & chosen;
    sums.normal_z_and_count += more.normal_z_and_count & chosen;
    sums.depth += more.depth & chosen;
#endif
    return sums;
}

INLINE uint total_of(uint16 lanes) {
    const uint8 eight = lanes.lo + lanes.hi;
    const uint4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

// The low and the high sum.
INLINE int2 totals_of(uint16 lanes) {
    const uint total = total_of(lanes);
    return (int2)((int)(total & 0xffff), (int)(total >> 16));
}

// `first` is the position of the cell's first sample, relative to the cluster's own cell.
INLINE void add_lanes(global Sums* sums, LaneSums lanes, int2 first, int2 step) {
    const int2 l_and_b = totals_of(lanes.l_and_b);
    const int2 a_and_count = totals_of(lanes.a_and_count);
    const int2 position = a_and_count.y * first + step * totals_of(lanes.x_and_y);
    sums->field[kSumL] += l_and_b.x;
    sums->field[kSumA] += a_and_count.x;
    sums->field[kSumB] += l_and_b.y;
    sums->field[kSumCount] += a_and_count.y;
    sums->field[kSumX] += position.x;
    sums->field[kSumY] += position.y;
#if HAS_DEPTH
    const int2 normal_x_and_y = totals_of(lanes.normal_x_and_y);
    const int2 normal_z_and_count = totals_of(lanes.normal_z_and_count);
    sums->field[kSumNormal] += normal_x_and_y.x;
    sums->field[kSumNormal + 1] += normal_x_and_y.y;
    sums->field[kSumNormal + 2] += normal_z_and_count.x;
    sums->field[kSumDepth] += total_of(lanes.depth);
    sums->field[kSumDepthCount] += normal_z_and_count.y;
#endif
}

// The samples of eight columns.
typedef struct {
    LaneSums pairs[kRowPairs];
    int16 choices[kRowPairs]; // kNoChoice for what is no sample
} Samples;

enum { kNoChoice = kChoiceMask };

// Adds the samples to the `sums` of their choices. Most choices have none, so `used` has a bit for
// each of the sums that is set up. Returns the new `used`.
INLINE uint add_samples(const Samples* samples, LaneSums* sums, uint used) {
    int16 seen = 0;
#pragma unroll
    for (int pair = 0; pair < kRowPairs; ++pair) {
        seen |= (int16)1 << samples->choices[pair];
    }
    const uint present = or_lanes(seen.lo | seen.hi) & ~(1 << kNoChoice);
    for (uint left = present; left != 0; left &= left - 1) {
        const int choice = lowest_bit(left);
        LaneSums sum = sums[used >> choice & 1 ? choice : kChoices];
#pragma unroll
        for (int pair = 0; pair < kRowPairs; ++pair) {
            sum = add_where(sum, samples->pairs[pair], as_uint16(samples->choices[pair] == choice));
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
        const int16 lanes = (int16)(LANE_NUMBERS8, LANE_NUMBERS8);
        const int16 is_beyond = lanes * step.x >= (int)(right - x);
        Samples samples;
#pragma unroll
        for (int pair = 0; pair < kRowPairs; ++pair) {
            const int16 row = (int16)((int8)(2 * pair), (int8)(2 * pair + 1));
            const int16 words = row_pair(block.colors, pair);
            const int16 geometry = HAS_DEPTH ? row_pair(block.geometry, pair) : (int16)0;
            samples.pairs[pair] =
                lane_sums_of(as_uint16(words), as_uint16(geometry), lanes + 8 * (int)blocks, row);
            samples.choices[pair] =
                (row_pair(block.keys, pair) | (words == 0) | is_beyond | (row >= rows)) & kNoChoice;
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
    SKIP_PICTURES(colors, own_picture(), grid.y.length);
    next += own_picture() * slots_per_picture(grid, strip_cells);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering batch = {grid, strip_cells, weights, seeds, sums};
    const Clustering clustering = clustering_of(own_picture(), batch);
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

// A strip has `bands` bands of `band_rows` rows.
GROUP_KERNEL void assign_pixels(IMAGE(const int, colors), IMAGE(const int, geometry), Grid grid,
                                int strip_cells, Weights weights, global int4* seeds,
                                global const Sums* sums, int band_rows, uint bands,
                                IMAGE(int, clusters), global Features* features, global int* kept) {
    local Center centers[kMaxSlots];
    const Band band = own_band(bands);
    SKIP_PICTURES(colors, band.picture, grid.y.length);
    SKIP_PICTURES(clusters, band.picture, grid.y.length);
    features += band.picture * cell_count(grid);
    kept += band.picture * cell_count(grid);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const Clustering batch = {grid, strip_cells, weights, seeds, sums};
    const Clustering clustering = clustering_of(band.picture, batch);
    const Strip strip = strip_of_group(grid, strip_cells);
    load_centers(clustering, strip, centers);
    if (band.number == 0) {
        store_cluster_features(grid, strip, centers, features, kept);
    }
    const uint top = strip.corner.y + band.number * band_rows;
    const uint bottom = min(top + band_rows, (uint)strip.end.y);
    for (uint y = top; y < bottom; y += kSampleRows) {
        for (int cell = 0; cell < strip.cells; ++cell) {
            assign_cell(pixels, grid, strip, cell, y, min((int)(bottom - y), (int)kSampleRows),
                        rivals_of(centers + slot_of_choice(cell, 0)), weights,
                        PASS_IMAGE(clusters));
        }
    }
}
