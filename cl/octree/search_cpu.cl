// All searches, CPU shape: a task serves a run of queries in Morton order, one after the other, and
// tests eight boxes or eight points at a time.
#include "octree/search.h"

// Queries are fetched from the caller's order in batches, so that their cache misses overlap.
#define BATCH 16
// Rows up to this length are chosen from a list of candidates; longer ones go through a heap.
#define MAX_LISTED_ROW 400
#define MAX_CANDIDATES 1024
// A task expects a query's worst neighbour about where the previous query had its own.
#define GUESS_MARGIN 1.35f
#define SECOND_GUESS_MARGIN 2.0f

INLINE uint task_start(uint begin, uint end, size_t task) {
    return begin + (uint)((ulong)(end - begin) * task / get_global_size(0));
}

// Runs the statement after it with each `number` and `query` of the task.
#define FOR_EACH_QUERY(on_fetch)                                                                   \
    uint numbers[BATCH];                                                                           \
    Query batch[BATCH];                                                                            \
    const uint task_end = task_start(begin, end, get_global_id(0) + 1);                            \
    for (uint turn = task_start(begin, end, get_global_id(0)); turn < task_end; turn += BATCH) {   \
        const int batch_size = min(task_end - turn, (uint)BATCH);                                  \
        for (int i = 0; i < batch_size; ++i) {                                                     \
            const uint number = numbers[i] = QUERY_NUMBER(turn + i);                               \
            if (turn + i + PREFETCH_TURNS < task_end) {                                            \
                prefetch_point(PASS_POINTS(queries), QUERY_NUMBER(turn + i + PREFETCH_TURNS));     \
            }                                                                                      \
            batch[i] = LOAD_QUERY(number);                                                         \
            on_fetch;                                                                              \
        }                                                                                          \
        for (int i = 0; i < batch_size; ++i) {                                                     \
            const uint number = numbers[i];                                                        \
            const Query query = batch[i];
#define END_FOR_EACH_QUERY                                                                         \
    }                                                                                              \
    }

INLINE void prefetch_row(Row row) {
    PREFETCH_FOR_WRITING(row.indices);
    PREFETCH_FOR_WRITING(row.distances);
}

// Leaves are read in blocks of the usual leaf's size, which spares a branch that cannot be
// foreseen.
#define BLOCK_VECTORS CEIL_DIV(OCTREE_LEAF_POINTS, 8)
#define BLOCK (8 * BLOCK_VECTORS)

INLINE uint lanes_before(int end, int block) {
    return (uint)(((ulong)1 << LOWER(end - block, BLOCK)) - 1);
}

INLINE int count_in_leaf(Cloud cloud, int first, int end, Query query) {
    int count = 0;
    for (int block = first; block < end; block += BLOCK) {
        uint found = 0;
        for (int n = 0; n < BLOCK; n += 8) {
            found |= lane_bits8(distances_to8(cloud, block + n, query.point) <= query.range) << n;
        }
        count += popcount(found & lanes_before(end, block));
    }
    return count;
}

TASK_KERNEL void locate_queries(QUERY_PARAMETERS, global uint* places) {
    FOR_EACH_QUERY()
    places[number] = place_of_descent(THE_TREE, query);
    END_FOR_EACH_QUERY
}

TASK_KERNEL void count_neighbors(QUERY_PARAMETERS, global int* counts) {
    FOR_EACH_QUERY()
    counts[number] = count_in_range(THE_TREE, query);
    END_FOR_EACH_QUERY
}

INLINE uint lowest_lane(uint8 values) {
    const uint4 four = LOWER(values.lo, values.hi);
    const uint2 two = LOWER(four.lo, four.hi);
    return LOWER(two.x, two.y);
}

