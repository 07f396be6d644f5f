// The k nearest points for a k up to CAPACITY, GPU shape: a work-item walks the tree for one query
// and keeps its row in registers. Queries come in Morton order, so a warp reads the same few
// leaves.
#include "octree/leaf_gpu.h"

// The list stays in ascending order, and its last entry drops out.
INLINE void insert(Neighbor* list, Neighbor found) {
    bool moves = found < list[CAPACITY - 1];
#pragma unroll
    for (int i = CAPACITY - 1; i > 0; --i) {
        const bool next_moves = found < list[i - 1];
        if (moves) {
            list[i] = next_moves ? list[i - 1] : found;
        }
        moves = next_moves;
    }
    list[0] = moves ? found : list[0];
}

// Testing all points first and inserting afterwards keeps a warp together: it inserts as often as
// its busiest work-item, not whenever any of them has to.
INLINE void scan_leaf(Cloud cloud, int first, int end, Query query, Neighbor* list) {
    for (int block = QUAD_START(first); block < end; block += 32) {
        const int range = min(query.range, distance_of(list[CAPACITY - 1]));
        uint found = points_in_range(cloud, block, first, end, query.point, range);
        for (; found != 0; found &= found - 1) {
            const int place = block + lowest_bit(found);
            insert(list, make_neighbor(distance_to(cloud, place, query.point), cloud.index[place]));
        }
    }
}

INLINE void report_list(const Neighbor* list, Row row, Request request) {
    const int unused = CAPACITY - row.length;
#if CAPACITY % 4 == 0
    if (((size_t)row.indices | (size_t)row.distances | unused * sizeof(int)) % sizeof(int4) == 0) {
#pragma unroll
        for (int i = 0; i < CAPACITY; i += 4) {
            if (i >= unused) {
#define FOUR(read) (read(list[i]), read(list[i + 1]), read(list[i + 2]), read(list[i + 3]))
#define REPORTED(neighbor) reported_distance(distance_of(neighbor), request)
                *(global int4*)(row.indices + i - unused) = (int4)FOUR(index_of);
                *(global float4*)(row.distances + i - unused) = (float4)FOUR(REPORTED);
            }
        }
        return;
    }
#endif
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        if (i >= unused) {
            report(row, i - unused, list[i], request);
        }
    }
}

kernel void find_nearest(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    const uint turn = begin + item_index();
    if (turn >= end) {
        return;
    }
    const Tree tree = THE_TREE;
    const uint number = QUERY_NUMBER(turn);
    const Query query = LOAD_QUERY(number);
    const int wanted = ROW_OF(number).length;

    // A shorter row takes the end of the list, behind entries that nothing displaces.
    Neighbor list[CAPACITY];
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        list[i] = i < CAPACITY - wanted ? 0 : NO_NEIGHBOR;
    }
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(tree);
    int range = wanted > 0 ? query.range : NO_RANGE;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf);) {
        scan_leaf(tree.cloud, leaf.first, leaf.first + points_worth_testing(leaf, wanted), query,
                  list);
        walk.worst = list[CAPACITY - 1];
        if (index_of(walk.worst) >= 0) {
            range = range_when_full(distance_of(walk.worst), request);
        }
    }
    report_list(list, ROW_OF(number), request);
}
