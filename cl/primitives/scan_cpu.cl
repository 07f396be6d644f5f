// Scan for CPUs: one task walks each chunk.

#include "primitives/scan.h"

TASK_KERNEL void sum_chunks(BUFFER(const uint, values), uint size, uint chunk_length,
                            global Sum* chunk_sums) {
    const uint end = chunk_end(chunk_length, size);
    Sum sum = 0;
    for (size_t i = chunk_begin(chunk_length); i < end; ++i) {
        sum += weight_of(ELEMENTS(values)[i]);
    }
    chunk_sums[get_group_id(0)] = sum;
}

TASK_KERNEL void scan_chunks(BUFFER(const uint, values), uint size, uint chunk_length,
                             global const Sum* chunk_sums, BUFFER(Sum, results),
                             int ends_with_total, global Sum* total) {
    Sum sum = 0;
    for (size_t chunk = 0; chunk < get_group_id(0); ++chunk) {
        sum += chunk_sums[chunk];
    }
    const uint end = chunk_end(chunk_length, size);
    for (uint i = chunk_begin(chunk_length); i < end; ++i) {
        const Sum weight = weight_of(ELEMENTS(values)[i]);
        write_result(ELEMENTS(results), i, weight, sum);
        sum += weight;
    }
    if (is_last_chunk()) {
        *total = sum;
        if (ends_with_total) {
            ELEMENTS(results)[size] = sum;
        }
    }
}
