// Reads images of points and normals, whose pixels are three floats.
#pragma once

#include "common/arithmetic.h"

#define CLOUD IMAGE(const float, points), IMAGE(const float, normals)
#define PASS_CLOUD PASS_IMAGE(points), PASS_IMAGE(normals)

INLINE bool is_finite3(float3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

// The point in metres, or 0 if it is missing. The limit keeps fixed-point sums within 64 bits.
INLINE float3 read_point(global const float* row, int x) {
    const float3 point = vload3(x, row);
    return is_finite3(point) && point.z >= FLT_MIN ? clamp(point, -4000.0f, 4000.0f) : (float3)0;
}

// The normal, or 0 if it is missing.
INLINE float3 read_normal(global const float* row, int x) {
    const float3 normal = vload3(x, row);
    return is_finite3(normal) ? clamp(normal, -1.0f, 1.0f) : (float3)0;
}

INLINE bool is_zero3(float3 vector) {
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z) < FLT_MIN;
}

// Metres and normals are summed as integers of this many steps a unit.
#define FIXED_ONE 1048576.0f

INLINE long to_fixed(float value) {
    return convert_long(rint(value * FIXED_ONE));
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
