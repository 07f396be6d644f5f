// Splits a list among the groups of a launch. With a few groups of one work-item each, this is the
// CPU shape: one plain loop over a long, consecutive share.
#pragma once

#include "common/group.h"

typedef struct {
    uint begin;
    uint end;
} Share;

INLINE Share group_share(uint count) {
    const uint length = CEIL_DIV(count, (uint)get_num_groups(0) * GROUP_SIZE) * GROUP_SIZE;
    const uint begin = min((uint)get_group_id(0) * length, count);
    return (Share){begin, min(begin + length, count)};
}

// Visits the work-item's part of a share.
#define FOR_EACH(i, share)                                                                         \
    for (uint i = (share).begin + local_index(); i < (share).end; i += GROUP_SIZE)

// The sum of what the earlier groups of a launch like this one have counted.
INLINE uint sum_of_earlier_groups(global const uint* group_counts, local uint* scratch) {
    uint sum = 0;
    for (uint group = local_index(); group < get_group_id(0); group += GROUP_SIZE) {
        sum += group_counts[group];
    }
    return group_sum(sum, scratch);
}
