// Walks round a quad and counts what the picture shows along its sides and beyond its corners.
#pragma once

#include "polylines/quad_outline.h"

// Clutter is looked for at each of these distances in turn, so that one neighbour counts little.
#define CLUTTER_DISTANCE(station) (5.0f + (station) % 4 * 3)
// Differences of colour below this count as none.
#define FAINTEST_STEP 0.03f
// A side is probed at this many pixels beyond the blur of each corner.
#define END_PROBES 4
// Rounding, a fold or a finger may take this many stations from each end of a document's side.
#define CORNER_STATIONS 12

// The counts of a side's stations, one in each byte of a word.
enum { kSeen, kSupported, kStepped, kCluttered };

INLINE int count_of(uint counts, int kind) {
    return counts >> 8 * kind & 255;
}

typedef struct {
    Side sides[4];
    uint counts[4];
    int lighter_inside; // stations for, less those against
    int bare_middles;   // stations away from the corners that have no edge
    // One bit for each end, as in Candidate::free_ends. Beyond it there is:
    int stepping_ends; // a step of colour
    int running_ends;  // the same step as before it
    int edged_ends;    // an edge
} Survey;

INLINE uint survey_station(EdgeMap map, Side side, int station, int* lighter_inside) {
    Probe probe = probe_station(side, station);
    const int slack = slack_for(side_length(side));
    if (!is_in_view(map, probe.point)) {
        return 0;
    }
    const Sighting edge = find_edge(map, probe, slack);
    const float3 step = flank_difference(map, sighted_point(probe, edge), probe.direction);
    const float lighter = step.x + step.y + step.z;
    *lighter_inside += (lighter > 2 * FAINTEST_STEP) - (lighter < -2 * FAINTEST_STEP);
    const bool supported = edge.contrast != 0;
    const bool stepped = supported && exceeds(step, REGION_STEP_SHARE * edge.contrast);
    probe.point -= CLUTTER_DISTANCE(station) * right_of(probe.direction);
    return 1 << 8 * kSeen | supported << 8 * kSupported | stepped << 8 * kStepped |
           has_edge(map, probe, slack) << 8 * kCluttered;
}

// Looks for what continues a side beyond a corner.
INLINE void survey_end(EdgeMap map, int end, local Survey* survey) {
    const Side side = survey->sides[end / 2];
    int steps = 0;
    int same_steps = 0;
    int edges = 0;
    const Probe within = probe_station(side, end % 2 == 0 ? CORNER_STATIONS / 2
                                                          : STATIONS - 1 - CORNER_STATIONS / 2);
    const float3 own_step = flank_difference(map, within.point, within.direction);
#pragma unroll 1
    for (int i = 1; i <= END_PROBES; ++i) {
        const float past = CORNER_BLUR + i;
        Probe probe = probe_along(side, end % 2 == 0 ? -past : side_length(side) + past);
        probe.least_contrast *= 0.5f;
        const float3 step = flank_difference(map, probe.point, probe.direction);
        const bool is_step = exceeds(step, max(FAINTEST_STEP, fabs(probe.least_contrast)));
        steps += is_step;
        same_steps += is_step && exact_dot3(step, own_step) > 0;
        edges += has_edge(map, probe, 1);
    }
    atomic_or(&survey->stepping_ends, (steps == END_PROBES) << end);
    atomic_or(&survey->running_ends, (same_steps == END_PROBES) << end);
    atomic_or(&survey->edged_ends, (2 * edges > END_PROBES) << end);
}

INLINE void survey_sides(EdgeMap map, local Survey* survey) {
    int lighter_inside = 0;
    int bare_middles = 0;
#pragma unroll 1
    for (int index = 0; index < 4; ++index) {
        const Side side = survey->sides[index];
        uint counts = 0;
        for (int station = local_index(); station < STATIONS; station += GROUP_SIZE) {
            const uint found = survey_station(map, side, station, &lighter_inside);
            counts += found;
            if (station >= CORNER_STATIONS && station < STATIONS - CORNER_STATIONS) {
                bare_middles += !count_of(found, kSupported);
            }
        }
        atomic_add(survey->counts + index, counts);
    }
    atomic_add(&survey->lighter_inside, lighter_inside);
    atomic_add(&survey->bare_middles, bare_middles);
    for (int end = local_index(); end < 8; end += GROUP_SIZE) {
        survey_end(map, end, survey);
    }
}
