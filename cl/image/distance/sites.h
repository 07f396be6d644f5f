// Makes the three planes of strip.h, as far as both shapes share it. The mask is packed into bits,
// or with no mask the bits are the input. Then a walk along each row from either side notes the gap
// to the last site that it met.
//
// The includer defines Words, which holds one strip's word of as many rows as a work-item takes.
#pragma once

#include "common/vectors.h"
#include "image/distance/strip.h"

// Bit i is set where byte i is not zero.
INLINE uint nonzero_bytes(ulong bytes) {
    const ulong low_bits = 0x7f7f7f7f7f7f7f7fUL;
    const ulong top_bits = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
    return (uint)(top_bits * 0x0002040810204081UL >> 56);
}

// Whether nonzero_in_strip can read the row.
INLINE bool has_wide_reads(global const uchar* row) {
#ifdef __ENDIAN_LITTLE__
    return FAST_LANE_BITS || (size_t)row % sizeof(ulong2) == 0;
#else
    return false;
#endif
}

INLINE uint nonzero_in_strip(global const uchar* pixels) {
#if FAST_LANE_BITS
    return lane_bits16(load_global_uchar16(pixels) != (uchar)0) |
           lane_bits16(load_global_uchar16(pixels + 16) != (uchar)0) << 16;
#else
    const ulong2 first = ((global const ulong2*)pixels)[0];
    const ulong2 second = ((global const ulong2*)pixels)[1];
    return nonzero_bytes(first.x) | nonzero_bytes(first.y) << 8 | nonzero_bytes(second.x) << 16 |
           nonzero_bytes(second.y) << 24;
#endif
}

INLINE uint nonzero_pixels(global const uchar* pixels, int count) {
    uint word = 0;
    for (int i = 0; i < count; ++i) {
        word |= (uint)(pixels[i] != 0) << i;
    }
    return word;
}

// Fills the bits of row `y` for the strips from `first` up to `end`.
INLINE void pack_strips(IMAGE(const uchar, mask), const struct Space space, bool invert, int y,
                        int first, int end, global uint* restrict bits) {
    global const uchar* row = ROW(mask, min(y, space.height - 1));
    const uint flip = invert ? 0 : UINT_MAX;
    const bool is_padding = y >= space.height;
    const int whole_end =
        !is_padding && has_wide_reads(row) ? min(end, space.width / kStripWidth) : 0;
    int strip = first;
#pragma unroll 4
    for (; strip < whole_end; ++strip) {
        bits[word_index(space, strip, y)] = nonzero_in_strip(row + strip * kStripWidth) ^ flip;
    }
    for (; strip < end; ++strip) {
        // POCL 6 aborts if the loop's result is used in one arm of a condition alone.
        const uint kept = is_padding ? 0 : column_mask(space.width, strip);
        const uint nonzero =
            nonzero_pixels(row + strip * kStripWidth, last_column(space.width, strip) + 1);
        bits[word_index(space, strip, y)] = (nonzero ^ flip) & kept;
    }
}

// A walk along a row keeps the place of the last site that it met. Places count from the side on
// which the walk starts, so one function serves both.
INLINE Words site_after(const struct Space space, bool from_right, int strip, Words word,
                        Words site) {
    const Words column = strip * kStripWidth + 31 - clz(from_right ? word & -word : word);
    return word == 0 ? site : from_right ? space.width - 1 - column : column;
}

// Walks the strips from `first` up to `end` of the rows from `y`, and returns the last site met.
// `gaps` may be null.
INLINE Words walk_strips(const struct Space space, global const uint* restrict bits, int y,
                         int first, int end, bool from_right, Words site,
                         global int* restrict gaps) {
#pragma unroll 4
    for (int step = 0; step < end - first; ++step) {
        const int strip = from_right ? end - 1 - step : first + step;
        const int left = strip * kStripWidth;
        const int start = from_right ? max(space.width - left - kStripWidth, 0) : left;
        const Words word = *(global const Words*)(bits + word_index(space, strip, y));
        if (gaps) {
            const int plane = from_right ? space.strips : 0;
            *(global Words*)(gaps + word_index(space, plane + strip, y)) = start - site;
        }
        site = site_after(space, from_right, strip, word, site);
    }
    return site;
}
