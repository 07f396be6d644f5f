// Removes the vertices that the fitted sides do not need. First each rounded corner becomes one
// vertex. Then those go that lie in line: at the cuts of long chains and at the start of a loop.
//
// A kernel that reads the points takes a vertex with eight lanes or a team (see point_lanes.h), and
// any other takes it with one work-item.

#include "image/polylines/vertex.h"

enum {
    // A rounded corner is a few sides of at most this many points, between two longer ones.
    kShortSteps = 5,
    kMaxCornerSides = 3,
    // The `start` of a vertex that has been merged into a corner.
    kMerged = -1,
    // One work-item prunes each row of vertices in line. Very long rows are divided at this
    // interval.
    kRowInterval = 16,
};

INLINE bool has_short_side(Trace trace, Path path, global const Vertex* vertices, int index) {
    const int next = next_in(path, index);
    return next >= 0 && side_steps(trace, vertices[index], vertices[next]) <= kShortSteps;
}

// Lengthens the sides a-b and c-d until they meet, if the points between b and c allow it. The
// sides keep their lines, so the corners at their other ends may move at the same time.
INLINE bool find_corner(Trace trace, Vertex a, Vertex b, Vertex c, Vertex d, Vertex* corner) {
    float2 tip;
    if (!intersect(side_chord(b, a), side_chord(c, d), &tip) ||
        !is_near(side_chord(b, c), tip, kCornerReach) ||
        exact_dot2(tip - b.position, b.position - a.position) < 0 ||
        exact_dot2(tip - c.position, c.position - d.position) < 0) {
        return false;
    }
    const Chord before = make_chord(a.position, tip);
    const Chord after = make_chord(tip, d.position);
    const int steps = side_steps(trace, b, c);
    const int breakpoint = find_breakpoint(trace, before, after, b.start, 0, steps);
    *corner = (Vertex){tip, wrap(trace.chain, b.start + breakpoint), b.path};
    return points_fit(trace, before, b.start, breakpoint) &&
           points_fit(trace, after, corner->start, steps - breakpoint);
}

// Every vertex of a corner comes to the same verdict, and the first of them stays.
kernel void sharpen_corners(global const float4* points, global const Path* chains,
                            global const Path* paths, global const Vertex* vertices, uint count,
                            float tolerance, global Vertex* sharpened) {
    local uint words[kSteps];
    const uint index = own_vertex();
    if (index >= count) {
        return;
    }
    Vertex vertex = vertices[index];
    const Path path = paths[vertex.path];
    const Trace trace = {points, chains[vertex.path], tolerance, words};
    int first = index;
    int last = index;
    int sides = 0;
    for (; sides <= kMaxCornerSides && has_short_side(trace, path, vertices, last); ++sides) {
        last = next_in(path, last);
    }
    int before = previous_in(path, first);
    for (; sides <= kMaxCornerSides && before >= 0 && has_short_side(trace, path, vertices, before);
         ++sides) {
        first = before;
        before = previous_in(path, first);
    }
    const int after = next_in(path, last);
    Vertex corner;
    if (sides > 0 && sides <= kMaxCornerSides && before >= 0 && after >= 0 && before != last &&
        find_corner(trace, vertices[before], vertices[first], vertices[last], vertices[after],
                    &corner)) {
        vertex = corner;
        vertex.start = index == first ? corner.start : kMerged;
    }
    sharpened[index] = vertex;
}

// The neighbouring vertex that has not been merged, or -1.
INLINE int neighbor(Path path, global const Vertex* vertices, int index, bool forward) {
    do {
        index = forward ? next_in(path, index) : previous_in(path, index);
    } while (index >= 0 && vertices[index].start == kMerged);
    return index;
}

INLINE bool is_in_line(Vertex a, Vertex b, Vertex c, float tolerance) {
    return is_near(side_chord(a, c), b.position, tolerance);
}

// A vertex is loose if it lies in line with its neighbours; the points are asked later.
kernel void find_loose_vertices(global const Path* paths, global const Vertex* vertices, uint count,
                                float tolerance, global uchar* loose, global uint* kept) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const Vertex vertex = vertices[index];
    const int previous = neighbor(paths[vertex.path], vertices, index, false);
    const int next = neighbor(paths[vertex.path], vertices, index, true);
    kept[index] = vertex.start != kMerged;
    loose[index] = vertex.start != kMerged && previous >= 0 && next >= 0 && previous != next &&
                   is_in_line(vertices[previous], vertex, vertices[next], tolerance);
}

// Anchors stay, and part the rows. A loop that is loose all round gets one too.
INLINE bool is_anchor(global const uchar* loose, Path path, int vertex) {
    if (!loose[vertex]) {
        return true;
    }
    if ((vertex - path.first) % kRowInterval != 0) {
        return false;
    }
    const int reach = min(kRowInterval / 2, path.count / 2);
    for (int step = -reach; step <= reach; ++step) {
        if (!loose[wrap(path, vertex + step)]) {
            return false;
        }
    }
    return true;
}

// Each anchor walks through the loose vertices after it.
kernel void prune_rows(global const float4* points, global const Path* chains,
                       global const Path* paths, global const Vertex* vertices, uint count,
                       float tolerance, global const uchar* loose, global uint* kept) {
    local uint words[kSteps];
    const uint anchor = own_vertex();
    if (anchor >= count) {
        return;
    }
    Vertex from = vertices[anchor];
    const Path path = paths[from.path];
    const Trace trace = {points, chains[from.path], tolerance, words};
    int index = neighbor(path, vertices, anchor, true);
    if (from.start == kMerged || index < 0 || !is_anchor(loose, path, anchor)) {
        return;
    }
    while (!is_anchor(loose, path, index)) {
        const int next = neighbor(path, vertices, index, true);
        if (is_in_line(from, vertices[index], vertices[next], tolerance) &&
            side_fits(trace, from, vertices[next])) {
            kept[index] = 0;
        } else {
            from = vertices[index];
        }
        index = next;
    }
}

// `places` is the exclusive sum of the kept flags, with their total at its end.
kernel void gather_vertices(global const Path* paths, global const Vertex* vertices, uint count,
                            global const uint* places, global Path* kept_paths,
                            global Vertex* kept_vertices) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    if (places[index + 1] != places[index]) {
        kept_vertices[places[index]] = vertices[index];
    }
    const int number = vertices[index].path;
    const Path path = paths[number];
    if (index == path.first) {
        kept_paths[number] =
            (Path){places[index], places[index + path.count] - places[index], path.closed};
    }
}
