// All searches, CPU shape: a task serves a stretch of queries in Morton order, one after the other.
// What it learns from earlier queries makes it faster, but never changes a result.
#include "cloud/search/leaf_cpu.h"
#include "cloud/search/shortlist.h"

// Rows up to this length are chosen from a list of candidates; longer ones go through a heap.
#define MAX_LISTED_ROW 400
// The first and second guess at a row's last squared distance, as multiples of the recent ones.
#define FIRST_GUESS 1.3f
#define SECOND_GUESS (2 * FIRST_GUESS)
// The places of this many results are asked for at once, so that their page walks overlap.
#define PREFETCHED_ROWS 32

typedef struct {
    Query queries[OCTREE_TASK_QUERIES];
    uint numbers[OCTREE_TASK_QUERIES];
    int size;
} Task;

INLINE void load_task(QUERY_PARAMETERS, Task* task) {
    const uint first = begin + (uint)get_global_id(0) * OCTREE_TASK_QUERIES;
    task->size = min(end - first, (uint)OCTREE_TASK_QUERIES);
    for (int i = 0; i < task->size; ++i) {
        if (i + PREFETCH_TURNS < task->size) {
            prefetch_point(PASS_POINTS(queries), QUERY_NUMBER(first + i + PREFETCH_TURNS));
        }
        task->numbers[i] = QUERY_NUMBER(first + i);
        task->queries[i] = LOAD_QUERY(task->numbers[i]);
    }
}

TASK_KERNEL void locate_queries(QUERY_PARAMETERS, global uint* places) {
    Task task;
    load_task(QUERY_ARGUMENTS, &task);
    for (int i = 0; i < task.size; ++i) {
        places[task.numbers[i]] = place_of_descent(THE_TREE, task.queries[i]);
    }
}

INLINE int count_in_range(Tree tree, Query query) {
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query.point, query.range);
    int count = 0;
    for (Leaf leaf;
         next_leaf_in_range(tree, query.point, query.range, &sweep, stack, &leaf, &count, 0);) {
        count += count_in_leaf(tree.cloud, leaf.first, leaf.first + leaf.count, query);
    }
    return count;
}

TASK_KERNEL void count_neighbors(QUERY_PARAMETERS, global int* counts) {
    Task task;
    load_task(QUERY_ARGUMENTS, &task);
    for (int i = 0; i < task.size; ++i) {
        counts[task.numbers[i]] = count_in_range(THE_TREE, task.queries[i]);
    }
}

INLINE bool is_exact(Request request) {
    return request.shrink == 1 && !request.descend_once;
}

// Both return a neighbour without an index, at the query's range, if there is none within it.
INLINE Neighbor nearest_by_walk(Tree tree, Query query, Request request) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(tree);
    Neighbor best = make_neighbor(query.range, -1);
    int range = query.range;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, 0);) {
        best = nearest_in_leaf(tree.cloud, leaf, query.point, best);
        walk.worst = best;
        range = index_of(best) >= 0 ? range_when_full(distance_of(best), request) : range;
    }
    return best;
}

INLINE Neighbor nearest_on_shortlist(Cloud cloud, const Shortlist* leaves, Query query) {
    int distances[SHORTLIST_LEAVES];
    int8 keys = INT_MAX;
    for (int first = 0; first < leaves->size; first += 8) {
        const int8 eight = distances_to_listed(leaves, first, query.point);
        vstore8(eight, 0, distances + first);
        keys = LOWER(keys, (eight & -SHORTLIST_LEAVES) | (SLOTS + first));
    }
    const int home = lowest_lane(as_uint8(keys)) % SHORTLIST_LEAVES;
    Neighbor best = nearest_in_leaf(cloud, listed_leaf(leaves, home), query.point,
                                    make_neighbor(query.range, -1));
    const int range = LOWER(distance_of(best), INFINITE_RANGE - 1);
    int places[SHORTLIST_LEAVES + 8];
    int count = 0;
    for (int first = 0; first < leaves->size; first += 8) {
        const int8 others = (vload8(0, distances + first) <= range) & (SLOTS + first != home);
        count = append_places(others, first, places, count);
    }
    for (int i = 0; i < count; ++i) {
        best = nearest_in_leaf(cloud, listed_leaf(leaves, places[i]), query.point, best);
    }
    return best;
}

