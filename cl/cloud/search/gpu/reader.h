// How the members of a sub-group read spans of points into their lists during an exact search.
// First comes the seed, a span of whole quads near the query. Every member must reach every call.
#pragma once

#include "cloud/search/gpu/list.h"
#include "common/collectives.h"

#if SUB_GROUP_SIZE
#if CAPACITY == 1

// Only the least distance and its quad are tracked; which point it was is settled at the end. A
// quad may reach into another leaf, whose points do no harm, or past the last, which are NaN.
enum {
    kSeedPoints = 0,
    kWaitingBlocks = 1, // an array cannot be empty
    kQuadsInFlight = 2, // are read at once, so that their loads overlap
};

typedef struct {
    uint least;
    int quad;
} Reader;

INLINE int range_of_reader(Reader reader, const Neighbor* list, Query query) {
    return min((int)reader.least, query.range);
}

INLINE void flush_reader(Cloud cloud, Reader* reader, Query query, Neighbor* list) {
    const uint4 distances = as_uint4(distances_to4(cloud, reader->quad, query.point));
    const uint4 tied =
        *(global const uint4*)(cloud.index + reader->quad) | as_uint4(distances != reader->least);
    const int index = least_of_four(tied);
    if (index >= 0 && (int)reader->least <= query.range) {
        insert(list, make_neighbor(reader->least, index));
    }
}

INLINE void read_span(Cloud cloud, Span span, Reader* reader, Query query, Neighbor* list) {
    for (int first = quad_start(span.first); first < span.end; first += 4 * kQuadsInFlight) {
        uint least[kQuadsInFlight];
#pragma unroll
        for (int n = 0; n < kQuadsInFlight; ++n) {
            least[n] = least_of_four(as_uint4(distances_to4(cloud, first + 4 * n, query.point)));
        }
#pragma unroll
        for (int n = 0; n < kQuadsInFlight; ++n) {
            if (least[n] == reader->least && first + 4 * n != reader->quad) {
                flush_reader(cloud, reader, query, list);
            }
            reader->quad = least[n] <= reader->least ? first + 4 * n : reader->quad;
            reader->least = min(least[n], reader->least);
        }
    }
}

INLINE Reader read_seed(Cloud cloud, Span seed, local int2* waiting, Query query, Neighbor* list) {
    Reader reader = {kInfiniteRange, 0};
    read_span(cloud, seed, &reader, query, list);
    return reader;
}

#else

enum { kSeedPoints = 3 * CAPACITY };

// An insertion costs the same however few members make it. So the points that a member finds wait,
// as masks of blocks, until three members in eight have some.
enum { kWaitingBlocks = 4, kEnoughMembers = SUB_GROUP_SIZE * 3 / 8 };

typedef struct {
    local int2* waiting;
    int count;
} Reader;

INLINE int range_of_reader(Reader reader, const Neighbor* list, Query query) {
    return range_of_list(list, query);
}

INLINE void insert_waiting(Cloud cloud, int least_members, Reader* reader, Query query,
                           Neighbor* list) {
    while (popcount(subgroup_ballot(reader->count > 0)) >= least_members ||
           subgroup_any(reader->count == kWaitingBlocks)) {
        if (reader->count > 0) {
            local int2* top = reader->waiting + (reader->count - 1) * GROUP_SIZE;
            const int2 block = *top;
            const int others = block.y & (block.y - 1u);
            top->y = others;
            reader->count -= others == 0;
            insert(list, neighbor_at(cloud, block.x + 31 - clz(block.y ^ others), query.point));
        }
    }
}

INLINE void flush_reader(Cloud cloud, Reader* reader, Query query, Neighbor* list) {
    insert_waiting(cloud, 1, reader, query, list);
}

INLINE void read_span(Cloud cloud, Span span, Reader* reader, Query query, Neighbor* list) {
    for (int block = quad_start(span.first); subgroup_any(block < span.end);
         block += kBlockPoints) {
        const uint found = block < span.end
                               ? points_in_range(cloud, block, span.first, span.end, query.point,
                                                 range_of_list(list, query))
                               : 0;
        if (found != 0) {
            reader->waiting[reader->count++ * GROUP_SIZE] = (int2)(block, found);
        }
        insert_waiting(cloud, kEnoughMembers, reader, query, list);
    }
}

// Sorts each run of `run` entries that rises and then falls.
INLINE void sort_bitonic(Neighbor* entries, int size, int run) {
#pragma unroll
    for (int step = CAPACITY / 2; step > 0; step /= 2) {
#pragma unroll
        for (int i = 0; i < CAPACITY; ++i) {
            if (step < run && i < size && (i & step) == 0) {
                sort_two(entries + i, entries + i + step);
            }
        }
    }
}

// Sorting and merging eight takes two thirds of the work of inserting them.
INLINE void merge_eight(Neighbor* eight, Neighbor* list) {
#pragma unroll
    for (int run = 1; run < 8; run *= 2) {
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            if ((i & run) == 0) {
                sort_two(eight + i, eight + (i ^ (2 * run - 1)));
            }
        }
        sort_bitonic(eight, 8, run);
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        list[CAPACITY - 1 - i] = min(list[CAPACITY - 1 - i], eight[i]);
    }
    sort_bitonic(list, CAPACITY, CAPACITY);
}

// The point at `place` as a neighbour, if it belongs to the seed and is in range.
INLINE Neighbor seed_neighbor(int place, int distance, int index, Span seed, Query query) {
    return place < seed.end && distance <= query.range ? make_neighbor(distance, index)
                                                       : no_neighbor();
}

INLINE Reader read_seed(Cloud cloud, Span seed, local int2* waiting, Query query, Neighbor* list) {
    for (int first = seed.first; first < seed.end; first += 8) {
        Neighbor eight[8];
#pragma unroll
        for (int n = 0; n < 8; n += 4) {
            const int4 distances = distances_to4(cloud, first + n, query.point);
            const int4 indices = *(global const int4*)(cloud.index + first + n);
            eight[n] = seed_neighbor(first + n, distances.s0, indices.s0, seed, query);
            eight[n + 1] = seed_neighbor(first + n + 1, distances.s1, indices.s1, seed, query);
            eight[n + 2] = seed_neighbor(first + n + 2, distances.s2, indices.s2, seed, query);
            eight[n + 3] = seed_neighbor(first + n + 3, distances.s3, indices.s3, seed, query);
        }
        merge_eight(eight, list);
    }
    return (Reader){waiting, 0};
}

#endif
#endif
