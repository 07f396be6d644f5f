// Reads images of points and normals, whose pixels are three floats.
#pragma once

#include "common/arithmetic.h"

#define CLOUD IMAGE(const float, points), IMAGE(const float, normals)
#define PASS_CLOUD PASS_IMAGE(points), PASS_IMAGE(normals)

INLINE bool is_finite3(float3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z) < INFINITY;
}

// Finite values within `limit` of 0. Unlike clamp, this need not mind NaN.
INLINE float3 limited(float3 vector, float limit) {
    vector = vector < limit ? vector : (float3)limit;
    return vector > -limit ? vector : (float3)-limit;
}

// Metres. Keeps fixed-point sums within 64 bits.
#define POINT_LIMIT 4000

// The point in metres, or 0 if it is missing.
INLINE float3 valid_point(float3 point) {
    return is_finite3(point) && point.z >= FLT_MIN ? limited(point, POINT_LIMIT) : (float3)0;
}

// The normal, or 0 if it is missing.
INLINE float3 valid_normal(float3 normal) {
    return is_finite3(normal) ? limited(normal, 1) : (float3)0;
}

INLINE float3 read_point(global const float* row, int x) {
    return valid_point(vload3(x, row));
}

INLINE float3 read_normal(global const float* row, int x) {
    return valid_normal(vload3(x, row));
}

INLINE bool is_zero3(float3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z) < FLT_MIN;
}

// Metres and normals are summed as integers of this many steps a unit.
#define FIXED_ONE 1048576.0f

INLINE long to_fixed(float value) {
    return (long)(value * FIXED_ONE);
}

INLINE void add_fixed3(long* sums, float3 value) {
    sums[0] += to_fixed(value.x);
    sums[1] += to_fixed(value.y);
    sums[2] += to_fixed(value.z);
}

INLINE float3 mean_fixed3(const long* sums, long count) {
    const float3 sum = (float3)((float)sums[0], (float)sums[1], (float)sums[2]);
    return sum * exact_divide(1 / FIXED_ONE, (float)max(count, 1L));
}

// The direction of `vector`, or 0 if it has none.
INLINE float3 direction_of(float3 vector) {
    const float square = exact_dot3(vector, vector);
    return square > 1e-12f ? vector * exact_divide(1, exact_sqrt(square)) : (float3)0;
}

// The bilateral update ignores normals that are more than 60 degrees from their centre's.
#define GATE_COSINE 0.5f
