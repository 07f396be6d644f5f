// Shared counters, from the 32-bit atomics that every device has.
#pragma once

// Reads a word that other work-items update atomically in the same launch. The value may be
// stale. A race checker accepts only an atomic here; hardware reads an aligned word whole.
INLINE int shared_read(volatile global int* word) {
#ifdef CHECKED_DEVICE
    return atomic_or(word, 0);
#else
    return *word;
#endif
}

INLINE int shared_read_local(volatile local int* word) {
#ifdef CHECKED_DEVICE
    return atomic_or(word, 0);
#else
    return *word;
#endif
}

// Adds to a 64-bit sum, signed or not, in two's complement. The sum is whole only once all the
// additions are done: in a later launch, or after a barrier for a local one.
#define DEFINE_WIDE_ADD(name, space)                                                               \
    INLINE void name(space long* sum, long value) {                                                \
        volatile space uint* halves = (volatile space uint*)sum;                                   \
        const uint low = (uint)value;                                                              \
        const uint carry = atomic_add(halves + LOW_HALF, low) > ~low;                              \
        const uint high = (uint)((ulong)value >> 32) + carry;                                      \
        if (high != 0) {                                                                           \
            atomic_add(halves + 1 - LOW_HALF, high);                                               \
        }                                                                                          \
    }

#ifdef __ENDIAN_LITTLE__
#define LOW_HALF 0
#else
#define LOW_HALF 1
#endif

DEFINE_WIDE_ADD(wide_add, global)
DEFINE_WIDE_ADD(wide_add_local, local)
