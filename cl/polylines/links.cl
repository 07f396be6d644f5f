// From the edge pixels of the runs to a list of points, each linked to its neighbours along the
// edge.

#include "polylines/constants.h"
#include "polylines/plane.h"

// Unpacks the crossings of gradient.h. `lanes` work-items share each row of a tile, which is
// `tile_runs` runs long. `starts` holds the number of points before each run, and their total.
kernel void list_points(global const uint* starts, global const int2* crossings, int2 size,
                        uint tile_runs, uint lanes, global const int* threshold,
                        global float4* points, global int2* pixels, global uchar* strong) {
    const uint runs_per_row = CEIL_DIV((uint)size.x, kRunLength);
    const uint tiles_per_row = CEIL_DIV(runs_per_row, tile_runs);
    const uint y = item_index() / lanes / tiles_per_row;
    const uint run = item_index() / lanes % tiles_per_row * tile_runs;
    if (y >= size.y) {
        return;
    }
    const uint first = starts[y * runs_per_row + run];
    const uint end = starts[y * runs_per_row + min(run + tile_runs, runs_per_row)];
    const int strong_gradient = kHysteresis * *threshold;
    for (uint point = first + item_index() % lanes; point < end; point += lanes) {
        const int2 words = crossings[(size_t)y * size.x + run * kRunLength + (point - first)];
        const int2 gradient = (int2)(words.x, words.x << 16) >> 16;
        const int2 offset = (int2)(words.y, words.y << 8) >> 24;
        const int2 pixel = (int2)(run * kRunLength + (words.y & 0xffff), y);
        points[point] =
            (float4)(convert_float2(pixel) + convert_float2(offset) * (1.0f / kSubpixels),
                     convert_float2(gradient) * (1.0f / kFullGradient));
        pixels[point] = pixel;
        strong[point] =
            gradient.x * gradient.x + gradient.y * gradient.y >= strong_gradient * strong_gradient;
    }
}

// The points in row `pixel.y + dy` within `reach` columns of the pixel: the first, and how many.
INLINE int2 points_near(global const ulong* masks, global const uint* starts, int2 size, int2 pixel,
                        int dy, int reach) {
    const int y = clamp(pixel.y + dy, 0, size.y - 1);
    const uint row = y * CEIL_DIV((uint)size.x, kRunLength);
    const uint left = max(pixel.x - reach, 0);
    const uint right = pixel.x + min(reach, size.x - 1 - pixel.x);
    const uint left_run = row + left / kRunLength;
    const uint right_run = row + right / kRunLength;
    const int first = starts[left_run] + popcount(masks[left_run] & ~(~0ul << left % kRunLength));
    const int end = starts[right_run] + popcount(masks[right_run] & ~(~1ul << right % kRunLength));
    return (int2)(first, y == pixel.y + dy ? end - first : 0);
}

// The lane of the least distance among those allowed, or 8. The first of two near-equals wins.
INLINE int nearest_lane(float8 distances, int8 allowed) {
    const int8 keys =
        allowed ? (as_int8(distances) & ~15) | (int8)(0, 1, 2, 3, 4, 5, 6, 7) : (int8)(INT_MAX - 7);
    const int4 four = keys.lo < keys.hi ? keys.lo : keys.hi;
    return min(min(four.x, four.y), min(four.z, four.w)) & 15;
}

// Neighbours whose gradients differ by more than about 70 degrees lie on different edges.
#define MIN_COSINE_SQUARED 0.1f

// Each point wishes for the nearest point of the same edge on either side, among its eight
// neighbours. Only mutual wishes become links, so chains cannot branch.
kernel void choose_neighbors(global const float4* points, global const int2* pixels, int count,
                             global const ulong* masks, global const uint* starts, int2 size,
                             global int2* wishes) {
    if (item_index() >= count) {
        return;
    }
    const int self = item_index();
    const int2 above = points_near(masks, starts, size, pixels[self], -1, 1);
    const int2 below = points_near(masks, starts, size, pixels[self], 1, 1);
    const int previous = max(self - 1, 0);
    const int next = min(self + 1, count - 1);
#define IS_BESIDE(a, b) ((pixels[a].x + 1 == pixels[b].x) & (pixels[a].y == pixels[b].y))
    const int8 exists = (int8)((int3)(above.y), IS_BESIDE(previous, self), IS_BESIDE(self, next),
                               (int3)(below.y)) > (int8)(0, 1, 2, 0, 0, 0, 1, 2);
    const int others[9] = {above.x, above.x + 1, above.x + 2, previous, next,
                           below.x, below.x + 1, below.x + 2, -1};

#define OTHER(lane) points[min(others[lane], count - 1)]
    const float16 low = (float16)(OTHER(0), OTHER(1), OTHER(2), OTHER(3));
    const float16 high = (float16)(OTHER(4), OTHER(5), OTHER(6), OTHER(7));
    const float4 point = points[self];
    const float8 dx = (float8)(low.s048c, high.s048c) - point.x;
    const float8 dy = (float8)(low.s159d, high.s159d) - point.y;
    const float8 gx = (float8)(low.s26ae, high.s26ae);
    const float8 gy = (float8)(low.s37bf, high.s37bf);

    const float8 agreement = gx * point.z + gy * point.w;
    const int8 same_edge = exists & (agreement * agreement >=
                                     MIN_COSINE_SQUARED * squared(point.zw) * (gx * gx + gy * gy));
    const float8 ahead = point.z * dy - point.w * dx;
    const float8 distances = dx * dx + dy * dy;
    wishes[self] = (int2)(others[nearest_lane(distances, same_edge & (ahead > 0))],
                          others[nearest_lane(distances, same_edge & (ahead < 0))]);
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

// Whether `other` lies on the side of an end that has no link.
INLINE bool faces(float4 end, int2 links, float4 other) {
    const float ahead = cross2(end.zw, other.xy - end.xy);
    return links.x < 0 ? ahead > 0 : ahead < 0;
}

// Each end of a chain wishes for the nearest other end, if one of the two faces the other.
// Weak ends take no part: they are where an edge fades, not where it turns.
kernel void bridge_ends(global const float4* points, global const int2* pixels, int count,
                        global const ulong* masks, global const uint* starts, int2 size,
                        global const uchar* strong, global const int2* links, global int2* wishes) {
    if (item_index() >= count) {
        return;
    }
    const int self = item_index();
    const int2 own = links[self];
    wishes[self] = own;
    if (!(is_end(own) & strong[self])) {
        return;
    }
    int nearest = -1;
    float least = MAX_BRIDGE * MAX_BRIDGE;
#pragma unroll
    for (int dy = -2; dy <= 2; ++dy) {
        const int2 row = points_near(masks, starts, size, pixels[self], dy, 2);
        for (int other = row.x; other < row.x + row.y; ++other) {
            if (is_end(links[other]) && strong[other] &&
                squared(points[other].xy - points[self].xy) < least &&
                (faces(points[self], own, points[other]) ||
                 faces(points[other], links[other], points[self]))) {
                least = squared(points[other].xy - points[self].xy);
                nearest = other;
            }
        }
    }
    wishes[self] = own < 0 ? (int2)(nearest) : own;
}
