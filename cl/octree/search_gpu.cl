// Counting and rows of any length, GPU shape: a work-item collects a query's row in no order, and
// then a small group sorts it.
#include "octree/leaf_gpu.h"

// Up to this length, counting the smaller entries beats a sorting network.
#define SHORT_ROW 256

kernel void locate_queries(QUERY_PARAMETERS, global uint* places) {
    const uint number = begin + item_index();
    if (number < end) {
        places[number] = place_of_descent(THE_TREE, LOAD_QUERY(number));
    }
}

kernel void count_neighbors(QUERY_PARAMETERS, global int* counts) {
    const uint turn = begin + item_index();
    if (turn < end) {
        const uint number = QUERY_NUMBER(turn);
        counts[number] = count_in_range(THE_TREE, LOAD_QUERY(number));
    }
}

kernel void collect_nearest(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    const uint turn = begin + item_index();
    if (turn < end) {
        const uint number = QUERY_NUMBER(turn);
        collect_in_heap(THE_TREE, LOAD_QUERY(number), ROW_OF(number), request);
    }
}

// For rows that were counted to hold all points in range.
kernel void collect_all(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    const uint turn = begin + item_index();
    if (turn >= end) {
        return;
    }
    const Tree tree = THE_TREE;
    const uint number = QUERY_NUMBER(turn);
    const Query query = LOAD_QUERY(number);
    const Row row = ROW_OF(number);
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query.point, query.range);
    int size = 0;
    for (Leaf leaf; next_leaf_in_range(tree, query.point, query.range, &sweep, stack, &leaf);) {
        const int last = leaf.first + abs(leaf.count);
        for (int block = QUAD_START(leaf.first); block < last; block += 32) {
            uint found =
                points_in_range(tree.cloud, block, leaf.first, last, query.point, query.range);
            for (; found != 0; found &= found - 1) {
                const int place = block + lowest_bit(found);
                const int distance = distance_to(tree.cloud, place, query.point);
                poke(row, size++, make_neighbor(distance, tree.cloud.index[place]));
            }
        }
    }
}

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

GROUP_KERNEL void sort_short_rows(uint begin, uint end, Request request, RESULT_PARAMETERS) {
    local Neighbor entries[SHORT_ROW];
    for (uint number = begin + get_group_id(0); number < end; number += get_num_groups(0)) {
        Row row = ROW_OF(number);
        row.length = row.length <= SHORT_ROW ? row.length : 0;
        sort_short_row(row, entries, request);
    }
}

GROUP_KERNEL void sort_long_rows(uint begin, uint end, Request request, RESULT_PARAMETERS) {
    for (uint number = begin + get_group_id(0); number < end; number += get_num_groups(0)) {
        Row row = ROW_OF(number);
        row.length = row.length > SHORT_ROW ? row.length : 0;
        sort_long_row(row, request);
    }
}
