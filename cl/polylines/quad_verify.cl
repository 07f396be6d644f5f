// Takes a close look at each hypothesis: lets its sides bend after the edges, measures their
// support, and scores what passes.
#include "polylines/quad_lines.h"
#include "polylines/quad_outline.h"

// The end of a side may leave its line at one of KNOTS places, by up to BEND_STEPS steps either
// way.
#define KNOTS 6
#define BEND_STEPS 20
#define BEND_STEP 2.5f
#define BENDS (KNOTS * (2 * BEND_STEPS + 1))
#define MAX_BEND_SLOPE 0.22f
#define SHORTEST_BENT_SIDE 80.0f
// A bend must gain this many stations, and miss at most one in five.
#define LEAST_BEND_GAIN 4

#define LEAST_SIDE_SUPPORT 0.5f
// The support that is asked of a quad rises to all but full as its perimeter shrinks to this.
#define CHANCE_PERIMETER 130.0f
// Opposite sides differ by less than this factor in any useful view.
#define MAX_FORESHORTENING 3.0f
// Each end of a side is probed at this many pixels past its corner.
#define OVERSHOOT_PROBES 8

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
    const float middle = 0.5f * (fmax(from, 0.0f) + fmin(to, track.length));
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
    return !is_in_view(map, probe.point) ||
           find_edge(map, probe, slack_for(arm.side_length)) != NO_EDGE;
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
    const int allowed = min(count / 5, straight_misses - LEAST_BEND_GAIN);
    const float2 heading = arm.direction + slope * right_of(arm.direction);
    const float2 knot = arm.anchor + bend.knot * arm.direction;
    Probe probe = {0, unit(heading), arm.least_contrast};
    int misses = 0;
    for (int station = first + count - 1; station >= first && misses <= allowed; --station) {
        probe.point = knot + ((station + 0.5f) * spacing - bend.knot) * heading;
        misses += find_expected_edge(map, probe, 1) == NO_EDGE;
    }
    return misses <= allowed ? straight_misses - misses : 0;
}

typedef struct {
    Arm arms[8];
    uint bare[8][2];
    int best_bend[8]; // its gain, then BENDS less its number
    Side sides[4];
    int seen[4];
    int supported[4];
    int overshoot[8];
    int lighter_inside; // stations for, less those against
} Workspace;

INLINE void find_bends(EdgeMap map, local Workspace* work) {
    for (int item = local_index(); item < 8 * STATIONS; item += GROUP_SIZE) {
        const Arm arm = work->arms[item / STATIONS];
        const int station = item % STATIONS;
        if (arm.side_length >= SHORTEST_BENT_SIDE && station < station_count(arm) &&
            !is_explained(map, arm, station)) {
            atomic_or(&work->bare[item / STATIONS][station / 32], 1u << station % 32);
        }
    }
    local_barrier();
    for (int index = 0; index < 8; ++index) {
        const ulong bare = upsample(work->bare[index][1], work->bare[index][0]);
        const int bends = popcount(bare) < LEAST_BEND_GAIN ? 0 : BENDS;
        for (int number = KNOTS + local_index(); number < bends; number += GROUP_SIZE) {
            const Arm arm = work->arms[index];
            const int gain = rate_bend(map, arm, bare, make_bend(arm, number));
            if (gain > 0) {
                atomic_max(work->best_bend + index, gain * BENDS + BENDS - number);
            }
        }
    }
    local_barrier();
}

INLINE Chord last_piece(local const Workspace* work, int index) {
    const Arm arm = work->arms[index % 8];
    return bent_piece(arm, make_bend(arm, (BENDS - work->best_bend[index % 8] % BENDS) % BENDS));
}

INLINE float2 bent_corner(local const Workspace* work, int corner) {
    const Chord leaving = last_piece(work, 2 * corner);
    float2 meeting = leaving.from + leaving.direction;
    intersect(leaving, last_piece(work, 2 * corner + 7), &meeting);
    return meeting;
}

INLINE Side bent_side(local const Workspace* work, int side) {
    return (Side){bent_corner(work, side), last_piece(work, 2 * side).from,
                  last_piece(work, 2 * side + 1).from, bent_corner(work, side + 1),
                  work->arms[2 * side + 1].least_contrast};
}

INLINE int lightness_at(global const uchar4* picture, int2 size, float2 point) {
    const int2 pixel = clamp(convert_int2(point + 0.5f), (int2)0, size - 1);
    const uchar4 color = picture[pixel.y * size.x + pixel.x];
    return color.x + color.y + color.z;
}

