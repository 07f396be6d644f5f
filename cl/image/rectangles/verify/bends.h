// Lets the sides of a hypothesis bend after the edges, since paper is seldom flat. Each half of a
// side, an arm, tries a fan of straight pieces, and takes one only if that gains much. The group's
// lanes first share the stations of the straight arms, and then the pieces of each fan.
#pragma once

#include "common/atomics.h"
#include "image/rectangles/lines.h"
#include "image/rectangles/outline.h"

enum {
    kArms = 8,
    // A piece leaves the line at one of kKnots places, and ends up to kBendSteps to either side.
    kKnots = 6,
    kBendSteps = 20,
    kBends = kKnots * (2 * kBendSteps + 1),
    // A bend must gain this many stations, and miss at most one in four.
    kLeastBendGain = 4,
    // A GPU waits for the loads of this many stations together.
    kStationsAtOnce = LANES == 1 ? 4 : 2,
};

constant float kBendStep = 2.5f; // in pixels
constant float kShortestBentSide = 80.0f;
constant float kMaxBendSlope = 0.22f;

// From the middle of a side's segment to one of its corners. Arm 2i leads back to the start of
// side i and arm 2i + 1 on to its end.
typedef struct {
    float2 anchor;
    float2 direction;
    float length;
    float least_contrast;
    float side_length;
    float spacing; // of its stations
    int stations;  // 0 on a side that is too short to bend
} Arm;

INLINE Arm make_arm(global const Track* tracks, global const Hypothesis* quad, int arm) {
    const int side = arm / 2;
    const Track own = tracks[quad->tracks[side]];
    const Tracks previous = load_tracks(tracks, quad->tracks[(side + 3) % 4]);
    const Tracks current = load_tracks(tracks, quad->tracks[side % 4]);
    const Tracks next = load_tracks(tracks, quad->tracks[(side + 1) % 4]);
    const float from = first_float_lane(crossing(previous, current).y);
    const float to = first_float_lane(crossing(current, next).x);
    const float middle = 0.5f * (max(from, 0.0f) + min(to, own.length));
    const float sense = arm % 2 == 0 ? -1 : 1;
    const float2 direction = (float2)(own.direction_x, own.direction_y);
    const float length = arm % 2 == 0 ? middle - from : to - middle;
    return (Arm){(float2)(own.start_x, own.start_y) + middle * direction,
                 sense * direction,
                 length,
                 sense * own.least_contrast,
                 to - from,
                 (to - from) * (1.0f / kStations),
                 to - from < kShortestBentSide ? 0
                                               : (int)exact_divide(length * kStations, to - from)};
}

// A bend leaves the arm's line at a knot, and passes the corner at an offset to the right. Its
// number is kKnots * steps + knot, so lower numbers bend less, and 0 is straight.
INLINE float knot_distance(Arm arm, int knot) {
    return arm.length * knot * (1.0f / (kKnots + 1));
}

INLINE Floats bend_offset(Ints steps) {
    return kBendStep * to_floats((steps & 1) == 0 ? steps >> 1 : -((steps + 1) >> 1));
}

INLINE Chord bent_piece(Arm arm, int number) {
    const float offset = first_float_lane(bend_offset(number / kKnots));
    return make_chord(arm.anchor + knot_distance(arm, number % kKnots) * arm.direction,
                      arm.anchor + arm.length * arm.direction + offset * right_of(arm.direction));
}

// Whether the picture shows a station of the straight arm, and no edge follows it there.
INLINE Ints is_bare(EdgeMap map, Arm arm, Ints station) {
    const Points direction = broadcast_point(arm.direction);
    const Floats distance = (to_floats(station) + 0.5f) * arm.spacing;
    const Probes probes = {advance(broadcast_point(arm.anchor), distance, direction), direction,
                           arm.least_contrast, (Floats)(arm.side_length) >= kLongSide};
    return (station < arm.stations) & is_in_view(map, probes.point) & !has_edge(map, probes);
}

// An edge that reaches the corner along the line has only a gap, and needs no bend.
INLINE bool may_bend(Arm arm, ulong bare) {
    const ulong last_stations = bare >> max(arm.stations - kLeastBendGain, 0);
    return popcount(bare) >= kLeastBendGain && 2 * popcount(last_stations) > kLeastBendGain;
}

