// Fits a line to the points of each side, moves the vertices to where the lines meet, and puts back
// those that then break the tolerance.
//
// A kernel that reads a side's points takes a vertex with eight lanes or a team (see
// point_lanes.h), and any other takes it with one work-item.

#include "image/chains/constants.h"
#include "image/polylines/vertex.h"

enum {
    // The blur rounds a corner over this many points on either side, so the fit leaves them out.
    kRoundedPoints = 3,
    // How many points may pass from one side to the next when their vertex moves.
    kMaxBreakpointShift = 4,
};

// The first of `count` ascending values that is at least `value`.
INLINE int lower_bound(global const int* values, int count, int value) {
    int low = 0;
    for (int size = count; size > 1; size -= size / 2) {
        low += values[low + size / 2] < value ? size / 2 : 0;
    }
    return low + (values[low] < value);
}

// Makes a polyline of each chain from `starts`, the ascending list of the points that split.h
// marks.
kernel void list_vertices(global const float4* points, global const Path* chains,
                          global const uint* marks, global const int* starts, uint count,
                          global Vertex* vertices, global Path* paths) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const int start = starts[index];
    const int path = marks[start] - 1;
    const Path chain = chains[path];
    vertices[index] = (Vertex){points[start].xy, start, path};
    if (start == chain.first) {
        const int most = min(chain.count, (int)(count - index));
        paths[path] = (Path){index, lower_bound(starts + index, most, chain.first + chain.count),
                             chain.closed};
    }
}

INLINE float2 pair_of_sums(Trace trace, Floats first, Floats second) {
    return (float2)(sum_over_steps(first, trace.words), sum_over_steps(second, trace.words));
}

// The least-squares line of a side, as the places that its two vertices take on it. Offsets are
// measured across the side as it stands, which is within the tolerance of that line.
INLINE float4 fit_side(Trace trace, Vertex from, Vertex to) {
    const Chord chord = side_chord(from, to);
    const int steps = side_steps(trace, from, to);
    const int skipped = min((int)kRoundedPoints, steps / 4);
    const float2 middle = 0.5f * (from.position + to.position);
    const int count = steps + 1 - 2 * skipped;
    Floats sum_along = 0;
    Floats sum_across = 0;
    Floats sum_squares = 0;
    Floats sum_products = 0;
    OVERLAP_LOADS
    for (int step = 0; step < count; step += 8) {
        const Points eight =
            load_points(trace.points, trace.chain, from.start + skipped + step, count - step);
        const Floats dx = lane_steps() < count - step ? eight.x - middle.x : (Floats)(0);
        const Floats dy = lane_steps() < count - step ? eight.y - middle.y : (Floats)(0);
        const Floats along = chord.direction.x * dx + chord.direction.y * dy;
        const Floats across = chord.direction.x * dy - chord.direction.y * dx;
        sum_along += along;
        sum_across += across;
        sum_squares += along * along;
        sum_products += across * along;
    }
    const float share = exact_divide(1, count);
    const float2 mean = pair_of_sums(trace, sum_along, sum_across) * share;
    const float2 spread = pair_of_sums(trace, sum_squares, sum_products) * share - mean * mean.x;
    if (spread.x <= 0x1p-8f * chord.scale) {
        return (float4)(from.position, to.position); // the points all but coincide
    }
    const float slope = exact_divide(spread.y, spread.x);
    const float shift = exact_divide(mean.y - slope * mean.x, chord.scale);
    const float2 across = right_of(chord.direction);
    return (float4)(from.position + across * (shift - 0.5f * slope),
                    to.position + across * (shift + 0.5f * slope));
}

kernel void fit_sides(global const float4* points, global const Path* chains,
                      global const Path* paths, global const Vertex* vertices, uint count,
                      global float4* lines) {
    local uint words[kSteps];
    if (own_vertex() >= count) {
        return;
    }
    const Vertex from = vertices[own_vertex()];
    const int next = next_in(paths[from.path], own_vertex());
    const Trace trace = {points, chains[from.path], 0, words};
    lines[own_vertex()] = next < 0 ? from.position.xyxy : fit_side(trace, from, vertices[next]);
}

