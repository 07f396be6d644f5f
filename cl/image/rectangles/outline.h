// The outline of a candidate, sampled at evenly spaced stations.
#pragma once

#include "image/rectangles/evidence.h"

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

// A side, ready to be probed. Distances count along the chord between its corners.
typedef struct {
    float2 from;
    float2 direction;
    float distance; // of `from`
    float pace;     // distance for each pixel along the piece
} Piece;

typedef struct {
    Piece pieces[3];
    float length;
    float least_contrast;
} Course;

INLINE Piece make_piece(float2 start, float2 chord, float2 from, float2 to) {
    const float2 direction = unit(to - from);
    return (Piece){from, direction, exact_dot2(from - start, chord),
                   max(exact_dot2(direction, chord), 0.5f)};
}

INLINE Course course_of(Side side) {
    const float2 chord = unit(side.end - side.start);
    return (Course){{make_piece(side.start, chord, side.start, side.first_knot),
                     make_piece(side.start, chord, side.first_knot, side.second_knot),
                     make_piece(side.start, chord, side.second_knot, side.end)},
                    side_length(side),
                    side.least_contrast};
}

INLINE Probes probes_along(Course course, Floats distance) {
    const Ints early = distance < course.pieces[1].distance;
    const Ints late = distance >= course.pieces[2].distance;
#define OF_PIECE(field)                                                                            \
    (early ? (Floats)(course.pieces[0].field)                                                      \
           : (late ? (Floats)(course.pieces[2].field) : (Floats)(course.pieces[1].field)))
    const Points from = {OF_PIECE(from.x), OF_PIECE(from.y)};
    const Points direction = {OF_PIECE(direction.x), OF_PIECE(direction.y)};
    const Floats onward = divide(distance - OF_PIECE(distance), OF_PIECE(pace));
    return (Probes){advance(from, onward, direction), direction, course.least_contrast,
                    (Floats)(course.length) >= LONG_SIDE};
}

INLINE Floats station_distance(Course course, Ints station) {
    return CORNER_BLUR +
           (course.length - 2 * CORNER_BLUR) * ((to_floats(station) + 0.5f) * (1.0f / STATIONS));
}

INLINE Probes probe_stations(Course course, Ints station) {
    return probes_along(course, station_distance(course, station));
}
