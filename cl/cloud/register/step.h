// Where the current estimate puts a point of the source.
#pragma once

#include "cloud/register/layout.h"
#include "common/arithmetic.h"

typedef struct IcpStep Step;

INLINE float3 rotated(const Step* step, float3 v) {
    return (float3)(exact_dot3(vload3(0, step->rotation), v),
                    exact_dot3(vload3(1, step->rotation), v),
                    exact_dot3(vload3(2, step->rotation), v));
}

INLINE float3 moved(const Step* step, float3 point) {
    return rotated(step, point) + vload3(0, step->translation);
}
