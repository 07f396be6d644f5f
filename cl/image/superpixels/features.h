// The features by which pixels are clustered, apart from their position: colour, depth and normal.
//
// A packed pixel is two words. Its colour is that of pack_lab, blurred, with 1 in the top byte; or
// 0 if it is left out. Its geometry holds, from the top, 14 bits of log depth and 6 for each
// component of the normal; it is 0 without depth.
#pragma once

#include "common/arithmetic.h"
#include "image/superpixels/parameters.h"

enum { kChannelL, kChannelA, kChannelB };
enum { kNormalBits = 6, kNormalMask = (1 << kNormalBits) - 1 };
enum { kLogDepthShift = 3 * kNormalBits, kMaxLogDepth = (1 << 14) - 1 };

INLINE int lab_channel(int color, int channel) {
    return color >> 8 * channel & 255;
}

INLINE int normal_component(int geometry, int axis) {
    return geometry >> kNormalBits * axis & kNormalMask;
}

INLINE int log_depth(int geometry) {
    return geometry >> kLogDepthShift & kMaxLogDepth;
}

INLINE int8 lab_channel8(int8 colors, int channel) {
    return colors >> 8 * channel & 255;
}

INLINE int8 normal_component8(int8 geometry, int axis) {
    return geometry >> kNormalBits * axis & kNormalMask;
}

INLINE int8 log_depth8(int8 geometry) {
    return geometry >> kLogDepthShift & kMaxLogDepth;
}

// In units where differences are distances in pixels.
typedef struct {
    float4 color;    // lightness, a, b; then 1 with depth, else 0
    float4 geometry; // the normal, then log depth
} Features;

typedef struct {
    Features features;
    float2 position;
    float2 padding; // named, so that it is initialised
} Center;

INLINE float4 color_scale(Weights weights) {
    return (float4)(weights.lightness, weights.chroma, weights.chroma, 1);
}

INLINE float4 geometry_scale(Weights weights) {
    return (float4)((float3)weights.normal, weights.depth);
}

INLINE Features pixel_features(int color, int geometry, Weights weights) {
    const int4 lab = (int4)(lab_channel(color, kChannelL), lab_channel(color, kChannelA),
                            lab_channel(color, kChannelB), geometry != 0);
    const int4 surface = (int4)(normal_component(geometry, 0), normal_component(geometry, 1),
                                normal_component(geometry, 2), log_depth(geometry));
    const Features features = {convert_float4(lab) * color_scale(weights),
                               convert_float4(surface) * geometry_scale(weights)};
    return features;
}

// The squared cost of giving something with the features `own` to a centre.
INLINE float feature_distance(Features own, Features center, Weights weights) {
    const float3 color = own.color.xyz - center.color.xyz;
    const float4 geometry = own.geometry - center.geometry;
    const float surface = center.color.w != 0
                              ? fma(geometry.w, geometry.w, exact_dot3(geometry.xyz, geometry.xyz))
                              : weights.missing_depth;
    return exact_dot3(color, color) + (own.color.w != 0 ? surface : 0);
}
