// What the search kernels of both shapes share: their parameters, a query's row of results, and a
// heap for long rows.
#pragma once

#include "cloud/search/walk.h"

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

// The row holds `size` neighbours at its end, and is a heap once it is full. Returns the new size.
INLINE int add_to_heap(Row row, int size, Neighbor found) {
    size = LOWER(size + 1, row.length);
    sink(row, row.length, row.length - size, found);
    return size;
}

// Tells the walk what a heap of `size` still has use for, and returns how far to look.
INLINE int range_of_heap(Row row, int size, Query query, Request request, Walk* walk) {
    const bool full = size == row.length;
    walk->worst = full ? peek(row, 0) : make_neighbor(query.range, -1);
    return full ? range_when_full(distance_of(walk->worst), request) : query.range;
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
