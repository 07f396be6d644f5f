// How a GPU work-item reads a leaf: in aligned fours, which take one load for each plane.
#pragma once

#include "octree/search.h"

#define QUAD_START(place) ((place) & ~3)

INLINE int4 distances_to4(Cloud cloud, int aligned_place, float3 query) {
    const float4 x = *(global const float4*)(cloud.x + aligned_place) - query.x;
    const float4 y = *(global const float4*)(cloud.y + aligned_place) - query.y;
    const float4 z = *(global const float4*)(cloud.z + aligned_place) - query.z;
    return as_int4(SQUARED_LENGTH(x, y, z));
}

// Bit n is set if point `block` + n is one of first..end and within `range`. A block has 32 points.
INLINE uint points_in_range(Cloud cloud, int block, int first, int end, float3 query, int range) {
    const int length = min(end - block, 32);
    uint found = 0;
    for (int n = 0; n < length; n += 4) {
        const int4 bits = (distances_to4(cloud, block + n, query) <= range) & (int4)(1, 2, 4, 8);
        found |= (uint)(bits.x | bits.y | bits.z | bits.w) << n;
    }
    return found & (~0u << max(first - block, 0)) & (~0u >> (32 - length));
}

INLINE int count_in_leaf(Cloud cloud, int first, int end, Query query) {
    int count = 0;
    for (int block = QUAD_START(first); block < end; block += 32) {
        count += popcount(points_in_range(cloud, block, first, end, query.point, query.range));
    }
    return count;
}
