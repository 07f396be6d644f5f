// What the CPU shape needs to write plain loops that become straight vector code, and so to share
// their arithmetic with the GPU shape. A loop runs down a batch of rows, or across a strip's
// columns.
#pragma once

#include "common/vectors.h"
#include "image/distance/space.h"

// The planes of words are padded to whole batches of rows.
enum { kBatchRows = kTileRows };
// How many vectors hold a batch of rows, and a strip's columns.
enum { kPerBatch = kBatchRows / kVectorWords, kPerStrip = kStripWidth / kVectorWords };

// Each stands before a loop whose turns are independent, and has it done in one pass of vectors:
// over the words of a batch of rows, the words of a strip's columns, or their bytes.
// clang-format off
#define VECTORIZE_BATCH                                                                            \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(kVectorWords) interleave_count(kPerBatch)")
#define VECTORIZE_COLUMNS                                                                          \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(kVectorWords) interleave_count(kPerStrip)")
#define VECTORIZE_BYTES                                                                            \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(32) unroll(disable)")
// clang-format on

enum { kHalfStrip = kStripWidth / 2 };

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
