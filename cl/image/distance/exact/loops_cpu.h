// Loops that become straight vector code, and so share their arithmetic with the GPU's shape.
// It comes before strip.h.
#pragma once

#define VECTORIZED
#include "common/lanes.h"
#include "image/distance/space.h"

// The planes of words are padded to whole batches of rows.
#define BATCH kTileRows

// clang-format off
#define FOR_BATCH(i)                                                                               \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(2)")          \
    for (int i = 0; i < BATCH; ++i)
#define FOR_COLUMNS(x)                                                                             \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(4)")          \
    for (int x = 0; x < kStripWidth; ++x)
#define FOR_BYTES(x)                                                                               \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(32) unroll(disable)")             \
    for (int x = 0; x < kStripWidth; ++x)
// clang-format on

DEFINE_UNALIGNED(global, ushort, 16)

#define HALF_STRIP (kStripWidth / 2)

// A value for each column of a strip.
typedef union {
    ushort16 halves[2];
    ushort columns[kStripWidth];
} Shorts;

INLINE int highest_bit(uint bits) {
    return 31 - (int)clz(bits);
}

// Bit i is set if flag i of a batch is -1.
INLINE uint batch_bits(const int* flags) {
    return lane_bits8(vload8(0, flags)) | lane_bits8(vload8(1, flags)) << 8;
}
