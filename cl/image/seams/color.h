// Reads a layer's colours as floats in the range of its channels, and writes a panorama's pixels.
#pragma once

#include "common/picture.h"

#if PICTURE_BITS == 8
typedef uchar4 Pixel;
enum { kWhite = 255 };
#elif PICTURE_BITS == 16
typedef ushort4 Pixel;
enum { kWhite = 65535 };
#else
typedef float4 Pixel;
enum { kWhite = 1 };
#endif

// Into 0..most. POCL's own clamp minds NaN, and is several times as slow.
INLINE float3 clamped(float3 values, float most) {
    const float3 positive = values > 0 ? values : (float3)0;
    return positive < most ? positive : (float3)most;
}

// Red, green and blue, as they are stored.
INLINE float3 read_stored_color(global const Channel* row, int x) {
#if PICTURE_CHANNELS == 4
    const float4 pixel = convert_float4(((global const Pixel*)row)[x]);
    return PICTURE_RED == 0 ? pixel.xyz : pixel.zyx;
#else
    global const Channel* pixel = row + (size_t)x * PICTURE_CHANNELS;
    return (float3)(pixel[kRedChannel], pixel[kGreenChannel], pixel[kBlueChannel]);
#endif
}

// Times the layer's gain. Integers stop at white. Floats stay finite, and NaN is 0.
INLINE float3 read_color(global const Channel* row, int x, float4 gain) {
    const float3 color = read_stored_color(row, x) * gain.xyz;
#if PICTURE_BITS == 32
    return clamped(color, 0x1p100f) - clamped(-color, 0x1p100f);
#else
    return color < (float)kWhite ? color : (float3)((float)kWhite);
#endif
}

INLINE Pixel opaque_pixel(float3 color) {
#if PICTURE_BITS == 32
    return (float4)(color, kWhite);
#elif PICTURE_BITS == 16
    return convert_ushort4(convert_int4((float4)(clamped(color, kWhite) + 0.5f, kWhite)));
#else
    return convert_uchar4(convert_int4((float4)(clamped(color, kWhite) + 0.5f, kWhite)));
#endif
}

// Floats of a high dynamic range are compared and mixed on a scale that is linear up to 2 and then
// grows by one for each doubling, or else the sun would outweigh all around it. A float's bits are
// such a logarithm, and the same on every device. Integers are left as they are.

INLINE float3 compressed(float3 color) {
#if PICTURE_BITS == 32
    const float3 size = fabs(color);
    const float3 stops = 1 + convert_float3(as_int3(size) - as_int(1.0f)) * 0x1p-23f;
    return size > 2 ? copysign(stops, color) : color;
#else
    return color;
#endif
}

INLINE float3 expanded(float3 color) {
#if PICTURE_BITS == 32
    const float3 stops = clamped(fabs(color), 127);
    const float3 size = as_float3(as_int(1.0f) + convert_int3((stops - 1) * 0x1p23f));
    return stops > 2 ? copysign(size, color) : color;
#else
    return color;
#endif
}
