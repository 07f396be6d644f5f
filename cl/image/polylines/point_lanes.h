// Eight consecutive points of a chain at once. They lie in the lanes of a vector or, where the host
// defines LANES as 1, in the members of a team, which run the same code on the same side. A member
// sees the same points in the same order as its lane would, so sums agree to the bit.
#pragma once

#include "common/collectives.h"
#include "common/plane_lanes.h"
#include "image/chains/path.h"

#if LANES == 1

// The vertex that the work-item takes, with its team or alone.
INLINE uint own_vertex(void) {
    return item_index() / kTeamSize;
}

// Which of the eight points each lane holds.
INLINE Ints lane_steps(void) {
    return item_index() % kTeamSize;
}

// Bit i is the `condition` at point i of the eight.
INLINE uint step_bits(Ints condition) {
    return team_ballot(condition);
}

INLINE float sum_over_steps(Floats values) {
    return team_reduce_add_float(values);
}

// Stands before a loop over a side's points, so that several loads are in flight.
#define OVERLAP_LOADS _Pragma("unroll 4")

#else

INLINE uint own_vertex(void) {
    return item_index();
}

INLINE Ints lane_steps(void) {
    return LANE_NUMBERS;
}

INLINE uint step_bits(Ints condition) {
    return lane_bits(condition);
}

INLINE float sum_over_steps(Floats values) {
    return sum_float_lanes(values);
}

#define OVERLAP_LOADS

#endif

// From point `first`, which may be up to a lap beyond the chain. If `count` is below eight, the
// last point is repeated.
INLINE Points load_points(global const float4* points, Path chain, int first, int count) {
    const Ints unwrapped = first + at_most(lane_steps(), count - 1);
    const Ints at = unwrapped - chain.first < chain.count ? unwrapped : unwrapped - chain.count;
    const IntPairs words = gather_pairs((global const int2*)points, 2 * at);
    return (Points){bits_to_floats(words.x), bits_to_floats(words.y)};
}
