// Scan and compaction are one walk with different outputs. The host defines SUM, the
// type of the sums, and OUTPUT.
#pragma once

// The values of OUTPUT.
enum { kOutputSums = 0, kOutputIndices = 1 };

typedef SUM Sum;

// What an element adds to the sum.
INLINE Sum weight_of(uint value) {
    return OUTPUT == kOutputIndices ? value != 0 : value;
}

INLINE void write_result(global Sum* results, uint index, Sum weight, Sum sum_before) {
    if (OUTPUT == kOutputSums) {
        results[index] = sum_before;
    } else if (weight != 0) {
        results[sum_before] = index;
    }
}

INLINE uint chunk_begin(uint chunk_length) {
    return (uint)get_group_id(0) * chunk_length;
}

INLINE uint chunk_end(uint chunk_length, uint size) {
    return min(chunk_begin(chunk_length) + chunk_length, size);
}

INLINE bool is_last_chunk(void) {
    return get_group_id(0) == get_num_groups(0) - 1;
}
