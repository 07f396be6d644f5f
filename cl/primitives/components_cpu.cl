// Connected components on a CPU. One work-item finishes a band of rows by itself, so that few runs
// need an atomic.

#include "common/vectors.h"
#include "primitives/components.h"

INLINE RunRange list_runs(Runs runs, global const int* row, int y) {
    const int first = y * runs.width;
    runs.starts[first] = 0;
    runs.values[first] = row[0];
    // Whole vectors are stored without a branch; `end` never gets ahead of the pixels read.
    int end = first + 1;
    int x = 1;
    for (; runs.width - x >= 8; x += 8) {
        const int8 pixels = load_global_int8(row + x);
        const uint begins = lane_bits8(pixels != load_global_int8(row + x - 1));
        store_global_int8(pack_lanes(x + LANE_NUMBERS8, begins), runs.starts + end);
        store_global_int8(pack_lanes(pixels, begins), runs.values + end);
        end += popcount(begins);
    }
    for (; x < runs.width; ++x) {
        runs.starts[end] = x;
        runs.values[end] = row[x];
        end += row[x] != row[x - 1];
    }
    for (uint run = first; run < (uint)end; run += 8) {
        store_lanes(as_int8(run + as_uint8(LANE_NUMBERS8)), runs.parents, run, first + runs.width);
        store_lanes((int8)0, runs.tallies, run, first + runs.width);
    }
    runs.counts[y] = end - first;
    const RunRange range = {first, end};
    return range;
}

// Walks both rows at once. Only a run that joins two trees takes a branch.
INLINE void join_own_rows(Runs runs, RunRange above, RunRange row) {
    for (int other = above.first, run = row.first; run < row.end;) {
        const int value = runs.values[run];
        const int own = runs.parents[run];
        const int theirs = runs.parents[other];
        const int joins = -((value == runs.values[other]) & (value >= 0));
        const int parent = own == run ? theirs : own;
        runs.parents[run] = own ^ ((own ^ parent) & joins);
        if (((parent ^ theirs) & joins) != 0) {
            unite(runs.parents, flatten(runs.parents, run), flatten(runs.parents, other));
        }
        const int end = end_of_run(runs, row, run);
        const int other_end = end_of_run(runs, above, other);
        run += end <= other_end;
        other += other_end <= end;
    }
}

// Also joins and sizes the components within each band.
GROUP_KERNEL void find_runs(int width, int height, int band_rows, global int* counts,
                            global int* starts, global int* values, global int* parents,
                            global int* tallies, IMAGE(const int, image)) {
    SKIP_PICTURES(image, own_picture(), height);
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = list_runs(runs, ROW(image, y), y);
        if (y > band.x) {
            join_own_rows(runs, runs_of_row(runs, y - 1), row);
        }
    }
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            // Parents come before their children, and so are flat already.
            const int component = runs.parents[run] = runs.parents[runs.parents[run]];
            runs.tallies[component] += end_of_run(runs, row, run) - runs.starts[run];
        }
    }
}

// Adds up the parts that join_rows has joined, and points every run straight at its component.
GROUP_KERNEL void size_components(int width, int height, int band_rows, global int* counts,
                                  global int* starts, global int* values, global int* parents,
                                  global int* tallies) {
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int grandparent = shared_read(runs.parents + shared_read(runs.parents + run));
            set_parent(runs.parents + run, grandparent);
            const bool is_flat = shared_read(runs.parents + grandparent) == grandparent;
            const int component = is_flat ? grandparent : flatten(runs.parents, run);
            if ((shared_read(runs.tallies + run) & -(component != (int)run)) != 0) {
                atomic_add(runs.tallies + component, atomic_xchg(runs.tallies + run, 0));
            }
        }
    }
}
