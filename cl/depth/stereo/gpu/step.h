// One step of a path on a GPU. The group shares out a pixel's PADDED_CELLS cells: each work-item
// holds consecutive ones in its registers, two to a word.
#pragma once

#include "common/collectives/neighbors.h"
#include "common/vectors/halves.h"
#include "common/vectors/streams.h"
#include "depth/stereo/layout.h"

// A work-item's cells, and the same in fours.
enum { kOwnCells = PADDED_CELLS / GROUP_SIZE, kQuads = kOwnCells / 4 };

// In a tiny group the cells are too many for registers.
#if PADDED_CELLS / GROUP_SIZE <= 32
#define UNROLL_QUADS _Pragma("unroll")
#else
#define UNROLL_QUADS _Pragma("nounroll")
#endif

// Cells 0 and 2 of each four, and cells 1 and 3. Most neighbours are thus in the other word.
typedef struct {
    uint even[kQuads];
    uint odd[kQuads];
} Cells;

// What a work-item needs at every step.
typedef struct {
    Cells padding;               // kSaturated in the cells that are not searched, else 0
    uint wall_below, wall_above; // the same for the neighbours beyond both ends
    uint small_penalty;
    local Exchange* exchange;
} Walker;

INLINE uint padding_of(Matching matching, int cell) {
    return (cell >= matching.cells ? kSaturated : 0) |
           (cell + 2 >= matching.cells ? kSaturated << 16 : 0);
}

INLINE void start_walker(Matching matching, local Exchange* exchange, Walker* walker) {
    const int item = local_index();
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; ++quad) {
        walker->padding.even[quad] = padding_of(matching, item * kOwnCells + 4 * quad);
        walker->padding.odd[quad] = padding_of(matching, item * kOwnCells + 4 * quad + 1);
    }
    walker->wall_below = item == 0 ? in_both_halves(kSaturated) : 0;
    walker->wall_above = item == GROUP_SIZE - 1 ? in_both_halves(kSaturated) : 0;
    walker->small_penalty = in_both_halves(matching.small_penalty);
    walker->exchange = exchange;
    open_exchange(exchange);
}

// The features that a work-item needs for a block of pixels.
typedef struct {
    uint left[kBlockPixels];
    uint penalties[kBlockPixels];
    uint right[kOwnCells + kBlockPixels];
} Block;

INLINE void load_four(global const uint* from, bool is_aligned, uint* to) {
    const uint4 four = is_aligned ? *(global const uint4*)from : vload4(0, from);
    to[0] = four.x;
    to[1] = four.y;
    to[2] = four.z;
    to[3] = four.w;
}

// A block's features, with the first right word that the work-item needs.
INLINE Features block_at(Matching matching, Features features, int path, int column, int y) {
    const size_t place = place_of(matching, column, y);
    const Features at = {features.left + place,
                         features.right + (size_t)y * right_columns(matching) + column +
                             (GROUP_SIZE - 1 - local_index()) * kOwnCells,
                         features.penalties + penalty_image(matching, path) + place};
    return at;
}

INLINE Features moved_by(Matching matching, Features at, int columns, int rows) {
    const int words = rows * matching.columns + columns;
    const Features moved = {at.left + words, at.right + (words + rows * PADDED_CELLS),
                            at.penalties + words};
    return moved;
}

// `is_aligned` promises that the block's column is a multiple of four.
INLINE void load_block(Features at, bool is_aligned, Block* block) {
    load_four(at.left, is_aligned, block->left);
    load_four(at.penalties, is_aligned, block->penalties);
    UNROLL_QUADS
    for (int quad = 0; quad <= kQuads; ++quad) {
        load_four(at.right + 4 * quad, is_aligned, block->right + 4 * quad);
    }
}

INLINE void fetch_block_ahead(Features at) {
    fetch_ahead(at.left);
    fetch_ahead(at.penalties);
    fetch_ahead(at.right);
}

// A right word outside the picture lacks the top bit, and costs its own bits.
INLINE uint cost_of(const Block* block, int pixel, int cell) {
    const uint right = block->right[kOwnCells + pixel - cell];
    return popcount((block->left[pixel] & as_uint(as_int(right) >> 31)) ^ right);
}

// Of a cell, and of the next but one.
INLINE uint costs_of(const Block* block, int pixel, int cell) {
    return cost_of(block, pixel, cell) + (cost_of(block, pixel, cell + 2) << 16);
}

// least_of gives a work-item's least cell, in both halves. excess_of gives what the cheapest way
// into each of two cells costs more than the cheapest into any.
#if PACKED_MINIMA

