// Sums and minima over a crew: a warp where the device has them, else one work-item alone.
// The whole crew must reach each call. None holds a barrier.
#pragma once

#include "common/warp.h"

#define CREW_ADD(a, b) ((a) + (b))
#define CREW_OR(a, b) ((a) | (b))

#if WARP_SIZE

#define CREW_SIZE WARP_SIZE
#define DEFINE_CREW_REDUCE(name, combine)                                                          \
    INLINE uint name(uint value) {                                                                 \
        for (int step = 1; step < WARP_SIZE; step *= 2) {                                          \
            value = combine(value, warp_read_xor(value, step));                                    \
        }                                                                                          \
        return value;                                                                              \
    }

#else

#define CREW_SIZE 1
#define DEFINE_CREW_REDUCE(name, combine)                                                          \
    INLINE uint name(uint value) {                                                                 \
        return value;                                                                              \
    }

#endif

DEFINE_CREW_REDUCE(crew_sum, CREW_ADD)
DEFINE_CREW_REDUCE(crew_or, CREW_OR)
DEFINE_CREW_REDUCE(crew_min, min)

INLINE int crew_member(void) {
    return local_index() % CREW_SIZE;
}
