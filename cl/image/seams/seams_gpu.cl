// Finds each pixel's owner and the layers' weights on a GPU. A work-item takes a short column of
// pixels. It first treats them as if no layers overlapped, and then shares out those where some do.

#include "common/vectors.h"

enum { kPlaneRows = 1 };
#include "image/seams/overlaps.h"
#include "image/seams/stack.h"

// For a pixel that several layers cover. Returns its owner.
INLINE int share_overlap(const Stack stack, float width, float power, uint total,
                         global ushort* weights) {
    Claim first = no_claim();
    Claim second = no_claim();
    float third_depth = 0;
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        if (entry.covers) {
            weights[entry.pixel] = 0;
            const Claim claim = claim_of(stack, entry);
            third_depth = max(third_depth, min(claim.depth, second.depth));
            if (outranks(stack, claim, first)) {
                second = first;
                first = claim;
            } else if (outranks(stack, claim, second)) {
                second = claim;
            }
        }
    }
    const Feather feather = {first.depth, second.depth, width, power};
    if (trimmed_depth(feather, third_depth) > 0) {
        share_among_many(stack, feather, first.layer, total, weights);
    } else {
        const uint share = second_share(strength_of(feather, second.depth), total);
        weights[first.pixel] = total - share;
        weights[second.pixel] = share;
    }
    return first.layer;
}

// Gives the pixels of a short column, from the stack's own down to row `bottom`, each to the last
// layer that covers it. That is right unless several do.
INLINE void give_unshared(const Stack stack, int bottom, uint total, global ushort* weights,
                          IMAGE(ushort, owners)) {
    ushort owner[kRowsPerItem];
#pragma unroll
    for (int row = 0; row < kRowsPerItem; ++row) {
        owner[row] = kNoOwner;
    }
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const int layer = stack.cell_layers[i];
        const struct LayerBox box = stack.boxes[layer];
        const int x = layer_column(box, stack.canvas_width, stack.x);
        const uint end = x < box.width ? clamp(bottom + 1 - box.y, 0, box.height) : 0;
#pragma unroll
        for (int row = 0; row < kRowsPerItem; ++row) {
            const uint y = stack.y + row - box.y;
            if (y < end) {
                const bool covered = covers(stack.coverage, box, x, y);
                weights[pixel_of(box, x, y)] = covered ? total : 0;
                owner[row] = covered ? layer : owner[row];
            }
        }
    }
#pragma unroll
    for (int row = 0; row < kRowsPerItem; ++row) {
        if (stack.y + row <= bottom) {
            ROW(owners, stack.y + row)[stack.x] = owner[row];
        }
    }
}

// Works on `part`, a box of the canvas that starts at multiples of kStripWidth and of kRowsPerItem.
// `shared` is the plane of the pixels that several layers cover.
kernel void share_pixels(struct Space space, int4 part,
                         global const struct LayerBox* restrict boxes,
                         global const int* restrict cell_layers,
                         global const uint* restrict coverage, global const uint* restrict areas,
                         global const uint* restrict shared, global const float* restrict depths,
                         float greatest, float width, float power, int total,
                         global ushort* restrict weights, IMAGE(ushort, owners)) {
    const int x = part.x + get_global_id(0);
    const int top = part.y + get_global_id(1) * kRowsPerItem;
    const int bottom = min(top + kRowsPerItem, part.y + part.w) - 1;
    if (x >= part.x + part.z || top > bottom) {
        return;
    }
    Stack stack = {
        boxes,    cell_layers, coverage, areas, depths,
        greatest, space.width, x,        top,   cell_at(cell_layers, space.width, x, top)};
    give_unshared(stack, bottom, total, weights, PASS_IMAGE(owners));

    const uint8 words = *(global const uint8*)(shared + word_index(space, x / kStripWidth, top));
    for (uint rows = lane_bits8(as_int8(words << (31 - x % kStripWidth)) < 0); rows != 0;
         rows &= rows - 1) {
        stack.y = top + lowest_bit(rows);
        ROW(owners, stack.y)[x] = share_overlap(stack, width, power, total, weights);
    }
}
