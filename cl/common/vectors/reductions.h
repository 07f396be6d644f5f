// Sums, minima and maxima across the lanes of a vector.
#pragma once

#include "common/target.h"

// For numbers and vectors without NaN, on which they are faster than fmin and fmax on a CPU.
#define LOWER(a, b) ((a) < (b) ? (a) : (b))
#define HIGHER(a, b) ((a) > (b) ? (a) : (b))

INLINE int sum_lanes(int8 values) {
    const int4 halves = values.lo + values.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

// Adds in the order of team_reduce_add_float in collectives.h, so that the two agree to the bit.
INLINE float sum_float_lanes(float8 values) {
    const float4 halves = values.lo + values.hi;
    return (halves.x + halves.z) + (halves.y + halves.w);
}

// Each lane plus all those before it.
INLINE uint8 prefix_sum_lanes(uint8 values) {
    values += (uint8)(0u, values.s012, 0u, values.s456);
    values += (uint8)((uint2)0, values.s01, (uint2)0, values.s45);
    return values + (uint8)((uint4)0, values.s3333);
}

INLINE int or_lanes(int8 values) {
    const int4 halves = values.lo | values.hi;
    return halves.x | halves.y | halves.z | halves.w;
}

INLINE uint least_lane(uint8 values) {
    const uint4 four = LOWER(values.lo, values.hi);
    const uint2 two = LOWER(four.lo, four.hi);
    return LOWER(two.x, two.y);
}

INLINE short least_lane16(short16 values) {
    const short8 eight = min(values.lo, values.hi);
    const short4 four = min(eight.lo, eight.hi);
    const short2 two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

INLINE int greatest_lane(int8 values) {
    const int4 halves = max(values.lo, values.hi);
    return max(max(halves.x, halves.y), max(halves.z, halves.w));
}

INLINE int greatest_lane16(ushort16 values) {
    const ushort8 eight = max(values.lo, values.hi);
#if TARGET_AVX2
    return (ushort)~__builtin_ia32_phminposuw128(as_short8(~eight))[0];
#else
    const ushort4 four = max(eight.lo, eight.hi);
    return max(max(four.x, four.y), max(four.z, four.w));
#endif
}
