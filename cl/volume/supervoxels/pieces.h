// From clusters to connected supervoxels. The runs are those of an image that holds the slices one
// below the other, with a row that is left out between each two. A group takes a band of its rows.
//
// A piece is a connected component of one cluster. Each cluster keeps its largest piece. Then, in
// rounds, every other piece joins the most similar cluster that owns a piece beside it. leftovers.h
// takes the rest.
//
// A piece's tally is first its size. Then it is its owner, or while it has none, its vote.
#pragma once

#include "common/runs.h"
#include "common/union_find.h"
#include "common/vectors.h"
#include "volume/supervoxels/cells.h"

enum {
    kNoPiece = -1,
    kNoVote = -1,
    // A piece may join a cluster whose cell is this many from that of its own.
    kReach = 3,
    kVoteBits = 9,
};

// Unites each run with those of its cluster in the slice before.
GROUP_KERNEL void join_slices(int width, int height, int band_rows, global int* counts,
                              global int* starts, global int* values, global int* parents,
                              global int* tallies, int slice_rows) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = max(band.x, slice_rows); y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const RunRange before = runs_of_row(runs, y - slice_rows);
        int first = before.first;
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int cluster = values[run];
            const int end = cluster == kLeftOut ? 0 : end_of_run(runs, row, run);
            first = run_at(runs, before, first, starts[run]);
            for (int other = first; other < before.end && starts[other] < end; ++other) {
                if (values[other] == cluster) {
                    unite(parents, flatten(parents, run), flatten(parents, other));
                }
            }
        }
    }
}

// Adds up the parts that join_slices has joined, and points every run straight at its piece.
GROUP_KERNEL void size_pieces(int width, int height, int band_rows, global int* counts,
                              global int* starts, global int* values, global int* parents,
                              global int* tallies) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int piece = flatten(parents, run);
            if (piece != (int)run && shared_read(tallies + run) != 0) {
                atomic_add(tallies + piece, atomic_xchg(tallies + run, 0));
            }
        }
    }
}

// Leaves in `kept` each cluster's largest piece; ties go to the first.
GROUP_KERNEL void keep_largest(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, global int* kept) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int size = tallies[run];
            if (size == 0 || values[run] == kLeftOut) {
                continue;
            }
            int rival = shared_read(kept + values[run]);
            while (rival == kNoPiece || size > tallies[rival] ||
                   (size == tallies[rival] && (int)run < rival)) {
                const int expected = rival;
                rival = atomic_cmpxchg(kept + values[run], expected, run);
                if (rival == expected) {
                    break;
                }
            }
        }
    }
}

// `heads` counts the supervoxels: one for each cluster that owns a piece, and after the clusters,
// for each row, the pieces that start in it and have no owner yet.
GROUP_KERNEL void own_kept(int width, int height, int band_rows, global int* counts,
                           global int* starts, global int* values, global int* parents,
                           global int* tallies, global const int* kept, int clusters,
                           global int* heads) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int cluster = values[run];
            if (parents[run] == (int)run && cluster != kLeftOut) {
                const bool is_kept = kept[cluster] == (int)run;
                tallies[run] = is_kept ? cluster : kNoVote;
                atomic_inc(heads + (is_kept ? cluster : clusters + y));
            }
        }
    }
}

typedef struct {
    Grid grid;
    global const float* centers;
    int cluster;
    int3 cell;
} Voter;

// A vote is negative. Below the sign come the leading bits of the distance between the two centres,
// then the owner's place around the voter, so the least vote is the best.
INLINE int vote_for(Runs runs, const Voter* voter, int run) {
    const int owner =
        runs.values[run] == kLeftOut ? kNoVote : shared_read(runs.tallies + runs.parents[run]);
    if (owner < 0) {
        return kNoVote;
    }
    const int fields = 3 + voter->grid.channels;
    global const float* own = voter->centers + (size_t)voter->cluster * fields;
    global const float* other = voter->centers + (size_t)owner * fields;
    float distance = 0;
    for (int i = 0; i < fields; ++i) {
        distance = fma(own[i] - other[i], own[i] - other[i], distance);
    }
    const int rank = as_int(distance < FLT_MAX ? distance : FLT_MAX) >> kVoteBits << kVoteBits;
    const uint3 place = as_uint3(cell_at(voter->grid, owner) - voter->cell + kReach);
    const bool is_in_reach = max(max(place.x, place.y), place.z) <= 2 * kReach;
    return is_in_reach ? INT_MIN | rank | (int)(place.z << 6 | place.y << 3 | place.x) : kNoVote;
}

