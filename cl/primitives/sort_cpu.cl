// One pass of the radix sort, CPU shape: each task counts the digits of its share of the keys, and
// then moves that share. The host defines Key.

#include "common/vectors.h"
#include "primitives/sort.h"

enum { kMaxDigits = 1 << kSortCpuDigitBits, kPrefetchDistance = 4 };

INLINE uint share_start(uint count, size_t task) {
    return (uint)((ulong)count * task / get_global_size(0));
}

TASK_KERNEL void count_digits(global const Key* keys, uint count, int shift, uint mask,
                              global uint* counts) {
    uint seen[kMaxDigits];
    for (uint digit = 0; digit <= mask; ++digit) {
        seen[digit] = 0;
    }
    const size_t task = get_global_id(0);
    for (uint i = share_start(count, task), end = share_start(count, task + 1); i < end; ++i) {
        ++seen[(uint)(keys[i] >> shift) & mask];
    }
    for (uint digit = 0; digit <= mask; ++digit) {
        counts[task * (mask + 1) + digit] = seen[digit];
    }
}

TASK_KERNEL void move_pairs(global const Key* keys, global const uint* values, uint count,
                            int shift, uint mask, global const uint* counts, global Key* moved_keys,
                            global uint* moved_values) {
    const size_t task = get_global_id(0);
    uint next_place[kMaxDigits];
    uint earlier = 0;
    for (uint digit = 0; digit <= mask; ++digit) {
        for (size_t other = 0; other < get_global_size(0); ++other) {
            if (other == task) {
                next_place[digit] = earlier;
            }
            earlier += counts[other * (mask + 1) + digit];
        }
    }
    for (uint i = share_start(count, task), end = share_start(count, task + 1); i < end; ++i) {
        const Key key = keys[i];
        const uint place = next_place[(uint)(key >> shift) & mask]++;
        // The processor does not foresee so many streams of writes by itself.
        const uint soon = min(place + kPrefetchDistance, count - 1);
        prefetch_for_writing(moved_keys + soon);
        prefetch_for_writing(moved_values + soon);
        moved_keys[place] = key;
        moved_values[place] = values ? values[i] : i;
    }
}
