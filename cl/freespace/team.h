// Sums and minima over a team: a warp where the device has them, else one work-item alone.
// The whole team must reach each call. None holds a barrier.
#pragma once

#include "common/warp.h"

#define TEAM_ADD(a, b) ((a) + (b))
#define TEAM_OR(a, b) ((a) | (b))

#if WARP_SIZE

#define TEAM_SIZE WARP_SIZE
#define DEFINE_TEAM_REDUCE(name, combine)                                                          \
    INLINE uint name(uint value) {                                                                 \
        for (int step = 1; step < WARP_SIZE; step *= 2) {                                          \
            value = combine(value, warp_read_xor(value, step));                                    \
        }                                                                                          \
        return value;                                                                              \
    }

#else

#define TEAM_SIZE 1
#define DEFINE_TEAM_REDUCE(name, combine)                                                          \
    INLINE uint name(uint value) {                                                                 \
        return value;                                                                              \
    }

#endif

DEFINE_TEAM_REDUCE(team_sum, TEAM_ADD)
DEFINE_TEAM_REDUCE(team_or, TEAM_OR)
DEFINE_TEAM_REDUCE(team_min, min)

INLINE int team_member(void) {
    return local_index() % TEAM_SIZE;
}
