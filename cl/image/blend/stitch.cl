// Between the layers of a large panorama and the small copies on which its seams are found. A small
// pixel stands for a cell of 2^shift pixels. There is one work-item for each pixel that is written.

#include "image/seams/coverage.h"

// Copies the pixel in the middle of each of `cells`. A pixel is that many `words`.
kernel void shrink_layer(IMAGE(const uint, picture), int words, struct LayerBox box, int2 canvas,
                         int shift, int4 cells, IMAGE(uint, small)) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= cells.z || row >= cells.w) {
        return;
    }
    const int side = 1 << shift;
    const int2 cell = (int2)((cells.x + column) % CEIL_DIV(canvas.x, side), cells.y + row);
    const int2 middle = min(cell * side + side / 2, canvas - 1);
    const int x = layer_column(box, canvas.x, middle.x);
    const int y = middle.y - box.y;
    const bool is_inside = x < box.width && (uint)y < (uint)box.height;
    for (int i = 0; i < words; ++i) {
        ROW(small, row)[column * words + i] = is_inside ? ROW(picture, y)[x * words + i] : 0;
    }
}

// After all layers, each pixel has the first that covers it.
kernel void mark_covered(struct LayerBox box, global const uint* restrict coverage, int layer,
                         int canvas_width, IMAGE(ushort, owners)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < box.width && y < box.height && covers(coverage, box, x, y)) {
        global ushort* owner = ROW(owners, box.y + y) + canvas_column(box, canvas_width, x);
        *owner = min((int)*owner, layer);
    }
}

// At the panorama's outline, a cell may have covered pixels but no owner. It gets a neighbour's.
kernel void spread_owners(IMAGE(const ushort, owners), int2 size, IMAGE(ushort, spread)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    int owner = ROW(owners, y)[x];
    for (int i = 0; i < 9 && owner == kNoOwner; ++i) {
        owner =
            ROW(owners, clamp(y + i / 3 - 1, 0, size.y - 1))[clamp(x + i % 3 - 1, 0, size.x - 1)];
    }
    ROW(spread, y)[x] = owner;
}

// The layers come from last to first. Each takes what it covers of its own cells. A pixel that its
// cell's owner does not cover is left to the layer that mark_covered gave it, which comes last.
kernel void claim_pixels(struct LayerBox box, global const uint* restrict coverage, int layer,
                         int canvas_width, int shift, IMAGE(const ushort, cell_owners),
                         IMAGE(ushort, owners), IMAGE(ushort, weights)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= box.width || y >= box.height) {
        return;
    }
    const int column = canvas_column(box, canvas_width, x);
    global ushort* owner = ROW(owners, box.y + y) + column;
    if (ROW(cell_owners, (box.y + y) >> shift)[column >> shift] == layer &&
        covers(coverage, box, x, y)) {
        *owner = layer;
    }
    ROW(weights, y)[x] = *owner == layer;
}
