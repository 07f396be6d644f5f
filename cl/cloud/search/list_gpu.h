// A GPU work-item's nearest neighbours so far: CAPACITY of them in registers, in ascending order.
#pragma once

#include "cloud/search/leaf_gpu.h"

// A shorter row takes the end of the list, behind entries that nothing displaces.
INLINE void clear_list(Neighbor* list, int wanted) {
#pragma unroll
    for (int i = 0; i < CAPACITY; ++i) {
        list[i] = i < CAPACITY - wanted ? 0 : NO_NEIGHBOR;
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

// Inserts each point as it is read, which suits a list of one.
INLINE void insert_points(Cloud cloud, int first, int end, Query query, Neighbor* list) {
    for (int quad = QUAD_START(first); quad < end; quad += 4) {
        const int4 distances = distances_to4(cloud, quad, query.point);
        if (least_of_four(as_uint4(distances)) <= (uint)range_of_list(list, query)) {
            const int4 indices = *(global const int4*)(cloud.index + quad);
#define INSERT_LANE(n)                                                                             \
    if (quad + n >= first && quad + n < end && distances.s##n <= query.range) {                    \
        insert(list, make_neighbor(distances.s##n, indices.s##n));                                 \
    }
            INSERT_LANE(0)
            INSERT_LANE(1)
            INSERT_LANE(2)
            INSERT_LANE(3)
        }
    }
}

// Testing all points first and inserting afterwards keeps a warp together: it inserts as often as
// its busiest work-item, not whenever any of them has to.
INLINE void scan_leaf(Cloud cloud, int first, int end, Query query, Neighbor* list) {
    if (CAPACITY == 1) {
        insert_points(cloud, first, end, query, list);
        return;
    }
    for (int block = QUAD_START(first); block < end; block += BLOCK) {
        const int range = range_of_list(list, query);
        uint found = points_in_range(cloud, block, first, end, query.point, range);
        for (; found != 0; found &= found - 1) {
            insert(list, neighbor_at(cloud, block + lowest_bit(found), query.point));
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
