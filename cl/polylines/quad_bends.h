// Lets the sides of a hypothesis bend after the edges, since paper is seldom flat. Each half of a
// side tries a fan of straight pieces, and takes one only if that gains much.
#pragma once

#include "polylines/quad_lines.h"
#include "polylines/quad_outline.h"

// A piece leaves the line at one of KNOTS places, and ends up to BEND_STEPS steps to either side.
#define KNOTS 6
#define BEND_STEPS 20
#define BEND_STEP 2.5f
#define BENDS (KNOTS * (2 * BEND_STEPS + 1))
#define MAX_BEND_SLOPE 0.22f
#define SHORTEST_BENT_SIDE 80.0f
// A bend must gain this many stations, and miss at most one in four.
#define LEAST_BEND_GAIN 4

// From the middle of a side's segment to one of its corners. Arm 2i leads back to the start of
// side i and arm 2i + 1 on to its end.
typedef struct {
    float2 anchor;
    float2 direction;
    float length;
    float least_contrast;
    float side_length;
} Arm;

INLINE Arm make_arm(global const Line* lines, global const Hypothesis* quad, int arm) {
    const int side = arm / 2;
    const Track track = make_track(lines, quad->lines[side]);
    const float from = crossing(make_track(lines, quad->lines[(side + 3) % 4]), track).y;
    const float to = crossing(track, make_track(lines, quad->lines[(side + 1) % 4])).x;
    const float middle = 0.5f * (max(from, 0.0f) + min(to, track.length));
    const float sense = arm % 2 == 0 ? -1 : 1;
    return (Arm){point_on(track, middle), sense * track.direction,
                 arm % 2 == 0 ? middle - from : to - middle, sense * track.least_contrast,
                 to - from};
}

// An arm leaves its line `knot` pixels from the anchor, and passes the corner `offset` to the
// right.
typedef struct {
    float knot;
    float offset;
} Bend;

// Lower numbers bend less, and 0 is straight.
INLINE Bend make_bend(Arm arm, int number) {
    const int steps = number / KNOTS;
    return (Bend){arm.length * (number % KNOTS) * (1.0f / (KNOTS + 1)),
                  BEND_STEP * (steps % 2 == 0 ? steps / 2 : -(steps + 1) / 2)};
}

INLINE Chord bent_piece(Arm arm, Bend bend) {
    return make_chord(arm.anchor + bend.knot * arm.direction,
                      arm.anchor + arm.length * arm.direction +
                          bend.offset * right_of(arm.direction));
}

INLINE int station_count(Arm arm) {
    return (int)exact_divide(arm.length * STATIONS, arm.side_length);
}

// Whether an edge follows the straight arm at a station, or the picture cannot tell.
INLINE bool is_explained(EdgeMap map, Arm arm, int station) {
    const float distance = (station + 0.5f) * arm.side_length * (1.0f / STATIONS);
    const Probe probe = {arm.anchor + distance * arm.direction, arm.direction, arm.least_contrast};
    return !is_in_view(map, probe.point) || has_edge(map, probe, slack_for(arm.side_length));
}

// An edge that reaches the corner along the line has only a gap, and needs no bend.
INLINE bool may_bend(Arm arm, ulong bare) {
    const ulong last_stations = bare >> max(station_count(arm) - LEAST_BEND_GAIN, 0);
    return popcount(bare) >= LEAST_BEND_GAIN && 2 * popcount(last_stations) > LEAST_BEND_GAIN;
}

// How many more stations a bend supports than the straight arm, which leaves those in `bare`.
INLINE int rate_bend(EdgeMap map, Arm arm, ulong bare, Bend bend) {
    const float spacing = arm.side_length * (1.0f / STATIONS);
    const int first = (int)(exact_divide(bend.knot, spacing) + 0.5f);
    const int count = station_count(arm) - first;
    const int straight_misses = popcount(bare >> first);
    const float slope = exact_divide(bend.offset, arm.length - bend.knot);
    if (straight_misses < LEAST_BEND_GAIN || count < 2 * LEAST_BEND_GAIN ||
        fabs(slope) > MAX_BEND_SLOPE) {
        return 0;
    }
    const int allowed = min(count / 4, straight_misses - LEAST_BEND_GAIN);
    const float2 heading = arm.direction + slope * right_of(arm.direction);
    const float2 knot = arm.anchor + bend.knot * arm.direction;
    Probe probe = {0, unit(heading), arm.least_contrast};
    int misses = 0;
    for (int station = first + count - 1; station >= first && misses <= allowed; --station) {
        probe.point = knot + ((station + 0.5f) * spacing - bend.knot) * heading;
        misses += !has_edge(map, probe, 1);
    }
    return misses <= allowed ? straight_misses - misses : 0;
}

typedef struct {
    Arm arms[8];
    uint bare[8][2];
    int best_bend[8]; // its gain, then BENDS less its number
} Arms;

INLINE void find_bare_stations(EdgeMap map, local Arms* work) {
#pragma unroll 1
    for (int index = 0; index < 8; ++index) {
        const Arm arm = work->arms[index];
        const int stations = arm.side_length < SHORTEST_BENT_SIDE ? 0 : station_count(arm);
        ulong bare = 0;
        for (int station = local_index(); station < stations; station += GROUP_SIZE) {
            bare |= (ulong)!is_explained(map, arm, station) << station;
        }
        if (bare != 0) {
            atomic_or(&work->bare[index][0], (uint)bare);
            atomic_or(&work->bare[index][1], (uint)(bare >> 32));
        }
    }
}

INLINE void choose_bends(EdgeMap map, local Arms* work) {
#pragma unroll 1
    for (int index = 0; index < 8; ++index) {
        const Arm arm = work->arms[index];
        const ulong bare = upsample(work->bare[index][1], work->bare[index][0]);
        const int bends = may_bend(arm, bare) ? BENDS : 0;
        for (int number = KNOTS + local_index(); number < bends; number += GROUP_SIZE) {
            const int gain = rate_bend(map, arm, bare, make_bend(arm, number));
            if (gain > 0) {
                atomic_max(work->best_bend + index, gain * BENDS + BENDS - number);
            }
        }
    }
}

INLINE Chord last_piece(local const Arms* work, int index) {
    const Arm arm = work->arms[index % 8];
    return bent_piece(arm, make_bend(arm, (BENDS - work->best_bend[index % 8] % BENDS) % BENDS));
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

// Writes the four sides. The whole group calls it.
INLINE void bend_sides(EdgeMap map, global const Line* lines, global const Hypothesis* quad,
                       local Arms* work, local Side* sides) {
    for (int arm = local_index(); arm < 8; arm += GROUP_SIZE) {
        work->arms[arm] = make_arm(lines, quad, arm);
        work->bare[arm][0] = work->bare[arm][1] = 0;
        work->best_bend[arm] = 0;
    }
    local_barrier();
    find_bare_stations(map, work);
    local_barrier();
    choose_bends(map, work);
    local_barrier();
    for (int side = local_index(); side < 4; side += GROUP_SIZE) {
        sides[side] = bent_side(work, side);
    }
    local_barrier();
}
