// The paths along the rows, and the winners, on a CPU. A task takes whole rows. It goes through
// each several times while that is in the cache: to the right, back, and to pick the winners.

#include "depth/stereo/cpu/step.h"
#include "depth/stereo/winner.h"

// `sums` holds those of the columns' paths. The row's `costs` are kept for the way back.
INLINE void follow_right(Matching matching, FeatureRow row, global Bytes* costs,
                         global Bytes* sums) {
    Walker walker;
    start_walker(0, &walker);
    for (int x = 0; x < matching.width; ++x) {
        Bytes own[kVectors];
        Bytes excess[kVectors];
        match_pixel(matching, row, x, own);
        store_cells(own, costs + x * kVectors);
        take_step(&walker, matching.small_penalty, jump_penalty_at(row, x), own, excess);
        add_cells(walker.totals, sums + x * kVectors);
    }
}

INLINE void follow_left(Matching matching, FeatureRow row, global const Bytes* costs,
                        global Bytes* sums) {
    Walker walker;
    start_walker(0, &walker);
    for (int x = matching.width - 1; x >= 0; --x) {
        Bytes own[kVectors];
        Bytes excess[kVectors];
        load_cells(costs + x * kVectors, own);
        take_step(&walker, matching.small_penalty, jump_penalty_at(row, x), own, excess);
        add_cells(excess, sums + x * kVectors);
    }
}

INLINE void mix_in_diagonals(Matching matching, global Bytes* sums, size_t volume_vectors) {
    for (int at = 0; at < matching.width * kVectors; ++at) {
        sums[at] = mean_bytes(sums[at],
                              add_bytes(sums[volume_vectors + at], sums[2 * volume_vectors + at]));
    }
}

// The first cell with the least sum.
INLINE int best_cell(global const Bytes* pixel) {
    Bytes sums[kVectors];
    load_cells(pixel, sums);
    const Bytes least = same_bytes(least_of(sums));
    int vector = 0;
    uint lanes;
    while ((lanes = equal_byte_lanes(pixel[vector], least)) == 0) {
        ++vector;
    }
    return vector * kByteLanes + lowest_bit(lanes);
}

// The least sum of the cells that are not `cell` or beside it.
INLINE int least_rival(global const Bytes* pixel, int cell, const uchar* notch) {
    Bytes sums[kVectors];
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        sums[vector] =
            pixel[vector] | load_private_bytes(notch + PADDED_CELLS - cell + vector * kByteLanes);
    }
    return least_of(sums);
}

INLINE void pick_winners(Matching matching, global const Bytes* sums, const uchar* notch,
                         global int* winners, global int* bids) {
    for (int x = 0; x < matching.width; ++x) {
        winners[x] = best_cell(sums + x * kVectors);
    }
    for (int x = 0; x < matching.width; ++x) {
        global const uchar* own = (global const uchar*)(sums + x * kVectors);
        const int cell = winners[x];
        const Sums near = {own[HIGHER(cell - 1, 0)], own[cell],
                           own[LOWER(cell + 1, matching.cells - 1)],
                           least_rival(sums + x * kVectors, cell, notch)};
        const int winner = make_winner(matching, cell, near);
        winners[x] = winner;
        const int matched = matched_column(matching, x, cell);
        if (matched >= 0) {
            bids[matched] = LOWER(bids[matched], bid_of(winner));
        }
    }
}

// `all_costs` has a row's cells for each task.
TASK_KERNEL void finish_rows(Matching matching, Band band, global const uint* left,
                             global const uint* right, global const uint* penalties,
                             global uchar* volumes, global uchar* all_costs, IMAGE(int, winners),
                             IMAGE(int, bids)) {
    // Laid over a pixel's sums, this hides three neighbouring cells.
    uchar notch[2 * PADDED_CELLS];
    for (int at = -PADDED_CELLS; at < PADDED_CELLS; ++at) {
        notch[PADDED_CELLS + at] = at >= -1 && at <= 1 ? kSaturated : 0;
    }
    const Features features = {left, right, penalties};
    const int task = get_global_id(0);
    global Bytes* costs = (global Bytes*)(all_costs + place_of(matching, 0, task) * PADDED_CELLS);
    for (int y = band.top + task; y < band.top + band.rows; y += get_global_size(0)) {
        global Bytes* sums = (global Bytes*)(volumes + volume_place(matching, band, 0, kMargin, y));
        follow_right(matching, feature_row(matching, features, 2 * kRowAxis, y), costs, sums);
        follow_left(matching, feature_row(matching, features, 2 * kRowAxis + 1, y), costs, sums);
        if (matching.axes > kDiagonalAxis) {
            mix_in_diagonals(matching, sums,
                             volume_place(matching, band, 1, 0, band.top) / kByteLanes);
        }
        pick_winners(matching, sums, notch, ROW(winners, y), ROW(bids, y));
    }
}
