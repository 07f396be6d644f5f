// The mean point and normal of a label's pixels. A group takes one label, and reads a box around
// it.
#pragma once

#include "superpixels/points.h"
#include "superpixels/totals.h"

enum { kPointSum = 0, kNormalSum = 3, kPointCount = 6, kNormalCount, kSurfaceFields };

typedef struct {
    int points;
    float3 center;
    float3 mean_normal; // not of unit length
} Surface;

// With a `gate` other than 0, only of the pixels whose normal is within 60 degrees of it.
INLINE Surface mean_surface(CLOUD, IMAGE(const int, labels), int label, int4 box, float3 gate,
                            local long* scratch) {
    long sums[kSurfaceFields] = {0};
    FOR_PIXELS_OF_BOX(box) {
        const float3 point = read_point(ROW(points, y), x);
        const float3 normal = read_normal(ROW(normals, y), x);
        if (ROW(labels, y)[x] == label && point.z > 0 &&
            (is_zero3(gate) || exact_dot3(normal, gate) > GATE_COSINE)) {
            add_fixed3(sums + kPointSum, point);
            add_fixed3(sums + kNormalSum, normal);
            sums[kPointCount] += 1;
            sums[kNormalCount] += !is_zero3(normal);
        }
    }
    total_over_group(sums, kSurfaceFields, scratch);
    const Surface surface = {sums[kPointCount], mean_fixed3(sums + kPointSum, sums[kPointCount]),
                             mean_fixed3(sums + kNormalSum, sums[kNormalCount])};
    return surface;
}

// The same again through the gate of the first mean's normal, unless no pixel passes. `points`
// still counts them all.
INLINE Surface gated_surface(CLOUD, IMAGE(const int, labels), int label, int4 box, Surface plain,
                             local long* scratch) {
    Surface gated = mean_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box,
                                 direction_of(plain.mean_normal), scratch);
    if (gated.points == 0) {
        return plain;
    }
    gated.points = plain.points;
    return gated;
}
