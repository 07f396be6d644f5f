// What a pixel or a centre looks like, apart from where it is.
//
// A pixel is two words. Its colour is that of pack_lab, blurred, with 1 in the top byte; or 0 if it
// is left out. Its geometry holds, from the top, 14 bits of log depth and 6 for each component of
// the normal; it is 0 without depth.
#pragma once

#include "common/arithmetic.h"
#include "image/superpixels/parameters.h"

#define LIGHTNESS_OF(color) ((color)&255)
#define A_OF(color) ((color) >> 8 & 255)
#define B_OF(color) ((color) >> 16 & 255)
#define DEPTH_OF(geometry) ((geometry) >> 18 & 16383)
#define NORMAL_OF(geometry, axis) ((geometry) >> 6 * (axis)&63)

// In units where differences are distances in pixels.
typedef struct {
    float4 color;    // lightness, a, b; then 1 with depth, else 0
    float4 geometry; // the normal, then log depth
} Look;

typedef struct {
    Look look;
    float2 position;
    float2 padding; // named, so that it is initialised
} Center;

// The lightness of a cluster that has no pixel: only a pixel with no other choice joins it.
#define EMPTY_LIGHTNESS 1e12f

// The fields of a cluster's sums. The last five exist only with depth.
enum {
    kSumL,
    kSumA,
    kSumB,
    kSumCount,
    kSumX,
    kSumY,
    kSumNormal,
    kSumDepth = kSumNormal + 3,
    kSumDepthCount
};

INLINE float4 color_scale(Weights weights) {
    return (float4)(weights.lightness, weights.chroma, weights.chroma, 1);
}

INLINE float4 geometry_scale(Weights weights) {
    return (float4)((float3)weights.normal, weights.depth);
}

INLINE Look pixel_look(int color, int geometry, Weights weights) {
    const int4 lab = (int4)(LIGHTNESS_OF(color), A_OF(color), B_OF(color), geometry != 0);
    const int4 surface = (int4)(NORMAL_OF(geometry, 0), NORMAL_OF(geometry, 1),
                                NORMAL_OF(geometry, 2), DEPTH_OF(geometry));
    const Look look = {convert_float4(lab) * color_scale(weights),
                       convert_float4(surface) * geometry_scale(weights)};
    return look;
}

// The squared cost of giving something that looks like `member` to a centre.
INLINE float look_distance(Look member, Look center, Weights weights) {
    const float3 color = member.color.xyz - center.color.xyz;
    const float4 geometry = member.geometry - center.geometry;
    const float surface = center.color.w != 0
                              ? fma(geometry.w, geometry.w, exact_dot3(geometry.xyz, geometry.xyz))
                              : weights.missing_depth;
    return exact_dot3(color, color) + (member.color.w != 0 ? surface : 0);
}
