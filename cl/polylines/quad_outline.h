// The outline of a candidate, sampled at evenly spaced stations.
#pragma once

#include "polylines/quad_evidence.h"

#define STATIONS 64 // on each side
// The blur of edge detection rounds this much of every corner.
#define CORNER_BLUR 2.0f

// Three straight pieces from one corner to the next.
typedef struct {
    float2 start, first_knot, second_knot, end;
    float least_contrast;
} Side;

INLINE float2 corner_of(global const Candidate* candidate, int corner) {
    return vload2(3 * (corner % 4), candidate->outline);
}

INLINE Side side_of(global const Candidate* candidate, int side) {
    return (Side){corner_of(candidate, side), vload2(3 * side + 1, candidate->outline),
                  vload2(3 * side + 2, candidate->outline), corner_of(candidate, side + 1),
                  candidate->least_contrast[side]};
}

INLINE float side_length(Side side) {
    return length_of(side.end - side.start);
}

// The place on a side that lies `distance` along the chord between its corners.
INLINE Probe probe_along(Side side, float distance) {
    const float2 chord = unit(side.end - side.start);
    const bool early = distance < exact_dot2(side.first_knot - side.start, chord);
    const bool late = distance >= exact_dot2(side.second_knot - side.start, chord);
    const float2 from = early ? side.start : (late ? side.second_knot : side.first_knot);
    const float2 to = early ? side.first_knot : (late ? side.end : side.second_knot);
    const float2 direction = unit(to - from);
    const float onward = exact_divide(distance - exact_dot2(from - side.start, chord),
                                      max(exact_dot2(direction, chord), 0.5f));
    return (Probe){from + onward * direction, direction, side.least_contrast};
}

INLINE float station_distance(float length, int station) {
    return CORNER_BLUR + (length - 2 * CORNER_BLUR) * ((station + 0.5f) * (1.0f / STATIONS));
}

INLINE Probe probe_station(Side side, int station) {
    return probe_along(side, station_distance(side_length(side), station));
}
