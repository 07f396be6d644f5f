// Eight consecutive points of a chain at once: one vector on a CPU, and eight loads in flight on a
// GPU, where a long side would otherwise wait for its points one by one.
#pragma once

#include "polylines/path.h"
#include "polylines/plane.h"

#define LANE_STEPS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

// Stands before a loop over a side's points.
#if WARP_SIZE
#define OVERLAP_LOADS _Pragma("unroll 4")
#else
#define OVERLAP_LOADS
#endif

typedef struct {
    float8 x;
    float8 y;
} Points8;

// From point `first`, which may be up to a lap beyond the chain. If `count` is below eight, the
// last point is repeated.
INLINE Points8 load_points8(global const float4* points, Path chain, int first, int count) {
    const int8 unwrapped = first + (LANE_STEPS < count ? LANE_STEPS : (int8)(count - 1));
    const int8 at = unwrapped - chain.first < chain.count ? unwrapped : unwrapped - chain.count;
#define POSITION(lane) ((global const float2*)points)[2 * (uint)at.s##lane]
    const float16 both = (float16)(POSITION(0), POSITION(1), POSITION(2), POSITION(3), POSITION(4),
                                   POSITION(5), POSITION(6), POSITION(7));
    return (Points8){both.even, both.odd};
}
