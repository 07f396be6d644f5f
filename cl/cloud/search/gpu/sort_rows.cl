// Sorts and reports rows that were collected in no order, GPU shape. A group takes one row at a
// time, for the turns from `begin` up to `end`.

#include "cloud/search/gpu/leaf.h"

// Padding entries are equal, so they all fall on one place; the others are filled in beforehand.
INLINE void sort_short_row(Row row, local Neighbor* entries, Request request) {
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        entries[i] = load_neighbor(row, i);
        if (request.row_length > 0) {
            store_neighbor(row, i, no_neighbor());
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        const Neighbor own = entries[i];
        int rank = 0;
        for (int other = 0; other < row.length; ++other) {
            rank += entries[other] < own;
        }
        if (own != no_neighbor()) {
            report_neighbor(row, rank, own, request);
        }
    }
    local_barrier();
}

// A bitonic network whose exchanges all ascend, so that entries past the end need not exist.
INLINE void sort_long_row(Row row, Request request) {
    for (uint run = 1; run < row.length; run *= 2) {
        for (uint step = run; step > 0; step /= 2) {
            for (uint pair = local_index(); pair < row.length; pair += GROUP_SIZE) {
                const uint low = 2 * pair - (pair & (step - 1));
                const uint high = low ^ (step == run ? 2 * run - 1 : step);
                if (high < row.length && load_neighbor(row, high) < load_neighbor(row, low)) {
                    const Neighbor nearer = load_neighbor(row, high);
                    store_neighbor(row, high, load_neighbor(row, low));
                    store_neighbor(row, low, nearer);
                }
            }
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
    }
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        report_neighbor(row, i, load_neighbor(row, i), request);
    }
}

// Postpones the other rows.
GROUP_KERNEL void sort_short_rows(global const uint* order, uint begin, uint end, Request request,
                                  global const long* offsets, global int* indices,
                                  global float* distances, global uint* postponed) {
    local Neighbor entries[kOctreeShortRow];
    const Rows rows = {offsets, indices, distances, request.row_length};
    for (uint turn = begin + get_group_id(0); turn < end; turn += get_num_groups(0)) {
        const uint number = number_in_turn(order, turn);
        Row row = row_of(rows, number);
        if (row.length > kOctreeShortRow && local_index() == 0) {
            postpone(postponed, number);
        }
        row.length = row.length <= kOctreeShortRow ? row.length : 0;
        sort_short_row(row, entries, request);
    }
}

GROUP_KERNEL void sort_long_rows(global const uint* order, uint begin, uint end, Request request,
                                 global const long* offsets, global int* indices,
                                 global float* distances) {
    const Rows rows = {offsets, indices, distances, request.row_length};
    const uint number = number_in_turn(order, begin + get_group_id(0));
    sort_long_row(row_of(rows, number), request);
}

// A row that is too long for one group goes through the radix sort.
kernel void pack_row(uint number, Request request, global const long* offsets, global int* indices,
                     global float* distances, global Neighbor* keys) {
    const Rows rows = {offsets, indices, distances, request.row_length};
    const Row row = row_of(rows, number);
    if (item_index() < row.length) {
        keys[item_index()] = load_neighbor(row, item_index());
    }
}

kernel void report_keys(uint number, Request request, global const long* offsets,
                        global int* indices, global float* distances, global const Neighbor* keys) {
    const Rows rows = {offsets, indices, distances, request.row_length};
    const Row row = row_of(rows, number);
    if (item_index() < row.length) {
        report_neighbor(row, item_index(), keys[item_index()], request);
    }
}
