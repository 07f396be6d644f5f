// A short cut for a tile whose pixels all have a site within kNearReach. Its costs fit 16 bits, and
// trying a row, in two vectors, is then cheaper than finding a rival that could rule it out.
#pragma once

#include "image/distance/exact/loops_cpu.h"
#include "image/distance/exact/near_tables.h"
#include "image/distance/exact/search.h"

// Stands for all costs from here on.
enum { kNearLimit = kNearReach * kNearReach };

typedef struct {
    Shorts rows[kTileRows];
} NearTile;

// The square of each column's gap in row `y`.
INLINE Shorts gap_squares(global const struct NearTables* tables, const Strip strip, int y) {
    const ushort16 lanes = (ushort16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const SiteRow row = site_row(strip, y);
    const ushort before = min(row.before, (int)kNearReach);
    const ushort after = min(row.after, (int)kNearReach);
    Shorts across;
#pragma unroll
    for (int side = 0; side < 2; ++side) {
        const ushort16 columns = lanes + (ushort)(side * kHalfStrip);
        const ushort16 gap = min(before + columns, after + ((ushort)(kStripWidth - 1) - columns));
        ushort16 least = gap * gap;
#pragma unroll
        for (int bit = 0; bit < kStripWidth; bit += 8) {
            global const ushort* byte = tables->near_bytes[row.bits >> bit & 0xff];
            least = min(least, load_global_ushort16(byte + kByteMargin + side * kHalfStrip - bit));
        }
        across.halves[side] = least;
    }
    return across;
}

INLINE int worst_in_row(const Shorts* row) {
    return greatest_lane16(max(row->halves[0], row->halves[1]));
}

// Bit i is set if row start + i has a site fewer than `reach` columns from the strip.
INLINE uint rows_within(const Strip strip, int start, int reach) {
    const int word = strip.start + start;
    const int16 outside = min(*(global const int16*)(strip.before + word),
                              *(global const int16*)(strip.after + word));
    const int16 within = (outside & (*(global const uint16*)(strip.bits + word) == 0)) < reach;
    return lane_bits8(within.lo) | lane_bits8(within.hi) << 8;
}

INLINE void try_near_row(global const struct NearTables* tables, const Shorts across, int rise,
                         NearTile* best) {
    global const uint* rises = tables->rises + kMaxNearRise + rise;
#pragma unroll 8
    for (int i = 0; i < kTileRows; ++i) {
        const ushort16 square = as_ushort16((uint8)rises[i]);
        best->rows[i].halves[0] = min(best->rows[i].halves[0], across.halves[0] + square);
        best->rows[i].halves[1] = min(best->rows[i].halves[1], across.halves[1] + square);
    }
}

// Whether sites `rise` rows from a row of the tile would take any of its pixels.
INLINE bool takes_any(const Shorts across, int rise, const Shorts* best) {
    const ushort square = min(rise * rise, (int)kNearLimit);
    const short16 takes = (across.halves[0] + square < best->halves[0]) |
                          (across.halves[1] + square < best->halves[1]);
    return lane_bits16(as_char16(takes.lo | takes.hi)) != 0;
}

// Takes the rows below the tile (`step` 1) or above it (-1). Their sites win in the
// tile's nearest row or nowhere.
INLINE void take_outer_rows(global const struct NearTables* tables, const Strip strip, int top,
                            Rows rows, int step, NearTile* best) {
    const int edge = row_in_turn(step, 0);
    int worst = worst_in_row(best->rows + edge);
    int start = top + step * kBatchRows;
    for (int rise = 1;
         rise * rise < worst && (step > 0 ? start <= rows.last : start + kBatchRows > rows.first);
         rise += kBatchRows, start += step * kBatchRows) {
        const int reach = (int)native_sqrt((float)(worst - rise * rise)) + 2;
        for (uint batch = rows_within(strip, start, reach); batch != 0;) {
            const int bit = step > 0 ? lowest_bit(batch) : highest_bit(batch);
            const Shorts across = gap_squares(tables, strip, start + bit);
            if (takes_any(across, top + edge - (start + bit), best->rows + edge)) {
                try_near_row(tables, across, top - (start + bit), best);
                worst = worst_in_row(best->rows + edge);
            }
            batch ^= 1u << bit;
        }
    }
}

// Returns the tile's greatest cost, or kNearLimit if it is not near enough.
INLINE int search_near(global const struct NearTables* tables, const Strip strip, int top,
                       Rows rows, NearTile* best) {
    for (int i = 0; i < kTileRows; ++i) {
        best->rows[i].halves[0] = best->rows[i].halves[1] = (ushort16)(kNearLimit);
    }
    for (uint batch = rows_within(strip, top, kNearReach); batch != 0; batch &= batch - 1) {
        const int row = lowest_bit(batch);
        try_near_row(tables, gap_squares(tables, strip, top + row), -row, best);
    }
    take_outer_rows(tables, strip, top, rows, -1, best);
    take_outer_rows(tables, strip, top, rows, 1, best);
    ushort16 worst = 0;
    for (int i = 0; i < kTileRows; ++i) {
        worst = max(worst, max(best->rows[i].halves[0], best->rows[i].halves[1]));
    }
    return greatest_lane16(worst);
}