INLINE uint least_of(const Cells* cells) {
    uint least = lesser_halves(cells->even[0], cells->odd[0]);
    UNROLL_QUADS
    for (int quad = 1; quad < kQuads; ++quad) {
        least = lesser_halves(least, lesser_halves(cells->even[quad], cells->odd[quad]));
    }
    return lesser_halves(least, straddle_halves(least, least));
}

INLINE uint excess_of(uint below, uint own, uint above, uint least, uint small, uint large) {
    return lesser_halves(lesser_halves(lesser_halves(below, above) + small, own) - least, large);
}

#else

// The lesser of two whole words has the lesser upper half, so only the lower ones are unpacked.
enum { kLowerHalf = 0xffff };

INLINE uint least_of(const Cells* cells) {
    uint upper = UINT_MAX;
    uint lower = UINT_MAX;
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; ++quad) {
        upper = min(upper, min(cells->even[quad], cells->odd[quad]));
        lower = min(lower, min(cells->even[quad] & kLowerHalf, cells->odd[quad] & kLowerHalf));
    }
    return in_both_halves(min(upper >> 16, lower));
}

// No cell is below `least`, so a lower half never borrows from the upper one.
INLINE uint word_excess(uint below, uint own, uint above, uint least, uint small, uint large) {
    return min(min(min(below, above) + small, own) - least, large);
}

INLINE uint excess_of(uint below, uint own, uint above, uint least, uint small, uint large) {
    const uint mask = kLowerHalf;
    return (word_excess(below, own, above, least, small, large) & ~mask) |
           word_excess(below & mask, own & mask, above & mask, least & mask, small & mask,
                       large & mask);
}

#endif

// Takes `totals` on to a pixel of the block. `kept` gets a byte for each cell: a forward path's
// total, or a backward path's excess, so that each axis counts the cost once.
INLINE void take_step(const Walker* walker, const Block* block, int pixel, int path, Cells* totals,
                      uint* kept) {
    const Exchanged others =
        group_exchange(totals->odd[kQuads - 1], totals->even[0], least_of(totals), walker->exchange,
                       pixel % kExchangeTurns);
    const uint small = walker->small_penalty;
    const uint large = in_both_halves(penalty_of_path(block->penalties[pixel], path));
    uint before = others.below | walker->wall_below;
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; ++quad) {
        const uint even = totals->even[quad];
        const uint odd = totals->odd[quad];
        const uint after =
            quad + 1 < kQuads ? totals->even[quad + 1] : others.above | walker->wall_above;
        const uint even_excess =
            excess_of(straddle_halves(before, odd), even, odd, others.least, small, large);
        const uint odd_excess =
            excess_of(even, odd, straddle_halves(even, after), others.least, small, large);
        before = odd;
        totals->even[quad] =
            even_excess + costs_of(block, pixel, 4 * quad) + walker->padding.even[quad];
        totals->odd[quad] =
            odd_excess + costs_of(block, pixel, 4 * quad + 1) + walker->padding.odd[quad];
        // Only padding overflows a byte, and only into more padding.
        kept[quad] = path % 2 == 0 ? interleave_bytes(totals->even[quad], totals->odd[quad])
                                   : interleave_bytes(even_excess, odd_excess);
    }
}

// Stores a work-item's bytes among a pixel's.
INLINE void store_cells(const uint* words, global uchar* pixel) {
    global uint* own = (global uint*)pixel + local_index() * kQuads;
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; quad += kQuads % 2 == 0 ? 2 : 1) {
        if (kQuads % 2 == 0) {
            stream_two_words(words[quad], words[(quad + 1) % kQuads], own + quad);
        } else {
            stream_word(words[quad], own + quad);
        }
    }
}

INLINE void save_totals(const Cells* totals, global uchar* pixel) {
    uint words[kQuads];
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; ++quad) {
        words[quad] = interleave_bytes(totals->even[quad], totals->odd[quad]);
    }
    store_cells(words, pixel);
}

// What save_totals left at `place`, or zeros if `saved` is null.
INLINE void resume_totals(const Walker* walker, global const uchar* saved, size_t place,
                          Cells* totals) {
    UNROLL_QUADS
    for (int quad = 0; quad < kQuads; ++quad) {
        const uint word =
            saved ? ((global const uint*)(saved + place))[local_index() * kQuads + quad] : 0;
        totals->even[quad] = even_bytes(word) | walker->padding.even[quad];
        totals->odd[quad] = odd_bytes(word) | walker->padding.odd[quad];
    }
}
