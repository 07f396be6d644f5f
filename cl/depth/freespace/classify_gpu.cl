// Classifies the pixels on a GPU. One work-item takes a block of eight pixels of a row, and decodes
// their neighbours for itself.

#include "depth/freespace/classify.h"

// `codes` is padded to whole blocks.
kernel void classify_pixels(global const Ground* ground, struct Projection projection,
                            global const float2* rays, global const float2* lens_shifts,
                            global const float2* surface, IMAGE(const uchar, depth),
                            global const float2* depth_rays, struct DepthFormat format,
                            struct GridSettings grid, global const int* ragged, IMAGE(uchar, mask),
                            IMAGE(ushort, codes), global int* spans, IMAGE(uint, evidence)) {
    const DepthMap map = {PASS_IMAGE(depth), depth_rays, format};
    const int y = get_global_id(1);
    if (get_global_id(0) * kLanes >= (size_t)map.format.width || y >= map.format.height) {
        return;
    }
    const int x = get_global_id(0) * kLanes;
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    Block block;
    load_rays(&block, map, x, y);
    block.w = inverse_depths(map, x, y);
    block.above = inverse_depths(map, x, y - 1);
    block.below = inverse_depths(map, x, y + 1);
    const float8 w = block.w;
    block.left = (float8)(inverse_depth_or_zero(map, x - 1, y), w.s012, w.s3456);
    block.right = (float8)(w.s1234, w.s567, inverse_depth_or_zero(map, x + kLanes, y));
    classify_block(&view, map, &block, (int2)(x, y), grid, ragged, ROW(mask, y) + x,
                   ROW(codes, y) + x, spans, PASS_IMAGE(evidence));
}
