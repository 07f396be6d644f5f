// A cluster's integer sums, and the centre that they give. The host defines HAS_DEPTH.
#pragma once

#include "image/superpixels/look.h"

#define SUM_FIELDS (HAS_DEPTH ? kDepthSumFields : kColorSumFields)

// The parameters of the packed pixels. `geometry` is null without depth.
#define FEATURES IMAGE(const int, colors), IMAGE(const int, geometry)
#define PASS_FEATURES PASS_IMAGE(colors), PASS_IMAGE(geometry)
#define GEOMETRY_AT(x, y) (HAS_DEPTH ? ROW(geometry, y)[x] : 0)

// Positions are rounded to this share of a pixel, so that a change of origin is exact.
#define POSITION_STEPS 16

typedef struct {
    int field[SUM_FIELDS];
} Sums;

INLINE void add_pixel(Sums* sums, int color, int geometry, int2 position) {
    sums->field[kSumL] += LIGHTNESS_OF(color);
    sums->field[kSumA] += A_OF(color);
    sums->field[kSumB] += B_OF(color);
    sums->field[kSumCount] += 1;
    sums->field[kSumX] += position.x;
    sums->field[kSumY] += position.y;
#if HAS_DEPTH
    sums->field[kSumNormal] += NORMAL_OF(geometry, 0);
    sums->field[kSumNormal + 1] += NORMAL_OF(geometry, 1);
    sums->field[kSumNormal + 2] += NORMAL_OF(geometry, 2);
    sums->field[kSumDepth] += DEPTH_OF(geometry);
    sums->field[kSumDepthCount] += geometry != 0;
#endif
}

// The mean, for positions that were summed relative to `origin`.
INLINE Center mean_center(const Sums* sums, int2 origin, Weights weights) {
    const int* field = sums->field;
    const float share = exact_divide(1, max(field[kSumCount], 1));
    const float2 position = convert_float2((int2)(field[kSumX], field[kSumY])) * share;
    const float4 color = convert_float4((int4)(field[kSumL], field[kSumA], field[kSumB], 0));
    Center center;
    center.padding = 0;
    center.position =
        rint(position * POSITION_STEPS) * (1.0f / POSITION_STEPS) + convert_float2(origin);
    center.look.color = color * share * color_scale(weights);
    center.look.geometry = 0;
#if HAS_DEPTH
    const float4 geometry = convert_float4(
        (int4)(field[kSumNormal], field[kSumNormal + 1], field[kSumNormal + 2], field[kSumDepth]));
    center.look.geometry =
        geometry * exact_divide(1, max(field[kSumDepthCount], 1)) * geometry_scale(weights);
    center.look.color.w = field[kSumDepthCount] > 0 ? 1 : 0;
#endif
    if (field[kSumCount] == 0) {
        center.look.color.x = EMPTY_LIGHTNESS;
    }
    return center;
}
