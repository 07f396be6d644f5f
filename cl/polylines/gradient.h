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

// The squared gradient summed over three channels, with 1 in its lowest bit if the edge is crossed
// more steeply along the row than down the column. The sums are 2^30 at most.
#define STEEPNESS(xx, yy) ((((xx) + (yy)) << 1) | (((yy) - (xx)) >> 31 & 1))

INLINE bool crosses_row(int steepness) {
    return steepness & 1;
}

// Whether a pixel is steeper than its two neighbours across the edge; the first of two equals is.
#define IS_PEAK(before, here, after) ((((here) | 1) > ((before) | 1)) & (((here) | 1) >= (after)))

// An edge pixel as the tiles record it: its gradient, and its position in 1/256 pixel from its
// centre.
typedef short4 Crossing;
#define SUBPIXELS 256

INLINE Crossing measure_crossing(int3 dx, int3 dy, int before, int here, int after) {
    // The vertex of the parabola through the three, kept inside the pixel.
    const int rise = (here >> 1) - (before >> 1);
    const int fall = (here >> 1) - (after >> 1);
    const float shift = exact_divide((float)(rise - fall), (float)rise + (float)fall);
    const int offset =
        clamp((int)(shift * (SUBPIXELS / 2) + (SUBPIXELS + 0.5f)) - SUBPIXELS, -127, 127);

    // A column of the colour structure tensor. Lightness decides only its sign.
    const int3 major = crosses_row(here) ? dx : dy;
    const float root = exact_sqrt((float)channel_sum(major * major) * 3);
    const float sign = channel_sum(major * (int3)(3, 6, 1)) < 0 ? -1.0f : 1.0f;
    const short steep = (short)(sign * root * (1.0f / 3));
    const short gentle = (short)(sign * exact_divide((float)channel_sum(dx * dy), root));
    return crosses_row(here) ? (Crossing)(steep, gentle, (short)offset, 0)
                             : (Crossing)(gentle, steep, 0, (short)offset);
}
