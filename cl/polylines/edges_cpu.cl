// Edge pixels, CPU shape: a task streams down one tile, sixteen pixels at a time, keeping only the
// last few rows of each stage. In every row buffer, entry i belongs to column i - MARGIN of the
// tile.

#include "polylines/threshold.h"

#define LANES 16
#define MARGIN LANES
#define STRIDE (kCpuTileWidth + 3 * MARGIN)

// Rings of rows, each a power of two that holds what the next stage reads.
#define LEVEL_ROWS 8
#define BLURRED_ROWS 4
#define STEEPNESS_ROWS 4

typedef struct {
    ushort levels[LEVEL_ROWS][COLORS][STRIDE];
    ushort columns[STRIDE];
    short blurred[BLURRED_ROWS][COLORS][STRIDE];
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

INLINE void load_lanes(global const Channel* row, int x, ushort (*levels)[STRIDE], int i) {
#if PICTURE_BITS == 8 && PICTURE_CHANNELS == 3
    global const uchar* bytes = row + (size_t)x * 3;
    const uchar16 a = vload16(0, bytes);
    const uchar16 b = vload16(1, bytes);
    const uchar16 c = vload16(2, bytes);
    const uchar16 first = (uchar16)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd);
    const uchar16 second = (uchar16)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se);
    const uchar16 third = (uchar16)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf);
    vstore16(convert_ushort16(first) << 4, 0, levels[PICTURE_RED] + i);
    vstore16(convert_ushort16(second) << 4, 0, levels[1] + i);
    vstore16(convert_ushort16(third) << 4, 0, levels[2 - PICTURE_RED] + i);
#else
    for (int lane = 0; lane < LANES; ++lane) {
        load_pixel(row, x + lane, levels, i + lane);
    }
#endif
}

// Each stage fills the tile's `span` columns and a vector more, starting as far left as the next
// stage looks.
INLINE void load_row(global const Channel* row, int width, int left, int span,
                     ushort (*levels)[STRIDE]) {
    for (int i = -HALO; i < span + LANES - HALO; i += LANES) {
        if (left + i >= 0 && i + LANES <= width - left) {
            load_lanes(row, left + i, levels, MARGIN + i);
        } else {
            for (int lane = i; lane < i + LANES; ++lane) {
                load_pixel(row, left + clamp(lane, -left, width - left - 1), levels, MARGIN + lane);
            }
        }
    }
}

INLINE void blur_row(Rows* rows, int y, int span) {
    for (int color = 0; color < COLORS; ++color) {
        for (int i = MARGIN - HALO; i < MARGIN + span + LANES - HALO; i += LANES) {
#define LEVELS(dy) vload16(0, RING(rows->levels, y + (dy))[color] + i)
            const ushort16 sum = BINOMIAL(LEVELS(-2), LEVELS(-1), LEVELS(0), LEVELS(1), LEVELS(2));
            vstore16(sum >> COLUMN_SHIFT, 0, rows->columns + i);
        }
        for (int i = MARGIN - 2; i < MARGIN + span + LANES - 2; i += LANES) {
#define COLUMNS(dx) vload16(0, rows->columns + i + (dx))
            const ushort16 sum =
                BINOMIAL(COLUMNS(-2), COLUMNS(-1), COLUMNS(0), COLUMNS(1), COLUMNS(2));
            vstore16(as_short16(sum >> ROW_SHIFT), 0, RING(rows->blurred, y)[color] + i);
        }
    }
}

INLINE void measure_row(Rows* rows, int y, int span) {
    for (int i = MARGIN - 1; i < MARGIN + span + LANES - 1; i += LANES) {
        int16 xx = 0;
        int16 yy = 0;
#pragma unroll
        for (int color = 0; color < COLORS; ++color) {
#define BLURRED(dx, dy) vload16(0, RING(rows->blurred, y + (dy))[color] + i + (dx))
            const int16 dx = convert_int16(BLURRED(1, 0) - BLURRED(-1, 0));
            const int16 dy = convert_int16(BLURRED(0, 1) - BLURRED(0, -1));
            xx += dx * dx;
            yy += dy * dy;
        }
        vstore16(STEEPNESS(xx * (3 / COLORS), yy * (3 / COLORS)), 0, RING(rows->steepness, y) + i);
    }
}

