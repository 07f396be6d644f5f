// How a CPU task fills one query's row. One neighbour is tracked in a register, rows of a middle
// length are chosen from a list of candidates, and the longest go through bins or a heap.
#pragma once

#include "cloud/search/cpu/leaf.h"
#include "cloud/search/cpu/long_row.h"
#include "cloud/search/cpu/network.h"
#include "cloud/search/cpu/shortlist.h"
#include "cloud/search/range_walk.h"
#include "cloud/search/rows.h"

INLINE bool is_exact(Request request) {
    return request.shrink == 1 && !request.descend_once;
}

// Both return a neighbour without an index, at the query's range, if there is none within it.
INLINE Neighbor nearest_by_walk(Tree tree, Query query, Request request) {
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    Neighbor best = make_neighbor(query.range, -1);
    int range = query.range;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, 0);) {
        best = nearest_in_leaf(tree.cloud, leaf, query.point, best);
        walk.worst = best;
        range = index_of(best) >= 0 ? range_when_full(distance_of(best), request) : range;
    }
    return best;
}

// This many queries of a packet go through each step together. One query's steps wait for each
// other, and those of different queries overlap.
enum { kTogether = 16 };

// Leaves each query's nearest point of the listed leaves in `best`.
INLINE void nearest_on_shortlist(Cloud cloud, const Shortlist* leaves, const Query* queries,
                                 int count, Neighbor* best) {
    int distances[kTogether][kShortlistLeaves];
    int homes[kTogether];
    for (int q = 0; q < count; ++q) {
        int8 keys = INT_MAX;
        for (int first = 0; first < leaves->size; first += 8) {
            const int8 to_boxes = distances_to_listed(leaves, first, queries[q].point);
            store_private_int8(to_boxes, distances[q] + first);
            keys = LOWER(keys, keys_of_listed(to_boxes, first));
        }
        homes[q] = least_lane(as_uint8(keys)) % kShortlistLeaves;
    }
    for (int q = 0; q < count; ++q) {
        best[q] = nearest_in_leaf(cloud, listed_leaf(leaves, homes[q]), queries[q].point,
                                  make_neighbor(queries[q].range, -1));
    }
    // A visit is a query's number and a leaf's place.
    int visits[kTogether * kShortlistLeaves + 8];
    int visit_count = 0;
    for (int q = 0; q < count; ++q) {
        const int range = LOWER(distance_of(best[q]), kInfiniteRange - 1);
        for (int first = 0; first < leaves->size; first += 8) {
            const int8 others = (load_private_int8(distances[q] + first) <= range) &
                                (LANE_NUMBERS8 + first != homes[q]);
            visit_count = append_places(others, q * kShortlistLeaves + first, visits, visit_count);
        }
    }
    for (int i = 0; i < visit_count; ++i) {
        const uint q = (uint)visits[i] / kShortlistLeaves;
        const Leaf leaf = listed_leaf(leaves, (uint)visits[i] % kShortlistLeaves);
        best[q] = nearest_in_leaf(cloud, leaf, queries[q].point, best[q]);
    }
}

// `listed` is the query's nearest point of the listed leaves, if there are any. Returns the
// neighbour's squared distance, or the query's range if there is none.
INLINE int report_nearest(Tree tree, const Shortlist* leaves, Query query, Neighbor listed, Row row,
                          Request request) {
    Neighbor best = query.range != kNoRange && leaves->size > 0 ? listed : no_neighbor();
    if (query.range != kNoRange && distance_of(best) > covered_range(leaves, query.point)) {
        best = nearest_by_walk(tree, query, request);
    }
    report_neighbor(row, 0, index_of(best) >= 0 ? best : no_neighbor(), request);
    return distance_of(best);
}

// Lists the points within `range`, but gives up once there are more than `limit`.
INLINE int list_in_range(Tree tree, const Shortlist* leaves, float3 query, int range, int wanted,
                         int limit, Candidates* list) {
    int size = 0;
    if (range <= covered_range(leaves, query)) {
        int places[kShortlistLeaves + 8];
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
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, query, range);
    for (Leaf leaf;
         size <= limit && next_leaf_in_range(tree, query, range, &walk, stack, &leaf, 0, 0);) {
        size = append_leaf(tree.cloud, leaf, query, range, wanted, limit, list, size);
    }
    return size;
}

// The first and second guess at a row's last squared distance, as multiples of the recent ones.
constant float kFirstGuess = 1.3f;
constant float kSecondGuess = 2.6f;

