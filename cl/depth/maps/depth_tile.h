// Window operations on a depth map. A group keeps a tile and its margin in local memory. The host's
// side is detail::DepthTiles.
#pragma once

#include "depth/maps/depth_lanes.h"

#define TILE_MARGIN 8
#define TILE_STRIDE (TILE_WIDTH + 2 * TILE_MARGIN)
#define TILE_ROWS (TILE_HEIGHT + 2 * MAX_RADIUS)

// The tile's first pixel.
INLINE int2 tile_origin(void) {
    return (int2)((int)get_group_id(0) * TILE_WIDTH, (int)get_group_id(1) * TILE_HEIGHT);
}

// Shares out the numbers below `count` that start a set of lanes.
#define FOR_LANES(i, count)                                                                        \
    for (int i = local_index() * LANE_COUNT; i < (count); i += GROUP_SIZE * LANE_COUNT)

// Shares out the tile's pixels that lie in the map and start a set of lanes. `i` counts within the
// tile, and `at` is the place in the map.
#define FOR_TILE_PIXELS(i, at, map)                                                                \
    FOR_LANES(i, TILE_HEIGHT* TILE_WIDTH)                                                          \
    for (int2 at = tile_origin() + (int2)(i % TILE_WIDTH, i / TILE_WIDTH);                         \
         at.x < map##_format.width && at.y < map##_format.height; at.y = INT_MAX)

// Where pixel `i` of the tile lies in local memory.
INLINE int place_in_tile(int i, int radius) {
    return (i / TILE_WIDTH + radius) * TILE_STRIDE + i % TILE_WIDTH + TILE_MARGIN;
}

// Fills `tile` with 1 / z, and 0 outside the map. The caller adds the barrier.
INLINE void load_inverse_depth_tile(DEPTH_SOURCE(map), int radius, local float* tile) {
    const int2 corner = tile_origin() - (int2)(TILE_MARGIN, radius);
    FOR_LANES(i, (TILE_HEIGHT + 2 * radius) * TILE_STRIDE) {
        const int x = corner.x + i % TILE_STRIDE;
        const int y = corner.y + i / TILE_STRIDE;
        const bool is_inside = x >= 0 && y >= 0 && y < map_format.height;
        store_local_lanes(is_inside ? inverse_depths_from(DEPTH_ARGS(map), x, y) : (Lanes)(0),
                          tile + i);
    }
}
