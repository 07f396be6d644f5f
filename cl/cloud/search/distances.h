// Squared distances from a query to points and to boxes. A range is the greatest squared distance
// that a search accepts.
#pragma once

#include "cloud/octree/box.h"
#include "cloud/octree/points.h"
#include "common/arithmetic.h"

typedef struct OctreeNode Node;

// One formula at three widths. Rounding is monotonic, so applied to the gaps between a query and a
// box, it never exceeds what it gives for a point in that box.
INLINE float squared_length(float3 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

INLINE float4 squared_lengths4(float4 x, float4 y, float4 z) {
    return x * x + y * y + z * z;
}

INLINE float8 squared_lengths8(float8 x, float8 y, float8 z) {
    return x * x + y * y + z * z;
}

// Squared distances are handled as their bits: those order alike, and kNoRange lies below them all.
enum { kNoRange = -1, kInfiniteRange = 0x7f800000 };

// A neighbour as one number that orders by distance, then by index.
typedef ulong Neighbor;

INLINE Neighbor make_neighbor(int distance, int index) {
    return (ulong)(uint)distance << 32 | (uint)index;
}

INLINE int distance_of(Neighbor neighbor) {
    return (int)(neighbor >> 32);
}

INLINE int index_of(Neighbor neighbor) {
    return (int)neighbor;
}

// What pads a row that has too few neighbours.
INLINE Neighbor no_neighbor(void) {
    return make_neighbor(kInfiniteRange, -1);
}

INLINE Neighbor neighbor_at(Cloud cloud, int place, float3 query) {
    const float3 offset = cloud_point(cloud, place) - query;
    return make_neighbor(as_int(squared_length(offset)), cloud.index[place]);
}

INLINE int8 distances_to8(Cloud cloud, int place, float3 query) {
    const float8 x = vload8(0, cloud.x + place) - query.x;
    const float8 y = vload8(0, cloud.y + place) - query.y;
    const float8 z = vload8(0, cloud.z + place) - query.z;
    return as_int8(squared_lengths8(x, y, z));
}

// Bit n is set if the point at `place` + n, one of eight, comes before `end` and is within `range`.
INLINE uint eight_in_range(Cloud cloud, int place, int end, float3 query, int range) {
    return lane_bits8((distances_to8(cloud, place, query) <= range) &
                      (LANE_NUMBERS8 < end - place));
}

// One field of a node, for all its children.
INLINE float8 load_slots(global const float* field) {
    return *(global const float8*)field;
}

// How far a coordinate lies outside each of eight intervals.
INLINE float8 gaps_to(float8 low, float8 high, float coordinate) {
    // As integers, negative floats stay below zero and positive ones keep their order.
    const int8 outside = HIGHER(as_int8(low - coordinate), as_int8(coordinate - high));
    return as_float8(HIGHER(outside, (int8)(0)));
}

INLINE int8 distances_to_boxes(global const Node* node, float3 query) {
    const float8 x = gaps_to(load_slots(node->low[0]), load_slots(node->high[0]), query.x);
    const float8 y = gaps_to(load_slots(node->low[1]), load_slots(node->high[1]), query.y);
    const float8 z = gaps_to(load_slots(node->low[2]), load_slots(node->high[2]), query.z);
    return as_int8(squared_lengths8(x, y, z));
}

INLINE Box box_in_slot(global const Node* node, int slot) {
    return (Box){(float3)(node->low[0][slot], node->low[1][slot], node->low[2][slot]),
                 (float3)(node->high[0][slot], node->high[1][slot], node->high[2][slot])};
}

INLINE int distance_to_box(Box box, float3 query) {
    const int3 outside = max(as_int3(box.low - query), as_int3(query - box.high));
    const float3 gap = as_float3(max(outside, (int3)(0)));
    return as_int(squared_length(gap));
}

INLINE bool lies_within(Box box, float3 query, int range) {
    const float3 reach = HIGHER(query - box.low, box.high - query);
    return as_int(squared_length(reach)) <= range;
}

// The greatest squared distance whose rounded root is at most `radius`.
INLINE int range_of(float radius) {
    if (!(radius >= 0)) {
        return kNoRange;
    }
    int range = as_int(radius * radius);
    if (range >= as_int(0x1p-100f) && range < as_int(0x1p100f)) {
        range += exact_sqrt(as_float(range + 1)) <= radius;
        range += exact_sqrt(as_float(range + 1)) <= radius;
    }
    return range == kInfiniteRange && radius < INFINITY ? range - 1 : range;
}
