// Counting and rows of any length, GPU shape: a work-item collects a query's row in no order.
//
// A work-item stops after `steps`, so that no display watchdog ends the launch. Without `saved` it
// postpones its query, which must then start anew. With `saved` it can go on in the next launch.

#include "cloud/search/gpu/leaf.h"
#include "cloud/search/gpu/sort_rows.cl"
#include "cloud/search/range_walk.h"

typedef struct OctreeProgress Progress;

// How long a launch may walk, and what becomes of a walk that is not done by then.
typedef struct {
    int steps;
    global uint* postponed;
    global Progress* saved; // null, or a place for each work-item
    int resumes;            // whether `saved` holds where the last launch stopped
} Budget;

// The points of a leaf that are still to be read, and how many neighbours came before them.
typedef struct {
    int first;
    int end;
    int found;
} Reading;

INLINE void save_progress(global Progress* progress, int node, int children, int depth,
                          const int2* stack, Reading reading) {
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

INLINE Reading restore_progress(global const Progress* progress, int2* stack) {
    for (int level = 0; level < progress->depth; ++level) {
        stack[level] = vload2(0, progress->stack[level]);
    }
    return (Reading){progress->first, progress->end, progress->found};
}

GROUP_KERNEL void locate_queries(global float* planes, uint plane_size, global const Node* nodes,
                                 int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                                 PointLayout layout, global const uint* order, uint begin, uint end,
                                 BUFFER(const float, radii), Request request, global uint* places) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const uint number = begin + get_global_id(0);
    if (number < end) {
        places[number] = place_of_descent(tree, load_query(queries, number).point);
    }
}

// Returns how many points are in range so far, and writes them to `row` unless that is null.
INLINE int collect_in_range(Tree tree, Query query, uint number, const Row* row, Budget budget) {
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, query.point, query.range);
    Reading reading = {0, 0, 0};
    global Progress* progress = budget.saved ? budget.saved + get_global_id(0) : 0;
    if (budget.resumes) {
        walk = (RangeWalk){progress->node, progress->children, progress->depth};
        reading = restore_progress(progress, stack);
    }
    for (Leaf leaf;; reading = (Reading){leaf.first, leaf.first + abs(leaf.count), reading.found}) {
        while (reading.first < reading.end && take_step(&budget.steps)) {
            const int block = quad_start(reading.first);
            uint found = points_in_range(tree.cloud, block, reading.first, reading.end, query.point,
                                         query.range);
            for (; row && found != 0; found &= found - 1) {
                store_neighbor(*row, reading.found++,
                               neighbor_at(tree.cloud, block + lowest_bit(found), query.point));
            }
            reading.found += popcount(found);
            reading.first = block + kBlockPoints;
        }
        if (!next_leaf_in_range(tree, query.point, query.range, &walk, stack, &leaf,
                                row ? 0 : &reading.found, &budget.steps)) {
            break;
        }
    }
    if (budget.saved) {
        save_progress(progress, walk.node, walk.children, walk.depth, stack, reading);
    }
    if (budget.steps < 0) {
        postpone(budget.postponed, number);
    }
    return reading.found;
}

GROUP_KERNEL void count_neighbors(global float* planes, uint plane_size, global const Node* nodes,
                                  int root, IMAGE(const float, pixels),
                                  BUFFER(const int, selection), PointLayout layout,
                                  global const uint* order, uint begin, uint end,
                                  BUFFER(const float, radii), Request request, int steps,
                                  global uint* postponed, global Progress* saved, int resumes,
                                  global int* counts) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const Budget budget = {steps, postponed, saved, resumes};
    const uint turn = begin + get_global_id(0);
    if (turn < end) {
        const uint number = number_in_turn(order, turn);
        counts[number] = collect_in_range(tree, load_query(queries, number), number, 0, budget);
    }
}

// For rows that were counted to hold all points in range.
GROUP_KERNEL void collect_all(global float* planes, uint plane_size, global const Node* nodes,
                              int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                              PointLayout layout, global const uint* order, uint begin, uint end,
                              BUFFER(const float, radii), Request request, int steps,
                              global uint* postponed, global Progress* saved, int resumes,
                              global const long* offsets, global int* indices,
                              global float* distances) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const Rows rows = {offsets, indices, distances, request.row_length};
    const Budget budget = {steps, postponed, saved, resumes};
    const uint turn = begin + get_global_id(0);
    if (turn < end) {
        const uint number = number_in_turn(order, turn);
        const Row row = row_of(rows, number);
        collect_in_range(tree, load_query(queries, number), number, &row, budget);
    }
}

// Goes on with a walk that leaves the nearest points in the row, padded.
INLINE void fill_heap(Tree tree, Query query, Row row, Request request, NearestWalk* walk,
                      int2* stack, Reading* reading, int* steps) {
    const int steps_to_sift = (32 - clz(row.length)) / 4; // four levels of the heap make a step
    int range = range_of_heap(row, reading->found, query, request, walk);
    for (Leaf leaf;;) {
        while (reading->first < reading->end && take_step(steps)) {
            const int end = min(reading->first + kBlockPoints, reading->end);
            for (; reading->first < end; ++reading->first) {
                const Neighbor found = neighbor_at(tree.cloud, reading->first, query.point);
                if (found < walk->worst) {
                    reading->found = add_to_heap(row, reading->found, found);
                    range = range_of_heap(row, reading->found, query, request, walk);
                    *steps -= steps_to_sift;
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
        for (int n = min((int)kBlockPoints, row.length - reading->found); n > 0; --n) {
            store_neighbor(row, row.length - ++reading->found, no_neighbor());
        }
    }
}

// For rows that hold only the nearest of the points in range.
GROUP_KERNEL void collect_nearest(global float* planes, uint plane_size, global const Node* nodes,
                                  int root, IMAGE(const float, pixels),
                                  BUFFER(const int, selection), PointLayout layout,
                                  global const uint* order, uint begin, uint end,
                                  BUFFER(const float, radii), Request request, int steps,
                                  global uint* postponed, global Progress* saved, int resumes,
                                  global const long* offsets, global int* indices,
                                  global float* distances) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const Rows rows = {offsets, indices, distances, request.row_length};
    const uint turn = begin + get_global_id(0);
    if (turn >= end) {
        return;
    }
    const uint number = number_in_turn(order, turn);
    const Row row = row_of(rows, number);
    if (row.length == 0) {
        return;
    }
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    Reading reading = {0, 0, 0};
    global Progress* progress = saved ? saved + get_global_id(0) : 0;
    if (resumes) {
        walk = (NearestWalk){progress->node, progress->children, progress->depth, no_neighbor()};
        reading = restore_progress(progress, stack);
    }
    fill_heap(tree, load_query(queries, number), row, request, &walk, stack, &reading, &steps);
    if (saved) {
        save_progress(progress, walk.node, walk.key, walk.depth, stack, reading);
    }
    if (steps < 0) {
        postpone(postponed, number);
    }
}