// Returns the neighbour's squared distance, or the query's range if there is none.
INLINE int report_nearest(Tree tree, const Shortlist* leaves, Query query, Row row,
                          Request request) {
    Neighbor best = NO_NEIGHBOR;
    if (query.range != NO_RANGE) {
        if (leaves->size > 0) {
            best = nearest_on_shortlist(tree.cloud, leaves, query);
        }
        if (distance_of(best) > covered_range(leaves, query.point)) {
            best = nearest_by_walk(tree, query, request);
        }
    }
    report(row, 0, index_of(best) >= 0 ? best : NO_NEIGHBOR, request);
    return distance_of(best);
}

// Lists the points within `range`, but gives up once there are more than `limit`.
INLINE int list_in_range(Tree tree, const Shortlist* leaves, float3 query, int range, int wanted,
                         int limit, Candidates* list) {
    int size = 0;
    if (range <= covered_range(leaves, query)) {
        int places[SHORTLIST_LEAVES + 8];
        int count = 0;
        for (int first = 0; first < leaves->size; first += 8) {
            count = append_places(distances_to_listed(leaves, first, query) <= range, first, places,
                                  count);
        }
        for (int i = 0; i < count; ++i) {
            size = append_leaf(tree.cloud, listed_leaf(leaves, places[i]), query, range, wanted,
                               limit, list, size);
        }
        return size;
    }
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query, range);
    for (Leaf leaf;
         size <= limit && next_leaf_in_range(tree, query, range, &sweep, stack, &leaf, 0, 0);) {
        size = append_leaf(tree.cloud, leaf, query, range, wanted, limit, list, size);
    }
    return size;
}

// If a guessed range holds enough points, it holds the nearest, and they are sorted only once.
// Returns -1 if guessing fails.
INLINE int list_by_guess(Tree tree, const Shortlist* leaves, Query query, int wanted,
                         float expected, Candidates* list) {
    const int limit = LOWER(4 * wanted + BLOCK, MAX_CANDIDATES);
    for (int attempt = 0; attempt < 2; ++attempt) {
        const int guess = as_int(expected * (attempt == 0 ? FIRST_GUESS : SECOND_GUESS));
        const int range = LOWER(guess, query.range);
        const int size = list_in_range(tree, leaves, query.point, range, wanted, limit, list);
        if (size >= wanted || range == query.range) {
            return size <= limit ? size : -1;
        }
    }
    return -1;
}

// Lists candidates that include the `wanted` nearest, with no guess at their distance. An inexact
// search tightens its range after each leaf, because its result depends on the leaves it visits.
INLINE int list_nearest(Tree tree, Query query, int wanted, Request request, Candidates* list,
                        Candidates* spare) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(tree);
    int range = query.range;
    int worst = query.range;
    int size = 0;
    int cut_at = wanted;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, 0);) {
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        for (int block = leaf.first; block < end; block += BLOCK) {
            size = append_block(tree.cloud, block, end, query.point, worst, list, size);
            if (size >= cut_at) {
                worst = keep_nearest(list, size, wanted, spare);
                walk.worst = make_neighbor(worst, list->indices[wanted - 1]);
                range = range_when_full(worst, request);
                size = wanted;
                cut_at = wanted + (is_exact(request) ? wanted / 2 : 0) + 1;
            }
        }
    }
    return size;
}

