// Polylines while they are refined. A side owns the points from its vertex's start up to the next
// vertex's, and every step of the refinement keeps those within the tolerance of it.
#pragma once

#include "image/polylines/point_lanes.h"

// How far the blur can pull an edge away from the tip of a sharp corner, in pixels.
constant float kCornerReach = 3.0f;

typedef struct __attribute__((aligned(16))) {
    float2 position;
    int start; // the first point of the side that leaves the vertex
    int path;
} Vertex;

// One chain's points, and how far they may lie from their sides.
typedef struct {
    global const float4* points;
    Path chain;
    float tolerance;
    local uint* words; // see point_lanes.h
} Trace;

INLINE int side_steps(Trace trace, Vertex from, Vertex to) {
    return steps_between(trace.chain, from.start, to.start);
}

INLINE Chord side_chord(Vertex from, Vertex to) {
    return make_chord(from.position, to.position);
}

INLINE bool points_fit(Trace trace, Chord chord, int first, int count) {
    const float limit = scaled_limit(chord, trace.tolerance);
    Ints too_far = 0;
    OVERLAP_LOADS
    for (int step = 0; step < count; step += 8) {
        const Points eight = load_points(trace.points, trace.chain, first + step, count - step);
        too_far |= scaled_distances(chord, eight) > limit;
    }
    return step_bits(too_far, trace.words) == 0;
}

INLINE bool side_fits(Trace trace, Vertex from, Vertex to) {
    const Path chain = trace.chain;
    const bool owns_last_point = !chain.closed && to.start == chain.first + chain.count - 1;
    return points_fit(trace, side_chord(from, to), from.start,
                      side_steps(trace, from, to) + owns_last_point);
}

// Of the points `first` to `last` steps after `origin`, the first that is no nearer to the line
// `before` than to `after`, or else the last.
INLINE int find_breakpoint(Trace trace, Chord before, Chord after, int origin, int first,
                           int last) {
    for (int step = first; step < last; step += 8) {
        const Points eight =
            load_points(trace.points, trace.chain, wrap(trace.chain, origin + step), last - step);
        const Ints is_past = scaled_distances(before, eight) * after.scale >=
                             scaled_distances(after, eight) * before.scale;
        const uint past = step_bits(is_past, trace.words);
        if (past != 0) {
            return step + lowest_bit(past);
        }
    }
    return max(first, last);
}
