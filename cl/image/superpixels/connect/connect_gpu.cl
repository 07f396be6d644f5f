// Connectivity on a GPU: the kernel that writes the labels. A group takes one row.

#include "image/superpixels/bounds.h"
#include "image/superpixels/connect/pieces.h"
#include "primitives/components_gpu.cl"

// Runs are short, so few work-items paint each.
#define PAINTERS (GROUP_SIZE < 8 ? GROUP_SIZE : 8)

GROUP_KERNEL void paint_labels(RUNS, global const uint* heads, global uint* count,
                               IMAGE(int, labels), global int* bounds) {
    local int4 spans[GROUP_SIZE]; // start, end and label
    local uint own_offsets[kMaxUnscannedRows];
    local uint scratch[GROUP_SCRATCH];
    const Offsets offsets = row_offsets(heads, height, count, own_offsets, scratch);
    const Runs runs = GATHER_RUNS;
    const int y = get_group_id(0);
    const RunRange row = runs_of_row(runs, y);
    for (uint batch = row.first; batch < (uint)row.end; batch += GROUP_SIZE) {
        const int in_batch = min(row.end - (int)batch, GROUP_SIZE);
        if (local_index() < in_batch) {
            const int run = batch + local_index();
            spans[local_index()] = (int4)(starts[run], end_of_run(runs, row, run),
                                          label_of_run(runs, run, offsets), 0);
        }
        local_barrier();
        for (int i = local_index() / PAINTERS; i < in_batch; i += GROUP_SIZE / PAINTERS) {
            const int4 span = spans[i];
            for (uint x = (uint)span.x + local_index() % PAINTERS; x < (uint)span.y;
                 x += PAINTERS) {
                ROW(labels, y)[x] = span.z;
            }
            // Side by side, the four atomics reach memory as one.
            for (int side = local_index() % PAINTERS; side < 4 && span.z != NO_SUPERPIXEL;
                 side += PAINTERS) {
                atomic_min(bounds + 4 * (size_t)span.z + side, side == 0   ? span.x
                                                               : side == 1 ? y
                                                               : side == 2 ? -span.y
                                                                           : -y - 1);
            }
        }
        local_barrier();
    }
}
