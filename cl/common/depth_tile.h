// Window operations on a depth map, written once for both shapes. A group keeps a tile and its
// margin in local memory, and each work-item handles runs of LANE_COUNT pixels: many work-items of
// one lane on a GPU, one work-item of eight lanes on a CPU. The host's side is detail::DepthTiles.
#pragma once

#include "common/depth.h"

#define TILE_MARGIN 8
#define TILE_STRIDE (TILE_WIDTH + 2 * TILE_MARGIN)
#define TILE_ROWS (TILE_HEIGHT + 2 * MAX_RADIUS)

#if LANE_COUNT == 8
typedef float8 Lanes;
typedef int8 LaneMask;
#define LOAD_LANES(address) vload8(0, address)
#define STORE_LANES(value, address) vstore8(value, 0, address)
#define LANE_NUMBERS (float8)(0, 1, 2, 3, 4, 5, 6, 7)
#define lanes_sqrt exact_sqrt8
#define lanes_reciprocal reciprocal_or_zero8
#define lanes_inverse_depth_at inverse_depth_at8
#else
typedef float Lanes;
typedef int LaneMask;
#define LOAD_LANES(address) (*(address))
#define STORE_LANES(value, address) (*(address) = (value))
#define LANE_NUMBERS 0.0f
#define lanes_sqrt exact_sqrt
#define lanes_reciprocal reciprocal_or_zero
#define lanes_inverse_depth_at inverse_depth_at
#endif

// The tile's first pixel.
INLINE int2 tile_origin(void) {
    return (int2)((int)get_group_id(0) * TILE_WIDTH, (int)get_group_id(1) * TILE_HEIGHT);
}

// Fills `tile` with 1 / z, and 0 outside the map. Pixel (x, y) of the tile goes to row y + radius,
// column x + TILE_MARGIN. The caller adds the barrier.
INLINE void load_inverse_depth_tile(DEPTH_SOURCE(map), int radius, local float* tile) {
    const int2 corner = tile_origin() - (int2)(TILE_MARGIN, radius);
    const int count = (TILE_HEIGHT + 2 * radius) * TILE_STRIDE;
    for (int i = local_index() * LANE_COUNT; i < count; i += GROUP_SIZE * LANE_COUNT) {
        const int x = corner.x + i % TILE_STRIDE;
        const int y = corner.y + i / TILE_STRIDE;
        STORE_LANES((Lanes)(0), tile + i);
        if (x < 0 || y < 0 || y >= map_format.height) {
            continue;
        }
        if (x <= map_format.width - LANE_COUNT) {
            STORE_LANES(lanes_inverse_depth_at(DEPTH_ARGS(map), x, y), tile + i);
        } else if (LANE_COUNT > 1) {
            for (int lane = 0; x + lane < map_format.width; ++lane) {
                tile[i + lane] = inverse_depth_at(DEPTH_ARGS(map), x + lane, y);
            }
        }
    }
}
