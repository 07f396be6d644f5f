// A pixel's winner, the first cell with the least sum, in one word.
#pragma once

#include "depth/stereo/layout.h"

enum {
    // From the low end: the cell, and its sum. The two are its bid for the right pixel.
    kBidBits = kCellBits + 8,
    // Then the sub-pixel offset, from 0 for half a pixel less to kSubSteps for half a pixel more.
    kSubSteps = 16,
    kOffsetBits = 5,
    // No rival is close.
    kUniqueBit = kBidBits + kOffsetBits,
    // The rivals cost over twice as much.
    kClearBit,
};

// The sums of a winner, of the cells beside it, and the least of all other cells.
typedef struct {
    int below, own, above;
    int rival;
} Sums;

// Where two lines of opposite slope through the three sums meet. Census costs have that shape.
INLINE int sub_pixel_offset(Sums sums) {
    const int rise = max(max(sums.below, sums.above) - sums.own, 1);
    return (uint)(kSubSteps * (sums.below - sums.above + rise) + rise) / (uint)(2 * rise);
}

INLINE int make_winner(Matching matching, int cell, Sums sums) {
    const int offset = sub_pixel_offset(sums);
    const bool has_both_sides = cell > 0 && cell < matching.cells - 1;
    const int is_unique =
        sums.rival * (kUniquenessSteps - matching.uniqueness) > sums.own * kUniquenessSteps;
    const int is_clear = sums.rival > 2 * sums.own;
    return cell | sums.own << kCellBits | (has_both_sides ? offset : kSubSteps / 2) << kBidBits |
           is_unique << kUniqueBit | is_clear << kClearBit;
}

INLINE int bid_of(int winner) {
    return winner & ((1 << kBidBits) - 1);
}

// The column of the right picture that a cell of column `x` meets, or -1.
INLINE int matched_column(Matching matching, int x, int cell) {
    const int column = x - matching.min_disparity - cell;
    return column >= 0 && column < matching.width ? column : -1;
}
