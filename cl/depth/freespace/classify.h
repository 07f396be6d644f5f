// Classifies blocks of pixels against the ground's surface, and counts obstacles into the polar
// grid. Heights are kept multiplied by the inverse depth w, which saves dividing by it.
#pragma once

#include "common/arithmetic.h"
#include "common/atomics.h"
#include "common/vectors.h"
#include "depth/freespace/blocks.h"
#include "depth/freespace/codes.h"
#include "depth/freespace/results.h"
#include "depth/freespace/view.h"
#include "depth/maps/depth.h"

// A pixel is sunken from this share of the least drop.
constant float kSunkenShare = 0.25f;
// Neighbours on one surface differ by at most this much noise plus this share of their depth.
constant float kNeighborSigmas = 3.0f;
constant float kNeighborShare = 0.03f;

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
    const float8 least_drop = grid.min_drop * block->w;
    const int8 is_sunken =
        -rise > kSunkenShare * least_drop + fall && -rise > kSunkenSigmas * noise;
    const int8 is_deep = -rise > least_drop + fall && -rise > kDropSigmas * noise;
    classes = is_deep ? (int8)kDrop : is_sunken ? (int8)kSunken : classes;
    if (view->is_assumed && !grid.trusts_assumed) {
        classes &= classes == kStanding || classes == kHanging;
    }
    classes &= is_believed(block, kNeighborSigmas * grid.noise + ground_step);
    return is_overhead ? (int8)kOverhead : classes;
}

// Of the way from an upright face to the ground behind it.
constant float kFaceLeeway = 0.3f;
// In the picture's last rows a matcher's window is cut off.
enum { kCutRows = 3 };

// A matcher's false patch floats. So a pixel of one stands only if the pixel halfway down to the
// ground is about as near. Else it hangs, and weighs by its area, provided that it is surely higher
// than the least obstacle and no island among lost pixels.
INLINE int8 unless_floating(const View* view, DepthMap map, const Block* block, int2 place,
                            float8 rise, int8 classes, struct GridSettings grid) {
    const struct Projection p = view->projection;
    if (place.y >= p.height - kCutRows) {
        return classes & (classes != kStanding);
    }
    const float8 lever = classes == kStanding ? 0.5f * rise : 0.0f;
    const int8 columns = nearest_index8(convert_float8(place.x + LANE_NUMBERS8) +
                                            lever * (view->down.x - block->x * view->down.z) * p.fx,
                                        p.width);
    const int8 rows = nearest_index8(
        (float)place.y + lever * (view->down.y - block->y * view->down.z) * p.fy, p.height);
    const int8 inside = columns >= 0 && columns < p.width && rows >= 0 && rows < p.height;
    const int8 asked = classes == kStanding && inside;
    float beneath[kLanes] = {0};
    for (uint rest = lane_bits8(asked); rest != 0; rest &= rest - 1) {
        const int lane = lowest_bit(rest);
        beneath[lane] =
            inverse_depth_at(map, ((const int*)&columns)[lane], ((const int*)&rows)[lane]);
    }
    const float8 halfway = vload8(0, beneath);
    const int8 floats = halfway < block->w - kFaceLeeway * lever * view->per_height;
    const int8 is_high =
        rise > grid.min_height * block->w + kRaisedSigmas * grid.noise * view->height;
    return asked && floats ? (is_high && halfway > 0.0f) & kHanging : classes;
}

// A depth camera that loses its pixels toward a border also warps the floor there. The warp starts
// this share of the width from the border. It grows to so many standard deviations, and at most to
// so many times the least obstacle.
constant float kBorderShare = 0.15f;
constant float kBorderSigmas = 60.0f;
constant float kBorderHeights = 6.0f;

// Which pixels lie no farther off the ground than such a warp.
INLINE int8 may_be_warped(const View* view, const Block* block, int column, float8 rise,
                          global const int* ragged, struct GridSettings grid) {
    const float across = sector_of(view, column) * (1.0f / (kPictureSectors - 1));
    const float share = 1 - min(across, 1 - across) * exact_divide(1, kBorderShare);
    global const int* outermost = ragged + (across < 0.5f ? 0 : kPictureSectors - 2);
    if (share <= 0 || grid.is_matched || !outermost[0] || !outermost[1]) {
        return 0;
    }
    return fabs(rise) < share * kBorderSigmas * grid.noise * view->height &&
           fabs(rise) < kBorderHeights * grid.min_height * block->w;
}

// The columns that show the plane beneath pixels that `rise` over it; negative where that is out of
// view.
INLINE int8 foot_columns(const View* view, const Block* block, float8 rise) {
    const struct Projection p = view->projection;
    const float8 scale = reciprocal_or_zero8(rise * view->down.z + 1.0f);
    const float8 foot_x = (block->x + rise * view->down.x) * scale;
    float8 columns = foot_x * p.fx + p.cx;
    if (view->lens_shifts != 0) {
        float xs[kLanes], ys[kLanes];
        vstore8(block->w > 0.0f ? foot_x : 0.0f, 0, xs);
        vstore8(block->w > 0.0f ? (block->y + rise * view->down.y) * scale : 0.0f, 0, ys);
        for (int i = 0; i < kLanes; ++i) {
            xs[i] = pixel_of_ray(view, (float2)(xs[i], ys[i])).x;
        }
        columns = vload8(0, xs);
    }
    columns = scale > 0.0f ? columns + 0.5f : -1.0f;
    return convert_int8(columns >= 0.0f && columns < (float)p.width ? columns : -1.0f);
}

