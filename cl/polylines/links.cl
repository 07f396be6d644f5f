// From the edge pixels of the runs to a list of points, each linked to its neighbours along the
// edge.

#include "polylines/constants.h"
#include "polylines/plane.h"

// `lanes` work-items share each run. `starts` holds the number of points before each run.
kernel void list_points(global const ulong* masks, global const uint* starts, uint runs, uint lanes,
                        global const short4* crossings, int width, global const int* threshold,
                        global float4* points, global int2* pixels, global uchar* strong) {
    const uint run = item_index() / lanes;
    if (run >= runs) {
        return;
    }
    const uint runs_per_row = CEIL_DIV((uint)width, kRunLength);
    const int2 first = (int2)(run % runs_per_row * kRunLength, run / runs_per_row);
    const int strong_gradient = kHysteresis * *threshold;

    const uint bits = kRunLength / lanes;
    const uint first_bit = item_index() % lanes * bits;
    const ulong mask = masks[run];
    uint rank = popcount(mask & ((1ul << first_bit) - 1));
    ulong rest = mask & (~0ul >> (kRunLength - bits) << first_bit);
    for (; rest != 0; rest &= rest - 1, ++rank) {
        const int2 pixel = first + (int2)(popcount(~rest & (rest - 1)), 0);
        const int4 crossing = convert_int4(crossings[(size_t)first.y * width + first.x + rank]);
        const uint point = starts[run] + rank;
        points[point] = (float4)(convert_float2(pixel) + convert_float2(crossing.zw) * 0x1p-8f,
                                 convert_float2(crossing.xy) * (1.0f / kFullGradient));
        pixels[point] = pixel;
        strong[point] =
            crossing.x * crossing.x + crossing.y * crossing.y >= strong_gradient * strong_gradient;
    }
}

// Finds the points at given pixels.
typedef struct {
    global const ulong* masks;
    global const uint* starts;
    global const int2* pixels;
    uint count;
    int2 size;
} Index;

// The first point at or after a pixel in raster order.
INLINE uint first_point_from(Index index, int x, int y) {
    const size_t run = (size_t)y * CEIL_DIV((uint)index.size.x, kRunLength) + (uint)x / kRunLength;
    return index.starts[run] +
           (uint)popcount(index.masks[run] & ((1ul << (uint)x % kRunLength) - 1));
}

INLINE bool is_in_row(Index index, uint point, int y, int last_x) {
    return point < index.count && index.pixels[point].y == y && index.pixels[point].x <= last_x;
}

// Runs the statement after it for each point `other` within `reach` pixels of `pixel`.
#define FOR_EACH_POINT_NEAR(other, index, pixel, reach)                                            \
    for (int row = max(pixel.y - reach, 0); row <= min(pixel.y + reach, index.size.y - 1); ++row)  \
        for (uint other = first_point_from(index, max(pixel.x - reach, 0), row);                   \
             is_in_row(index, other, row, pixel.x + reach); ++other)

// The nearest candidate so far on each side of a point along its edge.
typedef struct {
    int2 neighbors;
    float2 distances; // squared
} Choice;

// Positive if `other` lies on the side of a point's first link, negative on that of its second.
INLINE float ahead(float4 point, float4 other) {
    return cross2(point.zw, other.xy - point.xy);
}

// Neighbours whose gradients differ by more than about 70 degrees lie on different edges.
INLINE bool is_same_edge(float4 a, float4 b) {
    const float agreement = exact_dot2(a.zw, b.zw);
    return agreement * agreement >= 0.1f * squared(a.zw) * squared(b.zw);
}

INLINE void consider(Choice* choice, float4 point, float4 other, int index) {
    const bool is_allowed = is_same_edge(point, other);
    const float distance = squared(other.xy - point.xy);
    const bool first = is_allowed & (ahead(point, other) > 0) & (distance < choice->distances.x);
    const bool second = is_allowed & (ahead(point, other) < 0) & (distance < choice->distances.y);
    choice->neighbors.x = first ? index : choice->neighbors.x;
    choice->distances.x = first ? distance : choice->distances.x;
    choice->neighbors.y = second ? index : choice->neighbors.y;
    choice->distances.y = second ? distance : choice->distances.y;
}

// Each point wishes for the nearest point of the same edge on either side, among its eight
// neighbours. Only mutual wishes become links, so chains cannot branch.
kernel void choose_neighbors(global const float4* points, global const int2* pixels, uint count,
                             global const ulong* masks, global const uint* starts, int2 size,
                             global int2* wishes) {
    if (item_index() >= count) {
        return;
    }
    const Index index = {masks, starts, pixels, count, size};
    const float4 point = points[item_index()];
    const int2 pixel = pixels[item_index()];
    Choice choice = {(int2)(-1), (float2)(INFINITY)};
    FOR_EACH_POINT_NEAR(other, index, pixel, 1) {
        consider(&choice, point, points[other], other);
    }
    wishes[item_index()] = choice.neighbors;
}

INLINE int if_mutual(global const int2* wishes, int point, int neighbor) {
    const int2 back = wishes[max(neighbor, 0)];
    return (back.x == point) | (back.y == point) ? neighbor : -1;
}

kernel void keep_mutual_links(global const int2* wishes, uint count, global int2* links) {
    const uint point = item_index();
    if (point < count) {
        const int2 wish = wishes[point];
        links[point] = (int2)(if_mutual(wishes, point, wish.x), if_mutual(wishes, point, wish.y));
    }
}

// The blur leaves no maximum at the tip of a sharp corner: a gap of up to this many pixels.
#define MAX_BRIDGE 2.9f

INLINE bool is_end(int2 links) {
    return (links.x < 0) != (links.y < 0);
}

INLINE bool faces(float4 end, int2 links, float4 other) {
    return links.x < 0 ? ahead(end, other) > 0 : ahead(end, other) < 0;
}

// Each end of a chain wishes for the nearest other end, if one of the two faces the other.
kernel void bridge_ends(global const float4* points, global const int2* pixels, uint count,
                        global const ulong* masks, global const uint* starts, int2 size,
                        global const int2* links, global int2* wishes) {
    if (item_index() >= count) {
        return;
    }
    const int2 own = links[item_index()];
    int nearest = -1;
    if (is_end(own)) {
        const Index index = {masks, starts, pixels, count, size};
        const float4 point = points[item_index()];
        const int2 pixel = pixels[item_index()];
        float least = MAX_BRIDGE * MAX_BRIDGE;
        FOR_EACH_POINT_NEAR(other, index, pixel, 2) {
            const float distance = squared(points[other].xy - point.xy);
            if (is_end(links[other]) && distance < least &&
                (faces(point, own, points[other]) || faces(points[other], links[other], point))) {
                least = distance;
                nearest = other;
            }
        }
    }
    wishes[item_index()] = own < 0 ? (int2)(nearest) : own;
}
