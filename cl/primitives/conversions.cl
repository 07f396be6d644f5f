// Turns results into the types that NumPy's libraries return. Kernels have no doubles, so those are
// built from their bits.

#include "primitives/shares.h"

enum { kFloatFraction = 23, kDoubleFraction = 52, kMoreBits = kDoubleFraction - kFloatFraction };

#define INFINITE_DOUBLE 0x7ff0000000000000UL

// `value` is zero, infinite or normal.
INLINE ulong widened(float value) {
    const uint size = as_uint(value) & INT_MAX;
    const ulong normal = ((ulong)size << kMoreBits) + ((ulong)(1023 - 127) << kDoubleFraction);
    const ulong sign = (ulong)(as_uint(value) >> 31) << 63;
    return sign | (size == 0 ? 0 : size == as_uint(INFINITY) ? INFINITE_DOUBLE : normal);
}

// The correctly rounded root of the whole number nearest to the square of `root`, which lies from
// 1 to below 4096. It takes two Newton steps on the significand, and a last look at the excess of
// its square over that number. Each excess is small, so only the low bits of its terms matter.
INLINE ulong refined_root(float root) {
    const int exponent = (as_int(root) >> kFloatFraction) - 127;
    const int narrow = (as_int(root) & ((1 << kFloatFraction) - 1)) | 1 << kFloatFraction;
    const int whole_bits = max(32 - 2 * (kFloatFraction - exponent), 0);
    const int narrow_excess = (int)((uint)narrow * (uint)narrow << whole_bits) >> whole_bits;
    const float slope = 0.5f / (float)narrow;

    const int first = (int)((float)narrow_excess * slope * (1 << kMoreBits));
    const ulong rough = ((long)narrow << kMoreBits) - first;
    const int second = (int)((float)(int)(rough * rough >> 32) * slope * 8);
    const long wide = rough - second;
    const long excess = (ulong)wide * (ulong)wide;
    return ((ulong)(exponent + 1022) << kDoubleFraction) + wide + (excess < -wide) -
           (excess >= wide);
}

GROUP_KERNEL void widen_distances(ulong count, global const float* restrict distances,
                                  global ulong* restrict wide) {
    const Share share = share_of(get_group_id(0), count);
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
        wide[i] = widened(distances[i]);
    }
}

GROUP_KERNEL void widen_roots(ulong count, global const float* restrict roots,
                              global ulong* restrict wide) {
    const Share share = share_of(get_group_id(0), count);
#if GROUP_SIZE == 1
#pragma clang loop vectorize_width(16)
#endif
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
        const bool is_near = (roots[i] >= 1) & (roots[i] < 4096);
        const ulong refined = refined_root(is_near ? roots[i] : 1);
        wide[i] = is_near ? refined : widened(roots[i]);
    }
}

GROUP_KERNEL void widen_integers(ulong count, global const int* restrict values, int offset,
                                 global long* restrict wide) {
    const Share share = share_of(get_group_id(0), count);
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
        wide[i] = (long)values[i] + offset;
    }
}

GROUP_KERNEL void widen_neighbors(ulong count, global const float* restrict distances,
                                  global const int* restrict indices, float bound, int missing,
                                  global ulong* restrict wide_distances,
                                  global long* restrict wide_indices) {
    const Share share = share_of(get_group_id(0), count);
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
        const bool is_missing = distances[i] >= bound;
        const int index = indices[i];
        wide_distances[i] = widened(is_missing ? INFINITY : distances[i]);
        wide_indices[i] = is_missing ? missing : index;
    }
}

GROUP_KERNEL void split_indices(ulong count, global const int* restrict indices, int2 slice,
                                int axes, global int* restrict planes) {
    const Share share = share_of(get_group_id(0), count);
    for (ulong i = share.first; i < share.end; i += GROUP_SIZE) {
        const int none = indices[i] >> 31;
        const uint row = (uint)indices[i] / slice.x;
        planes[(axes - 1) * count + i] = none | (indices[i] - row * slice.x);
        if (axes > 1) {
            planes[(axes - 2) * count + i] = none | row % slice.y;
        }
        if (axes > 2) {
            planes[i] = none | row / slice.y;
        }
    }
}
