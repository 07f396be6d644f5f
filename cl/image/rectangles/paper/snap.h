// Moves a point that is near the paper's edge onto it, in the reduced picture.
#pragma once

#include "image/rectangles/evidence.h"

INLINE int3 color_near(global const uchar4* colors, int2 size, float2 point) {
    const int2 at = clamp(convert_int2(point + 0.5f), (int2)(0), size - 1);
    return convert_int3(colors[at.y * size.x + at.x].xyz);
}

// The place of the greatest change of colour within `reach` pixels. Near places count more, and so
// do those that are darker outward, since print begins with a change the other way.
INLINE float2 snap_to_edge(global const uchar4* colors, int2 size, float2 point, float2 outward,
                           int reach) {
    int3 inner = color_near(colors, size, point - (reach + 1) * outward);
    int3 middle = color_near(colors, size, point - reach * outward);
    int best = 0;
    int greatest = 0;
    for (int offset = -reach; offset <= reach; ++offset) {
        const int3 outer = color_near(colors, size, point + (offset + 1) * outward);
        const int3 fall = inner - outer;
        const int darker = fall.x + fall.y + fall.z;
        const int tint = abs(fall.x - fall.y) + abs(fall.z - fall.y);
        const int change = (max(3 * darker, -darker) + 6 * tint) * (2 * reach - (int)abs(offset));
        best = change > greatest ? offset : best;
        greatest = max(change, greatest);
        inner = middle;
        middle = outer;
    }
    return point + best * outward;
}
