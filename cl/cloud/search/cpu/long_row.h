// How a CPU task fills a long row in time that grows only with its length. One walk counts the
// points within a guessed range into bins by their distance. A second puts each into its bin's part
// of the row, which leaves little to sort.
#pragma once

#include "cloud/search/cpu/leaf.h"
#include "cloud/search/range_walk.h"
#include "cloud/search/rows.h"

// Many points in one bin mean many ties. A heap is then the faster way.
enum { kMostBins = 2048, kMostInBin = 96 };

typedef struct {
    int range;
    float per_distance;
    int count;
    int starts[kMostBins + 1];
    // The bin that holds the row's last neighbour may hold more points than the row has room for.
    int last;
    Neighbor beyond_row[kMostInBin];
} Bins;

// Without a `row`, counts each bin's points. With one, puts them in their places.
INLINE void sort_into_bins(Tree tree, float3 query, int wanted, Bins* bins, const Row* row) {
    int2 stack[kOctreeMaxLevels];
    RangeWalk walk = start_range_walk(tree, query, bins->range);
    Candidates found;
    for (Leaf leaf; next_leaf_in_range(tree, query, bins->range, &walk, stack, &leaf, 0, 0);) {
        const int end = leaf.first + points_worth_testing(leaf, wanted);
        for (int block = leaf.first; block < end; block += kBlockPoints) {
            const int size = append_block(tree.cloud, block, end, query, bins->range, &found, 0);
            for (int i = 0; i < size; ++i) {
                const int bin = LOWER((int)(as_float(found.distances[i]) * bins->per_distance),
                                      bins->count - 1);
                const int place = bins->starts[bin]++;
                const Neighbor neighbor = make_neighbor(found.distances[i], found.indices[i]);
                if (row && place < wanted) {
                    store_neighbor(*row, place, neighbor);
                } else if (row && bin == bins->last) {
                    bins->beyond_row[place - wanted] = neighbor;
                }
            }
        }
    }
}

// Turns the counts into places. False if the points are too few for the row, or a bin is too full.
INLINE bool place_bins(Bins* bins, int wanted) {
    int total = 0;
    int fullest = 0;
    for (int bin = 0; bin < bins->count; ++bin) {
        const int size = bins->starts[bin];
        bins->last = total < wanted ? bin : bins->last;
        fullest = total < wanted ? HIGHER(fullest, size) : fullest;
        bins->starts[bin] = total;
        total += size;
    }
    return total >= wanted && fullest <= kMostInBin;
}

// Puts `neighbor` at `place` or, past all that are farther, before it.
INLINE void sink_into_row(Row row, int place, Neighbor neighbor) {
    for (; place > 0 && load_neighbor(row, place - 1) > neighbor; --place) {
        store_neighbor(row, place, load_neighbor(row, place - 1));
    }
    store_neighbor(row, place, neighbor);
}

// Leaves the row sorted. False, with the row unwritten, if `range` does not serve.
INLINE bool fill_by_bins(Tree tree, float3 query, int range, Row row) {
    if (!(range > as_int(0x1p-100f) && range < as_int(0x1p100f))) {
        return false;
    }
    Bins bins;
    bins.range = range;
    bins.count = LOWER(2 * LOWER(row.length, kMostBins), kMostBins);
    bins.per_distance = bins.count / as_float(range);
    bins.last = 0;
    for (int bin = 0; bin < bins.count; ++bin) {
        bins.starts[bin] = 0;
    }
    sort_into_bins(tree, query, row.length, &bins, 0);
    if (!place_bins(&bins, row.length)) {
        return false;
    }
    sort_into_bins(tree, query, row.length, &bins, &row);
    for (int place = 1; place < row.length; ++place) {
        sink_into_row(row, place, load_neighbor(row, place));
    }
    for (int i = 0; i < bins.starts[bins.last] - row.length; ++i) {
        if (bins.beyond_row[i] < load_neighbor(row, row.length - 1)) {
            sink_into_row(row, row.length - 1, bins.beyond_row[i]);
        }
    }
    return true;
}