// If a guessed range holds enough points, it holds the nearest, and they are sorted only once.
// Returns -1 if guessing fails.
INLINE int list_by_guess(Tree tree, const Shortlist* leaves, Query query, int wanted,
                         float expected, Candidates* list) {
    const int limit = LOWER(4 * wanted + kBlockPoints, kMaxCandidates);
    for (int attempt = 0; attempt < 2; ++attempt) {
        const int guess = as_int(expected * (attempt == 0 ? kFirstGuess : kSecondGuess));
        const int range = LOWER(guess, query.range);
        const int size = list_in_range(tree, leaves, query.point, range, wanted, limit, list);
        if (size > kNetworkKeys && size <= limit && 4 * wanted <= 3 * kNetworkKeys) {
            // On a surface, the number of points grows with the squared distance.
            const float share = (float)(wanted + kNetworkKeys) / (float)(2 * size);
            return narrow_list(list, size, as_int(as_float(range) * share), wanted);
        }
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
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
    int range = query.range;
    int worst = query.range;
    int size = 0;
    int cut_at = wanted;
    for (Leaf leaf; next_nearest_leaf(tree, query.point, range, &walk, stack, &leaf, 0);) {
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        for (int block = leaf.first; block < end; block += kBlockPoints) {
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
    int2 stack[kOctreeMaxLevels];
    NearestWalk walk = start_nearest_walk(tree);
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
        store_neighbor(row, i, no_neighbor());
    }
}

// False if neither guess at the row's last distance serves.
INLINE bool report_by_bins(Tree tree, Query query, Row row, Request request, float expected) {
    bool filled = false;
    for (int attempt = 0, range = kNoRange; attempt < 2 && !filled && range < query.range;
         ++attempt) {
        range = LOWER(as_int(expected * (attempt == 0 ? kFirstGuess : kSecondGuess)), query.range);
        filled = fill_by_bins(tree, query.point, range, row);
    }
    for (int i = 0; i < (filled ? row.length : 0); ++i) {
        row.distances[i] = reported_distance(as_int(row.distances[i]), request);
    }
    return filled;
}

INLINE void report_by_heap(Tree tree, Query query, Row row, Request request) {
    collect_in_heap(tree, query, row, request);
    for (int last = row.length - 1; last >= 0; --last) {
        const Neighbor worst = load_neighbor(row, 0);
        sift_down(row, last, 0, load_neighbor(row, last));
        report_neighbor(row, last, worst, request);
    }
}

// For a list that fills the row. Returns the squared distance of its last neighbour.
INLINE int report_by_network(Candidates* list, int size, Row row, Request request) {
    pad_for_network(list, size);
    float reported[kNetworkKeys];
#pragma unroll
    for (int first = 0; first < kNetworkKeys; first += 8) {
        const float8 squares = as_float8(load_private_int8(list->distances + first));
        store_private_float8(request.squared ? squares : exact_sqrt8(squares), reported + first);
    }
    int places[kNetworkKeys];
    order_by_network(list, row.length, places);
#pragma unroll 4
    for (int i = 0; i < row.length; ++i) {
        row.indices[i] = list->indices[places[i]];
        row.distances[i] = reported[places[i]];
    }
    return list->distances[places[row.length - 1]];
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
    if (size > 8 && size <= kNetworkKeys && size >= row.length) {
        return report_by_network(&list, size, row, request);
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
        store_neighbor(row, i, no_neighbor());
    }
    return size == row.length ? sorted.distances[size - 1] : query.range;
}

// Sorting a list is quadratic, so rows past the first length try bins, and past the second a heap.
enum { kLeastBinnedRow = 96, kMaxListedRow = 400 };

// Returns the squared distance up to which the search had to reach, if that says anything of the
// next query.
INLINE int answer_query(Tree tree, const Shortlist* leaves, Query query, Row row, Request request,
                        float expected) {
    // A counted row below the cap holds all points in range, so there is nothing to guess.
    const bool holds_all = row.length != request.row_length;
    if (row.length == 0) {
        return kNoRange;
    }
    expected = holds_all ? INFINITY : expected;
    if (row.length < kLeastBinnedRow || !is_exact(request) ||
        !report_by_bins(tree, query, row, request, expected)) {
        if (row.length <= kMaxListedRow) {
            return report_row(tree, leaves, query, row, request, expected);
        }
        report_by_heap(tree, query, row, request);
    }
    const float last = row.distances[row.length - 1];
    return as_int(request.squared ? last : last * last);
}
