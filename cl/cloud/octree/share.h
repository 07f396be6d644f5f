// Splits a list among the groups of a launch. With a few groups of one work-item each, this is the
// CPU shape: one plain loop over a long, consecutive share.
#pragma once

#include "common/collectives.h"

typedef struct {
    uint begin;
    uint end;
} Share;

INLINE Share group_share(uint count) {
    const uint length = CEIL_DIV(count, (uint)get_num_groups(0) * GROUP_SIZE) * GROUP_SIZE;
    const uint begin = min((uint)get_group_id(0) * length, count);
    return (Share){begin, min(begin + length, count)};
}

// The work-item takes this entry of its group's share, and every GROUP_SIZE-th after it.
INLINE uint first_own(Share share) {
    return share.begin + local_index();
}

// The sum of what the earlier groups of a launch like this one have counted.
INLINE uint sum_of_earlier_groups(global const uint* group_counts, local uint* scratch) {
    uint sum = 0;
    for (uint group = local_index(); group < get_group_id(0); group += GROUP_SIZE) {
        sum += group_counts[group];
    }
    return group_reduce_add(sum, scratch);
}
