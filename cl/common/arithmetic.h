// Arithmetic that rounds alike on every device. Add, subtract, multiply and fma already do.
// Whatever feeds a label avoids `/` on floats, sqrt, dot, length, mad and the transcendentals.
#pragma once

// The correctly rounded quotient, for operands and results between 2^-100 and 2^100 in size, for
// zeros and for infinities.
INLINE float exact_divide(float dividend, float divisor) {
    const float rough = dividend / divisor;
#if ROUNDS_DIVISION
    return rough;
#else
    if (!isnormal(rough)) {
        return rough;
    }
    // One Newton step leaves one of the two floats around the true quotient. Their remainders
    // are exact, and the smaller belongs to the nearer.
    const float close = rough + fma(-rough, divisor, dividend) / divisor;
    const float remainder = fma(-close, divisor, dividend);
    const float other = as_float(as_int(close) + ((remainder > 0) == (dividend > 0) ? 1 : -1));
    return fabs(fma(-other, divisor, dividend)) < fabs(remainder) ? other : close;
#endif
}

// The correctly rounded square root, over the same range.
INLINE float exact_sqrt(float value) {
    const float rough = sqrt(value);
#if ROUNDS_DIVISION
    return rough;
#else
    if (!isnormal(rough)) {
        return rough;
    }
    // Tuckerman's test: r is the rounded root exactly when r * below(r) < value <= r * above(r).
    const float close = rough + fma(-rough, rough, value) / (2 * rough);
    const float below = as_float(as_int(close) - 1);
    const float above = as_float(as_int(close) + 1);
    if (fma(-close, below, value) <= 0) {
        return below;
    }
    return fma(-close, above, value) > 0 ? above : close;
#endif
}

#if !ROUNDS_DIVISION
INLINE float4 exact_divide4(float4 dividends, float4 divisors) {
    return (float4)(exact_divide(dividends.x, divisors.x), exact_divide(dividends.y, divisors.y),
                    exact_divide(dividends.z, divisors.z), exact_divide(dividends.w, divisors.w));
}

INLINE float4 exact_sqrt4(float4 values) {
    return (float4)(exact_sqrt(values.x), exact_sqrt(values.y), exact_sqrt(values.z),
                    exact_sqrt(values.w));
}
#endif

// The same for eight lanes.
INLINE float8 exact_divide8(float8 dividends, float8 divisors) {
#if ROUNDS_DIVISION
    return dividends / divisors;
#else
    return (float8)(exact_divide4(dividends.lo, divisors.lo),
                    exact_divide4(dividends.hi, divisors.hi));
#endif
}

INLINE float8 exact_sqrt8(float8 values) {
#if ROUNDS_DIVISION
    return sqrt(values);
#else
    return (float8)(exact_sqrt4(values.lo), exact_sqrt4(values.hi));
#endif
}

INLINE float exact_dot2(float2 a, float2 b) {
    return fma(a.y, b.y, a.x * b.x);
}

INLINE float exact_dot3(float3 a, float3 b) {
    return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x));
}

INLINE float3 exact_cross(float3 a, float3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

// A key whose unsigned order is the order of the floats, for integer atomics and radix sorts.
INLINE uint ordered_key(float value) {
    return as_uint(value) ^ ((uint)(as_int(value) >> 31) | 0x80000000u);
}

INLINE float from_ordered_key(uint key) {
    return as_float(key ^ ((uint)((int)~key >> 31) | 0x80000000u));
}
