// From packed pixels to a cluster's integer sums, and from those to its centre. The host defines
// HAS_DEPTH.
#pragma once

#include "image/superpixels/features.h"

// The images of the packed pixels. `geometry` is null without depth.
typedef struct {
    global const int* colors;
    ulong2 colors_layout;
    global const int* geometry;
    ulong2 geometry_layout;
} PackedPixels;

INLINE int color_at(PackedPixels pixels, int x, int y) {
    return ROW(pixels.colors, y)[x];
}

INLINE int geometry_at(PackedPixels pixels, int x, int y) {
    return HAS_DEPTH ? ROW(pixels.geometry, y)[x] : 0;
}

// The lightness of a cluster that has no pixel: only a pixel with no other choice joins it.
constant float kEmptyLightness = 1e12f;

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
enum { kSumFields = HAS_DEPTH ? kDepthSumFields : kColorSumFields };

typedef struct {
    int field[kSumFields];
} Sums;

INLINE void add_pixel(Sums* sums, int color, int geometry, int2 position) {
    sums->field[kSumL] += lab_channel(color, kChannelL);
    sums->field[kSumA] += lab_channel(color, kChannelA);
    sums->field[kSumB] += lab_channel(color, kChannelB);
    sums->field[kSumCount] += 1;
    sums->field[kSumX] += position.x;
    sums->field[kSumY] += position.y;
#if HAS_DEPTH
    sums->field[kSumNormal] += normal_component(geometry, 0);
    sums->field[kSumNormal + 1] += normal_component(geometry, 1);
    sums->field[kSumNormal + 2] += normal_component(geometry, 2);
    sums->field[kSumDepth] += log_depth(geometry);
    sums->field[kSumDepthCount] += geometry != 0;
#endif
}

// Positions are rounded to this share of a pixel, so that a change of origin is exact.
enum { kPositionSteps = 16 };

// The mean, for positions that were summed relative to `origin`.
INLINE Center mean_center(const Sums* sums, int2 origin, Weights weights) {
    const int* field = sums->field;
    const float share = exact_divide(1, max(field[kSumCount], 1));
    const float2 position = convert_float2((int2)(field[kSumX], field[kSumY])) * share;
    const float4 color = convert_float4((int4)(field[kSumL], field[kSumA], field[kSumB], 0));
    Center center;
    center.padding = 0;
    center.position =
        rint(position * (float)kPositionSteps) * (1.0f / kPositionSteps) + convert_float2(origin);
    center.features.color = color * share * color_scale(weights);
    center.features.geometry = 0;
#if HAS_DEPTH
    const float4 geometry = convert_float4(
        (int4)(field[kSumNormal], field[kSumNormal + 1], field[kSumNormal + 2], field[kSumDepth]));
    center.features.geometry =
        geometry * exact_divide(1, max(field[kSumDepthCount], 1)) * geometry_scale(weights);
    center.features.color.w = field[kSumDepthCount] > 0 ? 1 : 0;
#endif
    if (field[kSumCount] == 0) {
        center.features.color.x = kEmptyLightness;
    }
    return center;
}
