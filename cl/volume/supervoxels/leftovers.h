// The pieces that found no owner (see pieces.h), such as those of an island in the mask. Those that
// touch, and start in the same block of eight cells, make one supervoxel. Their tally is first
// ~block, and at last ~label. Only the rows that are still `busy` in `round` hold any.
#pragma once

#include "volume/supervoxels/pieces.h"

GROUP_KERNEL void place_leftovers(int width, int height, int band_rows, global int* counts,
                                  global int* starts, global int* values, global int* parents,
                                  global int* tallies, Grid grid, int round,
                                  global const int* busy) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    const int slice_rows = grid.y.length + 1;
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = busy[y] >= round ? row.end : 0;
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            const int3 cell = (int3)(cell_of(grid.x, starts[run]), cell_of(grid.y, y % slice_rows),
                                     cell_of(grid.z, y / slice_rows));
            tallies[run] = tallies[run] < 0 ? ~cell_number(grid, cell & ~1) : tallies[run];
        }
    }
}

// Only pieces of one block are united, so a run's block is the same whichever parent it shows.
INLINE void join_if_in_one_block(Runs runs, int run, int other) {
    const int own = shared_read(runs.parents + run);
    const int theirs = shared_read(runs.parents + other);
    if (runs.tallies[own] < 0 && runs.tallies[own] == runs.tallies[theirs]) {
        unite(runs.parents, own, theirs);
    }
}

GROUP_KERNEL void join_leftovers(int width, int height, int band_rows, global int* counts,
                                 global int* starts, global int* values, global int* parents,
                                 global int* tallies, int slice_rows, int round,
                                 global const int* busy) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = busy[y] >= round ? row.end : 0;
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            join_if_in_one_block(runs, run, max((int)run - 1, row.first));
            for (int side = 0; side < 2; ++side) {
                const RunRange beside = runs_beside(runs, y - (side ? slice_rows : 1), starts[run],
                                                    end_of_run(runs, row, run));
                for (int other = beside.first; other < beside.end; ++other) {
                    join_if_in_one_block(runs, run, other);
                }
            }
        }
    }
}

// Points every run straight at its supervoxel again, and takes the joined pieces out of `heads`.
GROUP_KERNEL void count_leftovers(int width, int height, int band_rows, global int* counts,
                                  global int* starts, global int* values, global int* parents,
                                  global int* tallies, int round, global const int* busy,
                                  int clusters, global int* heads) {
    const Runs runs = {width, height, band_rows, counts, starts, values, parents, tallies};
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        const uint last = busy[y] >= round ? row.end : 0;
        for (uint run = first_own_run(row); run < last; run += GROUP_SIZE) {
            if (flatten(parents, run) != (int)run && tallies[run] < 0) {
                tallies[run] = 0;
                atomic_dec(heads + clusters + y);
            }
        }
    }
}

// `labels` is the scan of `heads`. One work-item takes a row.
kernel void number_leftovers(int width, int height, int band_rows, global int* counts,
                             global int* starts, global int* values, global int* parents,
                             global int* tallies, int clusters, global const int* labels) {
    const int y = item_index();
    if (y >= height) {
        return;
    }
    int label = labels[clusters + y];
    for (int run = y * width; label < labels[clusters + y + 1]; ++run) {
        if (tallies[run] < 0) {
            tallies[run] = ~label++;
        }
    }
}
