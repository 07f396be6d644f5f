// Collectives of a work-group that meet in one local word for each result, by atomics. They need
// less local memory than those of group.h, and none where the group is a single sub-group.
#pragma once

#include "common/atomics.h"
#include "common/collectives/subgroup.h"

// Whether `condition` holds for any work-item. `word` is free again only after another barrier.
INLINE bool group_any(bool condition, local int* word) {
    if (local_index() == 0) {
        *word = 0;
    }
    local_barrier();
    if (condition) {
        fetch_or_local(word, 1);
    }
    local_barrier();
    return *word != 0;
}

// Bit i is work-item i's `condition`, in a group of at most 32.
INLINE uint group_ballot(bool condition, local int* word) {
#if SUB_GROUP_SIZE >= GROUP_SIZE
    return subgroup_ballot(condition);
#else
    if (local_index() == 0) {
        *word = 0;
    }
    local_barrier();
    atomic_or(word, (uint)condition << local_index());
    local_barrier();
    const uint votes = *word;
    local_barrier();
    return votes;
#endif
}

INLINE int group_reduce_min_int(int value, local int* word) {
    value = subgroup_reduce_min_int(value);
#if SUB_GROUP_SIZE != GROUP_SIZE
    if (local_index() == 0) {
        *word = INT_MAX;
    }
    local_barrier();
    if (subgroup_member() == 0) {
        atomic_min(word, value);
    }
    local_barrier();
    value = *word;
    local_barrier();
#endif
    return value;
}

// Adds each of a work-item's `count` values to `totals`, which are whole when it returns.
INLINE void group_add_to(local int* totals, const int* values, int count) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const int sum = subgroup_reduce_add(values[i]);
        const int share = subgroup_member() == 0 ? sum : 0;
        if (share != 0) {
            atomic_add(totals + i, share);
        }
    }
    local_barrier();
}

// Replaces each of a work-item's `count` values by its sum over the group. `sums` holds as many.
INLINE void group_reduce_add_longs(long* values, int count, local long* sums) {
#if GROUP_SIZE > 1
    for (int i = local_index(); i < count; i += GROUP_SIZE) {
        sums[i] = 0;
    }
    local_barrier();
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const long sum = subgroup_reduce_add_long(values[i]);
        const long share = subgroup_member() == 0 ? sum : 0;
        if (share != 0) {
            wide_add_local(sums + i, share);
        }
    }
    local_barrier();
#pragma unroll
    for (int i = 0; i < count; ++i) {
        values[i] = sums[i];
    }
    local_barrier();
#endif
}
