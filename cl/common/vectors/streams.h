// For a GPU kernel that writes far more than the caches hold, while it goes on reading a little.
#pragma once

#include "common/target.h"

// Asks for a word that is needed a few steps on. Neither waits nor takes a register.
INLINE void fetch_ahead(global const uint* word) {
#if TARGET_PTX
    __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(word));
#endif
}

// Stores that are the first to leave the cache.
INLINE void stream_word(uint word, global uint* to) {
#if TARGET_PTX
    __asm__ volatile("st.global.cs.u32 [%0], %1;" ::"l"(to), "r"(word));
#else
    *to = word;
#endif
}

// `to` is a multiple of two words into its buffer.
INLINE void stream_two_words(uint first, uint second, global uint* to) {
#if TARGET_PTX
    __asm__ volatile("st.global.cs.v2.u32 [%0], {%1, %2};" ::"l"(to), "r"(first), "r"(second));
#else
    *(global uint2*)to = (uint2)(first, second);
#endif
}
