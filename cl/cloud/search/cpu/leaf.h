// How a CPU task reads a leaf, eight points at a time, and chooses among the points that it finds.
#pragma once

#include "cloud/search/queries.h"
#include "cloud/search/tree.h"

// Leaves are read in blocks of the usual leaf's size, which spares a branch that cannot be
// foreseen.
enum { kBlockVectors = CEIL_DIV(kOctreeLeafPoints, 8), kBlockPoints = 8 * kBlockVectors };

// Bit n is set if point `block` + n comes before `end`.
INLINE uint points_before(int end, int block) {
    return (uint)(((ulong)1 << LOWER(end - block, kBlockPoints)) - 1);
}

INLINE int count_in_leaf(Cloud cloud, int first, int end, Query query) {
    int count = 0;
    for (int block = first; block < end; block += kBlockPoints) {
        uint found = 0;

#pragma unroll
        for (int n = 0; n < kBlockPoints; n += 8) {
            found |= lane_bits8(distances_to8(cloud, block + n, query.point) <= query.range) << n;
        }
        count += popcount(found & points_before(end, block));
    }
    return count;
}

INLINE Neighbor nearest_in_block(Cloud cloud, int block, int end, float3 query) {
    uint8 distances[kBlockVectors];
    uint8 least = UINT_MAX;
#pragma unroll
    for (int n = 0; n < kBlockVectors; ++n) {
        const int8 past_end = LANE_NUMBERS8 + 8 * n >= end - block;
        distances[n] = as_uint8(distances_to8(cloud, block + 8 * n, query) | past_end);
        least = LOWER(least, distances[n]);
    }
    const uint distance = least_lane(least);
    uint8 first = UINT_MAX;
#pragma unroll
    for (int n = 0; n < kBlockVectors; ++n) {
        const uint8 tied = as_uint8(vload8(n, cloud.index + block) | (distances[n] != distance));
        first = LOWER(first, tied);
    }
    return make_neighbor(distance, least_lane(first));
}

INLINE Neighbor nearest_in_leaf(Cloud cloud, Leaf leaf, float3 query, Neighbor best) {
    const int end = leaf.first + points_worth_testing(leaf, 1);
    for (int block = leaf.first; block < end; block += kBlockPoints) {
        const Neighbor found = nearest_in_block(cloud, block, end, query);
        best = LOWER(found, best);
    }
    return best;
}

enum { kMaxCandidates = 1024 };

// The room past kMaxCandidates takes one more block and a vector of padding.
typedef struct {
    int distances[kMaxCandidates + kBlockPoints + 8];
    int indices[kMaxCandidates + kBlockPoints + 8];
} Candidates;

INLINE Neighbor candidate_at(const Candidates* list, int place) {
    return make_neighbor(list->distances[place], list->indices[place]);
}

// Appends those of the eight points from `first` on that are within `range` and have their bit in
// `valid`, to a list of `size`. Returns the new size.
INLINE int append_eight(Cloud cloud, int first, uint valid, float3 query, int range,
                        Candidates* list, int size) {
    const int8 distances = distances_to8(cloud, first, query);
    const uint found = lane_bits8(distances <= range) & valid;
    store_private_int8(pack_lanes(distances, found), list->distances + size);
    store_private_int8(pack_lanes(load_global_int8(cloud.index + first), found),
                       list->indices + size);
    return size + popcount(found);
}

// The same for a block's points.
INLINE int append_block(Cloud cloud, int block, int end, float3 query, int range, Candidates* list,
                        int size) {
    const uint valid = points_before(end, block);
#pragma unroll
    for (int n = 0; n < kBlockPoints; n += 8) {
        size = append_eight(cloud, block + n, valid >> n, query, range, list, size);
    }
    return size;
}

// Appends a leaf's points within `range`, but stops once the list is longer than `limit`.
INLINE int append_leaf(Cloud cloud, Leaf leaf, float3 query, int range, int wanted, int limit,
                       Candidates* list, int size) {
    const int end = leaf.first + points_worth_testing(leaf, wanted);
    for (int block = leaf.first; block < end && size <= limit; block += kBlockPoints) {
        size = append_block(cloud, block, end, query, range, list, size);
    }
    return size;
}

// Drops the candidates beyond `range`, unless fewer than `wanted` would be left. Returns the size.
INLINE int narrow_list(Candidates* list, int size, int range, int wanted) {
    store_private_int8((int8)INT_MAX, list->distances + size);
    int kept = 0;
    for (int first = 0; first < size; first += 8) {
        kept += popcount(lane_bits8(load_private_int8(list->distances + first) <= range));
    }
    for (int first = 0, end = 0; first < (kept >= wanted ? size : 0); first += 8) {
        const int8 distances = load_private_int8(list->distances + first);
        const int8 indices = load_private_int8(list->indices + first);
        const uint found = lane_bits8(distances <= range);
        store_private_int8(pack_lanes(distances, found), list->distances + end);
        store_private_int8(pack_lanes(indices, found), list->indices + end);
        end += popcount(found);
    }
    return kept >= wanted ? kept : size;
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

// Cuts the list down to its `wanted` nearest, and returns the distance of the last.
INLINE int keep_nearest(Candidates* list, int size, int wanted, Candidates* spare) {
    sort_candidates(list, size, spare);
    for (int i = 0; i < wanted; ++i) {
        list->distances[i] = spare->distances[i];
        list->indices[i] = spare->indices[i];
    }
    return list->distances[wanted - 1];
}