INLINE int8 is_obstacle(int8 classes) {
    return classes == kStanding || classes == kHanging;
}

// Adds the obstacle pixels to the evidence of their cells.
INLINE void count_pixels(const View* view, int8 classes, int8 columns, int8 cells,
                         IMAGE(uint, evidence)) {
    const bool may_fill = max(view->projection.width, view->projection.height) > kSafeSide;
    const uint counted = lane_bits8(is_obstacle(classes) && columns >= 0);
    int shifts[kLanes], column_of_lane[kLanes], cell_of_lane[kLanes];
    vstore8(classes == kStanding ? (int8)kStandingShift : (int8)kHangingShift, 0, shifts);
    vstore8(columns, 0, column_of_lane);
    vstore8(cells, 0, cell_of_lane);
#pragma unroll
    for (int i = 0; i < kLanes; ++i) {
        if ((counted >> i & 1) != 0) {
            add_evidence(ROW(evidence, cell_of_lane[i]) + column_of_lane[i], shifts[i], 1,
                         may_fill);
        }
    }
}

// The codes of the block at `place`, after counting its obstacle pixels.
INLINE int8 encode_block(const View* view, DepthMap map, const Block* block, int2 place,
                         struct GridSettings grid, global const int* ragged,
                         IMAGE(uint, evidence)) {
    const struct Projection p = view->projection;
    const float8 descent = along8(view->down, block->x, block->y);
    const float8 advance = along8(view->forward, block->x, block->y);
    const int8 is_ahead = block->w > 0.0f && advance >= 0.0f;
    const float max_range = grid.cells * grid.cell_size;
    // The most that the ground's w changes from a pixel to the next.
    const float ground_step = (p.inverse_fx + p.inverse_fy) * view->per_height;
    // Ground counts while part of its pixel is in range.
    const int8 is_near = advance < max_range * (block->w + ground_step);
    if (lane_bits8(is_ahead && (is_near || descent > 0.0f)) == 0) {
        return 0;
    }
    const float8 range = is_ahead ? exact_divide8(advance, block->w) : max_range;
    const float8 lift = surface_height8(view->surface, sector_of(view, place.x),
                                        exact_sqrt8(range) * p.rings_per_root);
    const float8 rise = (view->height - lift) * block->w - descent;
    // What is under the ground matters where its ray passes through the ground.
    const int8 passes_near = rise <= 0.0f && advance * (view->height - lift) <
                                                 max_range * (descent + ground_step * view->height);
    int8 classes = grid.plain_first_row >= 0
                       ? plain_classes(block, place.y, grid)
                       : classes_by_height(view, block, rise, ground_step, grid);
    if (grid.plain_first_row < 0) {
        classes &= classes == kGround || !may_be_warped(view, block, place.x, rise, ragged, grid);
    }
    const float all_steps = grid.cells << grid.range_shift;
    const float8 steps = range * grid.steps_per_metre;
    const int8 is_low = classes == kGround || classes >= kDrop;
    classes &= is_ahead && (steps < all_steps || (is_low && (is_near || passes_near)));
    if (grid.is_matched && grid.plain_first_row < 0 && lane_bits8(classes == kStanding) != 0) {
        classes = unless_floating(view, map, block, place, rise, classes, grid);
    }
    const int8 whole_steps = convert_int8(steps < all_steps ? steps : all_steps - 1);
    if (lane_bits8(is_obstacle(classes)) != 0) {
        count_pixels(view, classes, foot_columns(view, block, view->height * block->w - descent),
                     whole_steps >> grid.range_shift, PASS_IMAGE(evidence));
    }
    return classes << kRangeBits | whole_steps;
}

// A block's span holds the rows that judge_drops must look at: one more than the lowest, and the
// count from the highest down to the picture's bottom.
INLINE void widen_span(global int* span, int row, int height) {
    if (shared_read(span) <= row) {
        atomic_max(span, row + 1);
    }
    if (shared_read(span + 1) < height - row) {
        atomic_max(span + 1, height - row);
    }
}

// `mask` and `codes` point at the block, whose first pixel is at `place`.
INLINE void classify_block(const View* view, DepthMap map, const Block* block, int2 place,
                           struct GridSettings grid, global const int* ragged, global uchar* mask,
                           global ushort* codes, global int* spans, IMAGE(uint, evidence)) {
    const int8 code =
        view->has_frame ? encode_block(view, map, block, place, grid, ragged, PASS_IMAGE(evidence))
                        : 0;
    if (lane_bits8(class_of8(code) >= kDrop) != 0) {
        widen_span(spans + 2 * (place.x / kLanes), place.y, view->projection.height);
    }
    // The plain rule needs no ground and knows no range.
    const int8 classes =
        grid.plain_first_row >= 0 ? plain_classes(block, place.y, grid) : class_of8(code);
    const int8 unblocked = classes == kGround ? (int8)kFree : (int8)kUnknown;
    store_bytes(is_obstacle(classes) ? (int8)kOccupied : unblocked, mask,
                view->projection.width - place.x);
    *(global ushort8*)codes = convert_ushort8(code);
}
