// Scans and reductions across the work-items of a GROUP_KERNEL. Every work-item must reach each
// call. `scratch` is a local array of GROUP_SCRATCH elements, free again when the call returns.
// Each call holds a barrier.
#pragma once

#include "common/warp.h"

// The group works as GROUP_RUNS runs of consecutive work-items: warps where there are any.
#if WARP_SIZE
#define GROUP_RUNS (GROUP_SIZE / WARP_SIZE)
#define GROUP_SCRATCH GROUP_RUNS
#else
#define GROUP_RUNS (GROUP_SIZE < 16 ? 1 : 16)
#define GROUP_SCRATCH GROUP_SIZE
#endif
#define GROUP_RUN_LENGTH (GROUP_SIZE / GROUP_RUNS)

#define GROUP_ADD(a, b) ((a) + (b))

#if WARP_SIZE

#define READ_BELOW_uint(value, by) warp_read_below(value, by)
#define READ_BELOW_int(value, by) (int)warp_read_below((uint)(value), by)
#define READ_BELOW_ulong(value, by)                                                                \
    upsample(warp_read_below((uint)((value) >> 32), by), warp_read_below((uint)(value), by))
#define READ_BELOW_long(value, by) (long)READ_BELOW_ulong((ulong)(value), by)

// Leaves in `value` the scan within the work-item's run, itself included, and in RUN_TOTAL each
// run's total.
#define SCAN_RUNS(type, combine, value, scratch)                                                   \
    for (int step = 1; step < WARP_SIZE; step *= 2) {                                              \
        const type earlier = READ_BELOW_##type(value, step);                                       \
        value = warp_lane() >= step ? combine(earlier, value) : value;                             \
    }                                                                                              \
    if (warp_lane() == WARP_SIZE - 1) {                                                            \
        scratch[local_index() / WARP_SIZE] = value;                                                \
    }                                                                                              \
    local_barrier();
#define RUN_TOTAL(scratch, run) scratch[run]

#else

#define SCAN_RUNS(type, combine, value, scratch)                                                   \
    scratch[local_index()] = value;                                                                \
    local_barrier();                                                                               \
    if (local_index() < GROUP_RUNS) {                                                              \
        local type* members = scratch + local_index() * GROUP_RUN_LENGTH;                          \
        for (int i = 1; i < GROUP_RUN_LENGTH; ++i) {                                               \
            members[i] = combine(members[i - 1], members[i]);                                      \
        }                                                                                          \
    }                                                                                              \
    local_barrier();                                                                               \
    value = scratch[local_index()];
#define RUN_TOTAL(scratch, run) scratch[((run) + 1) * GROUP_RUN_LENGTH - 1]

#endif

// Defines `type name(type value, local type* scratch)`: all the group's values, combined.
#define DEFINE_GROUP_REDUCE(name, type, combine)                                                   \
    INLINE type name(type value, local type* scratch) {                                            \
        SCAN_RUNS(type, combine, value, scratch)                                                   \
        type total = RUN_TOTAL(scratch, 0);                                                        \
        for (int run = 1; run < GROUP_RUNS; ++run) {                                               \
            total = combine(total, RUN_TOTAL(scratch, run));                                       \
        }                                                                                          \
        local_barrier();                                                                           \
        return total;                                                                              \
    }

// Defines `type name(type value, local type* scratch, type* total)`: the values of this and all
// earlier work-items, combined; and in `total` those of the whole group.
#define DEFINE_GROUP_SCAN(name, type, combine)                                                     \
    INLINE type name(type value, local type* scratch, type* total) {                               \
        SCAN_RUNS(type, combine, value, scratch)                                                   \
        type earlier_runs = RUN_TOTAL(scratch, 0);                                                 \
        for (int run = 1; run < GROUP_RUNS; ++run) {                                               \
            value =                                                                                \
                run == local_index() / GROUP_RUN_LENGTH ? combine(earlier_runs, value) : value;    \
            earlier_runs = combine(earlier_runs, RUN_TOTAL(scratch, run));                         \
        }                                                                                          \
        *total = earlier_runs;                                                                     \
        local_barrier();                                                                           \
        return value;                                                                              \
    }

DEFINE_GROUP_REDUCE(group_sum, uint, GROUP_ADD)
DEFINE_GROUP_REDUCE(group_min, uint, min)
DEFINE_GROUP_REDUCE(group_max, uint, max)
DEFINE_GROUP_REDUCE(group_sum_long, long, GROUP_ADD)
DEFINE_GROUP_SCAN(group_inclusive_sum, uint, GROUP_ADD)

// The sum over earlier work-items, and in `total` over the whole group.
INLINE uint group_exclusive_sum(uint value, local uint* scratch, uint* total) {
    return group_inclusive_sum(value, scratch, total) - value;
}
