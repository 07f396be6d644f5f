// The arithmetic of Canny's edge detector on a colour picture, which both shapes share: blur,
// gradient, non-maximum suppression and the edge's position within its pixel.
//
// Up to the decision whether a pixel is an edge it is all in integers: 12-bit levels, blurred down
// the columns and then along the rows to 14 bits, and central differences of those.
#pragma once

#include "common/picture.h"
#include "common/vectors.h"
#include "image/chains/constants.h"

enum {
    // How far a pixel's decision reaches: 2 for the blur, 1 for the difference, 1 for the maximum.
    kHalo = 4,
    kFullLevel = 255 * 16,
    kColors = PICTURE_CHANNELS == 1 ? 1 : 3,
    // The blur is the binomial filter 1 4 6 4 1, a Gaussian of one pixel times 16. Its sums fit 16
    // bits, and lose this many after the pass down the columns and after that along the rows.
    kColumnShift = 4,
    kRowShift = 2,
};

// `channel` has 8 bits in a picture of bytes, and 16 in any other.
INLINE int to_level(int channel) {
    return PICTURE_BITS == 8 ? channel * 16 : (channel * 16 + 128) / 257;
}

INLINE int3 read_levels(global const Channel* row, int x) {
    const int3 rgb = PICTURE_BITS == 8 ? read_rgb8(row, x) : read_rgb16(row, x);
    return (int3)(to_level(rgb.x), to_level(rgb.y), to_level(rgb.z));
}

// The central differences of the blurred red, green and blue in one direction.
typedef struct {
    Ints red, green, blue;
} Slope;

INLINE Ints dot_slopes(Slope a, Slope b) {
    return a.red * b.red + a.green * b.green + a.blue * b.blue;
}

// A pixel's magnitude is its squared gradient summed over three channels, below 2^30. Its two
// lowest bits say whether the edge is within 60 degrees of square to the row and to the column.
// Allowing both near the diagonal keeps an edge unbroken where it turns from one to the other.
enum { kCrossesRow = 1, kCrossesColumn = 2, kDirectionBits = kCrossesRow | kCrossesColumn };

INLINE Ints magnitude_of(Slope dx, Slope dy) {
    const Ints xx = dot_slopes(dx, dx);
    const Ints yy = dot_slopes(dy, dy);
    const Ints sum = xx + yy;
    return (sum & ~kDirectionBits) | ((sum - 4 * xx) >> 31 & kCrossesRow) |
           ((sum - 4 * yy) >> 31 & kCrossesColumn);
}

// The magnitude of a pixel and of its four neighbours.
typedef struct {
    Ints here, left, right, above, below;
} Stencil;

// Whether a pixel is a maximum among its two neighbours in one direction. Of two equals the first
// is.
INLINE Ints is_peak(int direction, Ints before, Ints here, Ints after) {
    return ((here & direction) != 0) & ((here & ~kDirectionBits) > before) &
           ((here | kDirectionBits) >= after);
}

INLINE Ints is_edge(Stencil at, int least) {
    return (at.here >= least) & (is_peak(kCrossesRow, at.left, at.here, at.right) |
                                 is_peak(kCrossesColumn, at.above, at.here, at.below));
}

// The vertex of the parabola through three values, in subpixels and inside the middle one's pixel.
INLINE Ints peak_offset(Ints before, Ints here, Ints after) {
    const Ints rise = (here | kDirectionBits) - (before | kDirectionBits);
    const Ints fall = (here | kDirectionBits) - (after | kDirectionBits);
    const Floats shift = divide(to_floats(rise - fall), to_floats(rise + fall));
    const Ints offset = to_ints(shift * (kSubpixels / 2) + (kSubpixels + 0.5f)) - kSubpixels;
    return clamp(offset, (Ints)(1 - kSubpixels / 2), (Ints)(kSubpixels / 2 - 1));
}

// An edge pixel as the tiles record it, in two words.
typedef struct {
    Ints gradient; // x and y, 16 bits each from the top
    Ints place;    // the offsets in x and y, 8 bits each from the top; then the column in the tile
} Crossing;

INLINE Crossing measure_crossing(Slope dx, Slope dy, Stencil at, Ints column) {
    const Ints xx = dot_slopes(dx, dx);
    const Ints yy = dot_slopes(dy, dy);
    const Ints in_row = is_peak(kCrossesRow, at.left, at.here, at.right) &
                        ((xx >= yy) | !is_peak(kCrossesColumn, at.above, at.here, at.below));
    const Ints offset =
        peak_offset(in_row ? at.left : at.above, at.here, in_row ? at.right : at.below) & 0xff;

    // The gradient is a column of the colour structure tensor. Lightness decides only its sign.
    const Slope luma = {3, 6, 1};
    const Ints lightening = in_row ? dot_slopes(dx, luma) : dot_slopes(dy, luma);
    const Floats size = square_root(to_floats(3 * (in_row ? xx : yy)));
    const Floats root = lightening < 0 ? -size : size;
    const Ints steep = to_ints(root * (1.0f / 3)) & 0xffff;
    const Ints gentle = to_ints(divide(to_floats(dot_slopes(dx, dy)), root)) & 0xffff;
    return (Crossing){in_row ? steep << 16 | gentle : gentle << 16 | steep,
                      (in_row ? offset << 24 : offset << 16) | column};
}
