// Draws the results of the free space on a GPU. draw_columns fills the mask of the free area and
// the polar grid, and draw_map resamples that grid into the top-down map. A work-item takes one
// element.

#define LANES 1

#include "depth/freespace/grids/grids.h"

// One work-item for each pixel and for each polar cell, whichever are more, in the rows from
// `first_index` on.
kernel void draw_columns(global const Ground* ground, struct Projection projection,
                         global const float2* rays, global const float2* lens_shifts,
                         global const float2* surface, IMAGE(const ushort, codes),
                         struct GridSettings grid, IMAGE(const int, summary),
                         IMAGE(const uint, evidence), IMAGE(uchar, free_mask), IMAGE(uchar, polar),
                         int first_index) {
    if (get_global_id(0) >= (size_t)projection.width) {
        return;
    }
    const int column = get_global_id(0);
    const int index = first_index + get_global_id(1);
    if (index < projection.height) {
        const bool is_free = is_in_free_run(PASS_IMAGE(summary), column, index);
        ROW(free_mask, index)[column] = is_free ? kFree : 0;
    }
    if (index >= grid.cells) {
        return;
    }
    const uint counts = ROW(evidence, index)[column];
    int state = is_occupied(PASS_IMAGE(summary), column, index, counts) ? kOccupied : kUnknown;
    const bool is_in_front = may_be_free(PASS_IMAGE(summary), column, index);
    if (is_in_front ||
        (state == kUnknown && lies_beyond(PASS_IMAGE(summary), grid, column, index))) {
        const View view = load_view(ground, projection, rays, lens_shifts, surface);
        const float range = middle_of(grid, index);
        const int row = row_on_line(&view, ground_line(&view, column, range), column);
        const bool is_free =
            is_in_front ? class_of(ROW(codes, row)[column]) == kGround ||
                              is_bridged(&view, PASS_IMAGE(codes), grid, column, row, range)
                        : is_clear_beyond(&view, PASS_IMAGE(codes), grid, column, row, range);
        state = is_free ? kFree : state;
    }
    ROW(polar, index)[column] = state;
}

// The first dimension runs down the map's rows, which is along the polar grid's.
kernel void draw_map(global const Ground* ground, struct Projection projection,
                     global const float2* rays, global const float2* lens_shifts,
                     global const float2* surface, struct GridSettings grid,
                     IMAGE(const uchar, polar), int map_height, IMAGE(uchar, map)) {
    const int row = get_global_id(0);
    const int cell = get_global_id(1);
    if (row < map_height && cell < grid.cells) {
        const View view = load_view(ground, projection, rays, lens_shifts, surface);
        draw_map_cells(&view, grid, PASS_IMAGE(polar), cell, row, row + 1, map_height,
                       PASS_IMAGE(map));
    }
}