// Leaves the nearest points in a row of any length, padded, as a heap.
INLINE void collect_in_heap(Tree tree, Query query, Row row, Request request) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(tree);
    int size = 0;
    int range = range_of_heap(row, size, query, request, &walk);
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, 0);) {
        const int end = leaf.first + points_worth_testing(leaf, row.length);
        for (int i = leaf.first; i < end; ++i) {
            const Neighbor found = neighbor_at(tree.cloud, i, query.point);
            if (found < walk.worst) {
                size = add_to_heap(row, size, found);
                range = range_of_heap(row, size, query, request, &walk);
            }
        }
    }
    for (int i = 0; i < row.length - size; ++i) {
        poke(row, i, NO_NEIGHBOR);
    }
}

INLINE void report_long_row(Tree tree, Query query, Row row, Request request) {
    collect_in_heap(tree, query, row, request);
    for (int last = row.length - 1; last >= 0; --last) {
        const Neighbor worst = peek(row, 0);
        sink(row, last, 0, peek(row, last));
        report(row, last, worst, request);
    }
}

// Returns the squared distance of the row's last neighbour, or the query's range if it is not full.
INLINE int report_row(Tree tree, const Shortlist* leaves, Query query, Row row, Request request,
                      float expected) {
    Candidates list;
    Candidates sorted;
    int size =
        is_exact(request) ? list_by_guess(tree, leaves, query, row.length, expected, &list) : -1;
    if (size < 0) {
        size = list_nearest(tree, query, row.length, request, &list, &sorted);
    }
    sort_candidates(&list, size, &sorted);
    size = LOWER(size, row.length);
    for (int i = 0; i < size; ++i) {
        row.indices[i] = sorted.indices[i];
    }
    for (int i = 0; i < size; ++i) {
        row.distances[i] = reported_distance(sorted.distances[i], request);
    }
    for (int i = size; i < row.length; ++i) {
        poke(row, i, NO_NEIGHBOR);
    }
    return size == row.length ? sorted.distances[size - 1] : query.range;
}

// Returns the squared distance up to which the search had to look, if that says anything of the
// next query.
INLINE int answer(Tree tree, const Shortlist* leaves, Query query, Row row, Request request,
                  float expected) {
    // A counted row below the cap holds all points in range, so there is nothing to guess.
    const bool holds_all = row.length != request.row_length;
    if (row.length == 0) {
        return NO_RANGE;
    }
    if (row.length == 1) {
        return report_nearest(tree, leaves, query, row, request);
    }
    if (row.length > MAX_LISTED_ROW) {
        report_long_row(tree, query, row, request);
        return NO_RANGE;
    }
    return report_row(tree, leaves, query, row, request, holds_all ? INFINITY : expected);
}

// A running mean, in which the latest query counts a third.
INLINE float updated_expectation(float expected, int reached) {
    if (reached == NO_RANGE || reached == INFINITE_RANGE) {
        return expected;
    }
    return expected < INFINITY ? expected + (as_float(reached) - expected) * (1.0f / 3)
                               : as_float(reached);
}

INLINE void prefetch_row(Row row) {
    if (row.length > 0) {
        PREFETCH_FOR_WRITING(row.indices);
        PREFETCH_FOR_WRITING(row.distances);
    }
}

TASK_KERNEL void find_nearest(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    Task task;
    load_task(QUERY_ARGUMENTS, &task);
    Shortlist leaves;
    leaves.size = 0;
    leaves.box = empty_box();
    float expected = INFINITY;
    for (int i = 0, run_end = 1; i < task.size; ++i) {
        if (i == run_end && is_exact(request)) {
            run_end += plan_run(THE_TREE, task.queries + i, task.size - i, expected, &leaves);
        }
        if (i % PREFETCHED_ROWS == 0) {
            for (int n = i; n < LOWER(i + PREFETCHED_ROWS, task.size); ++n) {
                prefetch_row(ROW_OF(task.numbers[n]));
            }
        }
        const int reached =
            answer(THE_TREE, &leaves, task.queries[i], ROW_OF(task.numbers[i]), request, expected);
        expected = updated_expectation(expected, reached);
    }
}
