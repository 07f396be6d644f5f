// Reads images of points and normals, whose pixels are three floats.
#pragma once

#include "common/arithmetic.h"

// An organised cloud: a point and a normal for each pixel.
typedef struct {
    global const float* points;
    ulong2 points_layout;
    global const float* normals;
    ulong2 normals_layout;
} Cloud;

INLINE bool is_finite3(float3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z) < INFINITY;
}

// Finite values within `limit` of 0. Unlike clamp, this need not mind NaN.
INLINE float3 limited(float3 vector, float limit) {
    vector = vector < limit ? vector : (float3)limit;
    return vector > -limit ? vector : (float3)-limit;
}

// Coordinates are limited to this many metres, which keeps fixed-point sums within 64 bits.
constant float kPointLimit = 4000.0f;

// The point in metres, or 0 if it is missing.
INLINE float3 valid_point(float3 point) {
    return is_finite3(point) && point.z >= FLT_MIN ? limited(point, kPointLimit) : (float3)0;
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

// The direction of `vector`, or 0 if it has none.
INLINE float3 direction_of(float3 vector) {
    const float square = exact_dot3(vector, vector);
    return square > 1e-12f ? vector * exact_divide(1, exact_sqrt(square)) : (float3)0;
}
