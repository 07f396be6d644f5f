// The distance of a vector of pixels from a centre, and the clusters that they choose by it. Both
// shapes use it, so they choose alike.
#pragma once

#include "image/superpixels/cluster/strip.h"
#include "image/superpixels/feature_lanes.h"

INLINE Floats add_square(Floats sum, Floats value, float center) {
    const Floats difference = center - value;
    return fma(difference, difference, sum);
}

enum { kChoiceMask = 15 };

// The cost of giving a vector of pixels to `center`, with its number `choice` in the low bits. The
// least key thus names the nearest centre, and near-ties go to the first.
INLINE Ints choice_keys(FeatureLanes features, Floats x, Floats y, Center center, int choice,
                        Weights weights) {
    const float4 color = center.features.color;
    const Floats across = x - center.position.x;
    Floats distance = add_square(across * across, y, center.position.y);
    distance = add_square(distance, features.l, color.x);
    distance = add_square(distance, features.a, color.y);
    distance = add_square(distance, features.b, color.z);
#if HAS_DEPTH
    const float4 surface = center.features.geometry;
    const Floats step = surface.w - features.depth;
    Floats apart = add_square(step * step, features.normal_x, surface.x);
    apart =
        add_square(add_square(apart, features.normal_y, surface.y), features.normal_z, surface.z);
    distance =
        fma(color.w != 0 ? apart : (Floats)weights.missing_depth, features.has_depth, distance);
#endif
    return (bits_of(distance) & ~kChoiceMask) | choice;
}

// The clusters that `choices` name for pixels of the grid's cell (column, row).
INLINE int8 chosen_clusters(Grid grid, int column, int row, int8 choices, int8 colors) {
    const int8 across = choices * 11 >> 5; // choices / kSlotRows
    const int8 clusters =
        (choices - kSlotRows * across + row - 1) * grid.x.cells + across + column - 1;
    return colors != 0 ? clusters : (int8)kNoSuperpixel;
}
