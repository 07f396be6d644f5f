// Hands the owners of content seams down to the next finer level, with one work-item for each cell.

#include "image/seams/cells.h"

// Gives each cell the owner of the coarser cell that it lies in, or else of one beside that, if it
// covers. Otherwise, and where `coarse` is null, it gets that of its middle pixel in `voronoi`.
kernel void inherit_owners(struct CellGrid grid, global const struct LayerBox* restrict boxes,
                           global const uint* restrict tones, IMAGE(const ushort, voronoi),
                           IMAGE(const ushort, coarse), IMAGE(ushort, owners)) {
    const int2 cell = (int2)(get_global_id(0), get_global_id(1));
    if (cell.x >= grid.columns || cell.y >= grid.rows) {
        return;
    }
    const Cells cells = {grid, boxes, tones, 0};
    const int2 middle = middle_of(grid, cell);
    int owner = ROW(voronoi, middle.y)[middle.x];
    for (int i = 0; i < 4 && coarse && owner != kNoOwner; ++i) {
        const int2 beside = cell + (int2)(i % 2, i / 2) * (2 * (cell & 1) - 1);
        const int heir = ROW(coarse, clamp(beside.y, 0, grid.rows - 1) /
                                         2)[clamp(beside.x, 0, grid.columns - 1) / 2];
        if (heir == owner || (heir != kNoOwner && covers_cell(&cells, heir, cell))) {
            owner = heir;
            break;
        }
    }
    ROW(owners, cell.y)[cell.x] = owner;
}
