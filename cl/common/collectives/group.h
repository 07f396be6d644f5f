// Collectives of a work-group. Each holds a barrier. Unless it says otherwise, `scratch` is a local
// array of kGroupScratch elements, and is free again when the call returns.
//
// Reductions and scans cut the group into slices of consecutive work-items, scan each slice, and
// then combine the slices' totals. A slice is a sub-group where there are any.
#pragma once

#include "common/collectives/subgroup.h"

// As local_barrier, but it also orders the group's accesses to global memory.
INLINE void full_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// DEFINE_SLICE_SCAN defines `type name(type value, local type* scratch)`: the values of the slice
// up to this work-item's own, combined. It leaves each slice's total in
// scratch[slice_total(slice)].
#if SUB_GROUP_SIZE

enum { kGroupSlices = GROUP_SIZE / SUB_GROUP_SIZE, kGroupScratch = kGroupSlices };

#define DEFINE_SLICE_SCAN(name, type, shuffle_up, combine)                                         \
    INLINE type name(type value, local type* scratch) {                                            \
        for (int distance = 1; distance < SUB_GROUP_SIZE; distance *= 2) {                         \
            const type earlier = shuffle_up(value, distance);                                      \
            value = subgroup_member() >= distance ? combine(earlier, value) : value;               \
        }                                                                                          \
        if (subgroup_member() == SUB_GROUP_SIZE - 1) {                                             \
            scratch[local_index() / SUB_GROUP_SIZE] = value;                                       \
        }                                                                                          \
        local_barrier();                                                                           \
        return value;                                                                              \
    }

#else

enum { kGroupSlices = GROUP_SIZE < 16 ? 1 : 16, kGroupScratch = GROUP_SIZE };

#define DEFINE_SLICE_SCAN(name, type, shuffle_up, combine)                                         \
    INLINE type name(type value, local type* scratch) {                                            \
        scratch[local_index()] = value;                                                            \
        local_barrier();                                                                           \
        if (local_index() < kGroupSlices) {                                                        \
            local type* slice = scratch + local_index() * kGroupSliceLength;                       \
            for (int i = 1; i < kGroupSliceLength; ++i) {                                          \
                slice[i] = combine(slice[i - 1], slice[i]);                                        \
            }                                                                                      \
        }                                                                                          \
        local_barrier();                                                                           \
        return scratch[local_index()];                                                             \
    }

#endif

enum { kGroupSliceLength = GROUP_SIZE / kGroupSlices };

INLINE int slice_total(int slice) {
    return SUB_GROUP_SIZE ? slice : (slice + 1) * kGroupSliceLength - 1;
}

// Defines `type name(type value, local type* scratch)`: all the group's values, combined.
#define DEFINE_GROUP_REDUCTION(name, type, scan_slice, combine)                                    \
    INLINE type name(type value, local type* scratch) {                                            \
        scan_slice(value, scratch);                                                                \
        type total = scratch[slice_total(0)];                                                      \
        for (int slice = 1; slice < kGroupSlices; ++slice) {                                       \
            total = combine(total, scratch[slice_total(slice)]);                                   \
        }                                                                                          \
        local_barrier();                                                                           \
        return total;                                                                              \
    }

// Defines `type name(type value, local type* scratch, type* total)`: the sum over earlier
// work-items, and in `total` over the whole group.
#define DEFINE_GROUP_PREFIX_SUM(name, type, scan_slice)                                            \
    INLINE type name(type value, local type* scratch, type* total) {                               \
        type sum = scan_slice(value, scratch);                                                     \
        type earlier_slices = scratch[slice_total(0)];                                             \
        for (int slice = 1; slice < kGroupSlices; ++slice) {                                       \
            sum = slice == local_index() / kGroupSliceLength ? earlier_slices + sum : sum;         \
            earlier_slices += scratch[slice_total(slice)];                                         \
        }                                                                                          \
        *total = earlier_slices;                                                                   \
        local_barrier();                                                                           \
        return sum - value;                                                                        \
    }

#define PLUS(a, b) ((a) + (b))

DEFINE_SLICE_SCAN(slice_scan_add, uint, subgroup_shuffle_up, PLUS)
DEFINE_SLICE_SCAN(slice_scan_min, uint, subgroup_shuffle_up, min)
DEFINE_SLICE_SCAN(slice_scan_max, uint, subgroup_shuffle_up, max)
DEFINE_SLICE_SCAN(slice_scan_add_ulong, ulong, subgroup_shuffle_up_ulong, PLUS)

DEFINE_GROUP_REDUCTION(group_reduce_add, uint, slice_scan_add, PLUS)
DEFINE_GROUP_REDUCTION(group_reduce_min, uint, slice_scan_min, min)
DEFINE_GROUP_REDUCTION(group_reduce_max, uint, slice_scan_max, max)
DEFINE_GROUP_REDUCTION(group_reduce_add_ulong, ulong, slice_scan_add_ulong, PLUS)

DEFINE_GROUP_PREFIX_SUM(group_scan_exclusive_add, uint, slice_scan_add)
DEFINE_GROUP_PREFIX_SUM(group_scan_exclusive_add_ulong, ulong, slice_scan_add_ulong)

// Many 64-bit sums at once, for a single barrier, which the caller adds. Each work-item stores its
// share of every sum, and after the barrier any one of them adds up a sum's shares. A sum takes
// kGroupShares elements: one more than the group has work-items, so that sums start in different
// banks.
enum { kGroupShares = GROUP_SIZE + 1 };

INLINE void group_store_share(local ulong* shares, int sum, ulong share) {
    shares[sum * kGroupShares + local_index()] = share;
}

INLINE long group_add_shares(local const ulong* shares, int sum) {
    ulong total = 0;
    for (int item = 0; item < GROUP_SIZE; ++item) {
        total += shares[sum * kGroupShares + item];
    }
    return total;
}
