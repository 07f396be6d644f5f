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

// How many points come before pixel (x, y) in raster order.
INLINE uint points_before(global const ulong* masks, global const uint* starts, int width, int x,
                          int y) {
    const size_t run = (size_t)y * CEIL_DIV((uint)width, kRunLength) + (uint)x / kRunLength;
    return starts[run] + (uint)popcount(masks[run] & ((1ul << (uint)x % kRunLength) - 1));
}

// The best neighbour so far on each side of a point.
typedef struct {
    int2 neighbors;
    float2 costs;
} Choice;

// A step across the edge costs this many times a step along it, in squared distance.
#define ACROSS_COST 1.0f
// Neighbours whose gradients differ by more than about 70 degrees lie on different edges.
#define MIN_COSINE_SQUARED 0.1f

INLINE void consider(Choice* choice, float4 point, float4 other, int index) {
    const float2 step = other.xy - point.xy;
    const float along = cross2(point.zw, step);
    const float across = exact_dot2(point.zw, step);
    const float agreement = exact_dot2(point.zw, other.zw);
    const bool fits =
        agreement * agreement >= MIN_COSINE_SQUARED * squared(point.zw) * squared(other.zw);
    const float cost = along * along + ACROSS_COST * across * across;
    const bool better_ahead = fits & (along > 0) & (cost < choice->costs.x);
    const bool better_behind = fits & (along < 0) & (cost < choice->costs.y);
    choice->neighbors.x = better_ahead ? index : choice->neighbors.x;
    choice->costs.x = better_ahead ? cost : choice->costs.x;
    choice->neighbors.y = better_behind ? index : choice->neighbors.y;
    choice->costs.y = better_behind ? cost : choice->costs.y;
}

// Each point names the nearest of the points in its eight neighbours on either side along its edge.
kernel void choose_neighbors(global const float4* points, global const int2* pixels, uint count,
                             global const ulong* masks, global const uint* starts, int width,
                             int height, global int2* wishes) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const float4 point = points[index];
    const int2 pixel = pixels[index];
    Choice choice = {(int2)(-1), (float2)(INFINITY)};
    for (int y = max(pixel.y - 1, 0); y <= min(pixel.y + 1, height - 1); ++y) {
        uint other = points_before(masks, starts, width, max(pixel.x - 1, 0), y);
        for (; other < count && pixels[other].y == y && pixels[other].x <= pixel.x + 1; ++other) {
            consider(&choice, point, points[other], other);
        }
    }
    wishes[index] = choice.neighbors;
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
