// Connected components, as a union-find forest over runs. A group takes a band of rows: find_runs
// lists its runs, join_rows unites them with the band above, and size_components counts the pixels.
// This is what the two shapes share.
#pragma once

#include "common/runs.h"
#include "common/union_find.h"

INLINE void begin_run(Runs runs, int run) {
    runs.parents[run] = run;
    runs.tallies[run] = 0;
}

// The first run of `row` from `run` on that has `value` and starts before column `end`, or row.end.
INLINE int next_match(Runs runs, RunRange row, int run, int end, int value) {
    for (; run < row.end && runs.starts[run] < end; ++run) {
        if (runs.values[run] == value) {
            return run;
        }
    }
    return row.end;
}

// Joins the first row of each band to the one above it.
GROUP_KERNEL void join_rows(int width, int height, int band_rows, global int* counts,
                            global int* starts, global int* values, global int* parents,
                            global int* tallies) {
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int y = (get_group_id(0) + 1) * band_rows;
    const RunRange row = runs_of_row(runs, y);
    const RunRange above = runs_of_row(runs, y - 1);
    int first = above.first;
    for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
        const int value = runs.values[run];
        const int end = end_of_run(runs, row, run);
        first = run_at(runs, above, first, runs.starts[run]);
        int other = next_match(runs, above, first, end, value);
        if (value < 0 || other == above.end) {
            continue;
        }
        // The first link costs one atomic. Further ones climb, so the chains are shortened first.
        unite(runs.parents, run, other);
        const int root = flatten(runs.parents, run);
        while ((other = next_match(runs, above, other + 1, end, value)) != above.end) {
            unite(runs.parents, root, flatten(runs.parents, other));
        }
    }
}
