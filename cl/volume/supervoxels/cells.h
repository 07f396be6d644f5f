// Cells, and the centres of their clusters. A centre is x, y, z and then the channels, scaled so
// that differences are distances. One whose cell had no sample is infinitely far away.
#pragma once

#include "volume/supervoxels/grid.h"
#include "volume/volume.h"

typedef struct Axis Axis;
typedef struct Grid Grid;

INLINE int cell_number(Grid grid, int3 cell) {
    return (cell.z * grid.y.cells + cell.y) * grid.x.cells + cell.x;
}

INLINE int3 cell_at(Grid grid, uint number) {
    const uint row = number / (uint)grid.x.cells;
    const uint z = row / (uint)grid.y.cells;
    return (int3)((int)(number - row * grid.x.cells), (int)(row - z * grid.y.cells), (int)z);
}

INLINE int cell_of(Axis axis, int voxel) {
    return (ulong)voxel * axis.cells / axis.length;
}

INLINE int cell_start(Axis axis, int cell) {
    return CEIL_DIV((ulong)cell * axis.length, (ulong)axis.cells);
}

INLINE int3 cell_corner(Grid grid, int3 cell) {
    return (int3)(cell_start(grid.x, cell.x), cell_start(grid.y, cell.y),
                  cell_start(grid.z, cell.z));
}
