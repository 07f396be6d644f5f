// A short cut for a tile whose pixels all have a site within kDenseReach. A row of its costs is
// then 32 bytes, and each simply takes the rows around it.
#pragma once

#include "image/distance/exact/loops_cpu.h"
#include "image/distance/exact/near_tables.h"
#include "image/distance/exact/search.h"

// Stands for all costs from here on.
enum { kDenseLimit = 255 };

// A pass over the tile takes this many more rows on each side. It divides kDenseReach - 1.
enum { kRisesPerPass = 3 };

typedef struct __attribute__((aligned(kStripWidth))) {
    uchar rows[kTileRows][kStripWidth];
} DenseTile;

INLINE uchar lesser_byte(uchar a, uchar b) {
    return a < b ? a : b;
}

// The square of each column's gap in row `y`.
INLINE void dense_gap_squares(global const struct NearTables* tables, const Strip strip, int y,
                              uchar* squares) {
    const SiteRow row = site_row(strip, y);
    global const uchar* center = tables->dense_gaps + kMaxDenseGap;
    global const uchar* left = center + min((uint)row.before, (uint)kDenseReach);
    global const uchar* right =
        center - (kStripWidth - 1) - min((uint)row.after, (uint)kDenseReach);
    global const uchar* bytes[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        bytes[i] = tables->dense_bytes[row.bits >> 8 * i & 0xff] + kByteMargin - 8 * i;
    }
    VECTORIZE_BYTES
    for (int x = 0; x < kStripWidth; ++x) {
        const uchar inside = lesser_byte(lesser_byte(bytes[0][x], bytes[1][x]),
                                         lesser_byte(bytes[2][x], bytes[3][x]));
        squares[x] = lesser_byte(inside, lesser_byte(left[x], right[x]));
    }
}

INLINE uchar greatest_byte(const uchar* values) {
    uchar greatest = 0;
    VECTORIZE_BYTES
    for (int x = 0; x < kStripWidth; ++x) {
        greatest = values[x] > greatest ? values[x] : greatest;
    }
    return greatest;
}

// Returns the tile's greatest cost, or kDenseLimit if it is not dense enough. Beyond the image's
// edge its last row repeats, which can never be nearer than that row itself.
INLINE int search_dense(global const struct NearTables* tables, const Strip strip, int height,
                        int top, DenseTile* best) {
    uchar squares[kTileRows + 2 * kDenseReach][kStripWidth] __attribute__((aligned(kStripWidth)));
    uchar(*across)[kStripWidth] = squares + kDenseReach;
    for (int i = 0; i < kTileRows; ++i) {
        dense_gap_squares(tables, strip, top + i, across[i]);
        VECTORIZE_BYTES
        for (int x = 0; x < kStripWidth; ++x) {
            best->rows[i][x] = across[i][x];
        }
    }
#pragma unroll 1
    for (int first = 1;; first += kRisesPerPass) {
        const int end = first + kRisesPerPass;
        for (int i = 1 - end; i <= -first; ++i) {
            dense_gap_squares(tables, strip, max(top + i, 0), across[i]);
        }
        for (int i = kTileRows - 1 + first; i < kTileRows - 1 + end; ++i) {
            dense_gap_squares(tables, strip, min(top + i, height - 1), across[i]);
        }
        uchar worst[kStripWidth] = {0};
#pragma unroll
        for (int i = 0; i < kTileRows; ++i) {
            VECTORIZE_BYTES
            for (int x = 0; x < kStripWidth; ++x) {
                uchar cost = best->rows[i][x];
#pragma unroll
                for (int more = 0; more < kRisesPerPass; ++more) {
                    const int rise = first + more;
                    const uchar gap = lesser_byte(across[i - rise][x], across[i + rise][x]);
                    const uchar sum = gap + (uchar)(rise * rise);
                    cost = lesser_byte(cost, sum < gap ? kDenseLimit : sum);
                }
                best->rows[i][x] = cost;
                worst[x] = cost > worst[x] ? cost : worst[x];
            }
        }
        const int greatest = greatest_byte(worst);
        if (greatest <= end * end) {
            return greatest;
        }
    }
}
