// Connectivity on a GPU. pieces.h decides which superpixel each run belongs to, and the kernel here
// writes the labels and their bounds. A group takes one row.

#include "image/superpixels/bounds.h"
#include "image/superpixels/connect/pieces.h"
#include "primitives/components_gpu.cl"

// Runs are short, so few work-items paint each.
enum { kPainters = GROUP_SIZE < 8 ? GROUP_SIZE : 8 };

// Each picture has `most` bounds.
GROUP_KERNEL void paint_labels(int width, int height, int band_rows, global int* counts,
                               global int* starts, global int* values, global int* parents,
                               global int* tallies, global const uint* heads, global uint* count,
                               IMAGE(int, labels), uint most, global int* bounds) {
    local int4 spans[GROUP_SIZE]; // start, end and label
    local uint own_offsets[kMaxUnscannedRows];
    local uint scratch[kGroupScratch];
    SKIP_PICTURES(labels, own_picture(), height);
    bounds += own_picture() * most * 4;
    const Offsets offsets = row_offsets(heads, height, count, own_offsets, scratch);
    const Runs runs =
        own_runs((Runs){width, height, band_rows, counts, starts, values, parents, tallies});
    const int y = get_group_id(0);
    const RunRange row = runs_of_row(runs, y);
    for (uint batch = row.first; batch < (uint)row.end; batch += GROUP_SIZE) {
        const int in_batch = min(row.end - (int)batch, GROUP_SIZE);
        if (local_index() < in_batch) {
            const int run = batch + local_index();
            spans[local_index()] = (int4)(runs.starts[run], end_of_run(runs, row, run),
                                          label_of_run(runs, run, offsets), 0);
        }
        local_barrier();
        for (int i = local_index() / kPainters; i < in_batch; i += GROUP_SIZE / kPainters) {
            const int4 span = spans[i];
            for (uint x = (uint)span.x + local_index() % kPainters; x < (uint)span.y;
                 x += kPainters) {
                ROW(labels, y)[x] = span.z;
            }
            // Side by side, the four atomics reach memory as one.
            for (int side = local_index() % kPainters; side < 4 && span.z != kNoSuperpixel;
                 side += kPainters) {
                atomic_min(bounds + 4 * (size_t)span.z + side, side == 0   ? span.x
                                                               : side == 1 ? y
                                                               : side == 2 ? -span.y
                                                                           : -y - 1);
            }
        }
        local_barrier();
    }
}
