// From runs to superpixels; a group takes one row. Each cluster keeps its largest piece. Any other
// piece joins the most similar kept piece that it touches, or failing that an earlier neighbour.
//
// A piece is a connected component of the runs, whose values are clusters. Its tally is first its
// size, then its vote, then its rank among the superpixels that start in its row.
#pragma once

#include "common/collectives.h"
#include "common/runs.h"
#include "common/union_find.h"
#include "image/superpixels/features.h"
#include "image/superpixels/grid.h"
#include "image/superpixels/results.h"

// Touching pixels have clusters at most this many cells apart.
enum { kReach = 3 };

// Leaves in `kept` each cluster's largest piece of at least `min_pixels`; ties go to the first.
// Also clears the `labels` bounds that each picture has.
GROUP_KERNEL void elect_pieces(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, int min_pixels, int cells, global int* kept,
                               uint labels, global int4* bounds) {
    kept += own_picture() * cells;
    bounds += own_picture() * labels;
    for (uint label = get_global_id(0); label < labels; label += get_global_size(0)) {
        bounds[label] = INT_MAX;
    }
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const RunRange row = runs_of_row(runs, get_group_id(0));
    for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
        const int pixels = runs.tallies[run];
        if (pixels < min_pixels || runs.values[run] == kNoSuperpixel) {
            continue;
        }
        int rival = kNoPiece;
        do {
            const int expected = rival;
            rival = atomic_cmpxchg(kept + runs.values[run], expected, run);
            if (rival == expected) {
                break;
            }
        } while (pixels > runs.tallies[rival] ||
                 (pixels == runs.tallies[rival] && (int)run < rival));
    }
}

// A vote is negative, unlike a size. Below the sign come 25 bits of the distance between the two
// clusters' features and 6 for the other's place around the voter's, so the least vote is the best.
INLINE int make_vote(Grid grid, int voter, int chosen, float distance) {
    const int offset = chosen - voter + kReach * (grid.x.cells + 1);
    const int row = min(offset / grid.x.cells, 2 * kReach);
    return INT_MIN | (as_int(distance) & ~63) | row << 3 | (offset - row * grid.x.cells);
}

INLINE int chosen_by_vote(Grid grid, int voter, int vote) {
    return voter + ((vote >> 3 & 7) - kReach) * grid.x.cells + (vote & 7) - kReach;
}

typedef struct {
    Grid grid;
    Weights weights;
    global const Features* features;
    global const int* kept;
} Candidates;

// The better of `vote` and a vote by `voter` for the piece of `run`, if that is a kept one.
INLINE int better_vote(Runs runs, Candidates candidates, int voter, int run, int vote) {
    const int cluster = runs.values[run];
    if (cluster == kNoSuperpixel || candidates.kept[cluster] != runs.parents[run]) {
        return vote;
    }
    const float distance = feature_distance(candidates.features[voter],
                                            candidates.features[cluster], candidates.weights);
    return min(vote, make_vote(candidates.grid, voter, cluster, distance));
}

GROUP_KERNEL void vote_for_neighbors(int width, int height, int band_rows, global int* counts,
                                     global int* starts, global int* values, global int* parents,
                                     global int* tallies, Grid grid, Weights weights,
                                     global const Features* features, global const int* kept) {
    features += own_picture() * cell_count(grid);
    kept += own_picture() * cell_count(grid);
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const Candidates candidates = {grid, weights, features, kept};
    const int y = get_group_id(0);
    const RunRange row = runs_of_row(runs, y);
    // At the picture's edge the row stands in for its neighbour: a run never votes for itself.
    const RunRange beside[2] = {runs_of_row(runs, max(y - 1, 0)),
                                runs_of_row(runs, min(y + 1, grid.y.length - 1))};
    int first[2] = {beside[0].first, beside[1].first};
    for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
        const int voter = runs.values[run];
        if (voter == kNoSuperpixel || kept[voter] == runs.parents[run]) {
            continue;
        }
        int vote = better_vote(runs, candidates, voter, max((int)run - 1, row.first), 0);
        vote = better_vote(runs, candidates, voter, min((int)run + 1, row.end - 1), vote);
        const int end = end_of_run(runs, row, run);
#pragma unroll
        for (int side = 0; side < 2; ++side) {
            first[side] = run_at(runs, beside[side], first[side], runs.starts[run]);
            for (int other = first[side]; other < beside[side].end && runs.starts[other] < end;
                 ++other) {
                vote = better_vote(runs, candidates, voter, other, vote);
            }
        }
        if (vote < 0) {
            atomic_min(runs.tallies + runs.parents[run], vote);
        }
    }
}

