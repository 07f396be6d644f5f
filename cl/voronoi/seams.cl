// Owners and weights for any number of layers, around one distance transform for each.

#include "common/group.h"
#include "common/lanes.h"
#include "voronoi/coverage.h"
#include "voronoi/feather.h"

#define NO_OWNER 65535

// Adds up the pixels that each layer covers. The groups along x share one layer's words.
GROUP_KERNEL void count_pixels(global const struct LayerBox* boxes, global const uint* coverage,
                               global uint* areas) {
    local uint scratch[GROUP_SCRATCH];
    const struct LayerBox box = boxes[get_group_id(1)];
    const uint words = CEIL_DIV(box.width, kStripWidth) * box.height;
    uint count = 0;
    for (uint word = get_global_id(0); word < words; word += get_global_size(0)) {
        count += popcount(coverage[box.first_word + word]);
    }
    count = group_sum(count, scratch);
    if (local_index() == 0) {
        atomic_add(areas + get_group_id(1), count);
    }
}

// Makes two planes of bits: the pixels that some layer covers, and those that several do.
kernel void find_overlaps(struct Space space, global const struct LayerBox* restrict boxes,
                          global const int* restrict members, global const uint* restrict coverage,
                          global uint* restrict covered, global uint* restrict shared) {
    const int y = get_global_id(0);
    const int strip = get_global_id(1);
    if (y >= space.strip_pitch || strip >= space.strips) {
        return;
    }
    uint once = 0;
    uint twice = 0;
    if (y < space.height) {
        const Cell cell = cell_at(members, space.width, strip * kStripWidth, y);
        for (int i = cell.first; i < cell.end; ++i) {
            const uint word = coverage_word(coverage, boxes[members[i]], space.width, strip, y);
            twice |= once & word;
            once |= word;
        }
    }
    covered[word_index(space, strip, y)] = once;
    shared[word_index(space, strip, y)] = twice;
}

// A layer's depth is measured from the pixels that only others cover, and is wanted only where it
// has company.
kernel void find_layer_sites(struct Space space, struct LayerBox box,
                             global const uint* restrict coverage,
                             global const uint* restrict covered,
                             global const uint* restrict shared, global uint* restrict sites,
                             global uint* restrict wanted) {
    const int y = get_global_id(0);
    const int strip = get_global_id(1);
    if (y < space.strip_pitch && strip < space.strips) {
        const int at = word_index(space, strip, y);
        const uint word = coverage_word(coverage, box, space.width, strip, y);
        sites[at] = covered[at] & ~word;
        wanted[at] = shared[at] & word;
    }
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

// Shares `total` among three or more layers by the method of the largest remainder.
INLINE void share_among_many(const Stack stack, const Feather feather, int owner, uint total,
                             global ushort* weights) {
    uint sum = 0;
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        sum += entry.covers ? strength_of_claim(feather, claim_of(stack, entry), owner) : 0;
    }
    uint left_over = total;
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const Entry entry = entry_at(stack, i);
        if (entry.covers) {
            const uint share =
                strength_of_claim(feather, claim_of(stack, entry), owner) * total / sum;
            weights[entry.pixel] = share;
            left_over -= share;
        }
    }
    Claim served = {UINT_MAX, 0, 0, 0};
    for (; left_over > 0; --left_over) {
        Claim next = NO_CLAIM;
        for (int i = stack.cell.first; i < stack.cell.end; ++i) {
            const Entry entry = entry_at(stack, i);
            if (entry.covers) {
                Claim claim = claim_of(stack, entry);
                claim.remainder = strength_of_claim(feather, claim, owner) * total % sum;
                if (outranks(stack, served, claim) && outranks(stack, claim, next)) {
                    next = claim;
                }
            }
        }
        ++weights[next.pixel];
        served = next;
    }
}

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

// Works on the pixels of `part`, a box of the canvas that starts at a multiple of kRowsPerItem.
kernel void share_pixels(struct Space space, int4 part,
                         global const struct LayerBox* restrict boxes,
                         global const int* restrict members, global const uint* restrict coverage,
                         global const uint* restrict areas, global const uint* restrict shared,
                         global const float* restrict depths, float greatest, float width,
                         float power, int total, global ushort* restrict weights,
                         IMAGE(ushort, owners)) {
    const int x = part.x + get_global_id(0);
    const int top = part.y + get_global_id(1) * kRowsPerItem;
    const int bottom = min(top + kRowsPerItem, part.y + part.w) - 1;
    if (x >= part.x + part.z || top > bottom) {
        return;
    }
    Stack stack = {boxes,    members,     coverage, areas, depths,
                   greatest, space.width, x,        top,   cell_at(members, space.width, x, top)};
    give_whole(stack, bottom, total, weights, PASS_IMAGE(owners));

    const uint8 words = *(global const uint8*)(shared + word_index(space, x / kStripWidth, top));
    for (uint rows = lane_bits8(as_int8(words << (31 - x % kStripWidth)) < 0); rows != 0;
         rows &= rows - 1) {
        stack.y = top + lowest_bit(rows);
        ROW(owners, stack.y)[x] = share_overlap(stack, width, power, total, weights);
    }
}