INLINE Neighbor nearest_in_block(Cloud cloud, int block, int end, float3 query) {
    uint8 distances[BLOCK_VECTORS];
    uint8 least = UINT_MAX;
    for (int n = 0; n < BLOCK_VECTORS; ++n) {
        const int8 past_end = SLOTS + 8 * n >= end - block;
        distances[n] = as_uint8(distances_to8(cloud, block + 8 * n, query) | past_end);
        least = LOWER(least, distances[n]);
    }
    const uint distance = lowest_lane(least);
    uint8 first = UINT_MAX;
    for (int n = 0; n < BLOCK_VECTORS; ++n) {
        const uint8 tied = as_uint8(vload8(n, cloud.index + block) | (distances[n] != distance));
        first = LOWER(first, tied);
    }
    return make_neighbor(distance, lowest_lane(first));
}

INLINE Neighbor nearest_point(Tree tree, Query query, Request request) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = {tree.root, 0};
    Neighbor best = NO_NEIGHBOR;
    int range = query.range;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf);) {
        const int end = leaf.first + points_worth_testing(leaf, 1);
        for (int block = leaf.first; block < end; block += BLOCK) {
            const Neighbor found = nearest_in_block(tree.cloud, block, end, query.point);
            best = found < best && distance_of(found) <= query.range ? found : best;
        }
        range = index_of(best) >= 0 ? range_when_full(distance_of(best), request) : range;
    }
    return best;
}

TASK_KERNEL void find_nearest_one(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    FOR_EACH_QUERY(prefetch_row(ROW_OF(number)))
    report(ROW_OF(number), 0, nearest_point(THE_TREE, query, request), request);
    END_FOR_EACH_QUERY
}

// The room past MAX_CANDIDATES takes one more block and a vector of padding.
typedef struct {
    int distances[MAX_CANDIDATES + BLOCK + 8];
    int indices[MAX_CANDIDATES + BLOCK + 8];
} Candidates;

// Appends a block's points within `range` to a list of `size`, and returns the new size.
INLINE int append_block(Cloud cloud, int block, int end, float3 query, int range, Candidates* list,
                        int size) {
    const uint valid = lanes_before(end, block);
    for (int n = 0; n < BLOCK; n += 8) {
        const int8 distances = distances_to8(cloud, block + n, query);
        const uint found = lane_bits8(distances <= range) & (valid >> n);
        vstore8(pack_lanes(distances, found), 0, list->distances + size);
        vstore8(pack_lanes(vload8(0, cloud.index + block + n), found), 0, list->indices + size);
        size += popcount(found);
    }
    return size;
}

// Sorts by counting, for eight candidates at a time, how many others come before each. That is
// quadratic, but free of branches.
INLINE void sort_candidates(Candidates* list, int size, Candidates* sorted) {
    vstore8((int8)(INT_MAX), 0, list->distances + size);
    vstore8((int8)(0), 0, list->indices + size);
    for (int first = 0; first < size; first += 8) {
        const int8 distances = vload8(0, list->distances + first);
        const int8 indices = vload8(0, list->indices + first);
        int8 ranks = 0;
        for (int other = 0; other < size; ++other) {
            ranks -= distances > (int8)(list->distances[other]) + (indices > list->indices[other]);
        }
        int places[8];
        vstore8(ranks, 0, places);
        for (int n = 0; n < 8; ++n) {
            sorted->distances[places[n]] = list->distances[first + n];
            sorted->indices[places[n]] = list->indices[first + n];
        }
    }
}

// Lists all points within `range`. Gives up with -1 if there are more than `limit`.
INLINE int list_in_range(Tree tree, float3 query, int range, int wanted, int limit,
                         Candidates* list) {
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query, range);
    int size = 0;
    for (Leaf leaf; next_leaf_in_range(tree, query, range, &sweep, stack, &leaf);) {
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        for (int block = leaf.first; block < end; block += BLOCK) {
            size = append_block(tree.cloud, block, end, query, range, list, size);
            if (size > limit) {
                return -1;
            }
        }
    }
    return size;
}

