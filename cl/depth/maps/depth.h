// Reads a depth or disparity map of any encoding. The host's side is detail::DepthSource.
// Coordinates must lie in the map: all eight of them for the functions that end in 8, which give
// the same bits as the scalar ones.
#pragma once

#include "common/arithmetic.h"
#include "common/vectors.h"
#include "depth/maps/depth_format.h"

// A kernel makes this of three of its parameters: `{PASS_IMAGE(depth), rays, format}`.
typedef struct {
    global const uchar* values;
    ulong2 values_layout;
    global const float2* rays; // one for each pixel, if `format.has_rays`
    struct DepthFormat format;
} DepthMap;

// Beyond these, z and 1 / z are no measurement, which keeps all later arithmetic in range.
constant float kLeastDepth = 1e-6f;
constant float kGreatestDepth = 1e6f;

// What a missing point or normal is written as. NAN has different bits on different devices.
INLINE float missing_value(void) {
    return as_float(0x7fc00000);
}

// (x / z, y / z) of the pixel's points. NaN where the lens has no ray; such a pixel has no depth.
INLINE float2 ray_at(DepthMap map, int x, int y) {
    if (map.format.has_rays) {
        return map.rays[(size_t)y * map.format.width + x];
    }
    return (float2)((x - map.format.cx) * map.format.inverse_fx,
                    (y - map.format.cy) * map.format.inverse_fy);
}

// z for depth and 1 / z for disparity; 0 without a measurement.
INLINE float decoded_at(DepthMap map, int x, int y) {
    global const uchar* row = ROW(map.values, y);
    const float value = map.format.value_bytes == 2   ? ((global const ushort*)row)[x]
                        : map.format.value_bytes == 4 ? ((global const float*)row)[x]
                                                      : row[x];
    if (map.format.has_rays && isnan(ray_at(map, x, y).x)) {
        return 0;
    }
    const float decoded = fma(value, map.format.gain, map.format.bias);
    const bool is_measured = value >= FLT_MIN && value < map.format.saturated &&
                             decoded > kLeastDepth && decoded < kGreatestDepth;
    return is_measured ? decoded : 0;
}

INLINE float reciprocal_or_zero(float value) {
    return value > 0 ? exact_divide(1, value) : 0;
}

// z in metres; 0 without a measurement.
INLINE float depth_at(DepthMap map, int x, int y) {
    const float decoded = decoded_at(map, x, y);
    return map.format.is_disparity ? reciprocal_or_zero(decoded) : decoded;
}

// 1 / z; 0 without a measurement. Planes are linear in it, and a sensor's noise is even.
INLINE float inverse_depth_at(DepthMap map, int x, int y) {
    const float decoded = decoded_at(map, x, y);
    return map.format.is_disparity ? decoded : reciprocal_or_zero(decoded);
}

// The rays of pixels x to x + 7: `.even` holds x / z and `.odd` y / z.
INLINE float16 rays_at8(DepthMap map, int x, int y) {
    if (map.format.has_rays) {
        return vload16(0, (global const float*)(map.rays + (size_t)y * map.format.width + x));
    }
    const float8 columns = convert_float8(x + LANE_NUMBERS8);
    float16 rays = (y - map.format.cy) * map.format.inverse_fy;
    rays.even = (columns - map.format.cx) * map.format.inverse_fx;
    return rays;
}

INLINE float8 decoded_at8(DepthMap map, int x, int y) {
    global const uchar* row = ROW(map.values, y);
    float8 value;
    if (map.format.value_bytes == 2) {
        value = convert_float8(vload8(0, (global const ushort*)row + x));
    } else if (map.format.value_bytes == 4) {
        value = vload8(0, (global const float*)row + x);
    } else {
        value = convert_float8(vload8(0, row + x));
    }
    if (map.format.has_rays) {
        value = isnan(rays_at8(map, x, y).even) ? 0.0f : value;
    }
    const float8 decoded = fma(value, (float8)map.format.gain, (float8)map.format.bias);
    const int8 is_measured = value >= FLT_MIN && value < map.format.saturated &&
                             decoded > kLeastDepth && decoded < kGreatestDepth;
    return is_measured ? decoded : 0.0f;
}

INLINE float8 reciprocal_or_zero8(float8 value) {
    return value > 0.0f ? exact_divide8(1.0f, value) : 0.0f;
}

INLINE float8 inverse_depth_at8(DepthMap map, int x, int y) {
    const float8 decoded = decoded_at8(map, x, y);
    return map.format.is_disparity ? decoded : reciprocal_or_zero8(decoded);
}
