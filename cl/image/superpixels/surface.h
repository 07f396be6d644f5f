// The mean point and normal of a label's pixels. A group takes one label, and reads a box around
// it.
#pragma once

#include "depth/maps/points.h"
#include "image/superpixels/totals.h"

enum { kPointSum = 0, kNormalSum = 3, kPointCount = 6, kNormalCount, kSurfaceFields };

typedef struct {
    int points;
    float3 center;
    float3 mean_normal; // not of unit length
} Surface;

#define SURFACE_BATCH_ROWS (GROUP_SIZE == 1 ? 1 : 2)

INLINE void add_surface(long* sums, float3 point, float3 normal, float3 gate) {
    if (point.z > 0 && (is_zero3(gate) || exact_dot3(normal, gate) > GATE_COSINE)) {
        add_fixed3(sums + kPointSum, point);
        add_fixed3(sums + kNormalSum, normal);
        sums[kPointCount] += 1;
        sums[kNormalCount] += !is_zero3(normal);
    }
}

INLINE Surface surface_of(const long* sums) {
    const Surface surface = {sums[kPointCount], mean_fixed3(sums + kPointSum, sums[kPointCount]),
                             mean_fixed3(sums + kNormalSum, sums[kNormalCount])};
    return surface;
}

// With a `gate` other than 0, only of the pixels whose normal is within 60 degrees of it.
INLINE Surface mean_surface(CLOUD, IMAGE(const int, labels), int label, int4 box, float3 gate,
                            local long* scratch) {
    long sums[kSurfaceFields] = {0};
    FOR_BATCHES_OF_BOX(box, SURFACE_BATCH_ROWS) {
        float3 batch_points[SURFACE_BATCH_ROWS];
        float3 batch_normals[SURFACE_BATCH_ROWS];
        bool is_member[SURFACE_BATCH_ROWS];
#pragma unroll
        for (int i = 0; i < SURFACE_BATCH_ROWS; ++i) {
            const uint row = min(y + i, (uint)box.w - 1);
            batch_points[i] = vload3(x, ROW(points, row));
            batch_normals[i] = vload3(x, ROW(normals, row));
            is_member[i] = (ROW(labels, row)[x] == label) & (row == y + i);
        }
#pragma unroll
        for (int i = 0; i < SURFACE_BATCH_ROWS; ++i) {
            if (is_member[i]) {
                add_surface(sums, valid_point(batch_points[i]), valid_normal(batch_normals[i]),
                            gate);
            }
        }
    }
    total_over_group(sums, kSurfaceFields, scratch);
    return surface_of(sums);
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
