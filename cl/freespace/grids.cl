// Draws the free area into the picture, the polar grid and the top-down map.

#include "freespace/column.h"

INLINE int8 summary_lanes(IMAGE(const int, summary), int row, int column) {
    return *(global const int8*)(ROW(summary, row) + column);
}

// Whether `row`, which shows `range` and is not ground, has ground close enough on both sides.
INLINE bool is_bridged(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                       int column, int row, float range) {
    const int bottom = view->projection.height - 1;
    const int lowest = min(ground_row(view, column, max(range - grid.max_gap, 0.0f)), bottom);
    const int below = find_row(PASS_IMAGE(codes), column, row, lowest, DOWN, CLASS_BIT(kGround));
    if (below < 0) {
        return false;
    }
    const float reach = ground_range(view, column, below, FAR_EDGE) + grid.max_gap;
    const int highest = max(ground_row(view, column, reach), 0);
    return find_row(PASS_IMAGE(codes), column, row, highest, UP, CLASS_BIT(kGround)) >= 0;
}

// The rows, held within the picture, in which eight columns show the ground at `range`.
INLINE int8 ground_rows(const View* view, int column, float range) {
    const struct Projection p = view->projection;
    if (view->rays != 0) {
        int rows[kLanes];
        for (int i = 0; i < kLanes; ++i) {
            rows[i] = ground_row(view, min(column + i, p.width - 1), range);
        }
        return clamp(vload8(0, rows), 0, p.height - 1);
    }
    const RangeLine line = range_line(view, range);
    const float8 x =
        (convert_float8(column + (int8)(0, 1, 2, 3, 4, 5, 6, 7)) - p.cx) * p.inverse_fx;
    const float8 rows = LINE_Y(line, x) * p.fy + p.cy;
    return min(convert_int8(min(max(rows, 0.0f), (float)p.height) + 0.5f), p.height - 1);
}

// Those of the `wanted` columns in which the ground of `cell` was seen, or may be bridged.
INLINE int8 is_seen(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                    int column, int cell, int8 wanted) {
    const float range = (cell + 0.5f) * grid.cell_size;
    int rows[kLanes], lanes[kLanes];
    vstore8(ground_rows(view, column, range), 0, rows);
#pragma unroll
    for (int i = 0; i < kLanes; ++i) {
        lanes[i] = ROW(codes, rows[i])[column + i];
    }
    const int8 holes = wanted && CLASS_OF(vload8(0, lanes)) != kGround;
    if (!any(holes)) {
        return wanted;
    }
    vstore8(holes, 0, lanes);
    for (int i = 0; i < kLanes; ++i) {
        if (lanes[i] != 0 &&
            is_bridged(view, PASS_IMAGE(codes), grid, column + i, rows[i], range)) {
            lanes[i] = 0;
        }
    }
    return wanted & ~vload8(0, lanes);
}

// Rows of work-items up to the picture's height draw `free_mask`, and up to the cell count `polar`.
kernel void draw_columns(VIEW_PARAMETERS, IMAGE(const ushort, codes), struct GridSettings grid,
                         IMAGE(const int, summary), IMAGE(const uint, evidence),
                         IMAGE(uchar, free_mask), IMAGE(uchar, polar)) {
    if (get_global_id(0) * kLanes >= (size_t)projection.width) {
        return;
    }
    const int column = get_global_id(0) * kLanes;
    const int count = projection.width - column;
    const int row = get_global_id(1);
    if (row < projection.height) {
        const int8 in_run = row <= summary_lanes(PASS_IMAGE(summary), kNearRow, column) &&
                            row >= summary_lanes(PASS_IMAGE(summary), kFarRow, column);
        store_bytes(convert_uchar8(in_run & FREE), ROW(free_mask, row) + column, count);
    }
    const int cell = row;
    if (cell >= grid.cells) {
        return;
    }
    const uint8 counts = load_evidence(ROW(evidence, cell) + column, count);
    const int8 stop = summary_lanes(PASS_IMAGE(summary), kStopCell, column);
    const int8 pixels = as_int8(STANDING_COUNT(counts) + HANGING_COUNT(counts));
    const int8 occupied = cell == stop || (cell > stop && pixels >= MIN_SUPPORT);
    int8 is_free = cell >= summary_lanes(PASS_IMAGE(summary), kFirstFreeCell, column) &&
                   cell <= summary_lanes(PASS_IMAGE(summary), kLastFreeCell, column);
    if (any(is_free)) {
        const View view = LOAD_VIEW();
        is_free = is_seen(&view, PASS_IMAGE(codes), grid, column, cell, is_free);
    }
    const int8 states = occupied ? (int8)OCCUPIED : is_free ? (int8)FREE : (int8)UNKNOWN;
    store_bytes(convert_uchar8(states), ROW(polar, cell) + column, count);
}

// The least state of a run, so it is occupied if any is, and free only if all are.
INLINE uchar least_state(global const uchar* states, int first, int last) {
    uchar least = FREE;
    for (; first + 15 <= last; first += 16) {
        const uchar16 run = vload16(0, states + first);
        const uchar8 eight = min(run.lo, run.hi);
        const uchar4 four = min(eight.lo, eight.hi);
        least = min(least, min(min(four.x, four.y), min(four.z, four.w)));
    }
    for (; first <= last; ++first) {
        least = min(least, states[first]);
    }
    return least;
}

// The state of the map's cell that lies between the picture's columns `left` and `right`.
INLINE uchar state_between(global const uchar* states, int width, float left, float right) {
    if (right < -0.5f || left > width - 0.5f) {
        return UNKNOWN;
    }
    // The columns whose middles lie within, or else the nearest one.
    int first = nearest_index(left + 0.5f, width);
    int last = nearest_index(right - 0.5f, width);
    if (first > last) {
        first = last = clamp(nearest_index(0.5f * (left + right), width), 0, width - 1);
    }
    const uchar least = least_state(states, max(first, 0), min(last, width - 1));
    return first < 0 || last >= width ? min(least, (uchar)UNKNOWN) : least;
}

// The first dimension runs down the map's rows, which is along the polar grid's, MAP_RUN at a time.
kernel void draw_map(VIEW_PARAMETERS, struct GridSettings grid, IMAGE(const uchar, polar),
                     int map_height, IMAGE(uchar, map)) {
    const int first = get_global_id(0) * MAP_RUN;
    const int cell = get_global_id(1);
    if (first >= map_height || cell >= grid.cells) {
        return;
    }
    const int end = min(first + MAP_RUN, map_height);
    if (!has_frame(ground)) {
        for (int row = first; row < end; ++row) {
            ROW(map, row)[cell] = UNKNOWN;
        }
        return;
    }
    const View view = LOAD_VIEW();
    const RangeLine line = range_line(&view, (cell + 0.5f) * grid.cell_size);
    const float2 per_cell = view.left.xy * exact_divide(grid.cell_size, line.depth);
    float left = pixel_of_ray(&view, line.ahead + per_cell * (float)(map_height / 2 - first)).x;
    for (int row = first; row < end; ++row) {
        const float right =
            pixel_of_ray(&view, line.ahead + per_cell * (float)(map_height / 2 - row - 1)).x;
        ROW(map, row)[cell] = state_between(ROW(polar, cell), projection.width, left, right);
        left = right;
    }
}
