// Asks the reduced picture's edges whether they run along a line.
#pragma once

#include "polylines/plane.h"
#include "polylines/quad_types.h"

// A gradient of this length in the map is a step from black to white.
#define MAP_CONTRAST 8192.0f
// The tangent of the greatest angle between an edge and the side that it supports: 22 degrees.
#define MAX_EDGE_SLANT 0.4f

// The gradient at each edge pixel, and zero elsewhere.
typedef struct {
    global const short2* gradients;
    int2 size;
} EdgeMap;

INLINE float length_of(float2 vector) {
    return exact_sqrt(squared(vector));
}

INLINE float2 unit(float2 vector) {
    return vector * exact_divide(1, fmax(length_of(vector), 0x1p-20f));
}

// Edges are not found in the outermost pixels, so those tell nothing either way.
INLINE bool is_in_view(EdgeMap map, float2 point) {
    return point.x >= 1 && point.y >= 1 && point.x <= map.size.x - 2 && point.y <= map.size.y - 2;
}

// A place on a side, and the edge that is expected there.
typedef struct {
    float2 point;
    float2 direction;     // a unit vector
    float least_contrast; // negative if the lighter side is on the left
} Probe;

// A thin edge has a pixel in every row or column that crosses it, so probes look along those.
INLINE int2 probe_axis(Probe probe) {
    return fabs(probe.direction.x) >= fabs(probe.direction.y) ? (int2)(0, 1) : (int2)(1, 0);
}

INLINE int2 probe_pixel(Probe probe, int offset) {
    return convert_int2(probe.point + 0.5f) + offset * probe_axis(probe);
}

// 1 for an edge as expected, -1 for one whose other side is the lighter, else 0.
INLINE int edge_at(EdgeMap map, Probe probe, int offset) {
    const int2 pixel = clamp(probe_pixel(probe, offset), (int2)0, map.size - 1);
    const float2 gradient = convert_float2(map.gradients[pixel.y * map.size.x + pixel.x]);
    const float across = cross2(probe.direction, gradient);
    const bool follows =
        fabs(across) > fabs(probe.least_contrast) * MAP_CONTRAST &&
        fabs(exact_dot2(probe.direction, gradient)) <= MAX_EDGE_SLANT * fabs(across);
    return follows ? ((across > 0) == (probe.least_contrast > 0) ? 1 : -1) : 0;
}

#define NO_EDGE 100

// The offset of the nearest expected edge within `slack` pixels, or NO_EDGE.
INLINE int find_expected_edge(EdgeMap map, Probe probe, int slack) {
    int nearest = NO_EDGE;
    for (int offset = slack; offset > 0; --offset) {
        nearest = edge_at(map, probe, offset) > 0 ? offset : nearest;
        nearest = edge_at(map, probe, -offset) > 0 ? -offset : nearest;
    }
    return edge_at(map, probe, 0) > 0 ? 0 : nearest;
}

// The same, or else an opposite edge close by: the background may turn lighter than the sheet.
INLINE int find_edge(EdgeMap map, Probe probe, int slack) {
    const int expected = find_expected_edge(map, probe, slack);
    probe.least_contrast = -probe.least_contrast;
    return expected != NO_EDGE ? expected : find_expected_edge(map, probe, 1);
}

// Longer sides stray farther from a straight line.
INLINE int slack_for(float length) {
    return length < 120 ? 1 : 2;
}
