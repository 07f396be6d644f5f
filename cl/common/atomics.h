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

// Which of the two words of a long is its lower half.
#ifdef __ENDIAN_LITTLE__
enum { kLowHalf = 0 };
#else
enum { kLowHalf = 1 };
#endif

// Adds to a 64-bit sum, signed or not, in two's complement. The sum is whole only once all the
// additions are done: in a later launch, or after a barrier for a local one.
#define DEFINE_WIDE_ADD(name, space)                                                               \
    INLINE void name(space long* sum, long value) {                                                \
        volatile space uint* halves = (volatile space uint*)sum;                                   \
        const uint low = (uint)value;                                                              \
        const uint carry = atomic_add(halves + kLowHalf, low) > ~low;                              \
        const uint high = (uint)((ulong)value >> 32) + carry;                                      \
        if (high != 0) {                                                                           \
            atomic_add(halves + 1 - kLowHalf, high);                                               \
        }                                                                                          \
    }

DEFINE_WIDE_ADD(wide_add, global)
DEFINE_WIDE_ADD(wide_add_local, local)

// Atomics on local words that cost no locked instruction when the group is one work-item. Each
// returns the old value.
#if GROUP_SIZE == 1
#define DEFINE_LOCAL_UPDATE(name, atomic, updated)                                                 \
    INLINE int name(local int* word, int value) {                                                  \
        const int old = *word;                                                                     \
        *word = updated;                                                                           \
        return old;                                                                                \
    }
#else
#define DEFINE_LOCAL_UPDATE(name, atomic, updated)                                                 \
    INLINE int name(local int* word, int value) {                                                  \
        return atomic(word, value);                                                                \
    }
#endif

DEFINE_LOCAL_UPDATE(fetch_add_local, atomic_add, old + value)
DEFINE_LOCAL_UPDATE(fetch_or_local, atomic_or, old | value)
DEFINE_LOCAL_UPDATE(fetch_max_local, atomic_max, max(old, value))
