// One step of a path on a CPU, which takes a pixel's PADDED_CELLS cells as vectors of bytes. Up to
// eight of those stay in registers.
#pragma once

#include "common/vectors/bytes.h"
#include "common/vectors/reductions.h"
#include "depth/stereo/layout.h"

enum { kVectors = PADDED_CELLS / kByteLanes };

// A row of the features, each by the picture's column 0.
typedef struct {
    global const uint* left;
    global const uchar* nibbles; // of cell 0, in the first plane
    global const uint* penalties;
    int path;
} FeatureRow;

INLINE FeatureRow feature_row(Matching matching, Features features, int path, int y) {
    const size_t place = place_of(matching, kMargin, y);
    const FeatureRow row = {features.left + place,
                            (global const uchar*)features.right +
                                (size_t)y * kNibbles * right_columns(matching) +
                                (matching.columns - 1 - kMargin),
                            features.penalties + penalty_image(matching, path) + place, path};
    return row;
}

INLINE int jump_penalty_at(FeatureRow row, int x) {
    return penalty_of_path(row.penalties[x], row.path);
}

// Sets the costs of the cells that miss the right picture.
INLINE void mend_ends(int first_inside, int end_inside, Bytes* costs) {
    const Bytes outside = same_bytes(kOutsideCost);
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        const int cell = vector * kByteLanes;
        costs[vector] = splice_bytes(outside, first_inside - cell, costs[vector]);
        costs[vector] = splice_bytes(costs[vector], end_inside - cell, outside);
    }
}

// Cells that are not searched cost kSaturated.
INLINE void match_pixel(Matching matching, FeatureRow row, int x, Bytes* costs) {
    const uint word = row.left[x];
    global const uchar* nibbles = row.nibbles - x;
#pragma unroll
    for (int plane = 0; plane < kNibbles; ++plane, nibbles += right_columns(matching)) {
        const Bytes key = nibble_key(word >> 4 * plane & 15);
#pragma unroll 8
        for (int vector = 0; vector < kVectors; ++vector) {
            const Bytes bits = differing_bits(key, load_bytes(nibbles + vector * kByteLanes));
            costs[vector] = plane == 0 ? bits : costs[vector] + bits;
        }
    }
    const int end_inside = x - matching.min_disparity + 1;
    if (end_inside < matching.cells || end_inside > matching.width) {
        mend_ends(end_inside - matching.width, end_inside, costs);
    }
#pragma unroll
    for (int vector = kVectors - kWidestVector / kByteLanes; vector < kVectors; ++vector) {
        const int searched = matching.cells - vector * kByteLanes;
        costs[vector] |= splice_bytes(same_bytes(0), searched, same_bytes(kSaturated));
    }
}

// Where a path stands.
typedef struct {
    Bytes totals[kVectors];
    int least;
} Walker;

INLINE int least_of(const Bytes* cells) {
    Bytes least = cells[0];
#pragma unroll 8
    for (int vector = 1; vector < kVectors; ++vector) {
        least = lesser_bytes(least, cells[vector]);
    }
    return least_byte(least);
}

INLINE void load_cells(global const Bytes* from, Bytes* cells) {
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        cells[vector] = from[vector];
    }
}

INLINE void store_cells(const Bytes* cells, global Bytes* to) {
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        to[vector] = cells[vector];
    }
}

INLINE void add_cells(const Bytes* cells, global Bytes* sums) {
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        sums[vector] = add_bytes(sums[vector], cells[vector]);
    }
}

// From the `saved` totals, or from zeros if those are null.
INLINE void start_walker(global const Bytes* saved, Walker* walker) {
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        walker->totals[vector] = saved ? saved[vector] : same_bytes(0);
    }
    walker->least = least_of(walker->totals);
}

// Takes the walker on to a pixel. `excess` gets what the cheapest way into each cell costs more
// than the cheapest into any.
INLINE void take_step(Walker* walker, int small, int large, const Bytes* costs, Bytes* excess) {
    Bytes before = same_bytes(kSaturated);
#pragma unroll 8
    for (int vector = 0; vector < kVectors; ++vector) {
        const Bytes own = walker->totals[vector];
        const Bytes after =
            vector + 1 < kVectors ? walker->totals[vector + 1] : same_bytes(kSaturated);
        const Bytes beside = lesser_bytes(bytes_below(before, own), bytes_above(own, after));
        const Bytes cheapest = lesser_bytes(add_bytes(beside, same_bytes(small)), own);
        excess[vector] = lesser_bytes(cheapest - same_bytes(walker->least), same_bytes(large));
        walker->totals[vector] = add_bytes(excess[vector], costs[vector]);
        before = own;
    }
    walker->least = least_of(walker->totals);
}
