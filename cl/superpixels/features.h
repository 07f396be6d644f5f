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
    return (int)((uint)clamp(depth, 1, DEPTH_OF(-1)) << 18) | steps.z << 12 | steps.y << 6 |
           steps.x;
}

// Every second byte of a colour word, with room to sum: L and b, or shifted, a and the 1.
#define ALTERNATE_BYTES 0xff00ff

typedef struct {
    int8 l_and_b;
    int8 a_and_count;
} ColorSums;

INLINE ColorSums add_colors(ColorSums sums, int8 words, int8 weight) {
    sums.l_and_b += (words & ALTERNATE_BYTES) * weight;
    sums.a_and_count += (words >> 8 & ALTERNATE_BYTES) * weight;
    return sums;
}

// A pixel that the blur would change by this many steps lies on a sharp edge, and stays as it is.
// Otherwise the colour between the two sides would attract slivers. They are powers of two.
#define LIGHTNESS_LIMIT 16
#define CHROMA_LIMIT 16

// Whether either byte of `blurred` differs from that of `own` by more than its limit.
INLINE int8 is_far(int8 blurred, int8 own, int low_limit, int high_limit) {
    const int limits = low_limit | high_limit << 16;
    const int bias = 0x2000200; // keeps the halves from borrowing
    return ((blurred - own + bias + limits) & ~(2 * limits - 0x10001)) != bias;
}

// The 3x3 binomial blur of eight pixels. Without it, noise of a few levels shatters the clusters.
// A pixel stands in for those of its neighbours that are left out or beyond the picture.
INLINE int8 blurred_colors(IMAGE(const int, lab), int2 size, int x, int y) {
    ColorSums sums = {(int8)0, (int8)0};
#pragma unroll
    for (int down = -1; down <= 1; ++down) {
        if (y + down >= 0 && y + down < size.y) {
            global const int* row = ROW(lab, y + down);
            const int weight = down == 0 ? 2 : 1;
            sums = add_colors(sums, load_lanes_or_zero(row, x - 1, GROUP_SIZE, size.x), weight);
            sums = add_colors(sums, load_lanes_or_zero(row, x, GROUP_SIZE, size.x), 2 * weight);
            sums = add_colors(sums, load_lanes_or_zero(row, x + 1, GROUP_SIZE, size.x), weight);
        }
    }
    const int8 own = load_lanes_or_zero(ROW(lab, y), x, GROUP_SIZE, size.x);
    sums = add_colors(sums, own, 16 - (sums.a_and_count >> 16));
    const int8 l_and_b = (sums.l_and_b + 0x80008) >> 4 & ALTERNATE_BYTES;
    const int8 a_and_count = (sums.a_and_count + 8) >> 4 & ALTERNATE_BYTES;
    const int8 moves_far = is_far(l_and_b, own & ALTERNATE_BYTES, LIGHTNESS_LIMIT, CHROMA_LIMIT) |
                           is_far(a_and_count, own >> 8 & 255, CHROMA_LIMIT, 256);
    return (moves_far | (own == 0)) ? own : l_and_b | a_and_count << 8;
}

// A group takes `span` pixels of one row.
GROUP_KERNEL void pack_features(IMAGE(const int, lab), CLOUD, int2 size, int span,
                                int label_missing_depth, IMAGE(int, colors), IMAGE(int, geometry)) {
    const int y = get_group_id(0);
    const uint left = get_group_id(1) * span;
    const uint right = min(left + span, (uint)size.x);
    for (uint x = left + local_index(); x < right; x += 8 * GROUP_SIZE) {
        store_lanes(blurred_colors(PASS_IMAGE(lab), size, x, y), ROW(colors, y), x, GROUP_SIZE,
                    right);
    }
#if HAS_DEPTH
    // Each work-item comes to the pixels that it wrote above.
    for (uint x = left + local_index(); x < right; x += GROUP_SIZE) {
        const float z = read_point(ROW(points, y), x).z;
        const int word = pack_geometry(z, read_normal(ROW(normals, y), x));
        ROW(geometry, y)[x] = z > 0 ? word : 0;
        if (z == 0 && !label_missing_depth) {
            ROW(colors, y)[x] = 0;
        }
    }
#endif
}
