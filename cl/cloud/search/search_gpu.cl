// Counting and rows of any length, GPU shape: a work-item collects a query's row in no order.
//
// A work-item stops after `steps`, so that no display watchdog ends the launch. Without `saved` it
// postpones its query, which must then start anew. With `saved` it can go on in the next launch.
#include "cloud/search/rows_gpu.h"

typedef struct OctreeProgress Progress;

#define STEP_PARAMETERS int steps, global uint *postponed, global Progress *saved, int resumes

// The points of a leaf that are still to be read, and how many neighbours came before them.
typedef struct {
    int first;
    int end;
    int found;
} Reading;

INLINE void save(global Progress* progress, int node, int children, int depth, const int2* stack,
                 Reading reading) {
    progress->node = node;
    progress->children = children;
    progress->depth = depth;
    progress->first = reading.first;
    progress->end = reading.end;
    progress->found = reading.found;
    for (int level = 0; level < depth; ++level) {
        vstore2(stack[level], 0, progress->stack[level]);
    }
}

INLINE Reading restore(global const Progress* progress, int2* stack) {
    for (int level = 0; level < progress->depth; ++level) {
        stack[level] = vload2(0, progress->stack[level]);
    }
    return (Reading){progress->first, progress->end, progress->found};
}

GROUP_KERNEL void locate_queries(QUERY_PARAMETERS, global uint* places) {
    const uint number = begin + get_global_id(0);
    if (number < end) {
        places[number] = place_of_descent(THE_TREE, LOAD_QUERY(number));
    }
}

// Returns how many points are in range so far, and writes them to `row` unless that is null.
INLINE int sweep_query(Tree tree, Query query, uint number, const Row* row, STEP_PARAMETERS) {
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query.point, query.range);
    Reading reading = {0, 0, 0};
    global Progress* progress = saved ? saved + get_global_id(0) : 0;
    if (resumes) {
        sweep = (Sweep){progress->node, progress->children, progress->depth};
        reading = restore(progress, stack);
    }
    for (Leaf leaf;; reading = (Reading){leaf.first, leaf.first + abs(leaf.count), reading.found}) {
        while (reading.first < reading.end && take_step(&steps)) {
            const int block = QUAD_START(reading.first);
            uint found = points_in_range(tree.cloud, block, reading.first, reading.end, query.point,
                                         query.range);
            for (; row && found != 0; found &= found - 1) {
                poke(*row, reading.found++,
                     neighbor_at(tree.cloud, block + lowest_bit(found), query.point));
            }
            reading.found += popcount(found);
            reading.first = block + BLOCK;
        }
        if (!next_leaf_in_range(tree, query.point, query.range, &sweep, stack, &leaf,
                                row ? 0 : &reading.found, &steps)) {
            break;
        }
    }
    if (saved) {
        save(progress, sweep.node, sweep.children, sweep.depth, stack, reading);
    }
    if (steps < 0) {
        postpone(postponed, number);
    }
    return reading.found;
}

GROUP_KERNEL void count_neighbors(QUERY_PARAMETERS, STEP_PARAMETERS, global int* counts) {
    const uint turn = begin + get_global_id(0);
    if (turn < end) {
        const uint number = QUERY_NUMBER(turn);
        counts[number] =
            sweep_query(THE_TREE, LOAD_QUERY(number), number, 0, steps, postponed, saved, resumes);
    }
}

// For rows that were counted to hold all points in range.
GROUP_KERNEL void collect_all(QUERY_PARAMETERS, STEP_PARAMETERS, RESULT_PARAMETERS) {
    const uint turn = begin + get_global_id(0);
    if (turn < end) {
        const uint number = QUERY_NUMBER(turn);
        const Row row = ROW_OF(number);
        sweep_query(THE_TREE, LOAD_QUERY(number), number, &row, steps, postponed, saved, resumes);
    }
}

// Goes on with a walk that leaves the nearest points in the row, padded.
INLINE void fill_heap(Tree tree, Query query, Row row, Request request, Walk* walk, int2* stack,
                      Reading* reading, int* steps) {
    const int steps_to_sink = (32 - clz(row.length)) / 4; // four levels of the heap make a step
    int range = range_of_heap(row, reading->found, query, request, walk);
    for (Leaf leaf;;) {
        while (reading->first < reading->end && take_step(steps)) {
            const int end = min(reading->first + BLOCK, reading->end);
            for (; reading->first < end; ++reading->first) {
                const Neighbor found = neighbor_at(tree.cloud, reading->first, query.point);
                if (found < walk->worst) {
                    reading->found = add_to_heap(row, reading->found, found);
                    range = range_of_heap(row, reading->found, query, request, walk);
                    *steps -= steps_to_sink;
                }
            }
        }
        if (*steps < 0 || !next_nearest_leaf(tree, query.point, range, walk, stack, &leaf, steps)) {
            break;
        }
        reading->first = leaf.first;
        reading->end = leaf.first + points_worth_testing(leaf, row.length);
    }
    while (reading->found < row.length && take_step(steps)) {
        for (int n = min(BLOCK, row.length - reading->found); n > 0; --n) {
            poke(row, row.length - ++reading->found, NO_NEIGHBOR);
        }
    }
}

GROUP_KERNEL void collect_nearest(QUERY_PARAMETERS, STEP_PARAMETERS, RESULT_PARAMETERS) {
    const uint turn = begin + get_global_id(0);
    if (turn >= end) {
        return;
    }
    const uint number = QUERY_NUMBER(turn);
    const Row row = ROW_OF(number);
    if (row.length == 0) {
        return;
    }
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(THE_TREE);
    Reading reading = {0, 0, 0};
    global Progress* progress = saved ? saved + get_global_id(0) : 0;
    if (resumes) {
        walk = (Walk){progress->node, progress->children, progress->depth, NO_NEIGHBOR};
        reading = restore(progress, stack);
    }
    fill_heap(THE_TREE, LOAD_QUERY(number), row, request, &walk, stack, &reading, &steps);
    if (saved) {
        save(progress, walk.node, walk.key, walk.depth, stack, reading);
    }
    if (steps < 0) {
        postpone(postponed, number);
    }
}
