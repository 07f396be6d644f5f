// From pixels to their fixed-point terms, and to the sums of the terms' products that fit.h takes.
#pragma once

#include "depth/maps/depth_lanes.h"
#include "depth/planes/fit.h"

// A 64-bit sum that may wrap. Eight lanes are summed in pairs, so that it fills one register.
#if LANES == 8

typedef long4 LaneSum;

INLINE LaneSum add_product(LaneSum sum, Ints a, Ints b) {
    const long4 products =
        convert_long4(a.lo) * convert_long4(b.lo) + convert_long4(a.hi) * convert_long4(b.hi);
    return as_long4(as_ulong4(sum) + as_ulong4(products));
}

INLINE ulong total_of_lanes(LaneSum sum) {
    return (ulong)sum.x + sum.y + sum.z + sum.w;
}

#else

typedef long LaneSum;

INLINE LaneSum add_product(LaneSum sum, Ints a, Ints b) {
    return (ulong)sum + (ulong)((long)a * b);
}

INLINE ulong total_of_lanes(LaneSum sum) {
    return sum;
}

#endif

typedef struct {
    Rays ray;
    Floats w;
    Ints is_usable; // wanted, and within the range of the fixed-point terms
} Pixels;

INLINE Pixels read_pixels(DepthMap map, int x, int y, Ints wanted) {
    Pixels pixels = {rays_from(map, x, y), inverse_depths_from(map, x, y)};
    pixels.is_usable = wanted && pixels.w > 0.0f && pixels.w < kTermLimit / kWScale &&
                       fabs(pixels.ray.x) < kTermLimit / kRayScale &&
                       fabs(pixels.ray.y) < kTermLimit / kRayScale;
    return pixels;
}

INLINE Floats w_on_lanes(float3 plane, Rays ray) {
    return fma((Floats)(plane.x), ray.x, fma((Floats)(plane.y), ray.y, (Floats)(plane.z)));
}

// Truncated; 0 for a pixel that is not usable.
INLINE Ints term_of(Floats value, Pixels pixels) {
    return to_ints(pixels.is_usable ? value : (Floats)(0));
}

INLINE void set_plane_terms(Pixels pixels, Ints* terms) {
    terms[kTermOne] = term_of((Floats)(1), pixels);
    terms[kTermX] = term_of(rint(pixels.ray.x * kRayScale), pixels);
    terms[kTermY] = term_of(rint(pixels.ray.y * kRayScale), pixels);
    terms[kTermW] = term_of(rint(pixels.w * kWScale), pixels);
}

INLINE Floats whitened(float3 axis, Rays ray) {
    const Floats value = w_on_lanes(axis, ray);
    const Floats limit = kWhitenedLimit;
    return value > limit ? limit : value > -limit ? value : -limit;
}

INLINE void set_quadratic_terms(Whitening axes, Pixels pixels, Ints* terms) {
    const Floats s = whitened(axes.s, pixels.ray);
    const Floats t = whitened(axes.t, pixels.ray);
    terms[kTermSs] = term_of(s * s * kQuadraticScale, pixels);
    terms[kTermSt] = term_of(s * t * kQuadraticScale, pixels);
    terms[kTermTt] = term_of(t * t * kQuadraticScale, pixels);
}

INLINE void add_products(const Ints* terms, int count, LaneSum* sums) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
#pragma unroll
        for (int j = 0; j <= i; ++j) {
            sums[sum_index(i, j)] = add_product(sums[sum_index(i, j)], terms[i], terms[j]);
        }
    }
}
