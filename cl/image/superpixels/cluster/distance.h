// The distance of eight pixels from a centre, and the clusters that they choose by it. Both shapes
// use it, so they choose alike.
#pragma once

#include "image/superpixels/cluster/strip.h"

INLINE float8 add_square(float8 sum, float8 value, float center) {
    const float8 difference = center - value;
    return fma(difference, difference, sum);
}

// The features of eight pixels.
typedef struct {
    float8 l, a, b;
#if HAS_DEPTH
    float8 normal_x, normal_y, normal_z, depth, has_depth;
#endif
} Features8;

INLINE Features8 pixel_features8(int8 colors, int8 geometry, Weights weights) {
    Features8 features;
    features.l = convert_float8(lab_channel8(colors, kChannelL)) * weights.lightness;
    features.a = convert_float8(lab_channel8(colors, kChannelA)) * weights.chroma;
    features.b = convert_float8(lab_channel8(colors, kChannelB)) * weights.chroma;
#if HAS_DEPTH
    features.normal_x = convert_float8(normal_component8(geometry, 0)) * weights.normal;
    features.normal_y = convert_float8(normal_component8(geometry, 1)) * weights.normal;
    features.normal_z = convert_float8(normal_component8(geometry, 2)) * weights.normal;
    features.depth = convert_float8(log_depth8(geometry)) * weights.depth;
    features.has_depth = geometry != 0 ? (float8)1 : (float8)0;
#endif
    return features;
}

enum { kChoiceMask = 15 };

// The cost of giving eight pixels to `center`, with its number `choice` in the low bits. The least
// key thus names the nearest centre, and near-ties go to the first.
INLINE int8 choice_keys(Features8 features, float8 x, float8 y, Center center, int choice,
                        Weights weights) {
    const float4 color = center.features.color;
    const float8 across = x - center.position.x;
    float8 distance = add_square(across * across, y, center.position.y);
    distance = add_square(distance, features.l, color.x);
    distance = add_square(distance, features.a, color.y);
    distance = add_square(distance, features.b, color.z);
#if HAS_DEPTH
    const float4 surface = center.features.geometry;
    const float8 step = surface.w - features.depth;
    float8 apart = add_square(step * step, features.normal_x, surface.x);
    apart =
        add_square(add_square(apart, features.normal_y, surface.y), features.normal_z, surface.z);
    distance =
        fma(color.w != 0 ? apart : (float8)weights.missing_depth, features.has_depth, distance);
#endif
    return (as_int8(distance) & ~kChoiceMask) | choice;
}

// The clusters that `choices` name for pixels of the grid's cell (column, row).
INLINE int8 chosen_clusters(Grid grid, int column, int row, int8 choices, int8 colors) {
    const int8 across = choices * 11 >> 5; // choices / kSlotRows
    const int8 clusters =
        (choices - kSlotRows * across + row - 1) * grid.x.cells + across + column - 1;
    return colors != 0 ? clusters : (int8)kNoSuperpixel;
}
