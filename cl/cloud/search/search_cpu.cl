// All searches, CPU shape: a task serves a stretch of queries in Morton order, one after the other.
// What it learns from earlier queries makes it faster, but never changes a result.

#include "cloud/search/cpu/nearest.h"

typedef struct {
    Query queries[kOctreeTaskQueries];
    uint numbers[kOctreeTaskQueries];
    int size;
} TaskQueries;

// Loads this task's part of the turns from `begin` up to `end`.
INLINE void load_task(Queries queries, global const uint* order, uint begin, uint end,
                      TaskQueries* task) {
    const uint first = begin + (uint)get_global_id(0) * kOctreeTaskQueries;
    task->size = min(end - first, (uint)kOctreeTaskQueries);
    for (int i = 0; i < task->size; ++i) {
        if (i + kPrefetchedPoints < task->size) {
            prefetch_point(queries.points, number_in_turn(order, first + i + kPrefetchedPoints));
        }
        task->numbers[i] = number_in_turn(order, first + i);
        task->queries[i] = load_query(queries, task->numbers[i]);
    }
}

TASK_KERNEL void locate_queries(global float* planes, uint plane_size, global const Node* nodes,
                                int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                                PointLayout layout, global const uint* order, uint begin, uint end,
                                BUFFER(const float, radii), Request request, global uint* places) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    TaskQueries task;
    load_task(queries, order, begin, end, &task);
    for (int i = 0; i < task.size; ++i) {
        places[task.numbers[i]] = place_of_descent(tree, task.queries[i].point);
    }
}

INLINE int count_in_range(Tree tree, Query query) {
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, query.point, query.range);
    int count = 0;
    for (Leaf leaf;
         next_leaf_in_range(tree, query.point, query.range, &walk, stack, &leaf, &count, 0);) {
        count += count_in_leaf(tree.cloud, leaf.first, leaf.first + leaf.count, query);
    }
    return count;
}

TASK_KERNEL void count_neighbors(global float* planes, uint plane_size, global const Node* nodes,
                                 int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                                 PointLayout layout, global const uint* order, uint begin, uint end,
                                 BUFFER(const float, radii), Request request, global int* counts) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    TaskQueries task;
    load_task(queries, order, begin, end, &task);
    for (int i = 0; i < task.size; ++i) {
        counts[task.numbers[i]] = count_in_range(tree, task.queries[i]);
    }
}

// A running mean, in which the latest query counts a third.
INLINE float updated_expectation(float expected, int reached) {
    if (reached == kNoRange || reached == kInfiniteRange) {
        return expected;
    }
    return expected < INFINITY ? expected + (as_float(reached) - expected) * (1.0f / 3)
                               : as_float(reached);
}

// The places of this many results are asked for at once, so that their page walks overlap.
enum { kPrefetchedRows = 32 };

INLINE void prefetch_row(Row row) {
    if (row.length > 0) {
        prefetch_for_writing(row.indices);
        prefetch_for_writing(row.distances);
    }
}

TASK_KERNEL void find_nearest(global float* planes, uint plane_size, global const Node* nodes,
                              int root, IMAGE(const float, pixels), BUFFER(const int, selection),
                              PointLayout layout, global const uint* order, uint begin, uint end,
                              BUFFER(const float, radii), Request request,
                              global const long* offsets, global int* indices,
                              global float* distances) {
    const Tree tree = {cloud_from(planes, plane_size), nodes, root};
    const Queries queries = {
        {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout}, PASS_BUFFER(radii), request.radius};
    const Rows rows = {offsets, indices, distances, request.row_length};
    TaskQueries task;
    load_task(queries, order, begin, end, &task);
    Shortlist leaves;
    leaves.size = 0;
    leaves.box = empty_box();
    float expected = INFINITY;
    for (int i = 0, packet_end = 1, prefetched = 0; i < task.size;) {
        if (i == packet_end) {
            const int left = task.size - i;
            packet_end += is_exact(request)
                              ? plan_packet(tree, task.queries + i, left, expected, &leaves)
                              : left;
        }
        const int count = LOWER(packet_end - i, (int)kTogether);
        if (i + count > prefetched) {
            const int last = LOWER(prefetched + kPrefetchedRows, task.size);
            for (; prefetched < last; ++prefetched) {
                prefetch_row(row_of(rows, task.numbers[prefetched]));
            }
        }
        const bool wants_one = request.row_length == 1;
        Neighbor listed[kTogether];
        if (wants_one && leaves.size > 0) {
            nearest_on_shortlist(tree.cloud, &leaves, task.queries + i, count, listed);
        }
        for (int q = 0; q < count; ++q, ++i) {
            const Query query = task.queries[i];
            const Row row = row_of(rows, task.numbers[i]);
            const int reached = wants_one && row.length == 1
                                    ? report_nearest(tree, &leaves, query, listed[q], row, request)
                                    : answer_query(tree, &leaves, query, row, request, expected);
            expected = updated_expectation(expected, reached);
        }
    }
}
