// The grid of cells that seeds the clusters: from cells to pixels and back, without a division.
#pragma once

#include "image/superpixels/parameters.h"

// The first pixel of `cell`, which may be one past the last cell.
INLINE int cell_start(Axis axis, int cell) {
    return cell * axis.whole_step + (int)mul_hi((uint)cell, axis.step_fraction);
}

INLINE int cell_of(Axis axis, int pixel) {
    int cell = (int)mul_hi((uint)pixel, axis.inverse_step);
    while (cell_start(axis, cell + 1) <= pixel) {
        ++cell;
    }
    return cell;
}

INLINE int2 cell_corner(Grid grid, int column, int row) {
    return (int2)(cell_start(grid.x, column), cell_start(grid.y, row));
}

INLINE bool has_cell(Grid grid, int column, int row) {
    return column >= 0 && column < grid.x.cells && row >= 0 && row < grid.y.cells;
}
