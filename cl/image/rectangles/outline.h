// The outline of a candidate, and the probes at its stations: evenly spaced places along each side.
#pragma once

#include "image/rectangles/evidence.h"

// The blur of edge detection rounds this much of every corner.
constant float kCornerBlur = 2.0f;

// Three straight pieces from one corner to the next.
typedef struct {
    float2 start, first_knot, second_knot, end;
    float least_contrast;
} Side;

// Candidate::outline has this many points for each side: its first corner and its two knots.
enum { kPointsPerSide = 3 };

INLINE float2 corner_of(global const Candidate* candidate, int corner) {
    return vload2(kPointsPerSide * (corner % 4), candidate->outline);
}

INLINE Side side_of(global const Candidate* candidate, int side) {
    return (Side){corner_of(candidate, side), vload2(kPointsPerSide * side + 1, candidate->outline),
                  vload2(kPointsPerSide * side + 2, candidate->outline),
                  corner_of(candidate, side + 1), candidate->least_contrast[side]};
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

INLINE Floats pick_by_piece(Ints early, Ints late, float first, float middle, float last) {
    return early ? (Floats)(first) : (late ? (Floats)(last) : (Floats)(middle));
}

INLINE Probes probes_along(Course course, Floats distance) {
    const Piece a = course.pieces[0];
    const Piece b = course.pieces[1];
    const Piece c = course.pieces[2];
    const Ints early = distance < b.distance;
    const Ints late = distance >= c.distance;
    const Points from = {pick_by_piece(early, late, a.from.x, b.from.x, c.from.x),
                         pick_by_piece(early, late, a.from.y, b.from.y, c.from.y)};
    const Points direction = {
        pick_by_piece(early, late, a.direction.x, b.direction.x, c.direction.x),
        pick_by_piece(early, late, a.direction.y, b.direction.y, c.direction.y)};
    const Floats onward =
        divide(distance - pick_by_piece(early, late, a.distance, b.distance, c.distance),
               pick_by_piece(early, late, a.pace, b.pace, c.pace));
    return (Probes){advance(from, onward, direction), direction, course.least_contrast,
                    (Floats)(course.length) >= kLongSide};
}

INLINE Floats station_distance(Course course, Ints station) {
    return kCornerBlur +
           (course.length - 2 * kCornerBlur) * ((to_floats(station) + 0.5f) * (1.0f / kStations));
}

INLINE Probes probe_stations(Course course, Ints station) {
    return probes_along(course, station_distance(course, station));
}
