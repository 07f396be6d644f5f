// The arithmetic of edge detection, which both shapes share. Up to the decision whether a pixel is
// an edge it is all in integers: 12-bit levels, blurred down the columns and then along the rows to
// 14 bits, and central differences of those.
#pragma once

#include "common/lane_types.h"
#include "common/picture.h"
#include "image/chains/constants.h"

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

// The central differences of the blurred red, green and blue in one direction.
typedef struct {
    Ints red, green, blue;
} Slope;

INLINE Ints product(Slope a, Slope b) {
    return a.red * b.red + a.green * b.green + a.blue * b.blue;
}

// A pixel's steepness is its squared gradient summed over three channels, below 2^30. Its two
// lowest bits say whether the edge is within 60 degrees of square to the row and to the column.
// Allowing both near the diagonal keeps an edge unbroken where it turns from one to the other.
#define CROSSES_ROW 1
#define CROSSES_COLUMN 2
#define CROSSES (CROSSES_ROW | CROSSES_COLUMN)

INLINE Ints steepness_of(Slope dx, Slope dy) {
    const Ints xx = product(dx, dx);
    const Ints yy = product(dy, dy);
    const Ints sum = xx + yy;
    return (sum & ~CROSSES) | ((sum - 4 * xx) >> 31 & CROSSES_ROW) |
           ((sum - 4 * yy) >> 31 & CROSSES_COLUMN);
}

// The steepness of a pixel and of its four neighbours.
typedef struct {
    Ints here, left, right, above, below;
} Cross;

// Whether a pixel is steeper than its two neighbours in one direction; the first of two equals is.
INLINE Ints is_peak(int direction, Ints before, Ints here, Ints after) {
    return ((here & direction) != 0) & ((here & ~CROSSES) > before) & ((here | CROSSES) >= after);
}

INLINE Ints is_edge(Cross at, int least) {
    return (at.here >= least) & (is_peak(CROSSES_ROW, at.left, at.here, at.right) |
                                 is_peak(CROSSES_COLUMN, at.above, at.here, at.below));
}

// The vertex of the parabola through three values, in subpixels and inside the middle one's pixel.
INLINE Ints peak_offset(Ints before, Ints here, Ints after) {
    const Ints rise = (here | CROSSES) - (before | CROSSES);
    const Ints fall = (here | CROSSES) - (after | CROSSES);
    const Floats shift = divide(to_floats(rise - fall), to_floats(rise + fall));
    const Ints offset = to_ints(shift * (kSubpixels / 2) + (kSubpixels + 0.5f)) - kSubpixels;
    return clamp(offset, (Ints)(1 - kSubpixels / 2), (Ints)(kSubpixels / 2 - 1));
}

// An edge pixel as the tiles record it, in two words.
typedef struct {
    Ints gradient; // x and y, 16 bits each from the top
    Ints place;    // the offsets in x and y, 8 bits each from the top; then the column in the tile
} Crossing;

INLINE Crossing measure_crossing(Slope dx, Slope dy, Cross at, Ints column) {
    const Ints xx = product(dx, dx);
    const Ints yy = product(dy, dy);
    const Ints in_row = is_peak(CROSSES_ROW, at.left, at.here, at.right) &
                        ((xx >= yy) | !is_peak(CROSSES_COLUMN, at.above, at.here, at.below));
    const Ints offset =
        peak_offset(in_row ? at.left : at.above, at.here, in_row ? at.right : at.below) & 0xff;

    // The gradient is a column of the colour structure tensor. Lightness decides only its sign.
    const Slope luma = {3, 6, 1};
    const Ints lightening = in_row ? product(dx, luma) : product(dy, luma);
    const Floats size = square_root(to_floats(3 * (in_row ? xx : yy)));
    const Floats root = lightening < 0 ? -size : size;
    const Ints steep = to_ints(root * (1.0f / 3)) & 0xffff;
    const Ints gentle = to_ints(divide(to_floats(product(dx, dy)), root)) & 0xffff;
    return (Crossing){in_row ? steep << 16 | gentle : gentle << 16 | steep,
                      (in_row ? offset << 24 : offset << 16) | column};
}
