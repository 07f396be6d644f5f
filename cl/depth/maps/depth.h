// Reads a depth or disparity map of any encoding. The host's side is detail::DepthSource.
// Coordinates must lie in the map: all eight of them for the functions that end in 8, which give
// the same bits as the scalar ones.
#pragma once

#include "common/arithmetic.h"
#include "depth/maps/depth_format.h"

#define DEPTH_SOURCE(name)                                                                         \
    IMAGE(const uchar, name), global const float2 *name##_rays, struct DepthFormat name##_format
#define DEPTH_ARGS(name) PASS_IMAGE(name), name##_rays, name##_format

// NAN has different bits on different devices.
#define NO_VALUE as_float(0x7fc00000)

// Beyond these, z and 1 / z are no measurement, which keeps all later arithmetic in range.
#define LEAST_DEPTH 1e-6f
#define GREATEST_DEPTH 1e6f

// Each of these is written once for scalars and vectors.
#define DECODED(type, value, format) fma(value, (type)(format.gain), (type)(format.bias))
#define IS_MEASURED(value, decoded, format)                                                        \
    (value >= FLT_MIN && value < format.saturated && decoded > LEAST_DEPTH &&                      \
     decoded < GREATEST_DEPTH)

// (x / z, y / z) of the pixel's points. NaN where the lens has no ray; such a pixel has no depth.
INLINE float2 ray_at(DEPTH_SOURCE(map), int x, int y) {
    if (map_format.has_rays) {
        return map_rays[(size_t)y * map_format.width + x];
    }
    return (float2)((x - map_format.cx) * map_format.inverse_fx,
                    (y - map_format.cy) * map_format.inverse_fy);
}

// z for depth and 1 / z for disparity; 0 without a measurement.
INLINE float decoded_at(DEPTH_SOURCE(map), int x, int y) {
    global const uchar* row = ROW(map, y);
    const float value = map_format.value_bytes == 2   ? ((global const ushort*)row)[x]
                        : map_format.value_bytes == 4 ? ((global const float*)row)[x]
                                                      : row[x];
    if (map_format.has_rays && isnan(ray_at(DEPTH_ARGS(map), x, y).x)) {
        return 0;
    }
    const float decoded = DECODED(float, value, map_format);
    return IS_MEASURED(value, decoded, map_format) ? decoded : 0;
}

INLINE float reciprocal_or_zero(float value) {
    return value > 0 ? exact_divide(1, value) : 0;
}

// z in metres; 0 without a measurement.
INLINE float depth_at(DEPTH_SOURCE(map), int x, int y) {
    const float decoded = decoded_at(DEPTH_ARGS(map), x, y);
    return map_format.is_disparity ? reciprocal_or_zero(decoded) : decoded;
}

// 1 / z; 0 without a measurement. Planes are linear in it, and a sensor's noise is even.
INLINE float inverse_depth_at(DEPTH_SOURCE(map), int x, int y) {
    const float decoded = decoded_at(DEPTH_ARGS(map), x, y);
    return map_format.is_disparity ? decoded : reciprocal_or_zero(decoded);
}

// The rays of pixels x to x + 7: `.even` holds x / z and `.odd` y / z.
INLINE float16 rays_at8(DEPTH_SOURCE(map), int x, int y) {
    if (map_format.has_rays) {
        return vload16(0, (global const float*)(map_rays + (size_t)y * map_format.width + x));
    }
    const float8 columns = convert_float8(x + (int8)(0, 1, 2, 3, 4, 5, 6, 7));
    float16 rays = (y - map_format.cy) * map_format.inverse_fy;
    rays.even = (columns - map_format.cx) * map_format.inverse_fx;
    return rays;
}

INLINE float8 decoded_at8(DEPTH_SOURCE(map), int x, int y) {
    global const uchar* row = ROW(map, y);
    float8 value;
    if (map_format.value_bytes == 2) {
        value = convert_float8(vload8(0, (global const ushort*)row + x));
    } else if (map_format.value_bytes == 4) {
        value = vload8(0, (global const float*)row + x);
    } else {
        value = convert_float8(vload8(0, row + x));
    }
    if (map_format.has_rays) {
        value = isnan(rays_at8(DEPTH_ARGS(map), x, y).even) ? 0.0f : value;
    }
    const float8 decoded = DECODED(float8, value, map_format);
    return IS_MEASURED(value, decoded, map_format) ? decoded : 0.0f;
}

INLINE float8 reciprocal_or_zero8(float8 value) {
#if ROUNDS_DIVISION
    return value > 0.0f ? 1.0f / value : 0.0f;
#else
    float lanes[8];
    vstore8(value, 0, lanes);
    for (int i = 0; i < 8; ++i) {
        lanes[i] = reciprocal_or_zero(lanes[i]);
    }
    return vload8(0, lanes);
#endif
}

INLINE float8 inverse_depth_at8(DEPTH_SOURCE(map), int x, int y) {
    const float8 decoded = decoded_at8(DEPTH_ARGS(map), x, y);
    return map_format.is_disparity ? decoded : reciprocal_or_zero8(decoded);
}
