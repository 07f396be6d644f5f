// The mean point and normal of a label's pixels. A group takes one label, and reads its box.
#pragma once

#include "common/collectives.h"
#include "depth/maps/points.h"
#include "image/superpixels/box.h"

// Metres and normals are summed as integers of this many steps a unit.
constant float kFixedOne = 1048576.0f;

INLINE long to_fixed(float value) {
    return (long)(value * kFixedOne);
}

INLINE void add_fixed3(long* sums, float3 value) {
    sums[0] += to_fixed(value.x);
    sums[1] += to_fixed(value.y);
    sums[2] += to_fixed(value.z);
}

INLINE float3 mean_fixed3(const long* sums, long count) {
    const float3 sum = (float3)((float)sums[0], (float)sums[1], (float)sums[2]);
    return sum * exact_divide(1 / kFixedOne, (float)max(count, 1L));
}

// The bilateral update ignores normals that are more than 60 degrees from their centre's.
constant float kGateCosine = 0.5f;

enum { kPointSum = 0, kNormalSum = 3, kPointCount = 6, kNormalCount, kSurfaceFields };

typedef struct {
    int points;
    float3 center;
    float3 mean_normal; // not of unit length
} Surface;

// A GPU waits once for all the loads of a batch of this many rows.
enum { kSurfaceBatchRows = GROUP_SIZE == 1 ? 1 : 2 };

INLINE void add_surface(long* sums, float3 point, float3 normal, float3 gate) {
    if (point.z > 0 && (is_zero3(gate) || exact_dot3(normal, gate) > kGateCosine)) {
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
INLINE Surface mean_surface(Cloud cloud, IMAGE(const int, labels), int label, int4 box, float3 gate,
                            local long* scratch) {
    long sums[kSurfaceFields] = {0};
    for (uint y = first_row_in(box, kSurfaceBatchRows); y < (uint)box.w;
         y += kBoxRows * kSurfaceBatchRows) {
        for (uint x = first_column_in(box); x < (uint)box.z; x += kBoxColumns) {
            float3 batch_points[kSurfaceBatchRows];
            float3 batch_normals[kSurfaceBatchRows];
            bool is_inside[kSurfaceBatchRows];
#pragma unroll
            for (int i = 0; i < kSurfaceBatchRows; ++i) {
                const uint row = min(y + i, (uint)box.w - 1);
                batch_points[i] = vload3(x, ROW(cloud.points, row));
                batch_normals[i] = vload3(x, ROW(cloud.normals, row));
                is_inside[i] = (ROW(labels, row)[x] == label) & (row == y + i);
            }
#pragma unroll
            for (int i = 0; i < kSurfaceBatchRows; ++i) {
                if (is_inside[i]) {
                    add_surface(sums, valid_point(batch_points[i]), valid_normal(batch_normals[i]),
                                gate);
                }
            }
        }
    }
    group_reduce_add_longs(sums, kSurfaceFields, scratch);
    return surface_of(sums);
}

// The same again through the gate of the first mean's normal, unless no pixel passes. `points`
// still counts them all.
INLINE Surface gated_surface(Cloud cloud, IMAGE(const int, labels), int label, int4 box,
                             Surface plain, local long* scratch) {
    Surface gated = mean_surface(cloud, PASS_IMAGE(labels), label, box,
                                 direction_of(plain.mean_normal), scratch);
    if (gated.points == 0) {
        return plain;
    }
    gated.points = plain.points;
    return gated;
}
