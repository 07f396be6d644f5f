// How the lanes of a warp read spans of points into their lists during an exact search. First comes
// a seed of whole quads. Every lane of the warp must reach every call.
#pragma once

#include "cloud/search/list_gpu.h"
#include "common/warp.h"

#if WARP_SIZE

typedef struct {
    int first;
    int end;
} Span;

#if CAPACITY == 1

// Only the least distance and its quad are tracked; which point it was is settled at the end. A
// quad may reach into another leaf, whose points do no harm, or past the last, which are NaN.
#define SEED_POINTS 0
#define WAITING_BLOCKS 1 // an array cannot be empty
#define QUADS 2          // are read at once, so that their loads overlap

typedef struct {
    uint least;
    int quad;
} Reader;

INLINE int range_of_reader(Reader reader, const Neighbor* list, Query query) {
    return min((int)reader.least, query.range);
}

INLINE void settle(Cloud cloud, Reader* reader, Query query, Neighbor* list) {
    const uint4 distances = as_uint4(distances_to4(cloud, reader->quad, query.point));
    const uint4 tied =
        *(global const uint4*)(cloud.index + reader->quad) | as_uint4(distances != reader->least);
    const int index = least_of_four(tied);
    if (index >= 0 && (int)reader->least <= query.range) {
        insert(list, make_neighbor(reader->least, index));
    }
}

INLINE void read_span(Cloud cloud, Span span, Reader* reader, Query query, Neighbor* list) {
    for (int first = QUAD_START(span.first); first < span.end; first += 4 * QUADS) {
        uint least[QUADS];
#pragma unroll
        for (int n = 0; n < QUADS; ++n) {
            least[n] = least_of_four(as_uint4(distances_to4(cloud, first + 4 * n, query.point)));
        }
#pragma unroll
        for (int n = 0; n < QUADS; ++n) {
            if (least[n] == reader->least && first + 4 * n != reader->quad) {
                settle(cloud, reader, query, list);
            }
            reader->quad = least[n] <= reader->least ? first + 4 * n : reader->quad;
            reader->least = min(least[n], reader->least);
        }
    }
}

INLINE Reader read_seed(Cloud cloud, Span seed, local int2* waiting, Query query, Neighbor* list) {
    Reader reader = {INFINITE_RANGE, 0};
    read_span(cloud, seed, &reader, query, list);
    return reader;
}

#else

#define SEED_POINTS (3 * CAPACITY)
// An insertion costs the same however few lanes make it. So the points that a lane finds wait, as
// masks of blocks, until enough lanes have some.
#define WAITING_BLOCKS 4
#define ENOUGH_LANES 12

typedef struct {
    local int2* waiting;
    int count;
} Reader;

INLINE int range_of_reader(Reader reader, const Neighbor* list, Query query) {
    return range_of_list(list, query);
}

INLINE void insert_waiting(Cloud cloud, int least_lanes, Reader* reader, Query query,
                           Neighbor* list) {
    while (popcount(warp_ballot(reader->count > 0)) >= least_lanes ||
           warp_ballot(reader->count == WAITING_BLOCKS)) {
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

INLINE void settle(Cloud cloud, Reader* reader, Query query, Neighbor* list) {
    insert_waiting(cloud, 1, reader, query, list);
}

INLINE void read_span(Cloud cloud, Span span, Reader* reader, Query query, Neighbor* list) {
    for (int block = QUAD_START(span.first); warp_ballot(block < span.end); block += BLOCK) {
        const uint found = block < span.end
                               ? points_in_range(cloud, block, span.first, span.end, query.point,
                                                 range_of_list(list, query))
                               : 0;
        if (found != 0) {
            reader->waiting[reader->count++ * GROUP_SIZE] = (int2)(block, found);
        }
        insert_waiting(cloud, ENOUGH_LANES, reader, query, list);
    }
}

// Given whole 64-bit numbers, the compiler would compare twice, for a minimum and a maximum.
INLINE void put_in_order(Neighbor* low, Neighbor* high) {
    const bool swaps = *high < *low;
    const Neighbor a = *low;
    const Neighbor b = *high;
    __asm__("{ .reg .pred p; .reg .b32 a<2>, b<2>, l<2>, h<2>; setp.ne.u32 p, %4, 0;"
            "  mov.b64 {a0, a1}, %2; mov.b64 {b0, b1}, %3;"
            "  selp.b32 l0, b0, a0, p; selp.b32 l1, b1, a1, p; mov.b64 %0, {l0, l1};"
            "  selp.b32 h0, a0, b0, p; selp.b32 h1, a1, b1, p; mov.b64 %1, {h0, h1}; }"
            : "=l"(*low), "=l"(*high)
            : "l"(a), "l"(b), "r"((uint)swaps));
}

// Sorts each run of `run` entries that rises and then falls.
INLINE void sort_bitonic(Neighbor* entries, int size, int run) {
#pragma unroll
    for (int step = CAPACITY / 2; step > 0; step /= 2) {
#pragma unroll
        for (int i = 0; i < CAPACITY; ++i) {
            if (step < run && i < size && (i & step) == 0) {
                put_in_order(entries + i, entries + i + step);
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
                put_in_order(eight + i, eight + (i ^ (2 * run - 1)));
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

INLINE Reader read_seed(Cloud cloud, Span seed, local int2* waiting, Query query, Neighbor* list) {
    for (int first = seed.first; first < seed.end; first += 8) {
        Neighbor eight[8];
#pragma unroll
        for (int n = 0; n < 8; n += 4) {
            const int4 distances = distances_to4(cloud, first + n, query.point);
            const int4 indices = *(global const int4*)(cloud.index + first + n);
#define SEEDED(lane)                                                                               \
    (first + n + lane < seed.end && distances.s##lane <= query.range                               \
         ? make_neighbor(distances.s##lane, indices.s##lane)                                       \
         : NO_NEIGHBOR)
            eight[n] = SEEDED(0);
            eight[n + 1] = SEEDED(1);
            eight[n + 2] = SEEDED(2);
            eight[n + 3] = SEEDED(3);
        }
        merge_eight(eight, list);
    }
    return (Reader){waiting, 0};
}

#endif
#endif
