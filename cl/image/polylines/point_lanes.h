// Eight consecutive points of a chain at once. They lie in the lanes of a vector or, where the host
// defines LANES as 1, in a team: eight work-items of a warp that run the same code on the same
// side. Either way each lane sees the same points in the same order, so sums agree to the bit.
#pragma once

#include "common/lane_memory.h"
#include "common/plane.h"
#include "common/warp.h"
#include "image/chains/path.h"

#if LANES == 1

#define LANE_STEPS ((int)(item_index() % TEAM_SIZE))
#define lane_distances scaled_distance1
#define step_bits team_ballot

INLINE uint team_index(void) {
    return item_index() / TEAM_SIZE;
}

INLINE float sum_of_lanes(float value) {
    for (int step = TEAM_SIZE / 2; step > 0; step /= 2) {
        value += as_float(team_read_xor(as_uint(value), step));
    }
    return value;
}

// Stands before a loop over a side's points, so that several loads are in flight.
#define OVERLAP_LOADS _Pragma("unroll 4")

#else

#define LANE_STEPS LANE_NUMBERS
#define lane_distances scaled_distance8
#define step_bits lane_bits

INLINE uint team_index(void) {
    return item_index();
}

INLINE float sum_of_lanes(float8 values) {
    const float4 four = values.lo + values.hi;
    return (four.x + four.z) + (four.y + four.w);
}

#define OVERLAP_LOADS

#endif

// From point `first`, which may be up to a lap beyond the chain. If `count` is below eight, the
// last point is repeated.
INLINE Points load_points(global const float4* points, Path chain, int first, int count) {
    const Ints unwrapped = first + lesser(LANE_STEPS, count - 1);
    const Ints at = unwrapped - chain.first < chain.count ? unwrapped : unwrapped - chain.count;
    const IntPairs words = gather_pairs((global const int2*)points, 2 * at);
    return (Points){bits_to_floats(words.x), bits_to_floats(words.y)};
}
