// Eight consecutive points of a chain at once. The lanes are those of a vector or, where the host
// defines TEAMS, eight work-items of a warp that all run the same code on the same side. Either way
// each lane sees the same points in the same order, so sums agree to the bit.
#pragma once

#include "common/lanes.h"
#include "polylines/path.h"
#include "polylines/plane.h"

#if defined(TEAMS) && TEAMS

typedef float Floats;
typedef int Ints;
#define LANE_STEPS ((int)(item_index() % 8))
#define lane_distances scaled_distance1

INLINE uint team_index(void) {
    return item_index() / 8;
}

INLINE uint team_mask(void) {
    return 0xffu << (item_index() & 24);
}

INLINE bool any_lane(int condition) {
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes)
                     : "r"(condition), "r"(team_mask()));
    return (votes & team_mask()) != 0;
}

INLINE float sum_of_lanes(float value) {
    for (int step = 4; step > 0; step /= 2) {
        uint other;
        __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, %3;"
                         : "=r"(other)
                         : "r"(as_uint(value)), "r"(step), "r"(team_mask()));
        value += as_float(other);
    }
    return value;
}

// Stands before a loop over a side's points, so that several loads are in flight.
#define OVERLAP_LOADS _Pragma("unroll 4")

#else

typedef float8 Floats;
typedef int8 Ints;
#define LANE_STEPS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define lane_distances scaled_distance8

INLINE uint team_index(void) {
    return item_index();
}

INLINE bool any_lane(int8 condition) {
    return lane_bits8(condition) != 0;
}

INLINE float sum_of_lanes(float8 values) {
    const float4 four = values.lo + values.hi;
    return (four.x + four.z) + (four.y + four.w);
}

#define OVERLAP_LOADS

#endif

typedef struct {
    Floats x;
    Floats y;
} PointLanes;

// From point `first`, which may be up to a lap beyond the chain. If `count` is below eight, the
// last point is repeated.
INLINE PointLanes load_points(global const float4* points, Path chain, int first, int count) {
    const Ints unwrapped = first + (LANE_STEPS < count ? LANE_STEPS : (Ints)(count - 1));
    const Ints at = unwrapped - chain.first < chain.count ? unwrapped : unwrapped - chain.count;
#define POSITION(index) ((global const float2*)points)[2 * (uint)(index)]
#if defined(TEAMS) && TEAMS
    const float2 both = POSITION(at);
#else
    const float16 both =
        (float16)(POSITION(at.s0), POSITION(at.s1), POSITION(at.s2), POSITION(at.s3),
                  POSITION(at.s4), POSITION(at.s5), POSITION(at.s6), POSITION(at.s7));
#endif
    return (PointLanes){both.even, both.odd};
}
