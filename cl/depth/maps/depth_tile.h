// Window operations on a depth map. A group keeps a tile and its margin in local memory. The host's
// side is detail::DepthTiles.
#pragma once

#include "depth/maps/depth_lanes.h"

enum {
    // A whole vector to each side, so that no set of lanes straddles the left edge of the map.
    kTileMargin = 8,
    kTileStride = TILE_WIDTH + 2 * kTileMargin,
    kTileRows = TILE_HEIGHT + 2 * MAX_RADIUS,
    kTilePixels = TILE_WIDTH * TILE_HEIGHT, // without the margin
};

// The tile's first pixel.
INLINE int2 tile_origin(void) {
    return (int2)((int)get_group_id(0) * TILE_WIDTH, (int)get_group_id(1) * TILE_HEIGHT);
}

// Where pixel `i` of the tile lies in the map, or beyond it.
INLINE int2 place_in_map(int i) {
    return tile_origin() + (int2)(i % TILE_WIDTH, i / TILE_WIDTH);
}

INLINE bool is_in_map(DepthMap map, int2 at) {
    return at.x < map.format.width && at.y < map.format.height;
}

// Where pixel `i` of the tile lies in local memory.
INLINE int place_in_tile(int i, int radius) {
    return (i / TILE_WIDTH + radius) * kTileStride + i % TILE_WIDTH + kTileMargin;
}

// Fills `tile` with 1 / z, and 0 outside the map. The caller adds the barrier.
INLINE void load_inverse_depth_tile(DepthMap map, int radius, local float* tile) {
    const int2 corner = tile_origin() - (int2)(kTileMargin, radius);
    for (int i = group_lane(); i < (TILE_HEIGHT + 2 * radius) * kTileStride; i += kGroupLanes) {
        const int x = corner.x + i % kTileStride;
        const int y = corner.y + i / kTileStride;
        const bool is_inside = x >= 0 && y >= 0 && y < map.format.height;
        store_local_floats(is_inside ? inverse_depths_from(map, x, y) : (Floats)(0), tile + i);
    }
}