// The run that a piece without a vote joins, or its own first run if none. It leads up to the top
// of the cell, then left, and stops in the corner of a cell whose cluster kept nothing. Noise
// therefore falls into cells, and without a mask there is at most one superpixel more than cells.
INLINE int earlier_neighbor(Runs runs, Grid grid, global const int* kept, int y, int run) {
    const int x = runs.starts[run];
    const int2 cell = (int2)(cell_of(grid.x, x), cell_of(grid.y, y));
    const int2 corner = cell_corner(grid, cell.x, cell.y);
    if (x == corner.x && y == corner.y && kept[cell.y * grid.x.cells + cell.x] == kNoPiece) {
        return run;
    }
    const bool has_left = x > 0 && runs.values[run - 1] != kNoSuperpixel;
    if (y > 0 && !(has_left && y == corner.y)) {
        const RunRange above = runs_of_row(runs, y - 1);
        const int other = search_run(runs, above, above.first, x);
        if (runs.values[other] != kNoSuperpixel) {
            return other;
        }
    }
    return has_left ? run - 1 : run;
}

// Hangs the piece that starts at `run`, if any does, on the one that it joins. True if it joins
// none, and so heads a superpixel.
INLINE bool settle_piece(Runs runs, Grid grid, global const int* kept, int y, int run) {
    const int cluster = runs.values[run];
    if (runs.parents[run] != run || cluster == kNoSuperpixel) {
        return false;
    }
    if (kept[cluster] != run) {
        const int vote = runs.tallies[run];
        runs.parents[run] = vote < 0 ? kept[chosen_by_vote(grid, cluster, vote)]
                                     : earlier_neighbor(runs, grid, kept, y, run);
    }
    return runs.parents[run] == run;
}

// Ranks each row's heads, and counts them in `heads`.
GROUP_KERNEL void settle_pieces(int width, int height, int band_rows, global int* counts,
                                global int* starts, global int* values, global int* parents,
                                global int* tallies, Grid grid, global const int* kept,
                                global uint* heads) {
    local uint scratch[kGroupScratch];
    kept += own_picture() * cell_count(grid);
    heads += own_picture() * height;
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int y = get_group_id(0);
    const RunRange row = runs_of_row(runs, y);
    uint found = 0;
    for (uint batch = row.first; batch < (uint)row.end; batch += GROUP_SIZE) {
        const uint run = batch + local_index();
        const bool is_head = run < (uint)row.end && settle_piece(runs, grid, kept, y, run);
        uint in_batch = is_head;
        const uint before =
            GROUP_SIZE == 1 ? 0 : group_scan_exclusive_add(is_head, scratch, &in_batch);
        if (is_head) {
            runs.tallies[run] = found + before;
        }
        found += in_batch;
    }
    if (local_index() == 0) {
        heads[y] = found;
    }
}

// The number of superpixels that start above each row: in `scanned`, or if that is null in `own`.
typedef struct {
    global const uint* scanned;
    local const uint* own;
} Offsets;

// `heads` has been scanned already if `count` is null. Otherwise each group scans it into `own`,
// and the first leaves the total in `count`. Every work-item must reach the call.
INLINE Offsets row_offsets(global const uint* heads, int height, global uint* count,
                           local uint* own, local uint* scratch) {
    const int rows = count ? height : 0;
    heads += own_picture() * height;
    for (int y = local_index(); y < rows; y += GROUP_SIZE) {
        own[y] = heads[y];
    }
    local_barrier();
    const int share = CEIL_DIV(rows, GROUP_SIZE);
    const int first = local_index() * share;
    const int end = min(first + share, rows);
    uint sum = 0;
    for (int y = first; y < end; ++y) {
        sum += own[y];
    }
    uint total;
    uint before = group_scan_exclusive_add(sum, scratch, &total);
    for (int y = first; y < end; ++y) {
        const uint in_row = own[y];
        own[y] = before;
        before += in_row;
    }
    if (count && get_global_id(0) == 0) {
        count[own_picture()] = total;
    }
    local_barrier();
    const Offsets offsets = {count ? 0 : heads, own};
    return offsets;
}

INLINE int label_of_run(Runs runs, int run, Offsets offsets) {
    if (runs.values[run] == kNoSuperpixel) {
        return kNoSuperpixel;
    }
    // Most runs are two steps from their head: to their piece, and to the one that it joins.
    int head = shared_read(runs.parents + shared_read(runs.parents + run));
    if (shared_read(runs.parents + head) != head) {
        head = find_root(runs.parents, run);
    }
    const uint y = (uint)head / (uint)runs.width;
    return (offsets.scanned ? offsets.scanned[y] : offsets.own[y]) + runs.tallies[head];
}
