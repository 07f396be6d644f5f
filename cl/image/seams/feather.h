// The weights of a feathered seam, from the layers' depths at one pixel.
#pragma once

#include "common/arithmetic.h"

// ratio^power for a ratio in 0..1, to about 1e-6. Unlike pow, it is the same on every device.
INLINE float power_of(float ratio, float power) {
    const float negligible = 0x1p-100f;
    if (ratio < negligible || ratio >= 1) {
        return ratio >= 1 ? 1 : 0;
    }
    // With ratio = m 2^exponent and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
    const int exponent = (as_int(ratio) - as_int(M_SQRT1_2_F)) >> 23;
    const float m = as_float(as_int(ratio) - exponent * (1 << 23));
    const float s = exact_divide(m - 1, m + 1);
    const float s2 = s * s;
    const float atanh_s = s * fma(fma(fma(0.14285715f, s2, 0.2f), s2, 0.33333334f), s2, 1.0f);
    const float log2_result = power * fma(atanh_s, 2 * M_LOG2E_F, (float)exponent);

    // Taylor's series for the fraction of the exponent.
    const int whole = (int)(log2_result - 0.5f);
    const float t = (log2_result - whole) * M_LN2_F;
    const float tail =
        fma(fma(fma(0.0013888889f, t, 0.008333334f), t, 0.041666668f), t, 0.16666667f);
    const float fraction = fma(fma(fma(tail, t, 0.5f), t, 1.0f), t, 1.0f);
    return whole < -100 ? 0 : fraction * as_float((127 + whole) << 23);
}

// The two greatest depths at a pixel, and the seam's width and power.
typedef struct {
    float deepest;
    float second;
    float width;
    float power;
} Feather;

// The strength of the deepest layer. Its product with any weight_total fits 32 bits.
enum { kFullStrength = 65536 };

// depth - max(0, (deepest + second - width) / 2), in a form that loses no small width.
INLINE float trimmed_depth(const Feather feather, float depth) {
    return min(depth,
               ((depth - feather.deepest) + (depth - feather.second) + feather.width) * 0.5f);
}

// The weight of a layer other than the owner, where the owner's is kFullStrength. Strengths are
// integers so that their sum does not depend on the layers' order.
INLINE uint strength_of(const Feather feather, float depth) {
    const float trimmed = trimmed_depth(feather, depth);
    if (trimmed <= 0) {
        return 0;
    }
    const float ratio = exact_divide(trimmed, trimmed_depth(feather, feather.deepest));
    return (int)fma(power_of(ratio, feather.power), (float)kFullStrength, 0.5f);
}

// The second layer's part of `total` when only two have any strength. A tie goes to the owner.
INLINE uint second_share(uint strength, uint total) {
    // No vector unit divides integers. The estimate is at most one off, however it is rounded.
    const int sum = kFullStrength + strength;
    const int estimate = (int)((float)(int)strength * (float)(int)total / (float)sum + 0.5f);
    const int twice_lacking = 2 * as_int(strength * total - (uint)estimate * sum);
    return estimate + (twice_lacking > sum) - (twice_lacking <= -sum);
}
