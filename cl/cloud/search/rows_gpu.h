// Sorts and reports rows that were collected in no order, GPU shape. A launch serves the rows of
// the queries that QUERY_NUMBER gives.
#pragma once

#include "cloud/search/leaf_gpu.h"

#define ROW_PARAMETERS                                                                             \
    global const uint *order, uint begin, uint end, Request request, RESULT_PARAMETERS

// Padding entries are equal, so they all fall on one place; the others are filled in beforehand.
INLINE void sort_short_row(Row row, local Neighbor* entries, Request request) {
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        entries[i] = peek(row, i);
        if (request.row_length > 0) {
            poke(row, i, NO_NEIGHBOR);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        const Neighbor own = entries[i];
        int rank = 0;
        for (int other = 0; other < row.length; ++other) {
            rank += entries[other] < own;
        }
        if (own != NO_NEIGHBOR) {
            report(row, rank, own, request);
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
                if (high < row.length && peek(row, high) < peek(row, low)) {
                    const Neighbor nearer = peek(row, high);
                    poke(row, high, peek(row, low));
                    poke(row, low, nearer);
                }
            }
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
    }
    for (int i = local_index(); i < row.length; i += GROUP_SIZE) {
        report(row, i, peek(row, i), request);
    }
}

// Postpones the other rows.
GROUP_KERNEL void sort_short_rows(ROW_PARAMETERS, global uint* postponed) {
    local Neighbor entries[OCTREE_SHORT_ROW];
    for (uint turn = begin + get_group_id(0); turn < end; turn += get_num_groups(0)) {
        const uint number = QUERY_NUMBER(turn);
        Row row = ROW_OF(number);
        if (row.length > OCTREE_SHORT_ROW && local_index() == 0) {
            postpone(postponed, number);
        }
        row.length = row.length <= OCTREE_SHORT_ROW ? row.length : 0;
        sort_short_row(row, entries, request);
    }
}

GROUP_KERNEL void sort_long_rows(ROW_PARAMETERS) {
    const uint number = QUERY_NUMBER(begin + get_group_id(0));
    sort_long_row(ROW_OF(number), request);
}

// A row that is too long for one group goes through the radix sort.
kernel void pack_row(uint number, Request request, RESULT_PARAMETERS, global Neighbor* keys) {
    const Row row = ROW_OF(number);
    if (item_index() < row.length) {
        keys[item_index()] = peek(row, item_index());
    }
}

kernel void report_keys(uint number, Request request, RESULT_PARAMETERS,
                        global const Neighbor* keys) {
    const Row row = ROW_OF(number);
    if (item_index() < row.length) {
        report(row, item_index(), keys[item_index()], request);
    }
}
