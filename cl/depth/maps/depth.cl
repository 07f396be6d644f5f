// Depth or disparity to metres, points and normals. A group takes one tile of the map, and its
// work-items share out the tile's pixels.

// A task takes eight pixels at a time, and a work-item of a larger group one.
#define LANES (GROUP_SIZE == 1 ? 8 : 1)

#include "depth/maps/depth_normals.h"

INLINE void store_points(DepthMap map, int2 at, IMAGE(float, points)) {
    const Floats z = depths_from(map, at.x, at.y);
    const Rays rays = rays_from(map, at.x, at.y);
    const Floats none = missing_value();
    store_triples(z > 0.0f ? rays.x * z : none, z > 0.0f ? rays.y * z : none, z > 0.0f ? z : none,
                  ROW(points, at.y), at.x, map.format.width);
}

GROUP_KERNEL void depth_to_meters(IMAGE(const uchar, depth), global const float2* rays,
                                  struct DepthFormat format, IMAGE(float, metres)) {
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    for (int i = group_lane(); i < kTilePixels; i += kGroupLanes) {
        const int2 at = place_in_map(i);
        if (!is_in_map(map, at)) {
            continue;
        }
        store_floats(depths_from(map, at.x, at.y), ROW(metres, at.y), at.x, map.format.width);
    }
}

GROUP_KERNEL void depth_to_points(IMAGE(const uchar, depth), global const float2* rays,
                                  struct DepthFormat format, IMAGE(float, points)) {
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    for (int i = group_lane(); i < kTilePixels; i += kGroupLanes) {
        const int2 at = place_in_map(i);
        if (!is_in_map(map, at)) {
            continue;
        }
        store_points(map, at, PASS_IMAGE(points));
    }
}

// Also writes `points`, unless that is null.
GROUP_KERNEL void depth_to_normals(IMAGE(const uchar, depth), global const float2* rays,
                                   struct DepthFormat format, float2 focal, int radius,
                                   float max_step, IMAGE(float, normals), IMAGE(float, points)) {
    local float tile[kTileRows * kTileStride];
    local float row_sums[kRowSums * kSumsStride];
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    load_inverse_depth_tile(map, radius, tile);
    local_barrier();

    for (int i = group_lane(); i < (TILE_HEIGHT + 2 * radius) * TILE_WIDTH; i += kGroupLanes) {
        sum_row(tile + place_in_tile(i, 0), radius, max_step, row_sums + i);
    }
    local_barrier();

    for (int i = group_lane(); i < kTilePixels; i += kGroupLanes) {
        const int2 at = place_in_map(i);
        if (!is_in_map(map, at)) {
            continue;
        }
        if (points) {
            store_points(map, at, PASS_IMAGE(points));
        }
        local const float* pixel = tile + place_in_tile(i, radius);
        const Normals found =
            solve_normals(sum_window(pixel, row_sums + i + radius * TILE_WIDTH, radius, max_step),
                          load_local_floats(pixel), rays_from(map, at.x, at.y),
                          rates_from(map, focal, at.x, at.y));
        store_triples(found.x, found.y, found.z, ROW(normals, at.y), at.x, map.format.width);
    }
}
