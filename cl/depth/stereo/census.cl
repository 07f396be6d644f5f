// The features of a grey pair: both pictures' census words, the left one's texture, and for each
// path the penalty of a jump on entering each pixel. A work-item takes LANES columns of a row.

#include "depth/stereo/census.h"
#include "depth/stereo/layout.h"

// A step of this many levels in 255 halves the penalty of a jump.
enum { kEdgeLevels = 10 };

// For a path that comes to (x, y) from (dx, dy) away; 0 where it starts.
INLINE Ints jump_penalty(Matching matching, Grey grey, int shift, int x, int y, int dx, int dy) {
    const Ints step = distance_between(grey_at(grey, x, y), grey_at(grey, x + dx, y + dy)) >> shift;
    const Ints eased = to_ints(divide((Floats)((float)(matching.large_penalty * kEdgeLevels)),
                                      to_floats(step + kEdgeLevels)));
    const Ints from = x + dx + LANE_NUMBERS;
    const uint width = y + dy >= 0 && y + dy < matching.height ? matching.width : 0;
    return to_unsigned(from) < width ? HIGHER(eased, (Ints)(matching.small_penalty)) : (Ints)0;
}

// Of the four paths on two axes, each given by a step forward.
INLINE Ints jump_penalties(Matching matching, Grey grey, int shift, int x, int y, int2 a, int2 b) {
    return jump_penalty(matching, grey, shift, x, y, -a.x, -a.y) |
           jump_penalty(matching, grey, shift, x, y, a.x, a.y) << 8 |
           jump_penalty(matching, grey, shift, x, y, -b.x, -b.y) << 16 |
           jump_penalty(matching, grey, shift, x, y, b.x, b.y) << 24;
}

// The greater step to the pixels so far to both sides.
INLINE Ints contrast_at(Grey grey, int x, int y, int reach) {
    const Ints own = grey_at(grey, x, y);
    return HIGHER(distance_between(own, grey_at(grey, x - reach, y)),
                  distance_between(own, grey_at(grey, x + reach, y)));
}

INLINE Ints texture_at(Grey grey, int shift, int x, int y) {
    const Ints wide = HIGHER(contrast_at(grey, x, y, 8), contrast_at(grey, x, y, 16)) >> shift;
    const Ints near = contrast_at(grey, x, y, 2) >> shift;
    return (wide >= 2 ? (Ints)kNotBlank : (Ints)0) | (near >= 4 ? (Ints)kHasContrast : (Ints)0);
}

// The first of LANES columns, moved into the border if they all lie outside the picture.
INLINE int within_border(Matching matching, int x) {
    return min(max(x, -LANES), matching.width);
}

#if LANES == 8

// A CPU reads a pixel's cells as vectors of nibbles, so each row is eight planes, right to left.
INLINE void store_right(Matching matching, Ints words, int x, int column, int y,
                        global int* right) {
    const int pitch = right_columns(matching);
    global uchar* planes = (global uchar*)right + (size_t)y * kNibbles * pitch;
    const Ints reversed = words.s76543210;
#pragma unroll
    for (int plane = 0; plane < kNibbles; ++plane) {
        store_global_uchar8(convert_uchar8(reversed >> 4 * plane & 15),
                            planes + plane * pitch + pitch - LANES - column);
    }
}

#else

// The top bit tells a GPU that the word is in the picture. One that is not has kOutsideCost bits.
INLINE void store_right(Matching matching, Ints word, int x, int column, int y, global int* right) {
    right[(size_t)y * right_columns(matching) + column] =
        x >= 0 && x < matching.width ? word | INT_MIN : (1 << kOutsideCost) - 1;
}

#endif

kernel void describe_pair(Matching matching, global const int* left_grey,
                          global const int* right_grey, global const int* used_bits,
                          global int* left, global int* right, global int* penalties,
                          global int* textures) {
    const int column = get_global_id(0) * LANES;
    const int y = get_global_id(1);
    if (column >= right_columns(matching) || y >= matching.height) {
        return;
    }
    const int right_x = column - kMargin - matching.min_disparity - matching.padded_cells;
    const Ints right_words =
        census_at(grey_picture(right_grey, matching.width), within_border(matching, right_x), y);
    store_right(matching, right_words, right_x, column, y, right);
    if (column >= matching.columns) {
        return;
    }
    const Grey grey = grey_picture(left_grey, matching.width);
    const int x = within_border(matching, column - kMargin);
    const size_t place = place_of(matching, column, y);
    store_pixels(census_at(grey, x, y) | (LANES == 8 ? 0 : INT_MIN), left + place);
    store_pixels(texture_at(grey, shifts_of(used_bits).to_own, x, y), textures + place);
    const int shift = shifts_of(used_bits).to_bytes;
    store_pixels(jump_penalties(matching, grey, shift, x, y, (int2)(1, 0), (int2)(0, 1)),
                 penalties + place);
    if (matching.axes > kDiagonalAxis) {
        store_pixels(jump_penalties(matching, grey, shift, x, y, (int2)(1, 1), (int2)(-1, 1)),
                     penalties + penalty_image(matching, 2 * kDiagonalAxis) + place);
    }
}
