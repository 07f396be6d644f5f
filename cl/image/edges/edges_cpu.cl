// Finds the edge pixels on a CPU. A task streams down one tile in vectors, and keeps only the last
// few rows of each stage: levels, blurred levels and the gradient's magnitude. After non-maximum
// suppression it measures each row's edge pixels, eight at a time.

#define LANES 8
#include "image/edges/threshold.h"

enum {
    kShortLanes = 16, // in a vector of 16-bit levels
    // Entry i of a stored row belongs to column i - kMargin of the tile.
    kMargin = kShortLanes,
    kStride = kCpuTileWidth + 3 * kMargin,
    // The rows of each ring: a power of two that holds what the next stage reads.
    kLevelRows = 8,
    kBlurredRows = 4,
    kMagnitudeRows = 4,
};

typedef struct {
    ushort levels[kLevelRows][kColors][kStride];
    ushort columns[kStride]; // one colour of one row, blurred down the columns only
    ushort blurred[kBlurredRows][kColors][kStride];
    int magnitude[kMagnitudeRows][kStride];
} Rings;

// Where a ring of `length` rows keeps the tile's row `y`, which may be negative.
INLINE size_t slot_of(int y, size_t length) {
    return y & (length - 1);
}

INLINE const ushort* level_row(const Rings* rings, int y, int color) {
    return rings->levels[slot_of(y, kLevelRows)][color];
}

INLINE const ushort* blurred_row(const Rings* rings, int y, int color) {
    return rings->blurred[slot_of(y, kBlurredRows)][color];
}

INLINE const int* magnitude_row(const Rings* rings, int y) {
    return rings->magnitude[slot_of(y, kMagnitudeRows)];
}

INLINE void load_pixel(global const Channel* row, int x, ushort (*levels)[kStride], int i) {
    const int3 pixel = read_levels(row, x);
    levels[0][i] = pixel.x;
#if PICTURE_CHANNELS > 1
    levels[1][i] = pixel.y;
    levels[2][i] = pixel.z;
#endif
}

INLINE void load_pixels(global const Channel* row, int x, ushort (*levels)[kStride], int i) {
#if PICTURE_BITS == 8 && PICTURE_CHANNELS == 3
    global const uchar* bytes = row + (size_t)x * 3;
    const uchar16 a = load_global_uchar16(bytes);
    const uchar16 b = load_global_uchar16(bytes + 16);
    const uchar16 c = load_global_uchar16(bytes + 32);
    const uchar16 first = (uchar16)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd);
    const uchar16 second = (uchar16)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se);
    const uchar16 third = (uchar16)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf);
    store_private_ushort16(convert_ushort16(first) << 4, levels[PICTURE_RED] + i);
    store_private_ushort16(convert_ushort16(second) << 4, levels[1] + i);
    store_private_ushort16(convert_ushort16(third) << 4, levels[2 - PICTURE_RED] + i);
#elif PICTURE_BITS == 8 && PICTURE_CHANNELS == 1
    store_private_ushort16(convert_ushort16(load_global_uchar16(row + x)) << 4, levels[0] + i);
#else
    for (int lane = 0; lane < kShortLanes; ++lane) {
        load_pixel(row, x + lane, levels, i + lane);
    }
#endif
}

// Each stage fills the tile's `span` columns and a vector more, starting as far left as the next
// stage reads.
INLINE void load_row(global const Channel* row, global const Channel* later_row, int width,
                     int left, int span, ushort (*levels)[kStride]) {
    for (int i = -kHalo; i < span + kShortLanes - kHalo; i += kShortLanes) {
        if (left + i >= 0 && i + kShortLanes <= width - left) {
            prefetch_for_reading(later_row + (size_t)(left + i) * PICTURE_CHANNELS);
            load_pixels(row, left + i, levels, kMargin + i);
        } else {
            for (int lane = i; lane < i + kShortLanes; ++lane) {
                load_pixel(row, left + clamp(lane, -left, width - left - 1), levels,
                           kMargin + lane);
            }
        }
    }
}

