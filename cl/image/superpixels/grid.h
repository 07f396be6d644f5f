// The grid of cells that seeds the clusters: from cells to pixels and back, without a division.
#pragma once

#include "image/superpixels/parameters.h"

// POCL builds mul_hi from four products of halves, where a CPU has one instruction.
INLINE int scaled_by(int value, uint fraction) {
    return GROUP_SIZE == 1 ? (ulong)(uint)value * fraction >> 32 : mul_hi((uint)value, fraction);
}

// The first pixel of `cell`, which may be one past the last cell.
INLINE int cell_start(Axis axis, int cell) {
    return cell * axis.whole_step + scaled_by(cell, axis.step_fraction);
}

INLINE int cell_of(Axis axis, int pixel) {
    int cell = scaled_by(pixel, axis.inverse_step);
    while (cell_start(axis, cell + 1) <= pixel) {
        ++cell;
    }
    return cell;
}

INLINE int2 cell_corner(Grid grid, int column, int row) {
    return (int2)(cell_start(grid.x, column), cell_start(grid.y, row));
}

INLINE int cell_count(Grid grid) {
    return grid.x.cells * grid.y.cells;
}

INLINE bool has_cell(Grid grid, int column, int row) {
    return column >= 0 && column < grid.x.cells && row >= 0 && row < grid.y.cells;
}
