// Connectivity on a CPU: the kernel that writes the labels. One work-item takes a row.

#include "superpixels/bounds.h"
#include "superpixels/pieces.h"

GROUP_KERNEL void paint_labels(RUNS, global const uint* offsets, IMAGE(int, labels),
                               global int* bounds) {
    const Runs runs = GATHER_RUNS;
    const int y = get_group_id(0);
    const RunRange row = runs_of_row(runs, y);
    global int* painted = ROW(labels, y);
    FOR_RUNS(run, row) {
        const int label = label_of_run(runs, run, offsets);
        const int end = end_of_run(runs, row, run);
        // What spills past the run's end is painted again by the next.
        for (uint x = starts[run]; x < (uint)end; x += 32) {
            if (width - x >= 32) {
                vstore16((int16)label, 0, painted + x);
                vstore16((int16)label, 1, painted + x);
            } else {
                for (int last = x; last < end; ++last) {
                    painted[last] = label;
                }
            }
        }
        if (label != NO_SUPERPIXEL) {
            extend_bounds(bounds, label, starts[run], end, y);
        }
    }
}
