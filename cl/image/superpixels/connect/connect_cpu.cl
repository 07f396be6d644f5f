// Connectivity on a CPU: the kernel that writes the labels. One work-item takes a band of rows.

#include "image/superpixels/bounds.h"
#include "image/superpixels/connect/pieces.h"
#include "primitives/components_cpu.cl"

// The labels of a band are mostly consecutive, so this many bounds are gathered before any atomic.
#define HELD_BOUNDS 512

INLINE void hand_in_bounds(global int* bounds, int label, int4 held) {
    if (label != NO_SUPERPIXEL) {
        lower_bounds(bounds, label, held);
    }
}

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

GROUP_KERNEL void paint_labels(RUNS, global const uint* heads, global uint* count,
                               IMAGE(int, labels), global int* bounds) {
    local int owners[HELD_BOUNDS];
    local int4 held[HELD_BOUNDS];
    for (int slot = 0; slot < HELD_BOUNDS; ++slot) {
        owners[slot] = NO_SUPERPIXEL;
        held[slot] = INT_MAX;
    }
    local uint own_offsets[kMaxUnscannedRows];
    local uint scratch[GROUP_SCRATCH];
    const Offsets offsets = row_offsets(heads, height, count, own_offsets, scratch);
    const Runs runs = GATHER_RUNS;
    const int2 band = band_of_group(runs);
    for (int y = band.x; y < band.y; ++y) {
        const RunRange row = runs_of_row(runs, y);
        FOR_RUNS(run, row) {
            const int label = label_of_run(runs, run, offsets);
            const int start = starts[run];
            const int end = end_of_run(runs, row, run);
            paint_run(ROW(labels, y), width, start, end, label);
            const int slot = label & (HELD_BOUNDS - 1);
            if (owners[slot] != label) {
                hand_in_bounds(bounds, owners[slot], held[slot]);
                owners[slot] = label;
                held[slot] = INT_MAX;
            }
            held[slot] = min(held[slot], bounds_of_run(start, end, y));
        }
    }
    for (int slot = 0; slot < HELD_BOUNDS; ++slot) {
        hand_in_bounds(bounds, owners[slot], held[slot]);
    }
}
