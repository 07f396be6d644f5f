#include "depth/freespace/classify.h"

DEFINE_UNALIGNED(private, float, 8)

#define TILE_BLOCKS (kTileWidth / kLanes)

// Decodes a tile's part of row `y` into `row[0]` on, with one more pixel to each side.
INLINE void decode_row(DEPTH_SOURCE(map), int left, int blocks, int y, float8* row) {
    for (int i = 0; i < blocks; ++i) {
        row[i] = inverse_depths(DEPTH_ARGS(map), left + i * kLanes, y);
    }
    const int inside = clamp(y, 0, map_format.height - 1);
    row[-1] = inverse_depth_or_zero(DEPTH_ARGS(map), left - 1, inside);
    row[blocks] = inverse_depth_or_zero(DEPTH_ARGS(map), left + blocks * kLanes, inside);
}

// One task for each tile, which keeps three decoded rows.
TASK_KERNEL void classify_pixels(CLASSIFY_PARAMETERS) {
    const int left = get_global_id(0) * kTileWidth;
    const int top = get_global_id(1) * kTileHeight;
    const int blocks = CEIL_DIV(min(map_format.width - left, (int)kTileWidth), kLanes);
    const int height = min(map_format.height - top, (int)kTileHeight);
    const View view = LOAD_VIEW();
    float8 rows[3][TILE_BLOCKS + 2];
    for (int row = -2; row < height; ++row) {
        const int y = top + row;
        float8* below = rows[(row + 2) % 3] + 1;
        decode_row(DEPTH_ARGS(map), left, blocks, y + 1, below);
        if (row < 0) {
            continue;
        }
        const float8* above = rows[row % 3] + 1;
        const float8* here = rows[(row + 1) % 3] + 1;
        global uchar* mask_row = ROW(mask, y);
        global ushort* code_row = ROW(codes, y);
        for (int i = 0; i < blocks; ++i) {
            const int x = left + i * kLanes;
            Block block;
            load_rays(&block, DEPTH_ARGS(map), x, y);
            block.w = here[i];
            block.above = above[i];
            block.below = below[i];
            block.left = load_private_float8((const float*)(here + i) - 1);
            block.right = load_private_float8((const float*)(here + i) + 1);
            classify_block(&view, &block, y, map_format.width - x, grid, mask_row + x, code_row + x,
                           PASS_IMAGE(evidence));
        }
    }
}
