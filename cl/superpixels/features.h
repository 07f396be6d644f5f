// The packed pixels of superpixels/look.h, the same in both shapes.
#pragma once

#include "common/row_lanes.h"
#include "superpixels/points.h"
#include "superpixels/sums.h"

// log2 to within 0.0002: the exponent, and a polynomial in the mantissa.
INLINE float rough_log2(float value) {
    const float rest = as_float((as_int(value) & 0x7fffff) | 0x3f800000) - 1;
    const float curve =
        fma(fma(fma(-0.0821307f, rest, 0.3211890f), rest, -0.6777840f), rest, 1.4387257f);
    return fma(curve, rest, (float)((as_int(value) >> 23) - 127));
}

INLINE int pack_geometry(float z, float3 normal) {
    const int depth = (int)((rough_log2(z) + kOctavesBelowMetre) * kDepthStepsPerOctave);
    const int3 steps = convert_int3(normal * (float)kNormalSteps + (kNormalSteps + 1.5f));
    const int word =
        (int)((uint)clamp(depth, 1, DEPTH_OF(-1)) << 18) | steps.z << 12 | steps.y << 6 | steps.x;
    return z > 0 ? word : 0;
}

// Every second byte of a colour word, with room to sum: L and b, or shifted, a and the 1.
#define ALTERNATE_BYTES 0xff00ff

// A pixel that the blur would change by this many steps lies on a sharp edge, and stays as it is.
// Otherwise the colour between the two sides would attract slivers. A power of two.
#define BLUR_LIMIT 16

// The colour words of one column, or for a lone work-item of eight; 0 beyond the row's ends.
#if GROUP_SIZE == 1
typedef int8 Words;
#define WORD_COLUMNS 8
#define LOAD_WORDS(row, x, width) load_lanes_or_zero(row, x, width)
#define STORE_WORDS(words, row, x, width) store_lanes(words, row, x, 1, width)
#else
typedef int Words;
#define WORD_COLUMNS 1
#define LOAD_WORDS(row, x, width) ((uint)(x) < (uint)(width) ? row[x] : 0)
#define STORE_WORDS(words, row, x, width) row[x] = words
#endif

// A pixel, and the sums over it and the two beside it with the weights 1, 2, 1.
typedef struct {
    Words own;
    Words l_and_b;
    Words a_and_count;
} Triple;

INLINE Triple read_triple(IMAGE(const int, lab), int2 size, int x, int y) {
    global const int* row = ROW(lab, clamp(y, 0, size.y - 1));
    const Words left = LOAD_WORDS(row, x - 1, size.x);
    const Words own = LOAD_WORDS(row, x, size.x);
    const Words right = LOAD_WORDS(row, x + 1, size.x);
    const Triple triple = {
        own, (left & ALTERNATE_BYTES) + 2 * (own & ALTERNATE_BYTES) + (right & ALTERNATE_BYTES),
        (left >> 8 & ALTERNATE_BYTES) + 2 * (own >> 8 & ALTERNATE_BYTES) +
            (right >> 8 & ALTERNATE_BYTES)};
    return triple;
}

// Not 0 if either half of `blurred` differs from that of `own` by the limit.
INLINE Words change_beyond_limit(Words blurred, Words own) {
    const int both_halves = 0x10001;
    const int bias = 512 * both_halves; // keeps the halves from borrowing
    return ((blurred - own + bias + BLUR_LIMIT * both_halves) &
            ~((2 * BLUR_LIMIT - 1) * both_halves)) ^
           bias;
}

// The 3x3 binomial blur, without which noise of a few levels shatters the clusters. A pixel stands
// in for those of its neighbours that are left out.
INLINE Words blur(Triple above, Triple middle, Triple below) {
    const Words own_l_and_b = middle.own & ALTERNATE_BYTES;
    const Words own_a_and_count = middle.own >> 8 & ALTERNATE_BYTES;
    Words l_and_b = above.l_and_b + 2 * middle.l_and_b + below.l_and_b;
    Words a_and_count = above.a_and_count + 2 * middle.a_and_count + below.a_and_count;
    const Words missing = 16 - (a_and_count >> 16);
    l_and_b = (l_and_b + missing * own_l_and_b + 0x80008) >> 4 & ALTERNATE_BYTES;
    a_and_count = (a_and_count + missing * own_a_and_count + 8) >> 4 & ALTERNATE_BYTES;
    const Words beyond = change_beyond_limit(l_and_b, own_l_and_b) |
                         change_beyond_limit(a_and_count, own_a_and_count);
    return (beyond != 0 | middle.own == 0) ? middle.own : l_and_b | a_and_count << 8;
}

// A group takes `span` columns of kFeatureRows rows.
GROUP_KERNEL void pack_features(IMAGE(const int, lab), CLOUD, int2 size, int span,
                                int skip_missing_depth, IMAGE(int, colors), IMAGE(int, geometry)) {
    const int top = get_group_id(0) * kFeatureRows;
    const int rows = min(size.y - top, (int)kFeatureRows);
    const uint left = get_group_id(1) * span;
    const uint right = min(left + span, (uint)size.x);
    for (uint x = left + local_index(); x < right; x += WORD_COLUMNS * GROUP_SIZE) {
        // Everything is read before anything is written, so that the loads overlap.
        Triple triples[kFeatureRows + 2];
#pragma unroll
        for (int i = 0; i < kFeatureRows + 2; ++i) {
            triples[i] = read_triple(PASS_IMAGE(lab), size, x, top + min(i - 1, rows));
        }
#pragma unroll
        for (int i = 0; i < kFeatureRows; ++i) {
            if (i < rows) {
                STORE_WORDS(blur(triples[i], triples[i + 1], triples[i + 2]), ROW(colors, top + i),
                            x, right);
            }
        }
    }
#if HAS_DEPTH
    // Each work-item comes to the pixels that it wrote above.
    for (uint x = left + local_index(); x < right; x += GROUP_SIZE) {
        int words[kFeatureRows];
#pragma unroll
        for (int i = 0; i < kFeatureRows; ++i) {
            const int y = top + min(i, rows - 1);
            words[i] =
                pack_geometry(read_point(ROW(points, y), x).z, read_normal(ROW(normals, y), x)) &
                -(ROW(lab, y)[x] != 0);
        }
#pragma unroll
        for (int i = 0; i < kFeatureRows; ++i) {
            const int y = top + min(i, rows - 1);
            ROW(geometry, y)[x] = words[i];
            if (words[i] == 0 && skip_missing_depth) {
                ROW(colors, y)[x] = 0;
            }
        }
    }
#endif
}
