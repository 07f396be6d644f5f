// Searches along a column of pixel codes. The members of a sub-group share out the rows, so all of
// them must reach each call, and all get its result.
#pragma once

#include "common/collectives.h"
#include "common/vectors.h"
#include "depth/freespace/codes.h"
#include "depth/freespace/view.h"

// The directions of a search, as steps of the row.
enum { kUp = -1, kDown = 1 };

constant uint kNoStep = UINT_MAX;

INLINE int class_bit(int class) {
    return 1 << class;
}

// Rows are read this many at a time, so that the waits for memory overlap.
enum { kSearchRows = kSubGroupMembers > 4 ? kSubGroupMembers : 4 };

// The first row from `first` to `last`, both in the picture, whose class is among `classes` and
// whose range is at least `least_steps`; or -1.
INLINE int find_row(IMAGE(const ushort, codes), int column, int first, int last, int direction,
                    int classes, int least_steps) {
    const int distance = (last - first) * direction;
    for (int done = 0; done <= distance; done += kSearchRows) {
        uint found = kNoStep;
        for (int i = subgroup_member(); i < kSearchRows; i += kSubGroupMembers) {
            const int step = min(done + i, distance);
            const int code = ROW(codes, first + step * direction)[column];
            const bool fits =
                (classes >> class_of(code) & 1) & (range_steps_of(code) >= least_steps);
            found = min(found, fits ? step : kNoStep);
        }
        found = subgroup_reduce_min(found);
        if (found != kNoStep) {
            return first + (int)found * direction;
        }
    }
    return -1;
}

INLINE int find_ground(IMAGE(const ushort, codes), int column, int first, int last, int direction) {
    return find_row(PASS_IMAGE(codes), column, first, last, direction, class_bit(kGround), 0);
}

// An obstacle goes on through things this share of its range behind its front, as a windscreen is
// behind a bumper.
constant float kBodyDepthShare = 0.08f;
// It has ended after this many rows of anything else. A power of two, below kStretchRows.
enum { kMaxGapRows = 16 };
// Its range is the mean of about this many pixels at most, the lowest.
enum { kMaxRangePixels = 1024 };
constant float kMaxSlant = 4.0f;

// The world's vertical through a place on the ground, which leans in the picture, and the ranges
// (in steps) of the pixels that belong to an obstacle there.
typedef struct {
    float2 foot;
    float slant;
    int nearest, front_end, body_end;
} Upright;

INLINE int column_on(Upright upright, int row, int width) {
    return nearest_index(upright.foot.x + (row - upright.foot.y) * upright.slant, width);
}

// Bit i of a mask is the row i above the stretch's first.
enum { kStretchRows = 32 };
typedef struct {
    uint body;        // part of the obstacle
    uint blocking;    // and below the clearance
    uint front;       // and within the noise of its cell
    uint front_steps; // the sum of those pixels' ranges
} Stretch;

INLINE Stretch read_stretch(IMAGE(const ushort, codes), int width, Upright upright, int first) {
    Stretch stretch = {0, 0, 0, 0};
    for (int i = subgroup_member(); i < kStretchRows && i <= first; i += kSubGroupMembers) {
        const int column = column_on(upright, first - i, width);
        const int code = column >= 0 && column < width ? ROW(codes, first - i)[column] : 0;
        const int class = class_of(code);
        const int steps = range_steps_of(code);
        const uint body = (class >= kOverhead) & (class <= kHanging) & (steps >= upright.nearest) &
                          (steps <= upright.body_end);
        const uint blocking = body & (class != kOverhead);
        const uint front = blocking & (steps <= upright.front_end);
        stretch.body |= body << i;
        stretch.blocking |= blocking << i;
        stretch.front |= front << i;
        stretch.front_steps += front * steps;
    }
    const Stretch whole = {subgroup_reduce_or(stretch.body), subgroup_reduce_or(stretch.blocking),
                           subgroup_reduce_or(stretch.front),
                           subgroup_reduce_add(stretch.front_steps)};
    return whole;
}

// The bits of `rows` from the lowest up to the first gap of kMaxGapRows.
INLINE uint before_gap(uint rows) {
    uint near = rows | (rows - 1);
    for (int reach = 1; reach < kMaxGapRows; reach *= 2) {
        near |= near << reach;
    }
    return rows & near & ~(near + 1);
}

typedef struct {
    int pixels; // of the obstacle's front
    int steps;  // the sum of their ranges
    int2 top;   // y is -1 if nothing was met
} Outline;

INLINE Upright upright_at(const View* view, struct GridSettings grid, int cell, float3 place) {
    const float2 foot = pixel_of_point(view, place.x, place.y, place.z);
    const float2 lean = pixel_of_point(view, place.x, place.y, place.z + 0.25f * place.x) - foot;
    const float slant = clamp(exact_divide(lean.x, min(lean.y, -1e-3f)), -kMaxSlant, kMaxSlant);
    const int window = noise_window(grid, cell);
    const int front_end = (cell + window + 1) << grid.range_shift;
    const Upright upright = {foot, slant, (cell - window) * (1 << grid.range_shift), front_end,
                             front_end + (int)(front_end * kBodyDepthShare)};
    return upright;
}

// Walks up from the ground of `cell` to the top of what stands or hangs there.
INLINE Outline follow_obstacle(const View* view, IMAGE(const ushort, codes),
                               struct GridSettings grid, int column, int cell) {
    const int width = view->projection.width;
    const int height = view->projection.height;
    const float x = (cell + 0.5f) * grid.cell_size;
    const float y = ground_y(view, column, x);
    const float lift = ground_lift(view, column, x);
    const Upright upright = upright_at(view, grid, cell, (float3)(x, y, lift));
    Outline outline = {0, 0, (int2)(column, -1)};
    int last_row =
        max(nearest_index(pixel_of_point(view, x, y, lift + grid.clearance).y, height), 0);
    for (int row = min(nearest_index(upright.foot.y, height), height - 1); row >= last_row;
         row -= kStretchRows) {
        const Stretch stretch = read_stretch(PASS_IMAGE(codes), width, upright, row);
        // An obstacle starts with a pixel that blocks.
        const bool has_started = outline.top.y >= 0;
        const uint rows = stretch.body & (has_started ? ~0u : stretch.blocking | -stretch.blocking);
        if (rows == 0 || (has_started && row - lowest_bit(rows) < last_row)) {
            continue;
        }
        if (outline.pixels < kMaxRangePixels) {
            outline.pixels += popcount(stretch.front);
            outline.steps += stretch.front_steps;
        }
        outline.top.y = row - (kStretchRows - 1 - clz(before_gap(rows)));
        outline.top.x = column_on(upright, outline.top.y, width);
        last_row = max(outline.top.y - kMaxGapRows, 0);
    }
    return outline;
}
