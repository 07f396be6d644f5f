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

// Exchanges take turns at the local words, so that one barrier does for each.
enum { kExchangeTurns = 4 };

typedef struct {
    uint least[kExchangeTurns];
    uint upward[2][GROUP_SIZE];
    uint downward[2][GROUP_SIZE];
} Exchange;

// Before the first exchange.
INLINE void open_exchange(local Exchange* words) {
#if GROUP_SIZE > 1 && GROUP_SIZE != SUB_GROUP_SIZE
    for (int turn = local_index(); turn < kExchangeTurns; turn += GROUP_SIZE) {
        words->least[turn] = UINT_MAX;
    }
    local_barrier();
#endif
}

// From call to call `turn` goes round the numbers below kExchangeTurns, always the same way.
INLINE Exchanged group_exchange(uint upward, uint downward, uint value, local Exchange* words,
                                int turn) {
    Exchanged got = {upward, downward, value};
#if GROUP_SIZE == SUB_GROUP_SIZE
    got.below = subgroup_shuffle_up(upward, 1);
    got.above = subgroup_shuffle_down(downward, 1);
    got.least = subgroup_reduce_min(value);
#elif GROUP_SIZE > 1
    const int item = local_index();
    atomic_min(words->least + turn, value);
    words->upward[turn & 1][item] = upward;
    words->downward[turn & 1][item] = downward;
    if (item == 0) {
        words->least[turn ^ 2] = UINT_MAX;
    }
    local_barrier();
    got.below = words->upward[turn & 1][max(item - 1, 0)];
    got.above = words->downward[turn & 1][min(item + 1, GROUP_SIZE - 1)];
    got.least = words->least[turn];
#endif
    return got;
}