// The edge pixels among the kRunLength from entry `first`, as bits.
INLINE ulong find_peaks(const Rows* rows, int y, int first, int least) {
    uint8 low = 0;
    uint8 high = 0;
#pragma unroll
    for (int i = 0; i < kRunLength; i += 8) {
#define STEEP(dx, dy) vload8(0, RING(rows->steepness, y + (dy)) + first + i + (dx))
        const int8 here = STEEP(0, 0);
        const int8 is_peak =
            IS_EDGE(here, STEEP(-1, 0), STEEP(1, 0), STEEP(0, -1), STEEP(0, 1), least);
        const uint8 bits = as_uint8(is_peak) & ((uint8)(1, 2, 4, 8, 16, 32, 64, 128) << (i % 32));
        low |= i < 32 ? bits : 0;
        high |= i < 32 ? 0 : bits;
    }
    const uint8 fours = (uint8)(low.lo | low.hi, high.lo | high.hi);
    const uint4 twos = fours.even | fours.odd;
    return upsample(twos.z | twos.w, twos.x | twos.y);
}

INLINE int3 blurred_color(const Rows* rows, int y, int i) {
    const short(*row)[STRIDE] = RING(rows->blurred, y);
    return (int3)(row[0][i], row[COLORS / 2][i], row[COLORS - 1][i]);
}

INLINE Crossing crossing_at(const Rows* rows, int y, int i) {
    const int* row = RING(rows->steepness, y);
    const Cross at = {row[i], row[i - 1], row[i + 1], RING(rows->steepness, y - 1)[i],
                      RING(rows->steepness, y + 1)[i]};
    return measure_crossing(blurred_color(rows, y, i + 1) - blurred_color(rows, y, i - 1),
                            blurred_color(rows, y + 1, i) - blurred_color(rows, y - 1, i), at);
}

// The outputs are those of edges_gpu.cl.
TASK_KERNEL void find_edge_pixels(PICTURE(picture), int width, int height,
                                  global const int* threshold, global ulong* masks,
                                  global uint* counts, global Crossing* crossings) {
    const uint tiles_per_row = CEIL_DIV((uint)width, kCpuTileWidth);
    const int left = get_global_id(0) % tiles_per_row * kCpuTileWidth;
    const int top = get_global_id(0) / tiles_per_row * kCpuTileHeight;
    const int columns = min(width - left, (int)kCpuTileWidth);
    const int span = CEIL_DIV(columns, kRunLength) * kRunLength;
    const int least = least_steepness(*threshold);

    Rows rows;
    vstore16((ushort16)0, 0, rows.columns + MARGIN + span + LANES - HALO);
    for (int y = -2 * HALO; y < min(height - top, (int)kCpuTileHeight); ++y) {
        load_row(ROW(picture, top + clamp(y + HALO, -top, height - top - 1)), width, left, span,
                 RING(rows.levels, y + HALO));
        if (y + 2 >= -2) {
            blur_row(&rows, y + 2, span);
        }
        if (y + 1 >= -1) {
            measure_row(&rows, y + 1, span);
        }
        for (int x = 0; y >= 0 && x < columns; x += kRunLength) {
            const ulong inside = ~0ul >> max(x + kRunLength - columns, 0);
            const ulong mask = find_peaks(&rows, y, MARGIN + x, least) & inside;
            const size_t run =
                (size_t)(top + y) * CEIL_DIV((uint)width, kRunLength) + (left + x) / kRunLength;
            masks[run] = mask;
            counts[run] = popcount(mask);
            global Crossing* out = crossings + (size_t)(top + y) * width + left + x;
            for (ulong rest = mask; rest != 0; rest &= rest - 1) {
                *out++ = crossing_at(&rows, y, MARGIN + x + popcount(~rest & (rest - 1)));
            }
        }
    }
}
