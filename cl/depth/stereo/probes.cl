// Seeks the probes. A work-item takes one segment of one row for one probe, LANES places at a time.
// `found` gets each probe's contrast, then each segment's least cost above its column there.

#include "depth/stereo/census.h"
#include "depth/stereo/probes.h"

enum { kWordsAcross = kProbeWords / 2, kProbeWidth = (kWordsAcross - 1) * kProbeSpacing + 1 };

// The pixel of a probe's first word.
INLINE int2 probe_corner(struct Probes probes, int probe) {
    const int across = 2 * (probe % probes.across) + 1;
    const int down = 2 * (probe / probes.across) + 1;
    return (int2)((probes.width - kProbeWidth) * across / (2 * probes.across),
                  (probes.height - kProbeSpacing) * down / (2 * probes.down));
}

INLINE int2 word_offset(int word) {
    return (int2)(word % kWordsAcross, word / kWordsAcross) * kProbeSpacing;
}

kernel void take_census(int2 size, global const int* grey, IMAGE(int, census)) {
    const int x = get_global_id(0) * LANES;
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        store_pixels(census_at(grey_picture(grey, size.x), x, y), ROW(census, y) + x);
    }
}

kernel void take_probes(struct Probes probes, global const int* left_grey,
                        global const int* used_bits, global int* patches, global int* found) {
    const int probe = item_index();
    if (probe >= probes.across * probes.down) {
        return;
    }
    const Grey grey = grey_picture(left_grey, probes.width);
    int darkest = INT_MAX;
    int brightest = 0;
#pragma nounroll
    for (int word = 0; word < kProbeWords; ++word) {
        const int2 at = probe_corner(probes, probe) + word_offset(word);
        patches[probe * kProbeWords + word] = first_lane(census_at(grey, at.x, at.y));
        darkest = LOWER(darkest, first_lane(grey_at(grey, at.x, at.y)));
        brightest = HIGHER(brightest, first_lane(grey_at(grey, at.x, at.y)));
    }
    found[probe] = (brightest - darkest) >> shifts_of(used_bits).to_bytes;
}

// The least of the keys of LANES places, the first of which is `column` of its segment.
INLINE int best_place(global const int* patch, IMAGE(const int, census), int2 corner, int column) {
    Ints costs = 0;
#pragma unroll
    for (int word = 0; word < kProbeWords; ++word) {
        const int2 at = corner + word_offset(word);
        costs += count_bits(load_pixels(ROW(census, at.y) + at.x + column) ^ patch[word]);
    }
    const Uints keys = to_unsigned(costs * kSegmentColumns + column + LANE_NUMBERS);
#if LANES == 8
    return least_lane(keys);
#else
    return keys;
#endif
}

kernel void seek_probes(struct Probes probes, global const int* patches, IMAGE(const int, census),
                        global int* found) {
    const int search = get_global_id(0);
    const int probe = get_global_id(1);
    const int searches = probes.segments * (2 * kProbeRows + 1);
    if (search >= searches || probe >= probes.across * probes.down) {
        return;
    }
    const int2 corner = probe_corner(probes, probe) +
                        (int2)((search % probes.segments - probes.segments / 2) * kSegmentColumns,
                               search / probes.segments - kProbeRows);
    const bool has_rows = corner.y >= 0 && corner.y + kProbeSpacing < probes.height;
    int best = kProbeBits * kSegmentColumns;
    for (int column = 0; column < kSegmentColumns; column += LANES) {
        // Places count by eights, so that both shapes leave out the same ones at the sides.
        const int eight = corner.x + (column & -8);
        if (has_rows && eight >= 0 && eight + 7 + kProbeWidth <= probes.width) {
            best = min(best, best_place(patches + probe * kProbeWords, PASS_IMAGE(census), corner,
                                        column));
        }
    }
    found[probes.across * probes.down + probe * searches + search] = best;
}
