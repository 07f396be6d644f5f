// One exchange in a group whose work-items hold consecutive parts of a list: each learns a word of
// both neighbours, and the least of a third word over the group. Every work-item must reach it.
#pragma once

#include "common/collectives/subgroup.h"

// The first work-item's `below` and the last one's `above` are their own words.
typedef struct {
    uint below;
    uint above;
    uint least;
} Exchanged;

// The words of local memory that it needs. Exchanges take turns at two halves, so one barrier does.
enum { kExchangeScratch = 2 * 3 * GROUP_SIZE };

// `turn` is odd in every other call.
INLINE Exchanged group_exchange(uint upward, uint downward, uint value, local uint* scratch,
                                int turn) {
    Exchanged got = {upward, downward, value};
#if GROUP_SIZE == SUB_GROUP_SIZE
    got.below = subgroup_shuffle_up(upward, 1);
    got.above = subgroup_shuffle_down(downward, 1);
#if TARGET_PTX && COMPUTE_CAPABILITY >= 8
    __asm__ volatile("redux.sync.min.u32 %0, %0, 0xffffffff;" : "+r"(got.least));
#else
    got.least = subgroup_reduce_min(value);
#endif
#elif GROUP_SIZE > 1
    local uint* words = scratch + (turn & 1) * 3 * GROUP_SIZE;
    const int item = local_index();
    words[item] = value;
    words[GROUP_SIZE + item] = upward;
    words[2 * GROUP_SIZE + item] = downward;
    local_barrier();
    got.below = words[GROUP_SIZE + max(item - 1, 0)];
    got.above = words[2 * GROUP_SIZE + min(item + 1, GROUP_SIZE - 1)];
#pragma unroll
    for (int other = 0; other < GROUP_SIZE; ++other) {
        got.least = min(got.least, words[other]);
    }
#endif
    return got;
}
