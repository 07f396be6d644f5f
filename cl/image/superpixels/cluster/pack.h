// The arithmetic that packs pixels into the words of image/superpixels/features.h, eight at a time.
// The lanes lie along a row on a CPU, and down a column on a GPU.
#pragma once

#include "common/lab.h"
#include "common/picture_lanes.h"
#include "depth/maps/point_lanes.h"
#include "image/superpixels/sums.h"
#include "primitives/batch.h"

// Through 16 bits, so that a picture converts alike whatever its channel type.
INLINE float8 unit_range(int8 channel) {
    return convert_float8(channel * (65535 / kMaxRgbLevel)) * (1 / 65535.0f);
}

INLINE Xyz8 xyz_of(RgbLanes rgb) {
    return srgb_to_xyz(unit_range(rgb.red), unit_range(rgb.green), unit_range(rgb.blue));
}

INLINE int8 color_words(Xyz8 responses) {
    return pack_lab(responses) | 1 << 24;
}

// log2 to within 0.0002: the exponent, and a polynomial in the mantissa.
INLINE float8 rough_log2(float8 value) {
    const float8 rest = as_float8((as_int8(value) & 0x7fffff) | 0x3f800000) - 1;
    float8 curve = fma(rest, (float8)-0.0821307f, (float8)0.3211890f);
    curve = fma(fma(curve, rest, (float8)-0.6777840f), rest, (float8)1.4387257f);
    return fma(curve, rest, convert_float8((as_int8(value) >> 23) - 127));
}

INLINE int8 normal_steps(float8 component) {
    return convert_int8(component * (float)kNormalSteps + (kNormalSteps + 1.5f));
}

// 0 where a pixel has no point, or is left out by its word in `colors`.
INLINE int8 geometry_words(Vectors points, Vectors normals, int8 colors) {
    const float8 z = valid_points(points).z;
    const Vectors normal = valid_normals(normals);
    const int8 depth =
        convert_int8((rough_log2(z) + (float)kOctavesBelowMetre) * (float)kDepthStepsPerOctave);
    const int8 words =
        as_int8(as_uint8(clamp(depth, (int8)1, (int8)kMaxLogDepth)) << kLogDepthShift) |
        normal_steps(normal.z) << 2 * kNormalBits | normal_steps(normal.y) << kNormalBits |
        normal_steps(normal.x);
    return words & (z > 0) & (colors != 0);
}

// Every second byte of a colour word, with room to sum: L and b, or shifted, a and the 1.
enum { kAlternateBytes = 0xff00ff };

// A pixel that the blur would change by this many steps lies on a sharp edge, and stays as it is.
// Otherwise the colour between the two sides would attract slivers. A power of two.
enum { kBlurLimit = 16 };

// Pixels, and the sums over each and the two beside it with the weights 1, 2, 1.
typedef struct {
    int8 own;
    int8 l_and_b;
    int8 a_and_count;
} Triple;

INLINE Triple make_triple(int8 left, int8 own, int8 right) {
    const Triple triple = {
        own, (left & kAlternateBytes) + 2 * (own & kAlternateBytes) + (right & kAlternateBytes),
        (left >> 8 & kAlternateBytes) + 2 * (own >> 8 & kAlternateBytes) +
            (right >> 8 & kAlternateBytes)};
    return triple;
}

// Not 0 if either half of `blurred` differs from that of `own` by the limit.
INLINE int8 change_beyond_limit(int8 blurred, int8 own) {
    const int both_halves = 0x10001;
    const int bias = 512 * both_halves; // keeps the halves from borrowing
    return ((blurred - own + bias + kBlurLimit * both_halves) &
            ~((2 * kBlurLimit - 1) * both_halves)) ^
           bias;
}

// The 3x3 binomial blur, without which noise of a few levels shatters the clusters. A pixel stands
// in for those of its neighbours that are left out.
INLINE int8 blur(Triple above, Triple middle, Triple below) {
    const int8 own_l_and_b = middle.own & kAlternateBytes;
    const int8 own_a_and_count = middle.own >> 8 & kAlternateBytes;
    int8 l_and_b = above.l_and_b + 2 * middle.l_and_b + below.l_and_b;
    int8 a_and_count = above.a_and_count + 2 * middle.a_and_count + below.a_and_count;
    const int8 missing = 16 - (a_and_count >> 16);
    l_and_b = (l_and_b + missing * own_l_and_b + 0x80008) >> 4 & kAlternateBytes;
    a_and_count = (a_and_count + missing * own_a_and_count + 8) >> 4 & kAlternateBytes;
    const int8 beyond = change_beyond_limit(l_and_b, own_l_and_b) |
                        change_beyond_limit(a_and_count, own_a_and_count);
    return (beyond != 0 | middle.own == 0) ? middle.own : l_and_b | a_and_count << 8;
}
