// The tables of dense_cpu.h and near_cpu.h, for the host and the kernels.
#pragma once

#include "image/distance/space.h"

enum {
    // Squares of less than this fit a byte.
    kDenseReach = 16,
    // Two squares of this add up within 16 bits.
    kNearReach = 181,
    // The farthest that a row of a tile is from a row that it tries.
    kMaxNearRise = kNearReach + 2 * kTileRows,
    // A byte of sites has squares for the columns from this many before its first.
    kByteMargin = kStripWidth - 8,
    kSquaresPerByte = 2 * kStripWidth,
    // The farthest that a column is from a site that may be within kDenseReach of its strip.
    kMaxDenseGap = kStripWidth - 1 + kDenseReach,
};

// Squares are held to 255, or to that of kNearReach.
struct NearTables {
    // For each byte of sites, of the gaps from the columns around it.
    unsigned char dense_bytes[256][kSquaresPerByte];
    unsigned short near_bytes[256][kSquaresPerByte];
    // Of the numbers from -kMaxNearRise, each in both halves of a word. A CPU spreads 32 bits over
    // a vector as it loads them, but not 16.
    unsigned int rises[2 * kMaxNearRise + 1];
    // Of the numbers from -kMaxDenseGap.
    unsigned char dense_gaps[2 * kMaxDenseGap + 1];
};
