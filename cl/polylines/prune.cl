// Removes the vertices that the fitted sides do not need: those at the cuts of long chains and at
// the start of a loop, and one of the two that splitting leaves at a rounded corner.

#include "polylines/vertex.h"

// A side of at most this many points between two longer ones may be a rounded corner.
#define MAX_CORNER_STEPS 16
// One work-item prunes each row of loose vertices. Very long rows are divided at this interval.
#define ROW_INTERVAL 16

typedef struct {
    Trace trace;
    Path path;
    global Vertex* vertices;
} Outline;

// Where the sides a-b and c-d would meet in place of the short side b-c.
INLINE bool find_corner(Trace trace, Vertex a, Vertex b, Vertex c, Vertex d, float2* corner) {
    const int steps = side_steps(trace, b, c);
    return steps <= MAX_CORNER_STEPS && steps <= side_steps(trace, a, b) &&
           steps <= side_steps(trace, c, d) &&
           intersect(side_chord(b, a), side_chord(c, d), corner) &&
           is_near(side_chord(b, c), *corner, CORNER_REACH);
}

INLINE bool is_in_line(Trace trace, Vertex a, Vertex b, Vertex c) {
    return is_near(side_chord(a, c), b.position, trace.tolerance);
}

// Whether the side that leaves vertex `b` may be a rounded corner.
INLINE bool may_be_corner(Outline outline, int b) {
    const int a = previous_in(outline.path, b);
    const int c = next_in(outline.path, b);
    const int d = c < 0 ? -1 : next_in(outline.path, c);
    global const Vertex* v = outline.vertices;
    float2 corner;
    return outline.path.count >= 4 && a >= 0 && d >= 0 &&
           find_corner(outline.trace, v[a], v[b], v[c], v[d], &corner);
}

// A vertex is loose if it may go or move. Only its neighbours are asked, not the points.
kernel void find_loose_vertices(global const float4* points, global const Path* chains,
                                global const Path* paths, global Vertex* vertices, uint count,
                                float tolerance, global uchar* loose, global uint* kept) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const int path = vertices[index].path;
    const Outline outline = {{points, chains[path], tolerance}, paths[path], vertices};
    const int previous = previous_in(outline.path, index);
    const int next = next_in(outline.path, index);
    loose[index] =
        previous >= 0 && next >= 0 && outline.path.count >= 3 &&
        (is_in_line(outline.trace, vertices[previous], vertices[index], vertices[next]) ||
         may_be_corner(outline, index) || may_be_corner(outline, previous));
    kept[index] = 1;
}

// Anchors stay as they are, and part the rows. A loop that is loose all round gets one too.
INLINE bool is_anchor(global const uchar* loose, Path path, int vertex) {
    if (!loose[vertex]) {
        return true;
    }
    if ((vertex - path.first) % ROW_INTERVAL != 0) {
        return false;
    }
    const int reach = min(ROW_INTERVAL / 2, path.count / 2);
    for (int step = -reach; step <= reach; ++step) {
        if (!loose[wrap(path, vertex + step)]) {
            return false;
        }
    }
    return true;
}

// Replaces b and c by one vertex, written to `c`, if the points allow it.
INLINE bool sharpen_corner(Trace trace, Vertex a, Vertex b, Vertex* c, Vertex d) {
    Vertex corner = b;
    float2 position;
    if (!find_corner(trace, a, b, *c, d, &position)) {
        return false;
    }
    corner.position = position;
    corner.start = find_handover(trace, side_chord(a, corner), side_chord(corner, d), b.start, 0,
                                 side_steps(trace, b, *c));
    if (!side_fits(trace, a, corner) || !side_fits(trace, corner, d)) {
        return false;
    }
    *c = corner;
    return true;
}

// Each anchor walks through the loose vertices after it.
kernel void prune_vertices(global const float4* points, global const Path* chains,
                           global const Path* paths, global Vertex* vertices, uint count,
                           float tolerance, global const uchar* loose, global uint* kept) {
    const uint anchor = item_index();
    if (anchor >= count) {
        return;
    }
    const Path path = paths[vertices[anchor].path];
    const Trace trace = {points, chains[vertices[anchor].path], tolerance};
    int index = next_in(path, anchor);
    if (index < 0 || !loose[index] || !is_anchor(loose, path, anchor)) {
        return;
    }
    Vertex a = vertices[anchor];
    for (; !is_anchor(loose, path, index); index = next_in(path, index)) {
        const int next = next_in(path, index);
        const Vertex b = vertices[index];
        Vertex c = vertices[next];
        if (!is_anchor(loose, path, next) &&
            sharpen_corner(trace, a, b, &c, vertices[next_in(path, next)])) {
            vertices[next].position = c.position;
            vertices[next].start = c.start;
            kept[index] = 0;
        } else if (is_in_line(trace, a, b, c) && side_fits(trace, a, c)) {
            kept[index] = 0;
        } else {
            a = b;
        }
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
    const Vertex vertex = vertices[index];
    if (places[index + 1] != places[index]) {
        kept_vertices[places[index]] = vertex;
    }
    const Path path = paths[vertex.path];
    if (index == path.first) {
        kept_paths[vertex.path] =
            (Path){places[index], places[index + path.count] - places[index], path.closed};
    }
}
