// Finds one level of anchors on a GPU: the first and last row that can be best for each. A
// work-group takes an anchor, and its work-items share the rows. The groups are large, because
// there are few of them and each may have to read every row.

#define NEAREST 0
#include "image/distance/exact/sieve_gpu.h"

GROUP_KERNEL void find_anchors(struct Space space, global const float* restrict tables,
                               global const uint* restrict bits, global const int* restrict gaps,
                               global const uint* restrict wanted, int first_strip,
                               global const int2* restrict anchors, int anchor_rows, int found_rows,
                               global int2* restrict found) {
    local int scratch[1];
    bits += own_plane(space);
    gaps += 2 * own_plane(space);
    found += own_anchors(space, found_rows);
    const Metric metric = {space, tables};
    const int number = get_group_id(0);
    const Strip strip = strip_at(space, bits, gaps, strip_index(space, first_strip, number));
    const Rows tile = anchor_tile(space, found_rows, get_group_id(1));
    const Rows rows = anchored_rows(space, anchors, anchor_rows, number, tile.first);
    const Sieve sieve = find_sieve(metric, strip, tile, rows, scratch);

    int first = space.height;
    int last = -1;
#pragma unroll 4
    for (int y = sieve.rows.first + local_index(); y <= sieve.rows.last; y += GROUP_SIZE) {
        const bool passed = passes(metric, sieve, site_row(strip, y), y);
        first = passed ? min(first, y) : first;
        last = passed ? y : last;
    }
    first = group_reduce_min_int(first, scratch);
    last = -group_reduce_min_int(-last, scratch);
    if (local_index() == 0) {
        found[(size_t)number * get_num_groups(1) + get_group_id(1)] = (int2)(first, last);
    }
}
