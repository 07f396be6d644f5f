// The queries of a launch. A query's number is its place in the caller's list, and its turn is its
// place in the order in which they are served.
#pragma once

#include "cloud/search/distances.h"

typedef struct OctreeRequest Request;

// Without an `order`, a query's number is its turn.
INLINE uint number_in_turn(global const uint* order, uint turn) {
    return order ? order[turn] : turn;
}

typedef struct {
    PointSource points;
    global const float* radii; // null if all queries have `radius`
    ulong radii_offset;
    float radius;
} Queries;

typedef struct {
    float3 point;
    int range; // kNoRange for a point that is not finite
} Query;

INLINE Query load_query(Queries queries, uint number) {
    const float3 point = load_point(queries.points, number);
    const float radius = queries.radii ? ELEMENTS(queries.radii)[number] : queries.radius;
    const bool finite = is_finite_point(point);
    return (Query){finite ? point : (float3)(0), finite ? range_of(radius) : kNoRange};
}
