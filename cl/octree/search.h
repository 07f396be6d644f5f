// What the search kernels of both shapes share: their parameters, a query's row of results, a heap
// for long rows, and counting.
#pragma once

#include "octree/walk.h"

// A launch serves the queries order[begin] to order[end - 1]; without an order, begin to end - 1.
#define QUERY_PARAMETERS                                                                           \
    TREE_PARAMETERS, POINTS(queries), global const uint *order, uint begin, uint end,              \
        BUFFER(const float, radii), Request request
#define QUERY_ARGUMENTS                                                                            \
    planes, plane_size, nodes, root, PASS_POINTS(queries), order, begin, end, PASS_BUFFER(radii),  \
        request
#define RESULT_PARAMETERS global const long *offsets, global int *indices, global float *distances

#define QUERY_NUMBER(turn) (order ? order[turn] : (turn))
#define LOAD_QUERY(number)                                                                         \
    make_query(load_point(PASS_POINTS(queries), number),                                           \
               radii ? ELEMENTS(radii)[number] : request.radius)
#define ROW_OF(number) make_row(offsets, number, request.row_length, indices, distances)

typedef struct {
    float3 point;
    int range;
} Query;

INLINE Query make_query(float3 point, float radius) {
    const bool finite = is_finite_point(point);
    return (Query){finite ? point : (float3)(0), finite ? range_of(radius) : NO_RANGE};
}

typedef struct {
    global int* indices;
    global float* distances;
    int length;
} Row;

INLINE Row make_row(global const long* offsets, uint number, int row_length, global int* indices,
                    global float* distances) {
    const long start = offsets ? offsets[number] : (long)number * row_length;
    const int length = offsets ? (int)(offsets[number + 1] - start) : row_length;
    return (Row){indices + start, distances + start, length};
}

INLINE float reported_distance(int distance, Request request) {
    return request.squared ? as_float(distance) : exact_sqrt(as_float(distance));
}

INLINE void report(Row row, int place, Neighbor neighbor, Request request) {
    row.indices[place] = index_of(neighbor);
    row.distances[place] = reported_distance(distance_of(neighbor), request);
}

// How far the walk must still look, once the row is full and its last neighbour is at `worst`.
INLINE int range_when_full(int worst, Request request) {
    return request.descend_once ? NO_RANGE : as_int(as_float(worst) * request.shrink);
}

// Until it is reported, a row holds squared distances.
INLINE Neighbor peek(Row row, int place) {
    return make_neighbor(as_int(row.distances[place]), row.indices[place]);
}

INLINE void poke(Row row, int place, Neighbor neighbor) {
    row.indices[place] = index_of(neighbor);
    row.distances[place] = as_float(distance_of(neighbor));
}

// Sinks `neighbor` from `place` into a heap of `size` with the worst neighbour on top.
INLINE void sink(Row row, int size, int place, Neighbor neighbor) {
    for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
        const Neighbor left = peek(row, child);
        const Neighbor right = peek(row, LOWER(child + 1, size - 1));
        const Neighbor worse = HIGHER(left, right);
        if (worse <= neighbor) {
            break;
        }
        poke(row, place, worse);
        place = child + (right > left);
    }
    poke(row, place, neighbor);
}

INLINE void make_heap(Row row) {
    for (int place = row.length / 2 - 1; place >= 0; --place) {
        sink(row, row.length, place, peek(row, place));
    }
}

// Leaves the nearest points in a row of any length, padded, as a heap.
INLINE void collect_in_heap(Tree tree, Query query, Row row, Request request) {
    int2 stack[OCTREE_MAX_LEVELS];
    Walk walk = start_walk(tree);
    int range = row.length > 0 ? query.range : NO_RANGE;
    walk.worst = make_neighbor(query.range, -1);
    int size = 0;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf);) {
        const int end = leaf.first + points_worth_testing(leaf, row.length);
        for (int i = leaf.first; i < end; ++i) {
            const Neighbor found =
                make_neighbor(distance_to(tree.cloud, i, query.point), tree.cloud.index[i]);
            if (found >= walk.worst) {
                continue;
            }
            if (size == row.length) {
                sink(row, size, 0, found);
            } else {
                poke(row, size++, found);
                if (size < row.length) {
                    continue;
                }
                make_heap(row);
            }
            walk.worst = peek(row, 0);
            range = range_when_full(distance_of(walk.worst), request);
        }
    }
    if (size < row.length) {
        while (size < row.length) {
            poke(row, size++, NO_NEIGHBOR);
        }
        make_heap(row);
    }
}

// Each shape counts a leaf's points in its own way.
INLINE int count_in_leaf(Cloud cloud, int first, int end, Query query);

INLINE bool lies_within(global const Node* node, int slot, Query query) {
    const Box box = box_in_slot(node, slot);
    const float3 reach = HIGHER(query.point - box.low, box.high - query.point);
    return as_int(SQUARED_LENGTH(reach.x, reach.y, reach.z)) <= query.range;
}

INLINE int count_in_range(Tree tree, Query query) {
    int2 stack[OCTREE_MAX_LEVELS];
    Sweep sweep = start_sweep(tree, query.point, query.range);
    int count = 0;
    for (int slot; (slot = next_slot(&sweep, stack)) >= 0;) {
        global const Node* node = tree.nodes + sweep.node;
        const int first = node->first[slot];
        const int points = node->count[slot];
        if (points < 0) {
            count -= points;
        } else if (first >= 0) {
            count += count_in_leaf(tree.cloud, first, first + points, query);
        } else if (lies_within(node, slot, query)) {
            count += points;
        } else {
            enter_node(tree, ~first, query.point, query.range, &sweep, stack);
        }
    }
    return count;
}

// A number that is alike for queries that end their descent near each other.
INLINE uint place_of_descent(Tree tree, Query query) {
    global const Node* node;
    const int slot = descend(tree, query.point, &node);
    return node->first[slot];
}

kernel void cap_counts(global const int* counts, uint query_count, int cap, global uint* lengths) {
    const uint number = item_index();
    if (number < query_count) {
        lengths[number] = min(counts[number], cap);
    }
}
