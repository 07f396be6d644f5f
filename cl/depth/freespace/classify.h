// Classifies blocks of pixels against the ground, and counts the blocking ones into the polar grid.
// Heights are kept multiplied by the inverse depth w, which saves dividing by it.
#pragma once

#include "common/arithmetic.h"
#include "common/vectors.h"
#include "depth/freespace/blocks.h"
#include "depth/freespace/codes.h"
#include "depth/freespace/results.h"
#include "depth/freespace/view.h"
#include "depth/maps/depth.h"

// How many standard deviations from the ground a pixel must be. A drop needs more, because far away
// a gentle slope looks just like one.
constant float kRaisedSigmas = 3.0f;
constant float kDropSigmas = 8.0f;
// Neighbours on one surface differ by at most this much noise plus this share of their depth.
constant float kNeighborSigmas = 3.0f;
constant float kNeighborShare = 0.03f;
// A cell counts about a column's worth of pixels, so only larger pictures can fill a count.
enum { kSafeSide = 4096 };

// Eight pixels of a row. Inverse depths are 0 without a measurement, and outside the map.
typedef struct {
    float8 x, y; // the ray
    float8 w;
    float8 left, right, above, below; // the neighbours' w
} Block;

INLINE float inverse_depth_or_zero(DepthMap map, int x, int y) {
    const float w = inverse_depth_at(map, clamp(x, 0, map.format.width - 1), y);
    return x >= 0 && x < map.format.width ? w : 0;
}

INLINE float8 inverse_depths(DepthMap map, int x, int y) {
    if (y < 0 || y >= map.format.height) {
        return 0;
    }
    if (x <= map.format.width - kLanes) {
        return inverse_depth_at8(map, x, y);
    }
    float lanes[kLanes] = {0};
    for (int i = 0; i < map.format.width - x; ++i) {
        lanes[i] = inverse_depth_at(map, x + i, y);
    }
    return vload8(0, lanes);
}

INLINE void load_rays(Block* block, DepthMap map, int x, int y) {
    if (!map.format.has_rays) {
        block->x = (convert_float8(x + LANE_NUMBERS8) - map.format.cx) * map.format.inverse_fx;
        block->y = (y - map.format.cy) * map.format.inverse_fy;
        return;
    }
    global const float2* row = map.rays + (size_t)y * map.format.width;
    const int8 columns = lane_columns(x, 1, map.format.width);
    const float16 rays = gather8_float2(row, columns);
    block->x = rays.even;
    block->y = rays.odd;
}

// A pixel is believed if two of its four neighbours agree with it, or none disagrees.
INLINE int8 is_believed(const Block* block, float least_tolerance) {
    const float8 tolerance = block->w * kNeighborShare + least_tolerance;
    const float8 neighbors[4] = {block->left, block->right, block->above, block->below};
    float8 agreeing = 0;
    float8 measured = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const float8 one = neighbors[side] > 0.0f ? 1.0f : 0.0f;
        measured += one;
        agreeing += fabs(neighbors[side] - block->w) < tolerance ? one : 0.0f;
    }
    return agreeing >= (measured < 2.0f ? measured : 2.0f);
}

// The plain rule, which knows no ground: a pixel blocks unless it lies far enough below the camera.
INLINE int8 plain_classes(const Block* block, int y, struct GridSettings grid) {
    if (y < grid.plain_first_row) {
        return kNothing;
    }
    const float8 below_camera = block->y * reciprocal_or_zero8(block->w);
    const int8 classes = below_camera <= grid.plain_threshold ? (int8)kStanding : (int8)kGround;
    return block->w > 0.0f ? classes : (int8)kNothing;
}

// `rise` is the height over the ground, times w.
INLINE int8 classes_by_height(const View* view, const Block* block, float8 rise, float ground_step,
                              struct GridSettings grid) {
    const float noise = grid.noise * view->height;
    const int8 is_overhead = rise >= grid.clearance * block->w && rise > kRaisedSigmas * noise;
    if (lane_bits8(is_overhead) == 0xff) {
        return kOverhead;
    }
    const float8 fall = grid.cross_fall * fabs(along8(view->left, block->x, block->y));
    int8 classes = rise < grid.sill_height * block->w ? (int8)kStanding : (int8)kHanging;
    classes = rise > grid.min_height * block->w ? classes : (int8)kGround;
    classes = rise > kRaisedSigmas * noise ? classes : (int8)kGround;
    const int8 sunken = -rise > grid.min_drop * block->w + fall ? (int8)kDrop : classes;
    classes = -rise > kDropSigmas * noise ? sunken : classes;
    classes &= is_believed(block, kNeighborSigmas * grid.noise + ground_step);
    return is_overhead ? (int8)kOverhead : classes;
}

