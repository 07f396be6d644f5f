// Draws the results of the free space on a CPU. draw_columns fills the mask of the free area and
// the polar grid, and draw_map resamples that grid into the top-down map. A task takes one row, in
// blocks of eight columns.

#define LANES 8

#include "common/vectors.h"
#include "depth/freespace/blocks.h"
#include "depth/freespace/grids/grids.h"

// row_on_line for a block of columns.
INLINE int8 rows_on_line(const View* view, RangeLine line, int column) {
    const struct Projection p = view->projection;
    if (view->rays != 0) {
        int rows[kLanes];
        for (int i = 0; i < kLanes; ++i) {
            rows[i] = row_on_line(view, line, min(column + i, p.width - 1));
        }
        return vload8(0, rows);
    }
    const float8 x = (convert_float8(column + LANE_NUMBERS8) - p.cx) * p.inverse_fx;
    const float8 rows = line_y8(line, x) * p.fy + p.cy;
    return clamp(nearest_index8(rows, p.height), (int8)0, (int8)(p.height - 1));
}

// Those of the `wanted` columns in which the ground at `range` was seen, or may be bridged.
INLINE int8 is_seen(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                    int column, float range, int8 wanted) {
    const int8 rows = rows_on_line(view, ground_line(view, column, range), column);
    // A line seldom crosses more than two rows within a block.
    const int8 first = convert_int8(*(global const ushort8*)(ROW(codes, rows.s0) + column));
    const int8 last = convert_int8(*(global const ushort8*)(ROW(codes, rows.s7) + column));
    const int8 found = rows == rows.s0 ? first : last & (rows == rows.s7);
    int8 seen = class_of8(found) == kGround;
    for (uint rest = lane_bits8(wanted & ~seen); rest != 0; rest &= rest - 1) {
        const int lane = lowest_bit(rest);
        const int row = lane_of(rows, lane);
        if (class_of(ROW(codes, row)[column + lane]) == kGround ||
            is_bridged(view, PASS_IMAGE(codes), grid, column + lane, row, range)) {
            seen |= LANE_NUMBERS8 == lane;
        }
    }
    return wanted & seen;
}

// is_clear_beyond for the `wanted` columns.
INLINE int8 are_clear_beyond(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                             int column, float range, int8 wanted) {
    const int8 rows = rows_on_line(view, ground_line(view, column, range), column);
    int8 clear = 0;
    for (uint rest = lane_bits8(wanted); rest != 0; rest &= rest - 1) {
        const int lane = lowest_bit(rest);
        if (is_clear_beyond(view, PASS_IMAGE(codes), grid, column + lane, lane_of(rows, lane),
                            range)) {
            clear |= LANE_NUMBERS8 == lane;
        }
    }
    return clear;
}

// One task for each row of the picture and of the polar grid, whichever are more, in the rows from
// `first_index` on.
TASK_KERNEL void draw_columns(global const Ground* ground, struct Projection projection,
                              global const float2* rays, global const float2* lens_shifts,
                              global const float2* surface, IMAGE(const ushort, codes),
                              struct GridSettings grid, IMAGE(const int, summary),
                              IMAGE(const uint, evidence), IMAGE(uchar, free_mask),
                              IMAGE(uchar, polar), int first_index) {
    const int index = first_index + get_global_id(1);
    const int blocks = (projection.width - 1) / kLanes + 1;
    for (int block = 0; index < projection.height && block < blocks; ++block) {
        const int column = block * kLanes;
        store_bytes(is_in_free_run(PASS_IMAGE(summary), column, index) & kFree,
                    ROW(free_mask, index) + column, projection.width - column);
    }
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    const float range = middle_of(grid, index);
    for (int block = 0; index < grid.cells && block < blocks; ++block) {
        const int column = block * kLanes;
        const int count = projection.width - column;
        const uint8 counts = load_evidence(ROW(evidence, index) + column, count);
        int8 states = is_occupied(PASS_IMAGE(summary), column, index, counts) ? (int8)kOccupied
                                                                              : (int8)kUnknown;
        const int8 wanted = may_be_free(PASS_IMAGE(summary), column, index);
        if (lane_bits8(wanted) != 0) {
            states |= kFree & is_seen(&view, PASS_IMAGE(codes), grid, column, range, wanted);
        }
        const int8 beyond =
            lies_beyond(PASS_IMAGE(summary), grid, column, index) & (states == kUnknown);
        if (lane_bits8(beyond) != 0) {
            states |=
                kFree & are_clear_beyond(&view, PASS_IMAGE(codes), grid, column, range, beyond);
        }
        store_bytes(states, ROW(polar, index) + column, count);
    }
}

// One task for each range.
TASK_KERNEL void draw_map(global const Ground* ground, struct Projection projection,
                          global const float2* rays, global const float2* lens_shifts,
                          global const float2* surface, struct GridSettings grid,
                          IMAGE(const uchar, polar), int map_height, IMAGE(uchar, map)) {
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    draw_map_cells(&view, grid, PASS_IMAGE(polar), get_global_id(1), 0, map_height, map_height,
                   PASS_IMAGE(map));
}