INLINE void measure_sides(EdgeMap map, global const uchar4* picture, local Workspace* work) {
    for (int item = local_index(); item < 4 * STATIONS; item += GROUP_SIZE) {
        const Side side = work->sides[item / STATIONS];
        const Probe probe = probe_station(side, item % STATIONS);
        if (is_in_view(map, probe.point)) {
            const float2 inward = 4 * right_of(probe.direction);
            const int step = lightness_at(picture, map.size, probe.point + inward) -
                             lightness_at(picture, map.size, probe.point - inward);
            atomic_add(&work->lighter_inside, clamp(step / 12, -1, 1));
            atomic_inc(work->seen + item / STATIONS);
            if (find_edge(map, probe, slack_for(side_length(side))) != NO_EDGE) {
                atomic_inc(work->supported + item / STATIONS);
            }
        }
    }
    for (int item = local_index(); item < 8 * OVERSHOOT_PROBES; item += GROUP_SIZE) {
        const int arm = item / OVERSHOOT_PROBES;
        const Side side = work->sides[arm / 2];
        const float past = CORNER_BLUR + item % OVERSHOOT_PROBES;
        Probe probe = probe_along(side, arm % 2 == 0 ? -past : side_length(side) + past);
        probe.least_contrast *= 0.25f;
        if (is_in_view(map, probe.point) && find_edge(map, probe, 1) != NO_EDGE) {
            atomic_inc(work->overshoot + arm);
        }
    }
    local_barrier();
}

INLINE bool is_plausible(local const Workspace* work, int side) {
    const Side own = work->sides[side];
    const Side next = work->sides[(side + 1) % 4];
    return cross2(unit(own.end - own.start), unit(next.end - next.start)) >= 0.45f &&
           side_length(own) <= MAX_FORESHORTENING * side_length(work->sides[(side + 2) % 4]) &&
           3 * work->seen[side] >= STATIONS &&
           work->supported[side] >= LEAST_SIDE_SUPPORT * work->seen[side];
}

// Fills in the support, the free ends and the score, which is 0 for a quad that fails.
INLINE void judge(local const Workspace* work, int2 size, float min_support, Candidate* candidate) {
    float2 lengths = 0; // supported, seen
    int overshooting = 0;
    int bends = 0;
    bool plausible = true;
    for (int side = 0; side < 4; ++side) {
        plausible = plausible && is_plausible(work, side);
        lengths += side_length(work->sides[side]) * (1.0f / STATIONS) *
                   (float2)(work->supported[side], work->seen[side]);
    }
    for (int arm = 0; arm < 8; ++arm) {
        overshooting += work->overshoot[arm];
        bends += work->best_bend[arm] > 0;
        candidate->free_ends |= (2 * work->overshoot[arm] < OVERSHOOT_PROBES) << arm;
    }
    if (!plausible) {
        return;
    }
    candidate->support = exact_divide(lengths.x, lengths.y);
    // Every bend is a further chance to fit texture.
    const float trust = candidate->support - 0.015f * bends;
    const float chance = fmin(exact_divide(CHANCE_PERIMETER, lengths.y), 0.9f);
    if (trust < min_support + (1 - min_support) * chance) {
        return;
    }
    const float area = 0.5f * cross2(work->sides[2].start - work->sides[0].start,
                                     work->sides[3].start - work->sides[1].start);
    const float extent = exact_sqrt(fmin(exact_divide(area, (float)size.x * size.y), 1.0f));
    const float lightness = 0.8f + work->lighter_inside * (0.2f / (4 * STATIONS));
    const float freedom = 1 - overshooting * (0.08f / OVERSHOOT_PROBES);
    candidate->score = trust * trust * extent * lightness * freedom;
}

// One group for each slot. Appends the candidates, in no particular order.
GROUP_KERNEL void verify_quads(global const Hypothesis* hypotheses, global const Line* lines,
                               global const short2* gradients, global const uchar4* picture,
                               int2 size, float min_support, global Candidate* candidates,
                               global int* count) {
    local Workspace work;
    const int slot = get_group_id(0) * get_num_groups(1) + get_group_id(1);
    if (hypotheses[slot].lines[0] < 0) {
        return;
    }
    for (int arm = local_index(); arm < 8; arm += GROUP_SIZE) {
        work.arms[arm] = make_arm(lines, hypotheses + slot, arm);
        work.bare[arm][0] = work.bare[arm][1] = 0;
        work.best_bend[arm] = work.overshoot[arm] = 0;
    }
    local_barrier();
    const EdgeMap map = {gradients, size};
    find_bends(map, &work);

    for (int side = local_index(); side < 4; side += GROUP_SIZE) {
        work.sides[side] = bent_side(&work, side);
        work.seen[side] = work.supported[side] = 0;
    }
    if (local_index() == 0) {
        work.lighter_inside = 0;
    }
    local_barrier();
    measure_sides(map, picture, &work);

    if (local_index() == 0) {
        Candidate candidate = {.slot = slot};
        judge(&work, size, min_support, &candidate);
        for (int index = 0; index < 4; ++index) {
            const Side side = work.sides[index];
            vstore2(side.start, 3 * index, candidate.outline);
            vstore2(side.first_knot, 3 * index + 1, candidate.outline);
            vstore2(side.second_knot, 3 * index + 2, candidate.outline);
            candidate.least_contrast[index] = side.least_contrast;
        }
        if (candidate.score > 0) {
            candidates[atomic_inc(count)] = candidate;
        }
    }
}
