// A query's row of results, and how a row of any length serves as a heap while it is filled.
#pragma once

#include "cloud/search/nearest_walk.h"
#include "cloud/search/queries.h"

// The rows of all queries.
typedef struct {
    global const long* offsets; // null if all rows have `row_length`
    global int* indices;
    global float* distances;
    int row_length;
} Rows;

typedef struct {
    global int* indices;
    global float* distances;
    int length;
} Row;

INLINE Row row_of(Rows rows, uint number) {
    const long start = rows.offsets ? rows.offsets[number] : (long)number * rows.row_length;
    const int length = rows.offsets ? (int)(rows.offsets[number + 1] - start) : rows.row_length;
    return (Row){rows.indices + start, rows.distances + start, length};
}

INLINE float reported_distance(int distance, Request request) {
    return request.squared ? as_float(distance) : exact_sqrt(as_float(distance));
}

INLINE void report_neighbor(Row row, int place, Neighbor neighbor, Request request) {
    row.indices[place] = index_of(neighbor);
    row.distances[place] = reported_distance(distance_of(neighbor), request);
}

// How far the walk must still reach, once the row is full and its last neighbour is at `worst`.
INLINE int range_when_full(int worst, Request request) {
    return request.descend_once ? kNoRange : as_int(as_float(worst) * request.shrink);
}

// Until it is reported, a row holds squared distances.
INLINE Neighbor load_neighbor(Row row, int place) {
    return make_neighbor(as_int(row.distances[place]), row.indices[place]);
}

INLINE void store_neighbor(Row row, int place, Neighbor neighbor) {
    row.indices[place] = index_of(neighbor);
    row.distances[place] = as_float(distance_of(neighbor));
}

// Moves `neighbor` down from `place` in a heap of `size` with the worst neighbour on top.
INLINE void sift_down(Row row, int size, int place, Neighbor neighbor) {
    for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
        const Neighbor left = load_neighbor(row, child);
        const Neighbor right = load_neighbor(row, LOWER(child + 1, size - 1));
        const Neighbor worse = HIGHER(left, right);
        if (worse <= neighbor) {
            break;
        }
        store_neighbor(row, place, worse);
        place = child + (right > left);
    }
    store_neighbor(row, place, neighbor);
}

// The row holds `size` neighbours at its end, and is a heap once it is full. Returns the new size.
INLINE int add_to_heap(Row row, int size, Neighbor found) {
    size = LOWER(size + 1, row.length);
    sift_down(row, row.length, row.length - size, found);
    return size;
}

// Tells the walk what a heap of `size` still has use for, and returns how far it must reach.
INLINE int range_of_heap(Row row, int size, Query query, Request request, NearestWalk* walk) {
    const bool full = size == row.length;
    walk->worst = full ? load_neighbor(row, 0) : make_neighbor(query.range, -1);
    return full ? range_when_full(distance_of(walk->worst), request) : query.range;
}

// The length of each row, where a radius search keeps at most `cap` neighbours.
kernel void cap_counts(global const int* counts, uint query_count, int cap, global uint* lengths) {
    const uint number = item_index();
    if (number < query_count) {
        lengths[number] = min(counts[number], cap);
    }
}
