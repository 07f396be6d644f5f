// What both shapes share of drawing the free area, the polar grid and the top-down map. A work-item
// takes LANES neighbouring columns at a time.
#pragma once

#include "common/vectors.h"
#include "depth/freespace/codes.h"
#include "depth/freespace/results.h"
#include "depth/freespace/view.h"

// One `field` of what the stixel kernel found for the columns from `column` on.
INLINE Ints read_summary(IMAGE(const int, summary), int field, int column) {
    return *(global const Ints*)(ROW(summary, field) + column);
}

INLINE Ints is_in_free_run(IMAGE(const int, summary), int column, int row) {
    return row <= read_summary(PASS_IMAGE(summary), kNearRow, column) &&
           row >= read_summary(PASS_IMAGE(summary), kFarRow, column);
}

INLINE Ints may_be_free(IMAGE(const int, summary), int column, int cell) {
    return cell >= read_summary(PASS_IMAGE(summary), kFirstFreeCell, column) &&
           cell <= read_summary(PASS_IMAGE(summary), kLastFreeCell, column);
}

// A cell is occupied if free space stops there, or if it lies behind and has enough evidence.
INLINE Ints is_occupied(IMAGE(const int, summary), int column, int cell, Uints evidence) {
    const Ints stop = read_summary(PASS_IMAGE(summary), kStopCell, column);
    const Uints standing = evidence >> kStandingShift & (uint)kCountMask;
    const Uints hanging = evidence >> kHangingShift & (uint)kCountMask;
    return cell == stop || (cell > stop && standing + hanging >= (uint)kMinSupport);
}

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
    const int lowest =
        row_on_line(view, ground_line(view, column, max(range - grid.max_gap, 0.0f)), column);
    int below = row + 1;
    while (below <= lowest && class_of(ROW(codes, below)[column]) != kGround) {
        ++below;
    }
    if (below > lowest) {
        return false;
    }
    const float reach =
        min(ground_range(view, PASS_IMAGE(codes), grid, column, below, kFarEdge), range) +
        grid.max_gap;
    const int highest = row_on_line(view, ground_line(view, column, reach), column);
    int above = row - 1;
    while (above >= highest && class_of(ROW(codes, above)[column]) != kGround) {
        --above;
    }
    return above >= highest;
}

// The space over a place is looked at in this many heights, up to the clearance.
enum { kOverheadProbes = 6 };

// Whether `row` shows the ground at `range`, and nothing in front of it hides the space above.
INLINE bool is_clear_beyond(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                            int column, int row, float range) {
    const struct Projection p = view->projection;
    const int code = ROW(codes, row)[column];
    const int cell = (int)(range * grid.steps_per_metre) >> grid.range_shift;
    const int window = noise_window(grid, cell);
    const int seen_cell = range_steps_of(code) >> grid.range_shift;
    if (class_of(code) != kGround || seen_cell < cell - window || seen_cell > cell + window ||
        row == 0 || row == p.height - 1) {
        return false;
    }
    const float y = ground_y(view, column, range);
    const float lift = ground_lift(view, column, range);
    bool is_clear = true;
    for (int probe = 1; probe <= kOverheadProbes; ++probe) {
        const float2 pixel = pixel_of_point(
            view, range, y, lift + probe * (1.0f / kOverheadProbes) * grid.clearance);
        const int above =
            ROW(codes, clamp(nearest_index(pixel.y, p.height), 0,
                             p.height - 1))[clamp(nearest_index(pixel.x, p.width), 0, p.width - 1)];
        is_clear &= class_of(above) < kOverhead || range_steps_of(above) >> grid.range_shift > cell;
    }
    return is_clear;
}

INLINE Ints lies_beyond(IMAGE(const int, summary), struct GridSettings grid, int column, int cell) {
    return grid.frees_beyond ? cell > read_summary(PASS_IMAGE(summary), kStopCell, column)
                             : (Ints)(0);
}

// The least of `count` states, so it is occupied if any is, and free only if all are. `room` more
// bytes may be read.
INLINE int least_state(global const uchar* states, int count, int room) {
    const char16 lanes = (char16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uchar16 run = kFree;
    int done = 0;
    for (; done < count && room - done >= 16; done += 16) {
        const uchar16 beyond = as_uchar16(lanes >= (char)min(count - done, 16));
        run = min(run, load_global_uchar16(states + done) | beyond);
    }
    int least = lane_bits16(run == (uchar)kOccupied) != 0 ? kOccupied
                : lane_bits16(run != (uchar)kFree) != 0   ? kUnknown
                                                          : kFree;
    for (; done < count; ++done) {
        least = min(least, (int)states[done]);
    }
    return least;
}

// The state of the map's cell that lies between the picture's columns `left` and `right`.
INLINE int state_between(global const uchar* states, int width, float left, float right) {
    if (right < -0.5f || left > width - 0.5f) {
        return kUnknown;
    }
    // The columns whose middles lie within, or else the nearest one.
    int first = nearest_index(left + 0.5f, width);
    int last = nearest_index(right - 0.5f, width);
    if (first > last) {
        first = last = clamp(nearest_index(0.5f * (left + right), width), 0, width - 1);
    }
    const int start = max(first, 0);
    const int least = least_state(states + start, min(last + 1, width) - start, width - start);
    return first < 0 || last >= width ? min(least, kUnknown) : least;
}

// Draws the map's rows from `first` up to `end` at the range of `cell`.
INLINE void draw_map_cells(const View* view, struct GridSettings grid, IMAGE(const uchar, polar),
                           int cell, int first, int end, int map_height, IMAGE(uchar, map)) {
    const RangeLine line = range_line(view, middle_of(grid, cell), 0);
    const float2 per_cell = view->left.xy * exact_divide(grid.cell_size, line.depth);
    float left = pixel_of_ray(view, line.ahead + per_cell * (float)(map_height / 2 - first)).x;
    for (int row = first; row < end; ++row) {
        const float right =
            pixel_of_ray(view, line.ahead + per_cell * (float)(map_height / 2 - row - 1)).x;
        ROW(map, row)[cell] = state_between(ROW(polar, cell), view->projection.width, left, right);
        left = right;
    }
}
