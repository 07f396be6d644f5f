// Classifies the pixels on a CPU. One task takes a tile, and keeps three decoded rows of it so that
// each pixel is decoded once.

#include "depth/freespace/classify.h"

enum { kTileBlocks = kTileWidth / kLanes };

// Decodes a tile's part of row `y` into `row[0]` on, with one more pixel to each side.
INLINE void decode_row(DepthMap map, int left, int blocks, int y, float8* row) {
    for (int i = 0; i < blocks; ++i) {
        row[i] = inverse_depths(map, left + i * kLanes, y);
    }
    const int inside = clamp(y, 0, map.format.height - 1);
    row[-1] = inverse_depth_or_zero(map, left - 1, inside);
    row[blocks] = inverse_depth_or_zero(map, left + blocks * kLanes, inside);
}

// `codes` is padded to whole blocks.
TASK_KERNEL void classify_pixels(global const Ground* ground, struct Projection projection,
                                 global const float2* rays, global const float2* lens_shifts,
                                 global const float2* surface, IMAGE(const uchar, depth),
                                 global const float2* depth_rays, struct DepthFormat format,
                                 struct GridSettings grid, global const int* ragged,
                                 IMAGE(uchar, mask), IMAGE(ushort, codes), global int* spans,
                                 IMAGE(uint, evidence)) {
    const DepthMap map = {PASS_IMAGE(depth), depth_rays, format};
    const int left = get_global_id(0) * kTileWidth;
    const int top = get_global_id(1) * kTileHeight;
    const int blocks = CEIL_DIV(min(map.format.width - left, (int)kTileWidth), kLanes);
    const int height = min(map.format.height - top, (int)kTileHeight);
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    float8 rows[3][kTileBlocks + 2];
    for (int row = -2; row < height; ++row) {
        const int y = top + row;
        float8* below = rows[(row + 2) % 3] + 1;
        decode_row(map, left, blocks, y + 1, below);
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
            load_rays(&block, map, x, y);
            block.w = here[i];
            block.above = above[i];
            block.below = below[i];
            block.left = load_private_float8((const float*)(here + i) - 1);
            block.right = load_private_float8((const float*)(here + i) + 1);
            classify_block(&view, map, &block, (int2)(x, y), grid, ragged, mask_row + x,
                           code_row + x, spans, PASS_IMAGE(evidence));
        }
    }
}
