// One level of anchors, with a work-group for each. The groups are large, because there are few of
// them and each may have to look at every row.

#define NEAREST 0
#include "image/distance/exact/sieve_gpu.h"

GROUP_KERNEL void find_anchors(SEARCH_INPUTS, int found_rows, global int2* restrict found) {
    local int scratch[1];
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
    first = least(first, scratch);
    last = -least(-last, scratch);
    if (local_index() == 0) {
        found[(size_t)number * get_num_groups(1) + get_group_id(1)] = (int2)(first, last);
    }
}
