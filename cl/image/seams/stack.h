// The owner and the weights of one pixel, for any number of layers.
#pragma once

#include "image/seams/coverage.h"
#include "image/seams/feather.h"

#define NO_OWNER 65535

// share_pixels works on `part`, a box of the canvas that starts at multiples of kStripWidth and of
// kRowsPerItem. `shared` is the plane of the pixels that several layers cover.
#define SHARE_PARAMETERS                                                                           \
    struct Space space, int4 part, global const struct LayerBox *restrict boxes,                   \
        global const int *restrict members, global const uint *restrict coverage,                  \
        global const uint *restrict areas, global const uint *restrict shared,                     \
        global const float *restrict depths, float greatest, float width, float power, int total,  \
        global ushort *restrict weights, IMAGE(ushort, owners)
#define STACK_AT(x, y)                                                                             \
    {                                                                                              \
        boxes, members, coverage, areas, depths, greatest, space.width, x, y,                      \
            cell_at(members, space.width, x, y)                                                    \
    }

// The layers at one pixel of the canvas. Nothing is stored for each of them, because they may be
// any number: every pass looks them up again.
typedef struct {
    global const struct LayerBox* boxes;
    global const int* members;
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

INLINE Entry entry_at(const Stack stack, int member) {
    const int layer = stack.members[member];
    const struct LayerBox box = stack.boxes[layer];
    const int x = layer_column(box, stack.canvas_width, stack.x);
    const int y = stack.y - box.y;
    const bool in_box = x < box.width && (uint)y < (uint)box.height;
    const Entry entry = {layer, in_box && covers(stack.coverage, box, x, y), pixel_of(box, x, y)};
    return entry;
}

// A layer's claim to a pixel, or to a unit of weight that rounding has left over.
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

#define NO_CLAIM                                                                                   \
    { 0, -1.0f, 0, 0 }

INLINE uint strength_of_claim(const Feather feather, const Claim claim, int owner) {
    return claim.layer == owner ? FULL_STRENGTH : strength_of(feather, claim.depth);
}

// With the remainder that its share of `total` leaves, if all strengths add up to `sum`.
INLINE Claim claim_to_left_over(const Stack stack, const Feather feather, const Entry entry,
                                int owner, uint total, uint sum) {
    Claim claim = claim_of(stack, entry);
    claim.remainder = strength_of_claim(feather, claim, owner) * total % sum;
    return claim;
}

// Of two claims, the one to try first. The order is as good as random.
INLINE Claim better_pivot(const Claim a, const Claim b) {
    const uint golden_ratio = 0x9e3779b1u;
    return a.depth < 0 || b.layer * golden_ratio < a.layer * golden_ratio ? b : a;
}

// The claim that exactly `count` others outrank. Quickselect needs no memory here: each pass counts
// those above its pivot, and picks the next pivot for either outcome.
INLINE Claim claim_in_place(const Stack stack, const Feather feather, int owner, uint total,
                            uint sum, Claim pivot, uint count) {
    Claim too_high = {UINT_MAX, 0, 0, 0};
    Claim too_low = NO_CLAIM;
    for (;;) {
        Claim higher = NO_CLAIM;
        Claim lower = NO_CLAIM;
        uint above = 0;
        for (int i = stack.cell.first; i < stack.cell.end; ++i) {
            const Entry entry = entry_at(stack, i);
            if (!entry.covers || entry.layer == pivot.layer) {
                continue;
            }
            const Claim claim = claim_to_left_over(stack, feather, entry, owner, total, sum);
            if (outranks(stack, claim, pivot)) {
                ++above;
                higher = outranks(stack, too_high, claim) ? better_pivot(higher, claim) : higher;
            } else if (outranks(stack, claim, too_low)) {
                lower = better_pivot(lower, claim);
            }
        }
        if (above == count) {
            return pivot;
        }
        too_low = above > count ? pivot : too_low;
        too_high = above > count ? too_high : pivot;
        pivot = above > count ? higher : lower;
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
    Claim best = NO_CLAIM;
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        if (entry.covers) {
            Claim claim = claim_of(stack, entry);
            const uint scaled = strength_of_claim(feather, claim, owner) * total;
            claim.remainder = scaled % sum;
            weights[entry.pixel] = scaled / sum;
            left_over -= scaled / sum;
            // Intel's GPU compiler overflows its stack if this is a conditional expression.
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
