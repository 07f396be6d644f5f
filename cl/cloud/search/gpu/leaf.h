// How a GPU work-item reads a leaf: in quads, aligned fours of points that take one load for each
// plane.
#pragma once

#include "cloud/search/rows.h"

// A leaf is read in blocks of as many points as a mask has bits.
enum { kBlockPoints = 32 };

INLINE int quad_start(int place) {
    return place & ~3;
}

INLINE int4 distances_to4(Cloud cloud, int aligned_place, float3 query) {
    const float4 x = *(global const float4*)(cloud.x + aligned_place) - query.x;
    const float4 y = *(global const float4*)(cloud.y + aligned_place) - query.y;
    const float4 z = *(global const float4*)(cloud.z + aligned_place) - query.z;
    return as_int4(squared_lengths4(x, y, z));
}

// Bit n is set if point `block` + n is one of first..end and within `range`.
INLINE uint points_in_range(Cloud cloud, int block, int first, int end, float3 query, int range) {
    const int length = min(end - block, (int)kBlockPoints);
    uint found = 0;
    for (int n = 0; n < length; n += 4) {
        const int4 bits = (distances_to4(cloud, block + n, query) <= range) & (int4)(1, 2, 4, 8);
        found |= (uint)(bits.x | bits.y | bits.z | bits.w) << n;
    }
    return found & (~0u << max(first - block, 0)) & (~0u >> (kBlockPoints - length));
}

// What a launch cannot finish, it lists for later ones.
INLINE void postpone(global uint* postponed, uint number) {
    postponed[kOctreePostponedList + atomic_inc(postponed + kOctreePostponedCount)] = number;
}