INLINE ushort16 binomial(const ushort* a, const ushort* b, const ushort* c, const ushort* d,
                         const ushort* e) {
    const ushort16 middle = load_private_ushort16(c);
    return load_private_ushort16(a) + load_private_ushort16(e) +
           ((load_private_ushort16(b) + middle + load_private_ushort16(d)) << 2) + (middle << 1);
}

INLINE void blur_row(Rings* rings, int y, int span) {
    for (int color = 0; color < kColors; ++color) {
        for (int i = kMargin - kHalo; i < kMargin + span + kShortLanes - kHalo; i += kShortLanes) {
            const ushort16 sum =
                binomial(level_row(rings, y - 2, color) + i, level_row(rings, y - 1, color) + i,
                         level_row(rings, y, color) + i, level_row(rings, y + 1, color) + i,
                         level_row(rings, y + 2, color) + i);
            store_private_ushort16(sum >> kColumnShift, rings->columns + i);
        }
        for (int i = kMargin - 2; i < kMargin + span + kShortLanes - 2; i += kShortLanes) {
            const ushort* at = rings->columns + i;
            const ushort16 sum = binomial(at - 2, at - 1, at, at + 1, at + 2);
            store_private_ushort16(sum >> kRowShift,
                                   rings->blurred[slot_of(y, kBlurredRows)][color] + i);
        }
    }
}

// The central differences in the direction (dx, dy), for the eight entries from `i` on.
INLINE int8 difference(const Rings* rings, int color, int y, int i, int dx, int dy) {
    const ushort8 after = load_private_ushort8(blurred_row(rings, y + dy, color) + i + dx);
    const ushort8 before = load_private_ushort8(blurred_row(rings, y - dy, color) + i - dx);
    return convert_int8(as_short8(after - before));
}

INLINE Slope slope_at(const Rings* rings, int y, int i, int dx, int dy) {
    return (Slope){difference(rings, 0, y, i, dx, dy), difference(rings, kColors / 2, y, i, dx, dy),
                   difference(rings, kColors - 1, y, i, dx, dy)};
}

INLINE void measure_row(Rings* rings, int y, int span) {
    for (int i = kMargin - 1; i < kMargin + span + 1; i += 8) {
        store_private_int8(magnitude_of(slope_at(rings, y, i, 1, 0), slope_at(rings, y, i, 0, 1)),
                           rings->magnitude[slot_of(y, kMagnitudeRows)] + i);
    }
}

INLINE Stencil stencil_at(const Rings* rings, int y, int i) {
    const int* at = magnitude_row(rings, y) + i;
    return (Stencil){load_private_int8(at), load_private_int8(at - 1), load_private_int8(at + 1),
                     load_private_int8(magnitude_row(rings, y - 1) + i),
                     load_private_int8(magnitude_row(rings, y + 1) + i)};
}

// The edge pixels among the kRunLength from column `x`, as bits. Also appends their columns.
INLINE ulong find_peaks(const Rings* rings, int y, int x, int width, int least, int* peaks,
                        int* count) {
    ulong mask = 0;
    for (int bit = 0; bit < kRunLength; bit += 8) {
        const Stencil at = stencil_at(rings, y, kMargin + x + bit);
        const int8 columns = x + bit + LANE_NUMBERS;
        const uint bits = lane_bits8(is_edge(at, least) & (columns < width));
        store_private_int8(pack_lanes(columns, bits), peaks + *count);
        *count += popcount(bits);
        mask |= (ulong)bits << bit;
    }
    return mask;
}

// In the next five, `at` lists eight columns of the tile.

INLINE int8 gather_levels(const ushort* row, const int* at) {
    return (int8)(row[at[0]], row[at[1]], row[at[2]], row[at[3]], row[at[4]], row[at[5]],
                  row[at[6]], row[at[7]]);
}

INLINE int8 gather_magnitudes(const int* row, const int* at) {
    return (int8)(row[at[0]], row[at[1]], row[at[2]], row[at[3]], row[at[4]], row[at[5]],
                  row[at[6]], row[at[7]]);
}

