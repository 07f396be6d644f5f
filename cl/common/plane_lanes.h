// The geometry of plane.h for a point in each of LANES lanes.
#pragma once

#include "common/plane.h"
#include "common/vectors.h"

#if LANES == 8
typedef struct {
    Floats x, y;
} Points;
#else
typedef float2 Points;
#endif

// The same point in every lane.
INLINE Points broadcast_point(float2 point) {
    return (Points){(Floats)(point.x), (Floats)(point.y)};
}

INLINE Points advance(Points points, Floats distance, Points direction) {
    return (Points){points.x + distance * direction.x, points.y + distance * direction.y};
}

INLINE Points rights_of(Points direction) {
    return (Points){-direction.y, direction.x};
}

INLINE Floats crosses(Points a, Points b) {
    return a.x * b.y - a.y * b.x;
}

INLINE Floats dots(Points a, Points b) {
    return a.x * b.x + a.y * b.y;
}

INLINE Floats scaled_distances(Chord chord, Points points) {
#if LANES == 8
    return scaled_distance8(chord, points.x, points.y);
#else
    return scaled_distance1(chord, points.x, points.y);
#endif
}
