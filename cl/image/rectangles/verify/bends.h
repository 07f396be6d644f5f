// Lets the sides of a hypothesis bend after the edges, since paper is seldom flat. Each half of a
// side tries a fan of straight pieces, and takes one only if that gains much.
#pragma once

#include "common/atomics.h"
#include "image/rectangles/lines.h"
#include "image/rectangles/outline.h"

// A piece leaves the line at one of KNOTS places, and ends up to BEND_STEPS steps to either side.
#define KNOTS 6
#define BEND_STEPS 20
#define BEND_STEP 2.5f
#define BENDS (KNOTS * (2 * BEND_STEPS + 1))
#define MAX_BEND_SLOPE 0.22f
#define SHORTEST_BENT_SIDE 80.0f
// A bend must gain this many stations, and miss at most one in four.
#define LEAST_BEND_GAIN 4
// A GPU waits for the loads of this many stations together.
#define STATIONS_AT_ONCE (LANES == 1 ? 4 : 2)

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
#define TRACK_OF(side) load_tracks(tracks, quad->tracks[(side) % 4])
    const float from = FIRST_LANE(crossing(TRACK_OF(side + 3), TRACK_OF(side)).y);
    const float to = FIRST_LANE(crossing(TRACK_OF(side), TRACK_OF(side + 1)).x);
    const float middle = 0.5f * (max(from, 0.0f) + min(to, own.length));
    const float sense = arm % 2 == 0 ? -1 : 1;
    const float2 direction = (float2)(own.direction_x, own.direction_y);
    const float length = arm % 2 == 0 ? middle - from : to - middle;
    return (Arm){(float2)(own.start_x, own.start_y) + middle * direction,
                 sense * direction,
                 length,
                 sense * own.least_contrast,
                 to - from,
                 (to - from) * (1.0f / STATIONS),
                 to - from < SHORTEST_BENT_SIDE ? 0
                                                : (int)exact_divide(length * STATIONS, to - from)};
}

// A bend leaves the arm's line at a knot, and passes the corner at an offset to the right. Its
// number is KNOTS * steps + knot, so lower numbers bend less, and 0 is straight.
INLINE float knot_distance(Arm arm, int knot) {
    return arm.length * knot * (1.0f / (KNOTS + 1));
}

INLINE Floats bend_offset(Ints steps) {
    return BEND_STEP * to_floats((steps & 1) == 0 ? steps >> 1 : -((steps + 1) >> 1));
}

INLINE Chord bent_piece(Arm arm, int number) {
    const float offset = FIRST_LANE(bend_offset(number / KNOTS));
    return make_chord(arm.anchor + knot_distance(arm, number % KNOTS) * arm.direction,
                      arm.anchor + arm.length * arm.direction + offset * right_of(arm.direction));
}

// Whether the picture shows a station of the straight arm, and no edge follows it there.
INLINE Ints is_bare(EdgeMap map, Arm arm, Ints station) {
    const Points direction = spread(arm.direction);
    const Floats distance = (to_floats(station) + 0.5f) * arm.spacing;
    const Probes probes = {advance(spread(arm.anchor), distance, direction), direction,
                           arm.least_contrast, (Floats)(arm.side_length) >= LONG_SIDE};
    return (station < arm.stations) & is_in_view(map, probes.point) & !has_edge(map, probes);
}

// An edge that reaches the corner along the line has only a gap, and needs no bend.
INLINE bool may_bend(Arm arm, ulong bare) {
    const ulong last_stations = bare >> max(arm.stations - LEAST_BEND_GAIN, 0);
    return popcount(bare) >= LEAST_BEND_GAIN && 2 * popcount(last_stations) > LEAST_BEND_GAIN;
}

// How many more stations each bend supports than the straight arm, which leaves those in `bare`.
INLINE Ints rate_bends(EdgeMap map, Arm arm, ulong bare, int knot, Ints steps) {
    const float leaves_at = knot_distance(arm, knot);
    const int first = (int)(exact_divide(leaves_at, arm.spacing) + 0.5f);
    const int count = arm.stations - first;
    const int straight_misses = popcount(bare >> first);
    if (straight_misses < LEAST_BEND_GAIN || count < 2 * LEAST_BEND_GAIN) {
        return 0;
    }
    const int allowed = min(count / 4, straight_misses - LEAST_BEND_GAIN);
    const Floats slope = divide(bend_offset(steps), (Floats)(arm.length - leaves_at));
    const Points heading = advance(spread(arm.direction), slope, spread(right_of(arm.direction)));
    const Floats scale =
        divide((Floats)(1), square_root(fma(heading.y, heading.y, heading.x * heading.x)));
    const Points start = spread(arm.anchor + leaves_at * arm.direction);
    Probes probes = {start, {heading.x * scale, heading.y * scale}, arm.least_contrast, (Ints)(0)};

    Ints misses = fabs(slope) > MAX_BEND_SLOPE ? (Ints)(STATIONS) : (Ints)(0);
    for (int last = arm.stations - 1; last >= first && lane_bits(misses <= allowed) != 0;
         last -= STATIONS_AT_ONCE) {
#pragma unroll
        for (int back = 0; back < STATIONS_AT_ONCE; ++back) {
            probes.point = advance(start, (last - back + 0.5f) * arm.spacing - leaves_at, heading);
            misses += !has_edge(map, probes) & (last - back >= first);
        }
    }
    return misses <= allowed ? straight_misses - misses : (Ints)(0);
}

typedef struct {
    Arm arms[8];
    int bare[8][2];
    int best_bend[8]; // its gain, then BENDS less its number
} Arms;

INLINE void find_bare_stations(EdgeMap map, local Arms* work) {
    FOR_LANES(item, 8 * STATIONS) {
        const int arm = item / STATIONS;
        const int first = item % STATIONS;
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
    const int each_way = min((int)(arm.length * (MAX_BEND_SLOPE / BEND_STEP)) + 1, BEND_STEPS);
    return CEIL_DIV(2 * each_way, LANES) * LANES;
}

INLINE void choose_bends(EdgeMap map, local Arms* work) {
#pragma unroll 1
    for (int index = 0; index < 8; ++index) {
        const Arm arm = work->arms[index];
        const ulong bare = upsample((uint)work->bare[index][1], (uint)work->bare[index][0]);
        const int offsets = may_bend(arm, bare) ? count_offsets(arm) : 0;
        FOR_LANES(item, KNOTS * offsets) {
            const int knot = item / offsets;
            const Ints steps = 1 + item % offsets + LANE_NUMBERS;
            const Ints gains = rate_bends(map, arm, bare, knot, steps);
            const Ints keys = gains * BENDS + BENDS - (KNOTS * steps + knot);
            for (uint lanes = lane_bits(gains > 0); lanes != 0; lanes &= lanes - 1) {
                fetch_max_local(work->best_bend + index, lane_of(keys, lowest_bit(lanes)));
            }
        }
    }
}

INLINE Chord last_piece(local const Arms* work, int index) {
    const int number = (BENDS - work->best_bend[index % 8] % BENDS) % BENDS;
    return bent_piece(work->arms[index % 8], number);
}

INLINE float2 bent_corner(local const Arms* work, int corner) {
    const Chord leaving = last_piece(work, 2 * corner);
    float2 meeting = leaving.from + leaving.direction;
    intersect(leaving, last_piece(work, 2 * corner + 7), &meeting);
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
    for (int arm = local_index(); arm < 8; arm += GROUP_SIZE) {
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
