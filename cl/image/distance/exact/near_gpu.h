// A short cut for a tile that holds sites. Most rows around it would pass the sieve, so each column
// simply takes them, a few at a time, until they are further away than what it has found.
#pragma once

#include "image/distance/exact/search.h"

// With a site in the tile, none with a wider gap than this can be the nearest.
enum { kNearGap = 2 * kStripWidth };

// Rows are read, and take their turns, this many at a time.
enum { kBlockRows = 4 };

// With sites in fewer of the tile's blocks, the sieve is quicker.
enum { kDenseBlocks = 2 };

INLINE bool has_near_sites(const Strip strip, Rows tile) {
    const uint16 words = tile_words(strip.bits + strip.start, tile);
    const int4 blocks = (words.s048c | words.s159d | words.s26ae | words.s37bf) != 0;
    return -(blocks.x + blocks.y + blocks.z + blocks.w) >= kDenseBlocks;
}

// The squares of the column's gaps in the block of rows from `y`.
INLINE void read_block(const Strip strip, int y, int column, int* across) {
    const int word = strip.start + y;
    uint bits[kBlockRows];
    int before[kBlockRows], after[kBlockRows];
    vstore4(*(global const uint4*)(strip.bits + word), 0, bits);
    vstore4(*(global const int4*)(strip.before + word), 0, before);
    vstore4(*(global const int4*)(strip.after + word), 0, after);
#pragma unroll
    for (int i = 0; i < kBlockRows; ++i) {
        const SiteRow row = {bits[i], before[i], after[i], strip.last};
        const int gap = min(gap_at(row, column), (int)kNearGap);
        across[i] = gap * gap;
    }
}

// Offers a block of sites to the tile's block `first`. The sites' first row is the tile's `row`.
INLINE void offer_block(const int* across, int row, int first, Cost* best) {
#pragma unroll
    for (int i = first; i < first + kBlockRows; ++i) {
#pragma unroll
        for (int from = 0; from < kBlockRows; ++from) {
            best[i] = min(best[i], (Cost)(across[from] + (row + from - i) * (row + from - i)));
        }
    }
}

// Each block of the tile takes its own rows first, then those one block away, and so on.
INLINE void take_own_rows(const Strip strip, int top, int column, Cost* best) {
    int across[kTileRows];
#pragma unroll
    for (int row = 0; row < kTileRows; row += kBlockRows) {
        read_block(strip, top + row, column, across + row);
        offer_block(across + row, row, row, best);
    }
#pragma unroll
    for (int apart = kBlockRows; apart < kTileRows; apart += kBlockRows) {
        if (apart == 2 * kBlockRows) {
            Cost worst = 0;
#pragma unroll
            for (int i = 0; i < kTileRows; ++i) {
                worst = max(worst, best[i]);
            }
            if (worst <= (kBlockRows + 1) * (kBlockRows + 1)) {
                return;
            }
        }
#pragma unroll
        for (int row = apart; row < kTileRows; row += kBlockRows) {
            offer_block(across + row, row, row - apart, best);
            offer_block(across + row - apart, row - apart, row, best);
        }
    }
}

// Takes the rows below the tile (`step` 1) or above it (-1). A site that does not win a pixel wins
// none further from it.
INLINE void take_outer_rows(const struct Space space, const Strip strip, int top, int column,
                            int step, Cost* best) {
    const int edge = row_in_turn(step, 0);
    int row = step > 0 ? kTileRows : -kBlockRows;
    for (int rise = 1; rise * rise < best[edge] && (uint)(top + row) < (uint)space.height;
         rise += kBlockRows, row += step * kBlockRows) {
        int across[kBlockRows];
        read_block(strip, top + row, column, across);
#pragma unroll
        for (int turn = 0; turn < kTileRows; turn += kBlockRows) {
            const int last = row_in_turn(step, turn + kBlockRows - 1);
            const Cost before = best[last];
            offer_block(across, row, last & -kBlockRows, best);
            if (best[last] == before) {
                break;
            }
        }
    }
}

// `best` starts at kNoCost.
INLINE void search_near(const struct Space space, const Strip strip, int top, int column,
                        Cost* best) {
    take_own_rows(strip, top, column, best);
    take_outer_rows(space, strip, top, column, 1, best);
    take_outer_rows(space, strip, top, column, -1, best);
}
