// Depth or disparity to metres, points and normals. A group takes one tile.
#include "depth/maps/depth_normals.h"

INLINE void store_points(DEPTH_SOURCE(map), int2 at, IMAGE(float, points)) {
    const Lanes z = depths_from(DEPTH_ARGS(map), at.x, at.y);
    const LaneRays rays = rays_from(DEPTH_ARGS(map), at.x, at.y);
    const Lanes none = NO_VALUE;
    store_triples(z > 0.0f ? rays.x * z : none, z > 0.0f ? rays.y * z : none, z > 0.0f ? z : none,
                  ROW(points, at.y), at.x, map_format.width);
}

GROUP_KERNEL void depth_to_meters(DEPTH_SOURCE(map), IMAGE(float, metres)) {
    FOR_TILE_PIXELS(i, at, map) {
        store_floats(depths_from(DEPTH_ARGS(map), at.x, at.y), ROW(metres, at.y), at.x,
                     map_format.width);
    }
}

GROUP_KERNEL void depth_to_points(DEPTH_SOURCE(map), IMAGE(float, points)) {
    FOR_TILE_PIXELS(i, at, map) {
        store_points(DEPTH_ARGS(map), at, PASS_IMAGE(points));
    }
}

// Also writes `points`, unless that is null.
GROUP_KERNEL void depth_to_normals(DEPTH_SOURCE(map), float2 focal, int radius, float max_step,
                                   IMAGE(float, normals), IMAGE(float, points)) {
    local float tile[TILE_ROWS * TILE_STRIDE];
    local float row_sums[ROW_SUMS * SUMS_STRIDE];
    load_inverse_depth_tile(DEPTH_ARGS(map), radius, tile);
    local_barrier();

    FOR_LANES(i, (TILE_HEIGHT + 2 * radius) * TILE_WIDTH) {
        sum_row(tile + place_in_tile(i, 0), radius, max_step, row_sums + i);
    }
    local_barrier();

    FOR_TILE_PIXELS(i, at, map) {
        if (points) {
            store_points(DEPTH_ARGS(map), at, PASS_IMAGE(points));
        }
        local const float* pixel = tile + place_in_tile(i, radius);
        const Normals found =
            solve_normals(sum_window(pixel, row_sums + i + radius * TILE_WIDTH, radius, max_step),
                          load_local_lanes(pixel), rays_from(DEPTH_ARGS(map), at.x, at.y),
                          rates_from(DEPTH_ARGS(map), focal, at.x, at.y));
        store_triples(found.x, found.y, found.z, ROW(normals, at.y), at.x, map_format.width);
    }
}
