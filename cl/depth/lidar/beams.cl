// From what each beam has seen to the scan and the map. trace_beams takes a work-item for each
// beam, and finds the bins that are free. draw_sweep takes a group for each row of the map.

#include "depth/freespace/blocks.h"
#include "depth/freespace/results.h"
#include "depth/ground/results.h"
#include "depth/lidar/beams.h"

// The ground between two of its points is free if their rays are at most this far apart, in
// radians. That is a little more than between the beams of a sparse lidar.
constant float kBridgedAngle = 0.045f;

// Each bin of the word, and those next to it.
INLINE uint widened(const uint* mask, int word) {
    return mask[word] | mask[word] << 1 | mask[word] >> 1 | (word > 0 ? mask[word - 1] >> 31 : 0) |
           (word < kMaskWords - 1 ? mask[word + 1] << 31 : 0);
}

// A drop counts where another beam close by shows it too.
INLINE void find_edges(global const int* seen, int beam, uint* edges) {
    uint before[kMaskWords], after[kMaskWords], agreed[kMaskWords];
#pragma unroll
    for (int word = 0; word < kMaskWords; ++word) {
        before[word] = with_neighbors(seen, beam - 1, kDropMask, word);
        after[word] = with_neighbors(seen, beam + 2, kDropMask, word);
    }
#pragma unroll
    for (int word = 0; word < kMaskWords; ++word) {
        agreed[word] = before[word] & widened(after, word);
    }
#pragma unroll
    for (int word = 0; word < kMaskWords; ++word) {
        edges[word] = widened(agreed, word);
    }
}

// Bins are at ranges of their square times `unit`.
INLINE bool is_bridged(int near_bin, int far_bin, float unit, float sensor_height, float max_gap) {
    const float near = (near_bin + 1) * (near_bin + 1) * unit;
    const float far = far_bin * far_bin * unit;
    return far - near <= max_gap || (far - near) * sensor_height <= kBridgedAngle * near * far;
}

// Writes the beam's free bins. Returns the bin at which its ground ends before a drop, or -1.
INLINE int trace_ground(const uint* ground, const uint* blocked, const uint* edges, float unit,
                        float sensor_height, float max_gap, global int* free_bins) {
    int last_ground = -1;
    int edge = -1;
    bool is_open = false;
#pragma unroll
    for (int word = 0; word < kMaskWords; ++word) {
        const uint stops = blocked[word] | edges[word];
        uint found = ground[word];
        for (uint rest = ground[word] | stops; rest != 0; rest &= rest - 1) {
            const uint bit = rest & -rest;
            const int bin = 32 * word + lowest_bit(rest);
            if ((ground[word] & bit) != 0 && is_open && bin > last_ground + 1 &&
                is_bridged(last_ground, bin, unit, sensor_height, max_gap)) {
                found |= bins_between(last_ground, bin, word);
                for (int earlier = last_ground >> 5; earlier < word; ++earlier) {
                    free_bins[earlier] |= bins_between(last_ground + 1, bin, earlier);
                }
            }
            edge = edge < 0 && (edges[word] & bit) != 0 ? (is_open ? last_ground + 1 : bin) : edge;
            last_ground = (ground[word] & bit) != 0 ? bin : last_ground;
            is_open = (stops & bit) == 0;
        }
        free_bins[word] = found & ~stops;
    }
    return edge;
}

kernel void trace_beams(global const Ground* ground, struct SweepSettings settings,
                        BUFFER(const int, seen), BUFFER(const int, nearest), global int* traced,
                        BUFFER(int, scan)) {
    const int beam = item_index();
    if (beam >= kBeams) {
        return;
    }
    uint grounds[kMaskWords], blocked[kMaskWords], edges[kMaskWords];
    find_edges(ELEMENTS(seen), beam, edges);
    uint any_seen = 0;
#pragma unroll
    for (int word = 0; word < kMaskWords; ++word) {
        grounds[word] = with_neighbors(ELEMENTS(seen), beam, kGroundMask, word);
        blocked[word] = with_neighbors(ELEMENTS(seen), beam, kBlockedMask, word);
        any_seen |= grounds[word];
        traced[mask_at(beam, kEdgeMask, kTracedMasks) + word] = edges[word];
    }
    const float unit = range_of_ring(1.0f / kBinsPerRing, settings);
    const int edge =
        trace_ground(grounds, blocked, edges, unit, ground->camera.height, settings.max_gap,
                     traced + mask_at(beam, kFreeMask, kTracedMasks));

    // A beam between two of the lidar's bearings would otherwise be a hole in a wall.
    global const int* nearness = ELEMENTS(nearest);
    const int beside = min(nearness[(beam + kBeams - 1) % kBeams], nearness[(beam + 1) % kBeams]);
    const int chosen = max(nearness[beam], beside);
    float range = chosen != 0 ? range_of_ring(kRings - as_float(chosen), settings) : INFINITY;
    range = min(range, edge >= 0 ? edge * edge * unit : INFINITY);
    const int bits = range <= settings.max_range ? as_int(range)
                     : any_seen != 0             ? kNothingInRange
                                                 : kNotSeen;
    ELEMENTS(scan)[beam] = bits;
}

INLINE Ints has_bin(global const int* traced, Ints beam, int mask, Ints bin) {
    return gather(traced, (beam * kTracedMasks + mask) * kMaskWords + (bin >> 5)) >> (bin & 31) & 1;
}

// One group for each row. A cell is as its middle is, unless it holds an obstacle.
GROUP_KERNEL void draw_sweep(struct SweepSettings settings, global const int* traced,
                             BUFFER(const int, counts), IMAGE(uchar, map)) {
    const int row = get_group_id(0);
    const Floats y = (0.5f * settings.height - row - 0.5f) * settings.cell_size;
    for (int first = group_lane(); first < settings.width; first += kGroupLanes) {
        const Floats x =
            (to_floats(first + LANE_NUMBERS) + 0.5f - 0.5f * settings.width) * settings.cell_size;
        const Floats bins =
            square_root(square_root(x * x + y * y)) * (settings.rings_per_root * kBinsPerRing);
        const Ints bin = at_most(to_ints(bins), kBins - 1);
        const Ints beam = beam_at(bearing_in_turns(x, y));
        Ints states = has_bin(traced, beam, kFreeMask, bin) != 0 ? (Ints)(kFree) : (Ints)(kUnknown);
        states = has_bin(traced, beam, kEdgeMask, bin) != 0 ? (Ints)(kOccupied) : states;
        states = bins < (float)kBins ? states : (Ints)(kUnknown);
        global const int* row_counts = ELEMENTS(counts) + row * settings.width;
        const int lanes = min(settings.width - first, LANES);
        const uint counted =
            lane_bits(load_ints(row_counts, first, settings.width) > 0) & ((1 << lanes) - 1);
        for (uint rest = counted; rest != 0; rest &= rest - 1) {
            const int lane = lowest_bit(rest);
            const bool blocks =
                is_supported(ELEMENTS(counts), row * settings.width + first + lane, settings);
            states = LANE_NUMBERS == lane ? at_most(states, blocks ? kOccupied : kUnknown) : states;
        }
#if LANES == 8
        store_bytes(states, ROW(map, row) + first, lanes);
#else
        ROW(map, row)[first] = states;
#endif
    }
}
