// Turns a mask into one bit a pixel, strip by strip.

#include "common/lanes.h"
#include "voronoi/strip.h"

// Bit i is set where byte i is not zero.
INLINE uint nonzero_bytes(ulong bytes) {
    const ulong low_bits = 0x7f7f7f7f7f7f7f7fUL;
    const ulong top_bits = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
    return (uint)(top_bits * 0x0002040810204081UL >> 56);
}

INLINE uint nonzero_pixels(global const uchar* pixels, int count) {
#if X86_LANES
    if (count == kStripWidth) {
        return lane_bits16(vload16(0, pixels) != (uchar)0) |
               lane_bits16(vload16(1, pixels) != (uchar)0) << 16;
    }
#elif defined(__ENDIAN_LITTLE__)
    if (count == kStripWidth && (size_t)pixels % sizeof(ulong2) == 0) {
        const ulong2 first = ((global const ulong2*)pixels)[0];
        const ulong2 second = ((global const ulong2*)pixels)[1];
        return nonzero_bytes(first.x) | nonzero_bytes(first.y) << 8 |
               nonzero_bytes(second.x) << 16 | nonzero_bytes(second.y) << 24;
    }
#endif
    uint word = 0;
    for (int i = 0; i < count; ++i) {
        word |= (uint)(pixels[i] != 0) << i;
    }
    return word;
}

INLINE void pack_word(IMAGE(const uchar, mask), const struct Space space, bool invert, int strip,
                      int y, global uint* restrict bits) {
    uint word = 0;
    if (y < space.height) {
        const uint nonzero =
            nonzero_pixels(ROW(mask, y) + strip * kStripWidth, last_column(space.width, strip) + 1);
        word = invert ? nonzero : ~nonzero & column_mask(space.width, strip);
    }
    bits[word_index(space, strip, y)] = word;
}

// Neighbouring work-items take kRowsPerSector rows of one strip and then the next strip, so that
// both their reads and their writes fill whole sectors of memory.
kernel void pack_words(IMAGE(const uchar, mask), struct Space space, int invert,
                       global uint* restrict bits) {
    const int strip = get_global_id(0) / kRowsPerSector;
    const int y = get_global_id(1) * kRowsPerSector + get_global_id(0) % kRowsPerSector;
    if (strip < space.strips && y < space.strip_pitch) {
        pack_word(PASS_IMAGE(mask), space, invert, strip, y, bits);
    }
}

// A work-item takes the rows of one row of tiles.
TASK_KERNEL void pack_rows(IMAGE(const uchar, mask), struct Space space, int invert,
                           global uint* restrict bits) {
    const int top = get_global_id(0) * kTileRows;
    for (int y = top; y < top + kTileRows; ++y) {
        for (int strip = 0; strip < space.strips; ++strip) {
            pack_word(PASS_IMAGE(mask), space, invert, strip, y, bits);
        }
    }
}

// Each work-item of find_gaps takes ROWS rows: 1, or 16 as a vector.
#if ROWS == 1
typedef int Rows;
#define LOAD_ROWS(words) (int)*(words)
#define STORE_ROWS(value, words) *(words) = (value)
#else
typedef int16 Rows;
#define LOAD_ROWS(words) as_int16(vload16(0, words))
#define STORE_ROWS(value, words) vstore16(value, 0, words)
#endif

// Walks the strips from one side, and returns the position of the last site met. Positions count
// from that side, so one walk serves both. `gaps` may be null.
INLINE Rows walk(const struct Space space, global const uint* restrict bits, bool from_right,
                 Rows site, global int* restrict gaps) {
#pragma unroll 8
    for (int step = 0; step < space.strips; ++step) {
        const int strip = from_right ? space.strips - 1 - step : step;
        const int left = strip * kStripWidth;
        const int start = from_right ? max(space.width - left - kStripWidth, 0) : left;
        const Rows word = LOAD_ROWS(bits + word_index(space, strip, 0));
        if (gaps) {
            STORE_ROWS(start - site, gaps + word_index(space, strip, 0));
        }
        const Rows column = left + 31 - clz(from_right ? word & -word : word);
        site = word == 0 ? site : from_right ? space.width - 1 - column : column;
    }
    return site;
}

INLINE void find_side(const struct Space space, global const uint* bits, bool from_right,
                      global int* gaps) {
    Rows site = -NO_GAP;
    if (space.period != 0) {
        site = walk(space, bits, from_right, site, 0) - space.period;
    }
    walk(space, bits, from_right, site, gaps);
}

// Fills the planes `before` and `after` of strip.h.
GROUP_KERNEL void find_gaps(struct Space space, global const uint* restrict bits,
                            global int* restrict gaps) {
    const int y = get_global_id(0) * ROWS;
    if (y >= space.height) {
        return;
    }
    if (get_group_id(1) == 0) {
        find_side(space, bits + y, false, gaps + y);
    } else {
        find_side(space, bits + y, true, gaps + word_index(space, space.strips, y));
    }
}