INLINE int chosen_by_vote(Grid grid, int cluster, int vote) {
    return cluster + cell_number(grid, ((int3)(vote, vote >> 3, vote >> 6) & 7) - kReach);
}

// The runs of row `y`, if there is one, that meet the columns from `start` up to `end`.
INLINE RunRange runs_beside(Runs runs, int y, int start, int end) {
    RunRange beside = {0, 0};
    if (y >= 0 && y < runs.height) {
        const RunRange row = runs_of_row(runs, y);
        beside.first = search_run(runs, row, row.first, start);
        beside.end = beside.first + 1;
        while (beside.end < row.end && runs.starts[beside.end] < end) {
            ++beside.end;
        }
    }
    return beside;
}

// `busy` holds, for each row, the last round in which it may hold a piece without an owner.
GROUP_KERNEL void vote_for_owners(int width, int height, int band_rows, global int* counts,
                                  global int* starts, global int* values, global int* parents,
                                  global int* tallies, Grid grid, global const float* centers,
                                  int round, global int* busy) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    const int slice_rows = grid.y.length + 1;
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = shared_read(busy + y) >= round ? row.end : 0;
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            if (values[run] == kLeftOut || shared_read(tallies + parents[run]) >= 0) {
                continue;
            }
            const Voter voter = {grid, centers, values[run], cell_at(grid, values[run])};
            const int start = starts[run];
            const int end = end_of_run(runs, row, run);
            int vote = min(vote_for(runs, &voter, max((int)run - 1, row.first)),
                           vote_for(runs, &voter, min((int)run + 1, row.end - 1)));
            for (int side = 0; side < 4; ++side) {
                const int rows = (side & 1 ? 1 : -1) * (side & 2 ? slice_rows : 1);
                const RunRange beside = runs_beside(runs, y + rows, start, end);
                for (int other = beside.first; other < beside.end; ++other) {
                    vote = min(vote, vote_for(runs, &voter, other));
                }
            }
            atomic_min(tallies + parents[run], vote);
            if (vote == kNoVote) {
                atomic_max(busy + y, round + 1);
            }
        }
    }
}

GROUP_KERNEL void follow_votes(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, Grid grid, int round, global const int* busy,
                               int clusters, global int* heads) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = busy[y] >= round ? row.end : 0;
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            if (tallies[run] < kNoVote) {
                tallies[run] = chosen_by_vote(grid, values[run], tallies[run]);
                atomic_dec(heads + clusters + y);
            }
        }
    }
}

INLINE void paint_run(global int* row, int start, int end, int width, int label) {
#if GROUP_SIZE == 1
    // What spills past the run's end is painted again by the next.
    for (int x = start; x < end; x += 8) {
        store_lanes((int8)label, row, x, width);
    }
#else
    for (int x = start; x < end; ++x) {
        row[x] = label;
    }
#endif
}

GROUP_KERNEL void paint_voxels(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, int slice_rows, global const int* labels,
                               VOLUME(int, voxels)) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = (y + 1) % slice_rows != 0 ? row.end : 0;
        global int* painted = VOXELS(voxels, y % slice_rows, y / slice_rows);
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            const int owner = tallies[parents[run]];
            const int label = values[run] == kLeftOut ? kLeftOut
                              : owner >= 0            ? labels[owner]
                                                      : ~owner;
            paint_run(painted, starts[run], end_of_run(runs, row, run), width, label);
        }
    }
}