// The columns that show the ground beneath the pixels; negative where that is out of view.
INLINE int8 foot_columns(const View* view, const Block* block, float8 rise) {
    const struct Projection p = view->projection;
    const float8 lift = rise > 0.0f ? rise : 0.0f;
    const float8 scale = reciprocal_or_zero8(lift * view->down.z + 1.0f);
    const float8 foot_x = (block->x + lift * view->down.x) * scale;
    float8 columns = foot_x * p.fx + p.cx;
    if (view->lens_shifts != 0) {
        float xs[kLanes], ys[kLanes];
        vstore8(block->w > 0.0f ? foot_x : 0.0f, 0, xs);
        vstore8(block->w > 0.0f ? (block->y + lift * view->down.y) * scale : 0.0f, 0, ys);
        for (int i = 0; i < kLanes; ++i) {
            xs[i] = pixel_of_ray(view, (float2)(xs[i], ys[i])).x;
        }
        columns = vload8(0, xs);
    }
    columns = scale > 0.0f ? columns + 0.5f : -1.0f;
    return convert_int8(columns >= 0.0f && columns < (float)p.width ? columns : -1.0f);
}

// Adds the blocking pixels to the evidence of their cells.
INLINE void count_pixels(const View* view, int8 classes, int8 columns, int8 cells,
                         IMAGE(uint, evidence)) {
    const bool may_fill = max(view->projection.width, view->projection.height) > kSafeSide;
    const uint counted = lane_bits8(classes >= kStanding && columns >= 0);
    int shifts[kLanes], column_of_lane[kLanes], cell_of_lane[kLanes];
    vstore8(classes == kStanding ? (int8)kStandingShift : (int8)kHangingShift, 0, shifts);
    vstore8(columns, 0, column_of_lane);
    vstore8(cells, 0, cell_of_lane);
#pragma unroll
    for (int i = 0; i < kLanes; ++i) {
        if ((counted >> i & 1) == 0) {
            continue;
        }
        global uint* counts = ROW(evidence, cell_of_lane[i]) + column_of_lane[i];
        const uint one = 1u << shifts[i];
        if (!may_fill) {
            atomic_add(counts, one); // a GPU need not wait for this one
        } else if ((atomic_add(counts, one) >> shifts[i] & kCountMask) >= kMaxCount) {
            atomic_sub(counts, one);
        }
    }
}

// The codes of a block in row `y`, after counting its blocking pixels.
INLINE int8 encode_block(const View* view, const Block* block, int y, struct GridSettings grid,
                         IMAGE(uint, evidence)) {
    const struct Projection p = view->projection;
    // The most that the ground's w changes from a pixel to the next.
    const float ground_step = (p.inverse_fx + p.inverse_fy) * view->per_height;
    const float8 descent = along8(view->down, block->x, block->y);
    const float8 advance = along8(view->forward, block->x, block->y);
    const float8 rise = view->height * block->w - descent;
    // What is under the ground blocks where its ray passes through the ground.
    const float8 nearer = rise > 0.0f ? block->w : descent * view->per_height;
    // Ground counts while part of its pixel is in range.
    const int8 seen = block->w > 0.0f && advance >= 0.0f &&
                      advance < grid.cells * grid.cell_size * (nearer + ground_step);
    if (lane_bits8(seen) == 0) {
        return 0;
    }
    const float all_steps = grid.cells << grid.range_shift;
    const float8 steps = seen ? exact_divide8(advance * grid.steps_per_metre, nearer) : all_steps;
    int8 classes = grid.plain_first_row >= 0
                       ? plain_classes(block, y, grid)
                       : classes_by_height(view, block, rise, ground_step, grid);
    classes = steps < all_steps ? classes : classes & seen & (classes == kGround);
    const int8 whole_steps = convert_int8(steps < all_steps ? steps : all_steps - 1);
    if (lane_bits8(classes >= kStanding) != 0) {
        count_pixels(view, classes, foot_columns(view, block, rise),
                     whole_steps >> grid.range_shift, PASS_IMAGE(evidence));
    }
    return classes << kRangeBits | whole_steps;
}

// `mask` and `codes` point at the block, of which `count` pixels are in the picture.
INLINE void classify_block(const View* view, const Block* block, int y, int count,
                           struct GridSettings grid, global uchar* mask, global ushort* codes,
                           IMAGE(uint, evidence)) {
    const int8 code =
        view->has_frame ? encode_block(view, block, y, grid, PASS_IMAGE(evidence)) : 0;
    // The plain rule needs no ground and knows no range.
    const int8 classes =
        grid.plain_first_row >= 0 ? plain_classes(block, y, grid) : class_of8(code);
    const int8 unblocked = classes == kGround ? (int8)kFree : (int8)kUnknown;
    store_bytes(classes >= kStanding ? (int8)kOccupied : unblocked, mask, count);
    *(global ushort8*)codes = convert_ushort8(code);
}