// Cuts the list down to its `wanted` nearest, and returns the distance of the last.
INLINE int keep_nearest(Candidates* list, int size, int wanted, Candidates* spare) {
    sort_candidates(list, size, spare);
    for (int i = 0; i < wanted; ++i) {
        list->distances[i] = spare->distances[i];
        list->indices[i] = spare->indices[i];
    }
    return list->distances[wanted - 1];
}

// Lists candidates that include the `wanted` nearest, with no guess at their distance. An inexact
// search tightens its range after each leaf, because its result depends on the leaves it visits.
INLINE int list_nearest(Tree tree, Query query, int wanted, Request request, bool exact,
                        Candidates* list, Candidates* spare) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = {tree.root, 0};
    int range = query.range;
    int worst = query.range;
    int size = 0;
    int cut_at = wanted;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf);) {
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        for (int block = leaf.first; block < end; block += BLOCK) {
            size = append_block(tree.cloud, block, end, query.point, worst, list, size);
            if (size >= cut_at) {
                worst = keep_nearest(list, size, wanted, spare);
                range = range_when_full(worst, request);
                size = wanted;
                cut_at = wanted + (exact ? wanted / 2 : 0) + 1;
            }
        }
    }
    return size;
}

// A sweep with a guessed range sorts only once. If the guess holds enough points, it holds the
// nearest. Returns -1 if guessing fails.
INLINE int list_by_guess(Tree tree, Query query, int wanted, float guess, Candidates* list) {
    const int limit = LOWER(4 * wanted + BLOCK, MAX_CANDIDATES);
    for (int attempt = 0; attempt < 2; ++attempt, guess *= SECOND_GUESS_MARGIN) {
        const int range = LOWER(as_int(guess), query.range);
        const int size = list_in_range(tree, query.point, range, wanted, limit, list);
        if (size < 0 || size >= wanted || range == query.range) {
            return size;
        }
    }
    return -1;
}

INLINE void report_long_row(Tree tree, Query query, Row row, Request request) {
    collect_in_heap(tree, query, row, request);
    for (int last = row.length - 1; last >= 0; --last) {
        const Neighbor worst = peek(row, 0);
        sink(row, last, 0, peek(row, last));
        report(row, last, worst, request);
    }
}

// Returns the distance of the row's last neighbour. A `guess` of infinity takes the query's range.
INLINE int report_row(Tree tree, Query query, Row row, Request request, float guess) {
    Candidates list;
    Candidates sorted;
    const bool exact = request.shrink == 1 && !request.descend_once;
    int size = exact ? list_by_guess(tree, query, row.length, guess, &list) : -1;
    if (size < 0) {
        size = list_nearest(tree, query, row.length, request, exact, &list, &sorted);
    }
    sort_candidates(&list, size, &sorted);
    size = LOWER(size, row.length);
    for (int i = 0; i < size; ++i) {
        report(row, i, make_neighbor(sorted.distances[i], sorted.indices[i]), request);
    }
    for (int i = size; i < row.length; ++i) {
        poke(row, i, NO_NEIGHBOR);
    }
    return size == row.length ? sorted.distances[size - 1] : INFINITE_RANGE;
}

TASK_KERNEL void find_nearest(QUERY_PARAMETERS, RESULT_PARAMETERS) {
    float last_worst = INFINITY;
    FOR_EACH_QUERY(prefetch_row(ROW_OF(number)))
    const Row row = ROW_OF(number);
    if (row.length > MAX_LISTED_ROW) {
        report_long_row(THE_TREE, query, row, request);
    } else if (row.length > 0) {
        // A counted row below the cap holds all points in range.
        const float guess = row.length < request.row_length || request.row_length == 0
                                ? INFINITY
                                : last_worst * GUESS_MARGIN;
        last_worst = as_float(report_row(THE_TREE, query, row, request, guess));
    }
    END_FOR_EACH_QUERY
}
