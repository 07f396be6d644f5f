// Scan for GPUs: one work-group walks each chunk, a tile at a time.

#include "common/collectives.h"
#include "primitives/scan.h"

enum { kPerItem = 8, kTile = kPerItem * GROUP_SIZE };

INLINE Sum group_total(Sum value, local Sum* scratch) {
    return sizeof(Sum) == sizeof(uint) ? group_reduce_add(value, (local uint*)scratch)
                                       : group_reduce_add_ulong(value, (local ulong*)scratch);
}

// The sum over earlier work-items, and in `total` over the whole group.
INLINE Sum group_sum_before(Sum value, local Sum* scratch, Sum* total) {
    return sizeof(Sum) == sizeof(uint)
               ? group_scan_exclusive_add(value, (local uint*)scratch, (uint*)total)
               : group_scan_exclusive_add_ulong(value, (local ulong*)scratch, (ulong*)total);
}

GROUP_KERNEL void sum_chunks(BUFFER(const uint, values), uint size, uint chunk_length,
                             global Sum* chunk_sums) {
    local Sum scratch[kGroupScratch];
    const uint end = chunk_end(chunk_length, size);
    Sum sum = 0;
    for (uint i = chunk_begin(chunk_length) + local_index(); i < end; i += GROUP_SIZE) {
        sum += weight_of(ELEMENTS(values)[i]);
    }
    sum = group_total(sum, scratch);
    if (local_index() == 0) {
        chunk_sums[get_group_id(0)] = sum;
    }
}

GROUP_KERNEL void scan_chunks(BUFFER(const uint, values), uint size, uint chunk_length,
                              global const Sum* chunk_sums, BUFFER(Sum, results),
                              int ends_with_total, global Sum* total) {
    local Sum scratch[kGroupScratch];
    Sum before_tile = 0;
    for (uint chunk = local_index(); chunk < get_group_id(0); chunk += GROUP_SIZE) {
        before_tile += chunk_sums[chunk];
    }
    before_tile = group_total(before_tile, scratch);

    const uint end = chunk_end(chunk_length, size);
    for (uint tile = chunk_begin(chunk_length); tile < end; tile += kTile) {
        const uint first = tile + local_index() * kPerItem;
        Sum weights[kPerItem];
        Sum own = 0;
#pragma unroll
        for (int i = 0; i < kPerItem; ++i) {
            weights[i] = first + i < end ? weight_of(ELEMENTS(values)[first + i]) : 0;
            own += weights[i];
        }
        Sum in_tile;
        Sum sum = before_tile + group_sum_before(own, scratch, &in_tile);
#pragma unroll
        for (int i = 0; i < kPerItem; ++i) {
            if (first + i < end) {
                write_result(ELEMENTS(results), first + i, weights[i], sum);
            }
            sum += weights[i];
        }
        before_tile += in_tile;
    }
    if (is_last_chunk() && local_index() == 0) {
        *total = before_tile;
        if (ends_with_total) {
            ELEMENTS(results)[size] = before_tile;
        }
    }
}
