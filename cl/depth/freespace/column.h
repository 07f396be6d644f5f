// Searches along a column of pixel codes, by a crew.
#pragma once

#include "common/lanes.h"
#include "depth/freespace/crew.h"
#include "depth/freespace/view.h"

#define UP -1
#define DOWN 1
#define CLASS_BIT(class) (1 << (class))
#define NOT_FOUND UINT_MAX

// Rows are read this many at a time, so that the waits for memory overlap.
#define SEARCH_ROWS (CREW_SIZE > 4 ? CREW_SIZE : 4)

// The first row from `first` to `last`, both in the picture, whose class is among `classes` and
// whose range is at least `least_steps`; or -1.
INLINE int find_row(IMAGE(const ushort, codes), int column, int first, int last, int direction,
                    int classes, int least_steps) {
    const int distance = (last - first) * direction;
    for (int done = 0; done <= distance; done += SEARCH_ROWS) {
        uint found = NOT_FOUND;
        for (int i = crew_member(); i < SEARCH_ROWS; i += CREW_SIZE) {
            const int step = min(done + i, distance);
            const int code = ROW(codes, first + step * direction)[column];
            const bool fits = (classes >> CLASS_OF(code) & 1) & (STEPS_OF(code) >= least_steps);
            found = min(found, fits ? step : NOT_FOUND);
        }
        found = crew_min(found);
        if (found != NOT_FOUND) {
            return first + (int)found * direction;
        }
    }
    return -1;
}

INLINE int find_ground(IMAGE(const ushort, codes), int column, int first, int last, int direction) {
    return find_row(PASS_IMAGE(codes), column, first, last, direction, CLASS_BIT(kGround), 0);
}

// An obstacle goes on through things this share of its range behind its front, as a windscreen is
// behind a bumper.
#define BODY_DEPTH_SHARE 0.08f
// It has ended after this many rows of anything else. A power of two, below STRETCH.
#define MAX_GAP_ROWS 16
// Its range is the mean of about this many pixels at most, the lowest.
#define MAX_RANGE_PIXELS 1024
#define MAX_SLANT 4.0f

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
#define STRETCH 32
typedef struct {
    uint body;        // part of the obstacle
    uint blocking;    // and below the clearance
    uint front;       // and within the noise of its cell
    uint front_steps; // the sum of those pixels' ranges
} Stretch;

INLINE Stretch read_stretch(IMAGE(const ushort, codes), int width, Upright upright, int first) {
    Stretch stretch = {0, 0, 0, 0};
    for (int i = crew_member(); i < STRETCH && i <= first; i += CREW_SIZE) {
        const int column = column_on(upright, first - i, width);
        const int code = column >= 0 && column < width ? ROW(codes, first - i)[column] : 0;
        const int class = CLASS_OF(code);
        const int steps = STEPS_OF(code);
        const uint body = (class >= kOverhead) & (class <= kHanging) & (steps >= upright.nearest) &
                          (steps <= upright.body_end);
        const uint blocking = body & (class != kOverhead);
        const uint front = blocking & (steps <= upright.front_end);
        stretch.body |= body << i;
        stretch.blocking |= blocking << i;
        stretch.front |= front << i;
        stretch.front_steps += front * steps;
    }
    const Stretch whole = {crew_or(stretch.body), crew_or(stretch.blocking), crew_or(stretch.front),
                           crew_sum(stretch.front_steps)};
    return whole;
}

// The bits of `rows` from the lowest up to the first gap of MAX_GAP_ROWS.
INLINE uint before_gap(uint rows) {
    uint near = rows | (rows - 1);
    for (int reach = 1; reach < MAX_GAP_ROWS; reach *= 2) {
        near |= near << reach;
    }
    return rows & near & ~(near + 1);
}

typedef struct {
    int pixels; // of the obstacle's front
    int steps;  // the sum of their ranges
    int2 top;   // y is -1 if nothing was met
} Outline;

INLINE Upright upright_at(const View* view, struct GridSettings grid, int cell, float x, float y) {
    const float2 foot = pixel_of_point(view, x, y, 0);
    const float2 lean = pixel_of_point(view, x, y, 0.25f * x) - foot;
    const float slant = clamp(exact_divide(lean.x, min(lean.y, -1e-3f)), -MAX_SLANT, MAX_SLANT);
    const int window = noise_window(grid, cell);
    const int front_end = (cell + window + 1) << grid.range_shift;
    const Upright upright = {foot, slant, (cell - window) * (1 << grid.range_shift), front_end,
                             front_end + (int)(front_end * BODY_DEPTH_SHARE)};
    return upright;
}

// Walks up from the ground of `cell` to the top of what stands or hangs there.
INLINE Outline follow_obstacle(const View* view, IMAGE(const ushort, codes),
                               struct GridSettings grid, int column, int cell) {
    const int width = view->projection.width;
    const int height = view->projection.height;
    const float x = (cell + 0.5f) * grid.cell_size;
    const float y = ground_y(view, column, x);
    const Upright upright = upright_at(view, grid, cell, x, y);
    Outline outline = {0, 0, (int2)(column, -1)};
    int last_row = max(nearest_index(pixel_of_point(view, x, y, grid.clearance).y, height), 0);
    for (int row = min(nearest_index(upright.foot.y, height), height - 1); row >= last_row;
         row -= STRETCH) {
        const Stretch stretch = read_stretch(PASS_IMAGE(codes), width, upright, row);
        // An obstacle starts with a pixel that blocks.
        const bool has_started = outline.top.y >= 0;
        const uint rows = stretch.body & (has_started ? ~0u : stretch.blocking | -stretch.blocking);
        if (rows == 0 || (has_started && row - lowest_bit(rows) < last_row)) {
            continue;
        }
        if (outline.pixels < MAX_RANGE_PIXELS) {
            outline.pixels += popcount(stretch.front);
            outline.steps += stretch.front_steps;
        }
        outline.top.y = row - (STRETCH - 1 - clz(before_gap(rows)));
        outline.top.x = column_on(upright, outline.top.y, width);
        last_row = max(outline.top.y - MAX_GAP_ROWS, 0);
    }
    return outline;
}
