#include "depth/freespace/classify.h"

// One work-item for each block.
kernel void classify_pixels(CLASSIFY_PARAMETERS) {
    const int y = get_global_id(1);
    if (get_global_id(0) * kLanes >= (size_t)map_format.width || y >= map_format.height) {
        return;
    }
    const int x = get_global_id(0) * kLanes;
    const View view = LOAD_VIEW();
    Block block;
    load_rays(&block, DEPTH_ARGS(map), x, y);
    block.w = inverse_depths(DEPTH_ARGS(map), x, y);
    block.above = inverse_depths(DEPTH_ARGS(map), x, y - 1);
    block.below = inverse_depths(DEPTH_ARGS(map), x, y + 1);
    const float8 w = block.w;
    block.left = (float8)(inverse_depth_or_zero(DEPTH_ARGS(map), x - 1, y), w.s012, w.s3456);
    block.right = (float8)(w.s1234, w.s567, inverse_depth_or_zero(DEPTH_ARGS(map), x + kLanes, y));
    classify_block(&view, &block, y, map_format.width - x, grid, ROW(mask, y) + x,
                   ROW(codes, y) + x, PASS_IMAGE(evidence));
}
