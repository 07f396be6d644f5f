// Operations on single words, for which NVIDIA's compiler does not find the best instruction.
#pragma once

#include "common/arithmetic.h"
#include "common/target.h"

// The number of the lowest set bit; 32 if there is none.
INLINE int lowest_bit(uint bits) {
    return popcount(~bits & (bits - 1));
}

INLINE uint reverse_bits(uint word) {
#if TARGET_PTX
    __asm__("brev.b32 %0, %0;" : "+r"(word));
    return word;
#else
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f);
    word = (word & 0x00ff00ff) << 8 | (word >> 8 & 0x00ff00ff);
    return word << 16 | word >> 16;
#endif
}

// As clz, but UINT_MAX if no bit is set.
INLINE uint clz_or_max(uint word) {
#if TARGET_PTX
    __asm__("bfind.shiftamt.u32 %0, %0;" : "+r"(word));
    return word;
#else
    return word != 0 ? clz(word) : UINT_MAX;
#endif
}

// As exact_sqrt, for a whole number below 2^24.
INLINE float exact_sqrt_of_whole(float square) {
#if TARGET_PTX
    // One Newton step rounds NVIDIA's estimate correctly, without the branches of its own sqrt.
    float inverse;
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmax(square, 1.0f)));
    const float rough = square * inverse;
    return fma(fma(-rough, rough, square), 0.5f * inverse, rough);
#else
    return exact_sqrt(square);
#endif
}

// If `moves`, sets `to` to `first` or to `second`. NVIDIA's compiler would turn a choice by order
// into a maximum, and compare a second time for it. Words that are unpacked first hide that too.
INLINE void move_if(bool moves, ulong* to, bool takes_first, ulong first, ulong second) {
#if TARGET_PTX
    __asm__("{ .reg .pred p, q; setp.ne.u32 p, %3, 0; setp.ne.u32 q, %4, 0;"
            "  @p selp.b64 %0, %1, %2, q; }"
            : "+l"(*to)
            : "l"(first), "l"(second), "r"((uint)moves), "r"((uint)takes_first));
#else
    const uint2 a = as_uint2(first), b = as_uint2(second), old = as_uint2(*to);
    const uint low = takes_first ? a.x : b.x, high = takes_first ? a.y : b.y;
    *to = as_ulong((uint2)(moves ? low : old.x, moves ? high : old.y));
#endif
}

// Leaves the lesser in `low`. Given whole 64-bit numbers, NVIDIA's compiler would compare twice,
// for a minimum and a maximum.
INLINE void sort_two(ulong* low, ulong* high) {
    const bool swaps = *high < *low;
    const ulong a = *low;
    const ulong b = *high;
#if TARGET_PTX
    __asm__("{ .reg .pred p; .reg .b32 a<2>, b<2>, l<2>, h<2>; setp.ne.u32 p, %4, 0;"
            "  mov.b64 {a0, a1}, %2; mov.b64 {b0, b1}, %3;"
            "  selp.b32 l0, b0, a0, p; selp.b32 l1, b1, a1, p; mov.b64 %0, {l0, l1};"
            "  selp.b32 h0, a0, b0, p; selp.b32 h1, a1, b1, p; mov.b64 %1, {h0, h1}; }"
            : "=l"(*low), "=l"(*high)
            : "l"(a), "l"(b), "r"((uint)swaps));
#else
    *low = swaps ? b : a;
    *high = swaps ? a : b;
#endif
}
