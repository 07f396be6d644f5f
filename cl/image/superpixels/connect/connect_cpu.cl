// Connectivity on a CPU. pieces.h decides which superpixel each run belongs to, and the kernel here
// writes the labels and their bounds. A task takes a band of rows.

#include "image/superpixels/connect/pieces.h"
#include "image/superpixels/held_bounds.h"
#include "primitives/components_cpu.cl"

// What spills past the run's end is painted again by the next.
INLINE void paint_run(global int* row, int width, uint start, uint end, int label) {
    uint x = start;
    for (; x < end && width - x >= 32; x += 32) {
#pragma unroll
        for (int i = 0; i < 32; i += 8) {
            store_global_int8((int8)label, row + x + i);
        }
    }
    for (; x < end; x += 8) {
        store_lanes((int8)label, row, x, width);
    }
}

// Each picture has `most` bounds.
GROUP_KERNEL void paint_labels(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, global const uint* heads, global uint* count,
                               IMAGE(int, labels), uint most, global int* bounds) {
    local HeldBounds held;
    hold_nothing(&held);
    local uint own_offsets[kMaxUnscannedRows];
    local uint scratch[kGroupScratch];
    SKIP_PICTURES(labels, own_picture(), height);
    bounds += own_picture() * most * 4;
    const Offsets offsets = row_offsets(heads, height, count, own_offsets, scratch);
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        for (uint run = first_own_run(row); run < (uint)row.end; run += GROUP_SIZE) {
            const int label = label_of_run(runs, run, offsets);
            const int start = runs.starts[run];
            const int end = end_of_run(runs, row, run);
            paint_run(ROW(labels, y), width, start, end, label);
            hold_bounds(&held, label, bounds_of_run(start, end, y), bounds);
        }
    }
    flush_bounds(&held, bounds);
}
