// Picks each pixel's winner on a GPU, and bids for its right pixel. A group takes a tile of a row.
// First its work-items add up the volumes, a chunk of 16 cells each, and note each chunk's least
// sum. Then each takes a pixel, and looks at the cells of two chunks at most.

#include "common/vectors/halves.h"
#include "depth/stereo/winner.h"

enum {
    kChunkCells = 16,
    kTileChunks = kTileCells / kChunkCells,
    // A spare chunk after each pixel spreads the pixels over the banks of local memory.
    kTileSlots = kTileChunks + kTileChunks / 8,
};

// Sums as in gpu/step.h: the even cells of each four, and the odd ones.
typedef struct {
    uint4 even, odd;
} Chunk;

INLINE uint4 lesser_halves4(uint4 a, uint4 b) {
    return (uint4)(lesser_halves(a.x, b.x), lesser_halves(a.y, b.y), lesser_halves(a.z, b.z),
                   lesser_halves(a.w, b.w));
}

INLINE Chunk add_four_paths(global const uint4* first, size_t volume_chunks) {
    uint4 even = 0;
    uint4 odd = 0;
#pragma unroll
    for (int path = 0; path < 4; ++path) {
        const uint4 words = first[path * volume_chunks];
        even += words & 0x00ff00ffu;
        odd +=
            (uint4)(odd_bytes(words.x), odd_bytes(words.y), odd_bytes(words.z), odd_bytes(words.w));
    }
    const uint4 most = in_both_halves(kSaturated);
    const Chunk sums = {lesser_halves4(even, most), lesser_halves4(odd, most)};
    return sums;
}

INLINE uint4 mean_halves4(uint4 a, uint4 b) {
    return (a + b + 0x00010001u) >> 1 & 0x00ff00ffu;
}

// kSaturated in the halves whose cell is not searched. `first` is the first half's.
INLINE uint4 padding_from(Matching matching, int first) {
    const int4 cells = first + (int4)(0, 4, 8, 12);
    return as_uint4(((cells >= matching.cells) & kSaturated) |
                    ((cells + 2 >= matching.cells) & kSaturated << 16));
}

// The chunk of `cell`, whose first path lies at `first`.
INLINE Chunk add_paths(Matching matching, global const uint4* first, size_t volume_chunks,
                       int cell) {
    Chunk sums = add_four_paths(first, volume_chunks);
    if (matching.axes > kDiagonalAxis) {
        const Chunk diagonals = add_four_paths(first + 4 * volume_chunks, volume_chunks);
        sums.even = mean_halves4(sums.even, diagonals.even);
        sums.odd = mean_halves4(sums.odd, diagonals.odd);
    }
    if (cell + kChunkCells > matching.cells) {
        sums.even |= padding_from(matching, cell);
        sums.odd |= padding_from(matching, cell + 1);
    }
    return sums;
}

INLINE int least_in_chunk(Chunk sums) {
    const uint4 four = lesser_halves4(sums.even, sums.odd);
    const uint two = lesser_halves(lesser_halves(four.x, four.y), lesser_halves(four.z, four.w));
    return min(two & 0xffff, two >> 16);
}

INLINE int sum_at(local const uint* words, int cell) {
    return words[cell / 4] >> cell % 4 * 8 & 255;
}

// The least of a chunk's sums, but for the cells from `first` to `last`, above its cell.
INLINE int least_key(local const uint4* chunks, int chunk, int first, int last) {
    const uint4 four = chunks[chunk];
    const uint words[4] = {four.x, four.y, four.z, four.w};
    int least = INT_MAX;
#pragma unroll
    for (int i = 0; i < kChunkCells; ++i) {
        const int cell = chunk * kChunkCells + i;
        const int sum = words[i / 4] >> i % 4 * 8 & 255;
        least = min(least, (cell >= first && cell <= last ? kSaturated : sum) << kCellBits | cell);
    }
    return least;
}

INLINE int pick_winner(Matching matching, local const uint4* chunks, local const int* leasts) {
    const int count = matching.padded_cells / kChunkCells;
    int best = INT_MAX;
    for (int chunk = 0; chunk < count; ++chunk) {
        best = min(best, leasts[chunk] << kCellBits | chunk);
    }
    const int cell = least_key(chunks, best % kMaxCells, 0, -1) % kMaxCells;
    const int below = max(cell - 1, 0);
    const int above = min(cell + 1, matching.cells - 1);
    int rival = min(least_key(chunks, below / kChunkCells, below, above),
                    least_key(chunks, above / kChunkCells, below, above)) >>
                kCellBits;
    for (int chunk = 0; chunk < count; ++chunk) {
        const bool is_near = chunk == below / kChunkCells || chunk == above / kChunkCells;
        rival = min(rival, is_near ? kSaturated : leasts[chunk]);
    }
    local const uint* words = (local const uint*)chunks;
    const Sums sums = {sum_at(words, below), best >> kCellBits, sum_at(words, above), rival};
    return make_winner(matching, cell, sums);
}

GROUP_KERNEL void pick_winners(Matching matching, Band band, global const uint4* restrict volumes,
                               IMAGE(int, winners), IMAGE(int, bids)) {
    local uint4 sums[kTileSlots];
    local int leasts[kTileSlots];
    const uint chunks = matching.padded_cells / kChunkCells;
    const int tile_pixels = kTileCells / matching.padded_cells;
    const int first = get_group_id(0) * tile_pixels;
    const int pixels = min(tile_pixels, matching.width - first);
    const int y = band.top + get_group_id(1);
    global const uint4* tile =
        volumes + volume_place(matching, band, 0, first + kMargin, y) / kChunkCells;
    const size_t volume_chunks = volume_place(matching, band, 1, 0, band.top) / kChunkCells;
    for (uint chunk = local_index(); chunk < pixels * chunks; chunk += GROUP_SIZE) {
        const uint pixel = chunk / chunks;
        const Chunk added = add_paths(matching, tile + chunk, volume_chunks,
                                      (chunk - pixel * chunks) * kChunkCells);
        sums[chunk + pixel] = added.even | added.odd << 8;
        leasts[chunk + pixel] = least_in_chunk(added);
    }
    local_barrier();
    for (int pixel = local_index(); pixel < pixels; pixel += GROUP_SIZE) {
        const int slot = pixel * (chunks + 1);
        const int winner = pick_winner(matching, sums + slot, leasts + slot);
        ROW(winners, y)[first + pixel] = winner;
        const int matched = matched_column(matching, first + pixel, winner % kMaxCells);
        if (matched >= 0) {
            atomic_min(ROW(bids, y) + matched, bid_of(winner));
        }
    }
}
