// Boxes whose sides are parallel to the axes.
#pragma once

#include "common/vectors.h"

typedef struct {
    float3 low;
    float3 high;
} Box;

INLINE Box empty_box(void) {
    return (Box){(float3)(INFINITY), (float3)(-INFINITY)};
}

INLINE Box grow_box(Box box, float3 low, float3 high) {
    return (Box){LOWER(box.low, low), HIGHER(box.high, high)};
}

INLINE float longest_side(Box box) {
    const float3 sides = box.high - box.low;
    return HIGHER(HIGHER(sides.x, sides.y), sides.z);
}
