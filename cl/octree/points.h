// The caller's points, the tree's points, and Morton codes.
#pragma once

#include "common/arithmetic.h"
#include "octree/layout.h"

typedef struct OctreeBounds Bounds;
typedef struct OctreeChild Child;
typedef struct OctreeNode Node;

// The parameters that the host's PointSource fills: `rows`, `selection` and `layout`.
#define POINTS(name)                                                                               \
    IMAGE(const float, name), BUFFER(const int, name##_selection),                                 \
        struct OctreePointLayout name##_shape
#define PASS_POINTS(name) PASS_IMAGE(name), PASS_BUFFER(name##_selection), name##_shape
#define POINT_COUNT(name) (name##_shape.count)

INLINE float3 load_point(POINTS(points), uint number) {
    uint index = points_shape.first + number;
    if (points_selection) {
        index = ELEMENTS(points_selection)[index];
        if (index >= points_shape.total) {
            return (float3)(NAN);
        }
    }
    const uint row = index < points_shape.width ? 0 : index / points_shape.width;
    global const float* point =
        ROW(points, row) + (ulong)(index - row * points_shape.width) * points_shape.stride;
    return (float3)(point[0], point[1], point[2]);
}

INLINE bool is_finite_point(float3 point) {
    const uint3 size = as_uint3(point) & 0x7fffffffu;
    return (size.x < 0x7f800000u) & (size.y < 0x7f800000u) & (size.z < 0x7f800000u);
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

// For numbers and vectors without NaN, on which they are faster than fmin and fmax on a CPU.
#define LOWER(a, b) ((a) < (b) ? (a) : (b))
#define HIGHER(a, b) ((a) > (b) ? (a) : (b))

// A cube of 1024 cells an axis. It works on halved coordinates, whose differences cannot overflow.
typedef struct {
    float3 half_low;
    float cells_per_unit;
} Grid;

INLINE Grid grid_around(float3 low, float3 high) {
    const float3 extent = 0.5f * high - 0.5f * low;
    const uint side = as_uint(fmax(fmax(extent.x, extent.y), fmax(extent.z, 0x1p-100f)));
    // Dividing by the mantissa alone stays within the range of exact_divide.
    const float mantissa = as_float((side & 0x007fffffu) | as_uint(1.0f));
    const float twice_inverse_power = as_float(0x7f800000u - (side & 0x7f800000u));
    return (Grid){0.5f * low, exact_divide(512.0f, mantissa) * twice_inverse_power};
}

INLINE Grid grid_of_bounds(global const Bounds* bounds) {
    const uint3 low = ~vload3(0, bounds->inverted_low);
    const uint3 high = vload3(0, bounds->high);
    return grid_around(
        (float3)(from_ordered_key(low.x), from_ordered_key(low.y), from_ordered_key(low.z)),
        (float3)(from_ordered_key(high.x), from_ordered_key(high.y), from_ordered_key(high.z)));
}

// x is the lowest bit. A point outside the grid takes the nearest cell.
INLINE uint morton_code(Grid grid, float3 point) {
    float3 cell = (0.5f * point - grid.half_low) * grid.cells_per_unit;
    cell = HIGHER(cell, (float3)(0));
    cell = LOWER(cell, (float3)(1023));
    int3 bits = convert_int3(cell);
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    bits = (bits | bits << 2) & 0x09249249;
    return bits.x | bits.y << 1 | bits.z << 2;
}