// Where two fitted sides meet; if that is far away, between their ends and nearer the longer's.
INLINE Vertex meet_sides(Trace trace, Vertex vertex, float4 before, float4 after, int steps_before,
                         int steps_after) {
    float2 meeting;
    if (!intersect(make_chord(after.lo, after.hi), make_chord(before.hi, before.lo), &meeting) ||
        squared(meeting - vertex.position) > kCornerReach * kCornerReach) {
        const float weight = exact_divide(steps_after, steps_before + steps_after);
        meeting = before.hi + weight * (after.lo - before.hi);
    }
    vertex.position = meeting;
    const int breakpoint =
        find_breakpoint(trace, make_chord(before.lo, meeting), make_chord(meeting, after.hi),
                        vertex.start, -min((int)kMaxBreakpointShift, (steps_before - 1) / 2),
                        min((int)kMaxBreakpointShift, (steps_after - 1) / 2));
    vertex.start = wrap(trace.chain, vertex.start + breakpoint);
    return vertex;
}

// Writes each vertex's new place to both `moved` and `refitted`. The vertex at `pin` in every
// kPinInterval of a polyline stays.
kernel void move_vertices(global const float4* points, global const Path* chains,
                          global const Path* paths, global const Vertex* vertices, uint count,
                          int pin, global const float4* lines, global Vertex* moved,
                          global Vertex* refitted) {
    local uint words[kSteps];
    const uint index = own_vertex();
    if (index >= count) {
        return;
    }
    Vertex vertex = vertices[index];
    const Trace trace = {points, chains[vertex.path], 0, words};
    const int previous = previous_in(paths[vertex.path], index);
    const int next = next_in(paths[vertex.path], index);
    const bool is_pinned = (index - paths[vertex.path].first) % kPinInterval == pin;
    if (previous >= 0 && next >= 0 && next != index) {
        vertex = is_pinned ? vertex
                           : meet_sides(trace, vertex, lines[previous], lines[index],
                                        side_steps(trace, vertices[previous], vertex),
                                        side_steps(trace, vertex, vertices[next]));
    } else if (squared(points[vertex.start].zw) > 0) { // a drawing's ends stay at their junctions
        vertex.position = previous < 0 ? lines[index].lo : lines[previous].hi;
    }
    moved[index] = vertex;
    refitted[index] = vertex;
}

// Puts back both vertices of each side that no longer fits, and with them every further vertex
// whose side would not fit otherwise, up to a pinned one. Work-items that meet write the same
// value.
kernel void keep_tolerance(global const float4* points, global const Path* chains,
                           global const Path* paths, global const Vertex* vertices, uint count,
                           float tolerance, global const Vertex* moved, global Vertex* refitted) {
    local uint words[kSteps];
    const uint index = own_vertex();
    if (index >= count) {
        return;
    }
    const Path path = paths[moved[index].path];
    const Trace trace = {points, chains[moved[index].path], tolerance, words};
    const int next = next_in(path, index);
    if (next < 0 || side_fits(trace, moved[index], moved[next])) {
        return;
    }
    for (int vertex = index, left = path.count; left > 0; --left) {
        refitted[vertex] = vertices[vertex];
        const int further = previous_in(path, vertex);
        if (further < 0 || side_fits(trace, moved[further], vertices[vertex]) ||
            !side_fits(trace, moved[further], moved[vertex])) {
            break;
        }
        vertex = further;
    }
    for (int vertex = next, left = path.count; left > 0; --left) {
        refitted[vertex] = vertices[vertex];
        const int further = next_in(path, vertex);
        if (further < 0 || side_fits(trace, vertices[vertex], moved[further]) ||
            !side_fits(trace, moved[vertex], moved[further])) {
            break;
        }
        vertex = further;
    }
}

kernel void export_vertices(global const Vertex* vertices, uint count, global float2* positions,
                            global int* starts) {
    if (item_index() < count) {
        positions[item_index()] = vertices[item_index()].position;
        starts[item_index()] = vertices[item_index()].start;
    }
}
