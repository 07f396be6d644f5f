// The caller's points, in an image of any stride, and the tree's own sorted copy of them.
#pragma once

#include "cloud/octree/layout.h"
#include "common/vectors.h"

typedef struct OctreePointLayout PointLayout;

// The host's PointSource. A kernel takes its fields as three parameters.
typedef struct {
    global const float* pixels;
    ulong2 pixels_layout;
    global const int* selection; // null if all points are taken
    ulong selection_offset;
    PointLayout layout;
} PointSource;

// Null for a selected index that is out of range.
INLINE global const float* point_address(PointSource points, uint number) {
    const PointLayout layout = points.layout;
    uint index = layout.first + number;
    if (points.selection) {
        index = ELEMENTS(points.selection)[index];
        if (index >= layout.total) {
            return 0;
        }
    }
    const uint row = index < layout.width ? 0 : index / layout.width;
    return ROW(points.pixels, row) + (ulong)(index - row * layout.width) * layout.stride;
}

INLINE float3 load_point(PointSource points, uint number) {
    global const float* point = point_address(points, number);
    return point ? (float3)(point[0], point[1], point[2]) : (float3)(NAN);
}

// A CPU that reads points in another order than theirs asks for each this many points ahead.
enum { kPrefetchedPoints = 32 };

INLINE void prefetch_point(PointSource points, uint number) {
    global const float* point = point_address(points, number);
    if (point) {
        prefetch_for_reading(point);
        prefetch_for_reading(point + 2);
    }
}

INLINE bool is_finite_point(float3 point) {
    return (fabs(point.x) < INFINITY) & (fabs(point.y) < INFINITY) & (fabs(point.z) < INFINITY);
}

// The tree's points in Morton order.
typedef struct {
    global float* x;
    global float* y;
    global float* z;
    global int* index;
} Cloud;

INLINE Cloud cloud_from(global float* planes, uint plane_size) {
    const size_t step = plane_size;
    return (Cloud){planes, planes + step, planes + 2 * step, (global int*)(planes + 3 * step)};
}

INLINE float3 cloud_point(Cloud cloud, uint place) {
    return (float3)(cloud.x[place], cloud.y[place], cloud.z[place]);
}
