// The caller's points, the tree's points, and Morton codes.
#pragma once

#include "cloud/octree/layout.h"
#include "common/arithmetic.h"
#include "common/lanes.h"

typedef struct OctreeBounds Bounds;
typedef struct OctreeChild Child;
typedef struct OctreeNode Node;

// The parameters that the host's PointSource fills: `rows`, `selection` and `layout`.
#define POINTS(name)                                                                               \
    IMAGE(const float, name), BUFFER(const int, name##_selection),                                 \
        struct OctreePointLayout name##_shape
#define PASS_POINTS(name) PASS_IMAGE(name), PASS_BUFFER(name##_selection), name##_shape
#define POINT_COUNT(name) (name##_shape.count)

// Null for a selected index that is out of range.
INLINE global const float* point_address(POINTS(points), uint number) {
    uint index = points_shape.first + number;
    if (points_selection) {
        index = ELEMENTS(points_selection)[index];
        if (index >= points_shape.total) {
            return 0;
        }
    }
    const uint row = index < points_shape.width ? 0 : index / points_shape.width;
    return ROW(points, row) + (ulong)(index - row * points_shape.width) * points_shape.stride;
}

INLINE float3 load_point(POINTS(points), uint number) {
    global const float* point = point_address(PASS_POINTS(points), number);
    return point ? (float3)(point[0], point[1], point[2]) : (float3)(NAN);
}

// A CPU that reads points in another order than theirs asks for each this many turns ahead.
#define PREFETCH_TURNS 32

INLINE void prefetch_point(POINTS(points), uint number) {
    global const float* point = point_address(PASS_POINTS(points), number);
    if (point) {
        PREFETCH_FOR_READING(point);
        PREFETCH_FOR_READING(point + 2);
    }
}

// For numbers and vectors.
#define ALL_FINITE(x, y, z) ((fabs(x) < INFINITY) & (fabs(y) < INFINITY) & (fabs(z) < INFINITY))

INLINE bool is_finite_point(float3 point) {
    return ALL_FINITE(point.x, point.y, point.z);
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

// A cube of 1024 cells an axis. It works on halved coordinates, whose differences cannot overflow.
typedef struct {
    float3 half_low;
    float cells_per_unit;
} Grid;

INLINE Grid grid_around(Box box) {
    const Box halved = {0.5f * box.low, 0.5f * box.high};
    const uint side = as_uint(fmax(longest_side(halved), 0x1p-100f));
    // Dividing by the mantissa alone stays within the range of exact_divide.
    const float mantissa = as_float((side & 0x007fffffu) | as_uint(1.0f));
    const float twice_inverse_power = as_float(0x7f800000u - (side & 0x7f800000u));
    return (Grid){halved.low, exact_divide(512.0f, mantissa) * twice_inverse_power};
}

INLINE Grid grid_of_bounds(global const Bounds* bounds) {
    const uint3 low = ~vload3(0, bounds->inverted_low);
    const uint3 high = vload3(0, bounds->high);
    return grid_around((Box){
        (float3)(from_ordered_key(low.x), from_ordered_key(low.y), from_ordered_key(low.z)),
        (float3)(from_ordered_key(high.x), from_ordered_key(high.y), from_ordered_key(high.z))});
}

// The cell along one axis, with two zeros between its bits. Outside the grid it is the nearest
// cell.
INLINE int4 spread_cells(float4 coordinates, float half_low, float cells_per_unit) {
    float4 cells = (0.5f * coordinates - half_low) * cells_per_unit;
    cells = HIGHER(cells, (float4)(0));
    cells = LOWER(cells, (float4)(1023));
    int4 bits = convert_int4(cells);
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

// The codes of four points, with x in the lowest bit. Non-finite points come after all others.
INLINE int4 morton_codes(Grid grid, float4 x, float4 y, float4 z) {
    const int4 codes = spread_cells(x, grid.half_low.x, grid.cells_per_unit) |
                       spread_cells(y, grid.half_low.y, grid.cells_per_unit) << 1 |
                       spread_cells(z, grid.half_low.z, grid.cells_per_unit) << 2;
    return ALL_FINITE(x, y, z) ? codes : (int4)(1 << OCTREE_CODE_BITS);
}
