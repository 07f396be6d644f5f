// Morton codes: a point's cell in a grid, as one number with the bits of the three axes
// interleaved.
#pragma once

#include "cloud/octree/box.h"
#include "cloud/octree/layout.h"
#include "common/arithmetic.h"

typedef struct OctreeBounds Bounds;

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
    const int4 finite = (fabs(x) < INFINITY) & (fabs(y) < INFINITY) & (fabs(z) < INFINITY);
    return finite ? codes : (int4)(1 << kOctreeCodeBits);
}

INLINE uint morton_code(Grid grid, float3 point) {
    return morton_codes(grid, point.xxxx, point.yyyy, point.zzzz).s0;
}
