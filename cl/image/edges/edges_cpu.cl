// Edge pixels, CPU shape: a task streams down one tile, sixteen pixels at a time, keeping only the
// last few rows of each stage. In every row buffer, entry i belongs to column i - MARGIN of the
// tile.

#define LANES 8
#include "image/edges/threshold.h"

DEFINE_UNALIGNED(global, uchar, 16)
DEFINE_UNALIGNED(private, ushort, 16)
DEFINE_UNALIGNED(private, ushort, 8)
DEFINE_UNALIGNED(private, int, 8)

#define SHORTS 16 // in a vector
#define MARGIN SHORTS
#define STRIDE (kCpuTileWidth + 3 * MARGIN)

// Rings of rows, each a power of two that holds what the next stage reads.
#define LEVEL_ROWS 8
#define BLURRED_ROWS 4
#define STEEPNESS_ROWS 4

typedef struct {
    ushort levels[LEVEL_ROWS][COLORS][STRIDE];
    ushort columns[STRIDE];
    ushort blurred[BLURRED_ROWS][COLORS][STRIDE];
    int steepness[STEEPNESS_ROWS][STRIDE];
} Rows;

#define RING(rows, y) rows[(y) & (sizeof(rows) / sizeof(rows[0]) - 1)]

INLINE void load_pixel(global const Channel* row, int x, ushort (*levels)[STRIDE], int i) {
    const int3 pixel = read_levels(row, x);
    levels[0][i] = pixel.x;
#if COLORS == 3
    levels[1][i] = pixel.y;
    levels[2][i] = pixel.z;
#endif
}

INLINE void load_levels(global const Channel* row, int x, ushort (*levels)[STRIDE], int i) {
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
    for (int lane = 0; lane < SHORTS; ++lane) {
        load_pixel(row, x + lane, levels, i + lane);
    }
#endif
}

// Each stage fills the tile's `span` columns and a vector more, starting as far left as the next
// stage looks.
INLINE void load_row(global const Channel* row, global const Channel* later_row, int width,
                     int left, int span, ushort (*levels)[STRIDE]) {
    for (int i = -HALO; i < span + SHORTS - HALO; i += SHORTS) {
        if (left + i >= 0 && i + SHORTS <= width - left) {
            PREFETCH_FOR_READING(later_row + (size_t)(left + i) * PICTURE_CHANNELS);
            load_levels(row, left + i, levels, MARGIN + i);
        } else {
            for (int lane = i; lane < i + SHORTS; ++lane) {
                load_pixel(row, left + clamp(lane, -left, width - left - 1), levels, MARGIN + lane);
            }
        }
    }
}

INLINE void blur_row(Rows* rows, int y, int span) {
    for (int color = 0; color < COLORS; ++color) {
        for (int i = MARGIN - HALO; i < MARGIN + span + SHORTS - HALO; i += SHORTS) {
#define LEVELS(dy) load_private_ushort16(RING(rows->levels, y + (dy))[color] + i)
            const ushort16 sum = BINOMIAL(LEVELS(-2), LEVELS(-1), LEVELS(0), LEVELS(1), LEVELS(2));
            store_private_ushort16(sum >> COLUMN_SHIFT, rows->columns + i);
        }
        for (int i = MARGIN - 2; i < MARGIN + span + SHORTS - 2; i += SHORTS) {
#define COLUMNS(dx) load_private_ushort16(rows->columns + i + (dx))
            const ushort16 sum =
                BINOMIAL(COLUMNS(-2), COLUMNS(-1), COLUMNS(0), COLUMNS(1), COLUMNS(2));
            store_private_ushort16(sum >> ROW_SHIFT, RING(rows->blurred, y)[color] + i);
        }
    }
}

INLINE int8 difference(const ushort* after, const ushort* before) {
    return convert_int8(as_short8(load_private_ushort8(after) - load_private_ushort8(before)));
}

INLINE Slope slope_at(const Rows* rows, int y, int i, int dx, int dy) {
    const ushort(*after)[STRIDE] = RING(rows->blurred, y + dy);
    const ushort(*before)[STRIDE] = RING(rows->blurred, y - dy);
#define CHANNEL_SLOPE(color) difference(after[color] + i + dx, before[color] + i - dx)
    return (Slope){CHANNEL_SLOPE(0), CHANNEL_SLOPE(COLORS / 2), CHANNEL_SLOPE(COLORS - 1)};
}

