// exact_divide and exact_sqrt for eight lanes.
#pragma once

#include "common/arithmetic.h"

INLINE float8 exact_divide8(float8 dividends, float8 divisors) {
#if ROUNDS_DIVISION
    return dividends / divisors;
#else
#define LANE_QUOTIENT(lane) exact_divide(dividends.s##lane, divisors.s##lane)
    return (float8)(LANE_QUOTIENT(0), LANE_QUOTIENT(1), LANE_QUOTIENT(2), LANE_QUOTIENT(3),
                    LANE_QUOTIENT(4), LANE_QUOTIENT(5), LANE_QUOTIENT(6), LANE_QUOTIENT(7));
#endif
}

INLINE float8 exact_sqrt8(float8 values) {
#if ROUNDS_DIVISION
    return sqrt(values);
#else
#define LANE_ROOT(lane) exact_sqrt(values.s##lane)
    return (float8)(LANE_ROOT(0), LANE_ROOT(1), LANE_ROOT(2), LANE_ROOT(3), LANE_ROOT(4),
                    LANE_ROOT(5), LANE_ROOT(6), LANE_ROOT(7));
#endif
}