INLINE int8 gather_difference(const Rings* rings, int color, int y, const int* at, int dx, int dy) {
    return gather_levels(blurred_row(rings, y + dy, color) + kMargin + dx, at) -
           gather_levels(blurred_row(rings, y - dy, color) + kMargin - dx, at);
}

INLINE Slope gather_slope(const Rings* rings, int y, const int* at, int dx, int dy) {
    return (Slope){gather_difference(rings, 0, y, at, dx, dy),
                   gather_difference(rings, kColors / 2, y, at, dx, dy),
                   gather_difference(rings, kColors - 1, y, at, dx, dy)};
}

INLINE Stencil gather_stencil(const Rings* rings, int y, const int* at) {
    const int* row = magnitude_row(rings, y) + kMargin;
    return (Stencil){gather_magnitudes(row, at), gather_magnitudes(row - 1, at),
                     gather_magnitudes(row + 1, at),
                     gather_magnitudes(magnitude_row(rings, y - 1) + kMargin, at),
                     gather_magnitudes(magnitude_row(rings, y + 1) + kMargin, at)};
}

INLINE void record_crossings(const Rings* rings, int y, int* peaks, int count, global int2* out) {
    store_private_int8(peaks[0], peaks + count); // spare lanes repeat a real edge pixel
    for (int first = 0; first < count; first += 8) {
        const int* at = peaks + first;
        const Stencil stencil = gather_stencil(rings, y, at);
        const Crossing found =
            measure_crossing(gather_slope(rings, y, at, 1, 0), gather_slope(rings, y, at, 0, 1),
                             stencil, load_private_int8(at));
        int gradients[8];
        int places[8];
        store_private_int8(found.gradient, gradients);
        store_private_int8(found.place, places);
        for (int lane = 0; lane < min(count - first, 8); ++lane) {
            out[first + lane] = (int2)(gradients[lane], places[lane]);
        }
    }
}

// Row `y` of the tile that starts at row `top`. Beyond the picture's border its edge repeats.
INLINE global const Channel* source_row(PICTURE(picture), int height, int top, int y) {
    return ROW(picture, top + clamp(y, -top, height - top - 1));
}

// The outputs are those of edges_gpu.cl.
TASK_KERNEL void find_edge_pixels(int first_tile, PICTURE(picture), int width, int height,
                                  global const int* threshold, global uint2* masks,
                                  global uint* counts, global int2* crossings) {
    const uint tiles_per_row = CEIL_DIV((uint)width, kCpuTileWidth);
    const uint tile = first_tile + get_global_id(0);
    const int left = tile % tiles_per_row * kCpuTileWidth;
    const int top = tile / tiles_per_row * kCpuTileHeight;
    const int columns = min(width - left, (int)kCpuTileWidth);
    const int span = CEIL_DIV(columns, kRunLength) * kRunLength;
    const int least = least_magnitude(*threshold);

    Rings rings;
    int peaks[kCpuTileWidth + 8];
    store_private_ushort16(0, rings.columns + kMargin + span + kShortLanes - kHalo);
    for (int y = -2 * kHalo; y < min(height - top, (int)kCpuTileHeight); ++y) {
        // Each stage runs as many rows ahead of row `y` as the later ones read.
        load_row(source_row(PASS_IMAGE(picture), height, top, y + kHalo),
                 source_row(PASS_IMAGE(picture), height, top, y + kHalo + 2), width, left, span,
                 rings.levels[slot_of(y + kHalo, kLevelRows)]);
        if (y + 2 >= -2) {
            blur_row(&rings, y + 2, span);
        }
        if (y + 1 >= -1) {
            measure_row(&rings, y + 1, span);
        }
        if (y >= 0) {
            size_t run = (size_t)(top + y) * CEIL_DIV((uint)width, kRunLength) + left / kRunLength;
            int count = 0;
            for (int x = 0; x < columns; x += kRunLength, ++run) {
                const ulong mask = find_peaks(&rings, y, x, columns, least, peaks, &count);
                masks[run] = (uint2)(mask, mask >> 32);
                counts[run] = popcount(mask);
            }
            record_crossings(&rings, y, peaks, count, crossings + (size_t)(top + y) * width + left);
        }
    }
}