// How many more stations each bend supports than the straight arm, which leaves those in `bare`.
INLINE Ints rate_bends(EdgeMap map, Arm arm, ulong bare, int knot, Ints steps) {
    const float leaves_at = knot_distance(arm, knot);
    const int first = (int)(exact_divide(leaves_at, arm.spacing) + 0.5f);
    const int count = arm.stations - first;
    const int straight_misses = popcount(bare >> first);
    if (straight_misses < kLeastBendGain || count < 2 * kLeastBendGain) {
        return 0;
    }
    const int allowed = min(count / 4, straight_misses - kLeastBendGain);
    const Floats slope = divide(bend_offset(steps), (Floats)(arm.length - leaves_at));
    const Points heading =
        advance(broadcast_point(arm.direction), slope, broadcast_point(right_of(arm.direction)));
    const Floats scale =
        divide((Floats)(1), square_root(fma(heading.y, heading.y, heading.x * heading.x)));
    const Points start = broadcast_point(arm.anchor + leaves_at * arm.direction);
    Probes probes = {start, {heading.x * scale, heading.y * scale}, arm.least_contrast, (Ints)(0)};

    Ints misses = fabs(slope) > kMaxBendSlope ? (Ints)(kStations) : (Ints)(0);
    for (int last = arm.stations - 1; last >= first && lane_bits(misses <= allowed) != 0;
         last -= kStationsAtOnce) {
#pragma unroll
        for (int back = 0; back < kStationsAtOnce; ++back) {
            probes.point = advance(start, (last - back + 0.5f) * arm.spacing - leaves_at, heading);
            misses += !has_edge(map, probes) & (last - back >= first);
        }
    }
    return misses <= allowed ? straight_misses - misses : (Ints)(0);
}

typedef struct {
    Arm arms[kArms];
    int bare[kArms][2];   // a bit for each station without an edge
    int best_bend[kArms]; // its gain, then kBends less its number
} Arms;

INLINE void find_bare_stations(EdgeMap map, local Arms* work) {
    for (int item = group_lane(); item < kArms * kStations; item += kGroupLanes) {
        const int arm = item / kStations;
        const int first = item % kStations;
        if (first < work->arms[arm].stations) {
            const uint bits = lane_bits(is_bare(map, work->arms[arm], first + LANE_NUMBERS));
            if (bits != 0) {
                fetch_or_local(&work->bare[arm][first / 32], bits << first % 32);
            }
        }
    }
}

// The number of offsets that are not too steep for the arm's longest piece, in whole lanes.
INLINE int count_offsets(Arm arm) {
    const float steps_per_pixel = exact_divide(kMaxBendSlope, kBendStep);
    const int each_way = min((int)(arm.length * steps_per_pixel) + 1, (int)kBendSteps);
    return CEIL_DIV(2 * each_way, LANES) * LANES;
}

INLINE void choose_bends(EdgeMap map, local Arms* work) {
#pragma unroll 1
    for (int index = 0; index < kArms; ++index) {
        const Arm arm = work->arms[index];
        const ulong bare = upsample((uint)work->bare[index][1], (uint)work->bare[index][0]);
        const int offsets = may_bend(arm, bare) ? count_offsets(arm) : 0;
        for (int item = group_lane(); item < kKnots * offsets; item += kGroupLanes) {
            const int knot = item / offsets;
            const Ints steps = 1 + item % offsets + LANE_NUMBERS;
            const Ints gains = rate_bends(map, arm, bare, knot, steps);
            const Ints keys = gains * kBends + kBends - (kKnots * steps + knot);
            for (uint lanes = lane_bits(gains > 0); lanes != 0; lanes &= lanes - 1) {
                fetch_max_local(work->best_bend + index, lane_of(keys, lowest_bit(lanes)));
            }
        }
    }
}

INLINE Chord last_piece(local const Arms* work, int index) {
    const int number = (kBends - work->best_bend[index % kArms] % kBends) % kBends;
    return bent_piece(work->arms[index % kArms], number);
}

INLINE float2 bent_corner(local const Arms* work, int corner) {
    const Chord leaving = last_piece(work, 2 * corner);
    float2 meeting = leaving.from + leaving.direction;
    intersect(leaving, last_piece(work, 2 * corner + kArms - 1), &meeting);
    return meeting;
}

INLINE Side bent_side(local const Arms* work, int side) {
    return (Side){bent_corner(work, side), last_piece(work, 2 * side).from,
                  last_piece(work, 2 * side + 1).from, bent_corner(work, side + 1),
                  work->arms[2 * side + 1].least_contrast};
}

// Chooses the bend of each arm, for bent_side. The whole group calls it.
INLINE void bend_arms(EdgeMap map, global const Track* tracks, global const Hypothesis* quad,
                      local Arms* work) {
    for (int arm = local_index(); arm < kArms; arm += GROUP_SIZE) {
        work->arms[arm] = make_arm(tracks, quad, arm);
        work->bare[arm][0] = work->bare[arm][1] = 0;
        work->best_bend[arm] = 0;
    }
    local_barrier();
    find_bare_stations(map, work);
    local_barrier();
    choose_bends(map, work);
    local_barrier();
}
