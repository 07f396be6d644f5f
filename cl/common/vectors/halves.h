// Two unsigned 16-bit numbers in a word. Plain + and - work on both while neither overflows.
#pragma once

#include "common/target.h"

// The number in both halves.
INLINE uint in_both_halves(uint number) {
    return number * 0x10001u;
}

INLINE uint lesser_halves(uint a, uint b) {
#if TARGET_PTX && COMPUTE_CAPABILITY >= 9
    __asm__("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
#endif
}

// The upper half of `low`, and above it the lower half of `high`.
INLINE uint straddle_halves(uint low, uint high) {
    return low >> 16 | high << 16;
}

// Bytes 0 and 2 of a word, counted from its low end.
INLINE uint even_bytes(uint word) {
    return word & 0x00ff00ffu;
}

// Bytes 1 and 3.
INLINE uint odd_bytes(uint word) {
#if TARGET_PTX
    __asm__("prmt.b32 %0, %0, 0, 0x4341;" : "+r"(word));
    return word;
#else
    return even_bytes(word >> 8);
#endif
}

// The inverse of those two. A half over 255 carries into the next byte.
INLINE uint interleave_bytes(uint even, uint odd) {
    return even + (odd << 8);
}
