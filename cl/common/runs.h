// The kernels' side of detail::Components: an image as runs, the stretches of a row with one value.
// Run i of row y has the index y * width + i, so indices ascend in raster order.
#pragma once

#include "primitives/batch.h"

// Components::launch passes these fields, in this order, as a kernel's first parameters.
typedef struct {
    int width;
    int height;
    int band_rows;       // that one group takes, where it takes more than a row
    global int* counts;  // per row
    global int* starts;  // the first column
    global int* values;  // negative for background
    global int* parents; // the first run of the component
    global int* tallies; // in that run the component's size in pixels, in others 0
} Runs;

// From the runs of a whole batch, those of the group's picture.
INLINE Runs own_runs(Runs batch) {
    const size_t rows = own_picture() * batch.height;
    batch.counts += rows;
    batch.starts += rows * batch.width;
    batch.values += rows * batch.width;
    batch.parents += rows * batch.width;
    batch.tallies += rows * batch.width;
    return batch;
}

// The first row of the group's band, and one past its last.
INLINE int2 band_of_group(Runs runs) {
    const int top = get_group_id(0) * runs.band_rows;
    return (int2)(top, top + min(runs.band_rows, runs.height - top));
}

// The indices of a row's runs.
typedef struct {
    int first;
    int end;
} RunRange;

INLINE RunRange runs_of_row(Runs runs, int y) {
    const RunRange range = {y * runs.width, y * runs.width + runs.counts[y]};
    return range;
}

// A group shares out a row's runs as
//     for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE)
INLINE uint first_own_run(RunRange row) {
    return row.first + local_index();
}

// One past the run's last column.
INLINE int end_of_run(Runs runs, RunRange row, int run) {
    return run + 1 < row.end ? runs.starts[run + 1] : runs.width;
}

// The run of `row` that holds column `x`, which is known not to lie before `from`.
INLINE int search_run(Runs runs, RunRange row, int from, int x) {
    for (int span = row.end - from; span > 1;) {
        const int step = span / 2;
        from += runs.starts[from + step] <= x ? step : 0;
        span -= step;
    }
    return from;
}

// The same within a loop over a row's runs, given the last answer. A lone work-item is never far
// from that.
INLINE int run_at(Runs runs, RunRange row, int from, int x) {
    if (GROUP_SIZE > 1) {
        return search_run(runs, row, from, x);
    }
    while (from + 1 < row.end && runs.starts[from + 1] <= x) {
        ++from;
    }
    return from;
}