INLINE void measure_row(Rows* rows, int y, int span) {
    for (int i = MARGIN - 1; i < MARGIN + span + 1; i += 8) {
        store_private_int8(steepness_of(slope_at(rows, y, i, 1, 0), slope_at(rows, y, i, 0, 1)),
                           RING(rows->steepness, y) + i);
    }
}

// The edge pixels among the kRunLength from column `x`, as bits. Also appends their columns.
INLINE ulong find_peaks(const Rows* rows, int y, int x, int width, int least, int* peaks,
                        int* count) {
    ulong mask = 0;
    for (int bit = 0; bit < kRunLength; bit += 8) {
#define STEEP(dx, dy) load_private_int8(RING(rows->steepness, y + (dy)) + MARGIN + x + bit + (dx))
        const Cross at = {STEEP(0, 0), STEEP(-1, 0), STEEP(1, 0), STEEP(0, -1), STEEP(0, 1)};
        const int8 columns = x + bit + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
        const uint bits = lane_bits8(is_edge(at, least) & (columns < width));
        store_private_int8(pack_lanes(columns, bits), peaks + *count);
        *count += popcount(bits);
        mask |= (ulong)bits << bit;
    }
    return mask;
}

#define GATHER(row, at)                                                                            \
    (int8)((row)[at[0]], (row)[at[1]], (row)[at[2]], (row)[at[3]], (row)[at[4]], (row)[at[5]],     \
           (row)[at[6]], (row)[at[7]])

INLINE Slope gather_slope(const Rows* rows, int y, const int* peaks, int dx, int dy) {
    const ushort(*after)[STRIDE] = RING(rows->blurred, y + dy);
    const ushort(*before)[STRIDE] = RING(rows->blurred, y - dy);
#define GATHER_SLOPE(color)                                                                        \
    (GATHER(after[color] + MARGIN + dx, peaks) - GATHER(before[color] + MARGIN - dx, peaks))
    return (Slope){GATHER_SLOPE(0), GATHER_SLOPE(COLORS / 2), GATHER_SLOPE(COLORS - 1)};
}

INLINE void record_crossings(const Rows* rows, int y, int* peaks, int count, global int2* out) {
    store_private_int8(peaks[0], peaks + count); // spare lanes repeat a real edge pixel
    for (int first = 0; first < count; first += 8) {
        const int* at = peaks + first;
#define GATHER_STEEP(dx, dy) GATHER(RING(rows->steepness, y + (dy)) + MARGIN + (dx), at)
        const Cross cross = {GATHER_STEEP(0, 0), GATHER_STEEP(-1, 0), GATHER_STEEP(1, 0),
                             GATHER_STEEP(0, -1), GATHER_STEEP(0, 1)};
        const Crossing found =
            measure_crossing(gather_slope(rows, y, at, 1, 0), gather_slope(rows, y, at, 0, 1),
                             cross, load_private_int8(at));
        int words[2][8];
        store_private_int8(found.gradient, words[0]);
        store_private_int8(found.place, words[1]);
        for (int lane = 0; lane < min(count - first, 8); ++lane) {
            out[first + lane] = (int2)(words[0][lane], words[1][lane]);
        }
    }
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
    const int least = least_steepness(*threshold);

    Rows rows;
    int peaks[kCpuTileWidth + 8];
    store_private_ushort16(0, rows.columns + MARGIN + span + SHORTS - HALO);
    for (int y = -2 * HALO; y < min(height - top, (int)kCpuTileHeight); ++y) {
#define PICTURE_ROW(y) ROW(picture, top + clamp(y, -top, height - top - 1))
        load_row(PICTURE_ROW(y + HALO), PICTURE_ROW(y + HALO + 2), width, left, span,
                 RING(rows.levels, y + HALO));
        if (y + 2 >= -2) {
            blur_row(&rows, y + 2, span);
        }
        if (y + 1 >= -1) {
            measure_row(&rows, y + 1, span);
        }
        if (y >= 0) {
            size_t run = (size_t)(top + y) * CEIL_DIV((uint)width, kRunLength) + left / kRunLength;
            int count = 0;
            for (int x = 0; x < columns; x += kRunLength, ++run) {
                const ulong mask = find_peaks(&rows, y, x, columns, least, peaks, &count);
                masks[run] = (uint2)(mask, mask >> 32);
                counts[run] = popcount(mask);
            }
            record_crossings(&rows, y, peaks, count, crossings + (size_t)(top + y) * width + left);
        }
    }
}
