// The arithmetic of edge detection, which both shapes share. Up to the decision whether a pixel is
// an edge it is all in integers: 12-bit levels, blurred down the columns and then along the rows to
// 14 bits, and central differences of those.
#pragma once

#include "common/arithmetic.h"
#include "common/picture.h"
#include "polylines/constants.h"

// How far a pixel's decision looks: 2 for the blur, 1 for the difference, 1 for the maximum.
#define HALO 4
#define FULL_LEVEL (255 * 16)
#define COLORS (PICTURE_CHANNELS == 1 ? 1 : 3)

// A Gaussian of one pixel, times 16. Levels times 16 fit 16 bits.
#define BINOMIAL(a, b, c, d, e) ((a) + (e) + (((b) + (c) + (d)) << 2) + ((c) << 1))
#define COLUMN_SHIFT 4
#define ROW_SHIFT 2

INLINE int to_level(Channel value) {
#if PICTURE_BITS == 8
    return value * 16;
#else
    return (channel_to_16_bits(value) * 16 + 128) / 257;
#endif
}

INLINE int3 read_levels(global const Channel* row, int x) {
    global const Channel* pixel = row + (size_t)x * PICTURE_CHANNELS;
    return READ_RGB(to_level, pixel);
}

INLINE int channel_sum(int3 value) {
    return value.x + value.y + value.z;
}

// A pixel's steepness is its squared gradient summed over three channels, below 2^30. Its two
// lowest bits say whether the edge is within 60 degrees of square to the row and to the column.
// Allowing both near the diagonal keeps an edge unbroken where it turns from one to the other.
#define CROSSES_ROW 1
#define CROSSES_COLUMN 2
#define CROSSES (CROSSES_ROW | CROSSES_COLUMN)
#define STEEPNESS(xx, yy)                                                                          \
    ((((xx) + (yy)) & ~CROSSES) | (((yy)-3 * (xx)) >> 31 & CROSSES_ROW) |                          \
     (((xx)-3 * (yy)) >> 31 & CROSSES_COLUMN))

// Whether a pixel is steeper than its two neighbours in one direction; the first of two equals is.
#define IS_PEAK(direction, before, here, after)                                                    \
    ((((here) & (direction)) != 0) & (((here) & ~CROSSES) > (before)) &                            \
     (((here) | CROSSES) >= (after)))

// The steepness of a pixel and of its four neighbours.
typedef struct {
    int here, left, right, above, below;
} Cross;

#define IS_EDGE(here, left, right, above, below, least)                                            \
    (((here) >= (least)) &                                                                         \
     (IS_PEAK(CROSSES_ROW, left, here, right) | IS_PEAK(CROSSES_COLUMN, above, here, below)))

// An edge pixel as the tiles record it: its gradient, and its position in 1/256 pixel from its
// centre.
typedef short4 Crossing;
#define SUBPIXELS 256

// The vertex of the parabola through three values, kept inside the middle one's pixel.
INLINE short peak_offset(int before, int here, int after) {
    const int rise = (here | CROSSES) - (before | CROSSES);
    const int fall = (here | CROSSES) - (after | CROSSES);
    const float shift = exact_divide(rise - fall, rise + fall);
    const int offset = (int)(shift * (SUBPIXELS / 2) + (SUBPIXELS + 0.5f)) - SUBPIXELS;
    return clamp(offset, 1 - SUBPIXELS / 2, SUBPIXELS / 2 - 1);
}

INLINE Crossing measure_crossing(int3 dx, int3 dy, Cross at) {
    const int xx = channel_sum(dx * dx);
    const int yy = channel_sum(dy * dy);
    const bool in_row = IS_PEAK(CROSSES_ROW, at.left, at.here, at.right) &
                        ((xx >= yy) | !IS_PEAK(CROSSES_COLUMN, at.above, at.here, at.below));
    const short offset =
        peak_offset(in_row ? at.left : at.above, at.here, in_row ? at.right : at.below);

    // The gradient is a column of the colour structure tensor. Lightness decides only its sign.
    const int3 lightness_weights = (int3)(3, 6, 1);
    const int lightening =
        in_row ? channel_sum(dx * lightness_weights) : channel_sum(dy * lightness_weights);
    const float root = exact_sqrt(3 * (in_row ? xx : yy)) * (lightening < 0 ? -1 : 1);
    const short steep = (short)(root * (1.0f / 3));
    const short gentle = (short)exact_divide(channel_sum(dx * dy), root);
    return (Crossing)(in_row ? steep : gentle, in_row ? gentle : steep, in_row ? offset : 0,
                      in_row ? 0 : offset);
}
