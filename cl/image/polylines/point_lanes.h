// Eight consecutive points of a chain at once. They lie in the lanes of a vector or, where the host
// defines LANES as 1, in the members of a team, which run the same code on the same side. A member
// sees the same points in the same order as its lane would, so sums agree to the bit.
//
// A team is part of a sub-group on NVIDIA. Elsewhere it is a whole work-group, whose members meet
// in `words`, a local array of kSteps elements.
#pragma once

#include "common/collectives.h"
#include "common/plane_lanes.h"
#include "image/chains/path.h"

enum { kSteps = 8 };

#if LANES == 1

// The vertex that the work-item takes, with its team or alone.
INLINE uint own_vertex(void) {
    return item_index() / kSteps;
}

// Which of the eight points each lane holds.
INLINE Ints lane_steps(void) {
    return item_index() % kSteps;
}

#if TARGET_PTX

// Bit i is the `condition` at point i of the eight.
INLINE uint step_bits(Ints condition, local uint* words) {
    return team_ballot(condition);
}

INLINE float sum_over_steps(Floats values, local uint* words) {
    return team_reduce_add_float(values);
}

#else

INLINE uint8 gather_from_team(uint value, local uint* words) {
    words[lane_steps()] = value;
    local_barrier();
    const uint8 all = vload8(0, words);
    local_barrier();
    return all;
}

INLINE uint step_bits(Ints condition, local uint* words) {
    return or_lanes(as_int8(gather_from_team(condition ? 1u << lane_steps() : 0, words)));
}

INLINE float sum_over_steps(Floats values, local uint* words) {
    return sum_float_lanes(as_float8(gather_from_team(as_uint(values), words)));
}

#endif

#else

INLINE uint own_vertex(void) {
    return item_index();
}

INLINE Ints lane_steps(void) {
    return LANE_NUMBERS;
}

INLINE uint step_bits(Ints condition, local uint* words) {
    return lane_bits(condition);
}

INLINE float sum_over_steps(Floats values, local uint* words) {
    return sum_float_lanes(values);
}

#endif

// Stands before a loop over a side's points, so that a team has several loads in flight. POCL 7
// crashes on such a loop before a barrier in a branch.
#if LANES == 1 && !defined(FRAGILE_UNROLLING)
#define OVERLAP_LOADS _Pragma("unroll 4")
#else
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
