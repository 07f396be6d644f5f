// Owners and weights with a work-item for a short column of pixels.

#define PLANE_ROWS 1
#include "common/lanes.h"
#include "image/seams/overlaps.h"
#include "image/seams/stack.h"

// For a pixel that several layers cover. Returns its owner.
INLINE int share_overlap(const Stack stack, float width, float power, uint total,
                         global ushort* weights) {
    Claim first = NO_CLAIM;
    Claim second = NO_CLAIM;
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
INLINE void give_whole(const Stack stack, int bottom, uint total, global ushort* weights,
                       IMAGE(ushort, owners)) {
    ushort owner[kRowsPerItem];
#pragma unroll
    for (int row = 0; row < kRowsPerItem; ++row) {
        owner[row] = NO_OWNER;
    }
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const int layer = stack.members[i];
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

kernel void share_pixels(SHARE_PARAMETERS) {
    const int x = part.x + get_global_id(0);
    const int top = part.y + get_global_id(1) * kRowsPerItem;
    const int bottom = min(top + kRowsPerItem, part.y + part.w) - 1;
    if (x >= part.x + part.z || top > bottom) {
        return;
    }
    Stack stack = STACK_AT(x, top);
    give_whole(stack, bottom, total, weights, PASS_IMAGE(owners));

    const uint8 words = *(global const uint8*)(shared + word_index(space, x / kStripWidth, top));
    for (uint rows = lane_bits8(as_int8(words << (31 - x % kStripWidth)) < 0); rows != 0;
         rows &= rows - 1) {
        stack.y = top + lowest_bit(rows);
        ROW(owners, stack.y)[x] = share_overlap(stack, width, power, total, weights);
    }
}
