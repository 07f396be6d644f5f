// Connected components on a CPU.

#include "common/lanes.h"
#include "common/row_lanes.h"
#include "primitives/components.h"

GROUP_KERNEL void find_runs(RUNS, IMAGE(const int, image)) {
    const Runs runs = GATHER_RUNS;
    const int y = get_group_id(0);
    global const int* row = ROW(image, y);
    const int first = y * width;
    starts[first] = 0;
    values[first] = row[0];
    // Whole vectors are stored without a branch; `end` never gets ahead of the pixels read.
    int end = first + 1;
    int x = 1;
    for (; width - x >= 8; x += 8) {
        const int8 pixels = vload8(0, row + x);
        const uint begins = lane_bits8(pixels != vload8(0, row + x - 1));
        vstore8(pack_lanes(x + LANES, begins), 0, starts + end);
        vstore8(pack_lanes(pixels, begins), 0, values + end);
        end += popcount(begins);
    }
    for (; x < width; ++x) {
        starts[end] = x;
        values[end] = row[x];
        end += row[x] != row[x - 1];
    }
    for (int run = first; run < end; ++run) {
        begin_run(runs, run);
    }
    counts[y] = end - first;
}
