// The owner and the weights of one pixel, for any number of layers; one work-item finds them. A
// layer's depth is its distance from the pixels that only others cover, and the deepest layer is
// the owner.
#pragma once

#include "image/seams/coverage.h"
#include "image/seams/feather.h"

// The layers at one pixel of the canvas. Nothing is stored for each of them, because they may be
// any number: every pass looks them up again.
typedef struct {
    global const struct LayerBox* boxes;
    global const int* cell_layers;
    global const uint* coverage;
    global const uint* areas;
    global const float* depths;
    float greatest; // no depth counts as more
    int canvas_width;
    int x;
    int y;
    Cell cell;
} Stack;

typedef struct {
    int layer;
    bool covers;
    size_t pixel; // its place among the depths and weights, if it covers
} Entry;

INLINE Entry entry_at(const Stack stack, int index) {
    const int layer = stack.cell_layers[index];
    const struct LayerBox box = stack.boxes[layer];
    const int x = layer_column(box, stack.canvas_width, stack.x);
    const int y = stack.y - box.y;
    const bool in_box = x < box.width && (uint)y < (uint)box.height;
    const Entry entry = {layer, in_box && covers(stack.coverage, box, x, y), pixel_of(box, x, y)};
    return entry;
}

// A layer's claim to a pixel, or to a unit of weight that rounding has left over. Claims are chosen
// with `if`: Intel's GPU compiler overflows its stack on a conditional expression of them in a
// loop.
typedef struct {
    uint remainder;
    float depth;
    int layer;
    size_t pixel;
} Claim;

INLINE Claim claim_of(const Stack stack, const Entry entry) {
    const Claim claim = {0, min(stack.depths[entry.pixel], stack.greatest), entry.layer,
                         entry.pixel};
    return claim;
}

INLINE bool outranks(const Stack stack, const Claim a, const Claim b) {
    if (a.remainder != b.remainder) {
        return a.remainder > b.remainder;
    }
    if (a.depth != b.depth) {
        return a.depth > b.depth;
    }
    // A layer that lies inside another is never deeper than that one, and must not win a tie.
    const uint a_area = stack.areas[a.layer];
    const uint b_area = stack.areas[b.layer];
    return a_area != b_area ? a_area > b_area : a.layer < b.layer;
}

// Any real claim outranks this one.
INLINE Claim no_claim(void) {
    return (Claim){0, -1.0f, 0, 0};
}

INLINE uint strength_of_claim(const Feather feather, const Claim claim, int owner) {
    return claim.layer == owner ? kFullStrength : strength_of(feather, claim.depth);
}

// With the remainder that its share of `total` leaves, if all strengths add up to `sum`.
INLINE Claim claim_to_left_over(const Stack stack, const Feather feather, const Entry entry,
                                int owner, uint total, uint sum) {
    Claim claim = claim_of(stack, entry);
    claim.remainder = strength_of_claim(feather, claim, owner) * total % sum;
    return claim;
}

// Keeps the claim to try first. The order is as good as random.
INLINE void keep_better_pivot(Claim* pivot, const Claim claim) {
    const uint golden_ratio = 0x9e3779b1u;
    if (pivot->depth < 0 || claim.layer * golden_ratio < pivot->layer * golden_ratio) {
        *pivot = claim;
    }
}

// The claim that exactly `count` others outrank. Quickselect needs no memory here: each pass counts
// those above its pivot, and picks the next pivot for either outcome.
INLINE Claim claim_in_place(const Stack stack, const Feather feather, int owner, uint total,
                            uint sum, Claim pivot, uint count) {
    Claim too_high = {UINT_MAX, 0, 0, 0};
    Claim too_low = no_claim();
    for (;;) {
        Claim higher = no_claim();
        Claim lower = no_claim();
        uint above = 0;
        for (int i = stack.cell.first; i < stack.cell.end; ++i) {
            const Entry entry = entry_at(stack, i);
            if (!entry.covers || entry.layer == pivot.layer) {
                continue;
            }
            const Claim claim = claim_to_left_over(stack, feather, entry, owner, total, sum);
            if (outranks(stack, claim, pivot)) {
                ++above;
                if (outranks(stack, too_high, claim)) {
                    keep_better_pivot(&higher, claim);
                }
            } else if (outranks(stack, claim, too_low)) {
                keep_better_pivot(&lower, claim);
            }
        }
        if (above == count) {
            return pivot;
        }
        if (above > count) {
            too_low = pivot;
            pivot = higher;
        } else {
            too_high = pivot;
            pivot = lower;
        }
    }
}

// Shares `total` among three or more layers by the method of the largest remainder.
INLINE void share_among_many(const Stack stack, const Feather feather, int owner, uint total,
                             global ushort* weights) {
    uint sum = 0;
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        sum += entry.covers ? strength_of_claim(feather, claim_of(stack, entry), owner) : 0;
    }
    uint left_over = total;
    Claim best = no_claim();
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        if (entry.covers) {
            Claim claim = claim_of(stack, entry);
            const uint scaled = strength_of_claim(feather, claim, owner) * total;
            claim.remainder = scaled % sum;
            weights[entry.pixel] = scaled / sum;
            left_over -= scaled / sum;
            if (outranks(stack, claim, best)) {
                best = claim;
            }
        }
    }
    if (left_over <= 1) {
        weights[best.pixel] += left_over;
        return;
    }
    const Claim unserved = claim_in_place(stack, feather, owner, total, sum, best, left_over);
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        if (entry.covers) {
            const Claim claim = claim_to_left_over(stack, feather, entry, owner, total, sum);
            weights[entry.pixel] += outranks(stack, claim, unserved);
        }
    }
}
