#include "depth/freespace/grids/grids.h"

#define AT_COLUMN(row) ROW(summary, row)[column]

// One work-item for each pixel and for each polar cell, whichever are more.
kernel void draw_columns(DRAW_COLUMNS_PARAMETERS) {
    if (get_global_id(0) >= (size_t)projection.width) {
        return;
    }
    const int column = get_global_id(0);
    const int index = first_index + get_global_id(1);
    if (index < projection.height) {
        ROW(free_mask, index)[column] = IS_IN_RUN(AT_COLUMN, index) ? FREE : 0;
    }
    if (index >= grid.cells) {
        return;
    }
    const uint counts = ROW(evidence, index)[column];
    int state = IS_OCCUPIED(AT_COLUMN, index, counts) ? OCCUPIED : UNKNOWN;
    if (MAY_BE_FREE(AT_COLUMN, index)) {
        const View view = LOAD_VIEW();
        const float range = middle_of(grid, index);
        const int row = row_on_line(&view, range_line(&view, range), column);
        if (CLASS_OF(ROW(codes, row)[column]) == kGround ||
            is_bridged(&view, PASS_IMAGE(codes), grid, column, row, range)) {
            state = FREE;
        }
    }
    ROW(polar, index)[column] = state;
}

// The first dimension runs down the map's rows, which is along the polar grid's.
kernel void draw_map(DRAW_MAP_PARAMETERS) {
    const int row = get_global_id(0);
    const int cell = get_global_id(1);
    if (row < map_height && cell < grid.cells) {
        const View view = LOAD_VIEW();
        draw_map_cells(&view, grid, PASS_IMAGE(polar), cell, row, row + 1, map_height,
                       PASS_IMAGE(map));
    }
}
