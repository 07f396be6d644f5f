// Connected components on a GPU, where a band is one row, and a group shares out its pixels or
// runs.

#include "common/collectives.h"
#include "common/vectors.h"
#include "primitives/components.h"

// A work-item takes eight consecutive pixels, so that one scan serves a long stretch of the row.
GROUP_KERNEL void find_runs(int width, int height, int band_rows, global int* counts,
                            global int* starts, global int* values, global int* parents,
                            global int* tallies, IMAGE(const int, image)) {
    local uint scratch[kGroupScratch];
    SKIP_PICTURES(image, own_picture(), height);
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int y = get_group_id(0);
    global const int* row = ROW(image, y);
    uint found = 0;
    for (uint batch = 0; batch < (uint)width; batch += 8 * GROUP_SIZE) {
        const uint x = batch + 8 * local_index();
        int pixels[8];
        uint begins = 0;
        if (x < (uint)width) {
            vstore8(load_lanes(row, x, 1, width), 0, pixels);
            begins = x == 0 || row[x - 1] != pixels[0];
#pragma unroll
            for (int lane = 1; lane < 8; ++lane) {
                begins |= (pixels[lane] != pixels[lane - 1]) << lane;
            }
        }
        uint in_batch;
        int run =
            y * width + found + group_scan_exclusive_add(popcount(begins), scratch, &in_batch);
#pragma unroll
        for (int lane = 0; lane < 8; ++lane) {
            if (begins >> lane & 1) {
                runs.starts[run] = x + lane;
                runs.values[run] = pixels[lane];
                begin_run(runs, run++);
            }
        }
        found += in_batch;
    }
    if (local_index() == 0) {
        runs.counts[y] = found;
    }
}

// Also points every run straight at its component.
GROUP_KERNEL void size_components(int width, int height, int band_rows, global int* counts,
                                  global int* starts, global int* values, global int* parents,
                                  global int* tallies) {
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const RunRange row = runs_of_row(runs, get_group_id(0));
    for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
        const int component = flatten(runs.parents, run);
        atomic_add(runs.tallies + component, end_of_run(runs, row, run) - runs.starts[run]);
    }
}
