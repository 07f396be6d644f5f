// What both shapes share of drawing the free area, the polar grid and the top-down map.
#pragma once

#include "common/lanes.h"
#include "depth/freespace/view.h"

// draw_columns takes the rows of the picture and of the polar grid from `first_index` on.
#define DRAW_COLUMNS_PARAMETERS                                                                    \
    VIEW_PARAMETERS, IMAGE(const ushort, codes), struct GridSettings grid,                         \
        IMAGE(const int, summary), IMAGE(const uint, evidence), IMAGE(uchar, free_mask),           \
        IMAGE(uchar, polar), int first_index
#define DRAW_MAP_PARAMETERS                                                                        \
    VIEW_PARAMETERS, struct GridSettings grid, IMAGE(const uchar, polar), int map_height,          \
        IMAGE(uchar, map)

// These serve a column and a block of them alike. `at` reads a row of the summary.
#define IS_IN_RUN(at, row) ((row) <= at(kNearRow) && (row) >= at(kFarRow))
#define MAY_BE_FREE(at, cell) ((cell) >= at(kFirstFreeCell) && (cell) <= at(kLastFreeCell))
#define IS_OCCUPIED(at, cell, counts)                                                              \
    ((cell) == at(kStopCell) ||                                                                    \
     ((cell) > at(kStopCell) &&                                                                    \
      STANDING_COUNT(counts) + HANGING_COUNT(counts) >= (uint)MIN_SUPPORT))

INLINE float middle_of(struct GridSettings grid, int cell) {
    return (cell + 0.5f) * grid.cell_size;
}

// The row, held within the picture, in which `column` meets the line.
INLINE int row_on_line(const View* view, RangeLine line, int column) {
    const int height = view->projection.height;
    const float row = pixel_of_ray(view, ray_on_line(view, line, column)).y;
    return clamp(nearest_index(row, height), 0, height - 1);
}

// Whether `row`, which shows `range` and is not ground, has ground close enough on both sides.
INLINE bool is_bridged(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                       int column, int row, float range) {
    const int lowest = row_on_line(view, range_line(view, max(range - grid.max_gap, 0.0f)), column);
    int below = row + 1;
    while (below <= lowest && CLASS_OF(ROW(codes, below)[column]) != kGround) {
        ++below;
    }
    if (below > lowest) {
        return false;
    }
    const float reach = ground_range(view, column, below, FAR_EDGE) + grid.max_gap;
    const int highest = row_on_line(view, range_line(view, reach), column);
    int above = row - 1;
    while (above >= highest && CLASS_OF(ROW(codes, above)[column]) != kGround) {
        --above;
    }
    return above >= highest;
}

DEFINE_UNALIGNED(global, uchar, 16)

// The least of `count` states, so it is occupied if any is, and free only if all are. `room` more
// bytes may be read.
INLINE int least_state(global const uchar* states, int count, int room) {
    const char16 lanes = (char16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uchar16 run = FREE;
    int done = 0;
    for (; done < count && room - done >= 16; done += 16) {
        const uchar16 beyond = as_uchar16(lanes >= (char)min(count - done, 16));
        run = min(run, load_global_uchar16(states + done) | beyond);
    }
    int least = lane_bits16(run == (uchar)OCCUPIED) != 0 ? OCCUPIED
                : lane_bits16(run != (uchar)FREE) != 0   ? UNKNOWN
                                                         : FREE;
    for (; done < count; ++done) {
        least = min(least, (int)states[done]);
    }
    return least;
}

// The state of the map's cell that lies between the picture's columns `left` and `right`.
INLINE int state_between(global const uchar* states, int width, float left, float right) {
    if (right < -0.5f || left > width - 0.5f) {
        return UNKNOWN;
    }
    // The columns whose middles lie within, or else the nearest one.
    int first = nearest_index(left + 0.5f, width);
    int last = nearest_index(right - 0.5f, width);
    if (first > last) {
        first = last = clamp(nearest_index(0.5f * (left + right), width), 0, width - 1);
    }
    const int start = max(first, 0);
    const int least = least_state(states + start, min(last + 1, width) - start, width - start);
    return first < 0 || last >= width ? min(least, UNKNOWN) : least;
}

// Draws the map's rows from `first` up to `end` at the range of `cell`.
INLINE void draw_map_cells(const View* view, struct GridSettings grid, IMAGE(const uchar, polar),
                           int cell, int first, int end, int map_height, IMAGE(uchar, map)) {
    const RangeLine line = range_line(view, middle_of(grid, cell));
    const float2 per_cell = view->left.xy * exact_divide(grid.cell_size, line.depth);
    float left = pixel_of_ray(view, line.ahead + per_cell * (float)(map_height / 2 - first)).x;
    for (int row = first; row < end; ++row) {
        const float right =
            pixel_of_ray(view, line.ahead + per_cell * (float)(map_height / 2 - row - 1)).x;
        ROW(map, row)[cell] = state_between(ROW(polar, cell), view->projection.width, left, right);
        left = right;
    }
}
