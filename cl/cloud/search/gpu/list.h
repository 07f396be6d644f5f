// A GPU work-item's nearest neighbours so far: CAPACITY of them in registers, in ascending order.
#pragma once

#include "cloud/search/gpu/leaf.h"

// A shorter row takes the end of the list, behind entries that nothing displaces.
INLINE void clear_list(Neighbor* list, int wanted) {
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        list[i] = i < CAPACITY - wanted ? 0 : no_neighbor();
    }
}

// No point that is farther can enter the list.
INLINE int range_of_list(const Neighbor* list, Query query) {
    return min(query.range, distance_of(list[CAPACITY - 1]));
}

// The last entry drops out.
INLINE void insert(Neighbor* list, Neighbor found) {
    bool moves = found < list[CAPACITY - 1];
#pragma unroll
    for (int i = CAPACITY - 1; i > 0; --i) {
        const bool next_moves = found < list[i - 1];
        move_if(moves, list + i, next_moves, list[i - 1], found);
        moves = next_moves;
    }
    list[0] = moves ? found : list[0];
}

INLINE uint least_of_four(uint4 values) {
    return min(min(values.x, values.y), min(values.z, values.w));
}

// The points from `first` up to `end`.
typedef struct {
    int first;
    int end;
} Span;

// Inserts the point at `place` if it belongs to the span and is in range.
INLINE void insert_point(int place, int distance, int index, Span span, Query query,
                         Neighbor* list) {
    if (place >= span.first && place < span.end && distance <= query.range) {
        insert(list, make_neighbor(distance, index));
    }
}

// Inserts each point as it is read, which suits a list of one.
INLINE void insert_points(Cloud cloud, Span span, Query query, Neighbor* list) {
    for (int quad = quad_start(span.first); quad < span.end; quad += 4) {
        const int4 distances = distances_to4(cloud, quad, query.point);
        if (least_of_four(as_uint4(distances)) <= (uint)range_of_list(list, query)) {
            const int4 indices = *(global const int4*)(cloud.index + quad);
            insert_point(quad, distances.s0, indices.s0, span, query, list);
            insert_point(quad + 1, distances.s1, indices.s1, span, query, list);
            insert_point(quad + 2, distances.s2, indices.s2, span, query, list);
            insert_point(quad + 3, distances.s3, indices.s3, span, query, list);
        }
    }
}

// Testing all points first and inserting afterwards keeps a sub-group together: it inserts as often
// as its busiest member, not whenever any of them has to.
INLINE void scan_leaf(Cloud cloud, Span span, Query query, Neighbor* list) {
    if (CAPACITY == 1) {
        insert_points(cloud, span, query, list);
        return;
    }
    for (int block = quad_start(span.first); block < span.end; block += kBlockPoints) {
        const int range = range_of_list(list, query);
        uint found = points_in_range(cloud, block, span.first, span.end, query.point, range);
        for (; found != 0; found &= found - 1) {
            insert(list, neighbor_at(cloud, block + lowest_bit(found), query.point));
        }
    }
}

// Reports four neighbours from `place` on, which is aligned for vectors.
INLINE void report_four(Row row, int place, const Neighbor* four, Request request) {
    *(global int4*)(row.indices + place) =
        (int4)(index_of(four[0]), index_of(four[1]), index_of(four[2]), index_of(four[3]));
    *(global float4*)(row.distances + place) =
        (float4)(reported_distance(distance_of(four[0]), request),
                 reported_distance(distance_of(four[1]), request),
                 reported_distance(distance_of(four[2]), request),
                 reported_distance(distance_of(four[3]), request));
}

INLINE void report_list(const Neighbor* list, Row row, Request request) {
    const int unused = CAPACITY - row.length;
#if CAPACITY % 4 == 0
    if (((size_t)row.indices | (size_t)row.distances | unused * sizeof(int)) % sizeof(int4) == 0) {
#pragma unroll
        for (int i = 0; i < CAPACITY; i += 4) {
            if (i >= unused) {
                report_four(row, i - unused, list + i, request);
            }
        }
        return;
    }
#endif
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        if (i >= unused) {
            report_neighbor(row, i - unused, list[i], request);
        }
    }
}
