// The masks of a beam, which have a bit for each bin of range. Bins are the surface's rings, cut
// finer.
#pragma once

#include "common/atomics.h"
#include "depth/ground/bearing.h"
#include "depth/lidar/settings.h"

enum { kBinsPerRing = kBins / kRings };

INLINE float range_of_ring(float ring, struct SweepSettings settings) {
    const float root = exact_divide(ring, settings.rings_per_root);
    return root * root;
}

// The index of a mask's first word among those of all beams. Beams wrap around.
INLINE int mask_at(int beam, int mask, int masks) {
    const int wrapped = beam < 0 ? beam + kBeams : beam >= kBeams ? beam - kBeams : beam;
    return (wrapped * masks + mask) * kMaskWords;
}

// Most offers lose, and a look costs less than an atomic.
INLINE void keep_greatest(global int* word, int value) {
    if (value > shared_read(word)) {
        atomic_max(word, value);
    }
}

INLINE void set_bin(global int* mask, int bin) {
    const int bit = 1u << (bin & 31);
    if ((shared_read(mask + (bin >> 5)) & bit) == 0) {
        atomic_or(mask + (bin >> 5), bit);
    }
}

// The bits of word number `word` for the bins from `first` up to `end`.
INLINE uint bins_between(int first, int end, int word) {
    const int low = clamp(first - 32 * word, 0, 32);
    const int high = clamp(end - 32 * word, low, 32);
    return (1ul << high) - (1ul << low);
}

// A word of a mask, joined with those of the two beams beside it. A lidar may have fewer bearings
// than the scan.
INLINE uint with_neighbors(global const int* seen, int beam, int mask, int word) {
    return seen[mask_at(beam - 1, mask, kSeenMasks) + word] |
           seen[mask_at(beam, mask, kSeenMasks) + word] |
           seen[mask_at(beam + 1, mask, kSeenMasks) + word];
}

// A cell of the map counts its obstacle points up to this many. One alone may be dust, unless a
// cell beside it has one too.
enum { kSureCount = 2 };

INLINE bool is_supported(global const int* counts, int cell, struct SweepSettings settings) {
    if (counts[cell] >= kSureCount) {
        return true;
    }
    const int column = cell % settings.width;
    const int row = cell / settings.width;
    int sum = 0;
    for (int y = max(row - 1, 0); y <= min(row + 1, settings.height - 1); ++y) {
        for (int x = max(column - 1, 0); x <= min(column + 1, settings.width - 1); ++x) {
            sum += counts[y * settings.width + x];
        }
    }
    return sum >= kSureCount;
}
