// Turns a layer's alpha, or its grey, into one bit a pixel. A work-item packs one row of a strip.

#include "common/picture.h"
#include "common/vectors.h"
#include "image/seams/coverage.h"

INLINE bool is_covered(Channel alpha) {
#if PICTURE_BITS == 32
    return alpha >= 0.5f;
#else
    return alpha >> (PICTURE_BITS - 1);
#endif
}

INLINE uint covered_pixels(global const Channel* pixels, int count) {
    uint word = 0;
    for (int i = 0; i < count; ++i) {
        word |= (uint)is_covered(pixels[(i + 1) * PICTURE_CHANNELS - 1]) << i;
    }
    return word;
}

// By shifts, since Intel's compiler would keep a union in memory.
INLINE Channel channel_in(uint4 words, int index) {
    const int bit = index * PICTURE_BITS;
    const uint word = bit < 32 ? words.x : bit < 64 ? words.y : bit < 96 ? words.z : words.w;
#if PICTURE_BITS == 32
    return as_float(word);
#else
    return word >> bit % 32;
#endif
}

// As covered_pixels for a whole strip, with wide reads.
INLINE uint covered_aligned_pixels(global const uint4* pixels) {
    enum { kPerRead = sizeof(uint4) / sizeof(Channel) / PICTURE_CHANNELS };
    uint word = 0;
#pragma unroll
    for (int read = 0; read < kStripWidth / kPerRead; ++read) {
#if FAST_LANE_BITS && PICTURE_BITS == 8 && PICTURE_CHANNELS == 1
        word |= lane_bits16(as_char16(pixels[read])) << read * kPerRead;
#elif FAST_LANE_BITS && PICTURE_BITS == 8
        word |= lane_bits8((int8)(as_int4(pixels[read]), (int4)0)) << read * kPerRead;
#else
        const uint4 whole = pixels[read];
#pragma unroll
        for (int i = 0; i < kPerRead; ++i) {
            const Channel alpha = channel_in(whole, (i + 1) * PICTURE_CHANNELS - 1);
            word |= (uint)is_covered(alpha) << (read * kPerRead + i);
        }
#endif
    }
    return word;
}

// Neighbouring work-items take kRowsPerSector rows of one strip and then the next strip.
kernel void pack_coverage(PICTURE(picture), struct LayerBox box, global uint* restrict coverage) {
    const int strip = get_global_id(0) / kRowsPerSector;
    const int y = get_global_id(1) * kRowsPerSector + get_global_id(0) % kRowsPerSector;
    if (strip * kStripWidth >= box.width || y >= box.strip_pitch) {
        return;
    }
    global const Channel* pixels = ROW(picture, y) + strip * kStripWidth * PICTURE_CHANNELS;
    const int count = y < box.height ? last_column(box.width, strip) + 1 : 0;
    coverage[box.first_word + strip * box.strip_pitch + y] =
        count == kStripWidth && (size_t)pixels % sizeof(uint4) == 0
            ? covered_aligned_pixels((global const uint4*)pixels)
            : covered_pixels(pixels, count);
}
