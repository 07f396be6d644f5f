// Walks round a quad and counts what the picture shows along its sides and beyond its corners. The
// group's lanes share the probes, and add their findings to one survey in local memory.
#pragma once

#include "common/atomics.h"
#include "image/rectangles/outline.h"

// Differences of colour below this count as none.
constant float kFaintestStep = 0.03f;
// The middle of a drawn line lies about this far from its edge.
constant float kInkDistance = 1.25f;

enum {
    // A side is probed at this many pixels beyond the blur of each corner.
    kEndProbes = 4,
    // Rounding, a fold or a finger may take this many stations from each end of a document's side.
    kCornerStations = 12,
};

// The counts of a side's stations, one in each byte of a word.
enum { kSeen, kSupported, kStepped, kCluttered };

INLINE int count_of(int counts, int kind) {
    return counts >> 8 * kind & 255;
}

typedef struct {
    Side sides[4];
    Course courses[4];
    int counts[4];
    int lighter_inside; // stations for, less those against
    int bare_middles;   // stations away from the corners that have no edge
    // kEndProbes bits for each end, in the order of Candidate::free_ends. Beyond it they find:
    int steps_beyond;   // a step of colour
    int running_beyond; // the same step as before it
    int edges_beyond;   // an edge
    int ink_beyond;     // the dark side's colour, on that side
} Survey;

// One bit for each end at which at least `least` probes found something.
INLINE int ends_with(int findings, int least) {
    int ends = 0;
    for (int end = 0; end < 8; ++end) {
        ends |= (popcount(findings >> kEndProbes * end & ((1 << kEndProbes) - 1)) >= least) << end;
    }
    return ends;
}

INLINE int stepping_ends(local const Survey* survey) {
    return ends_with(survey->steps_beyond, kEndProbes);
}

INLINE int running_ends(local const Survey* survey) {
    return ends_with(survey->running_beyond, kEndProbes);
}

INLINE int edged_ends(local const Survey* survey) {
    return ends_with(survey->edges_beyond, kEndProbes / 2 + 1);
}

INLINE int inked_ends(local const Survey* survey) {
    return ends_with(survey->ink_beyond, kEndProbes - 1);
}

INLINE void clear_survey(local Survey* survey) {
    survey->counts[0] = survey->counts[1] = survey->counts[2] = survey->counts[3] = 0;
    survey->lighter_inside = survey->bare_middles = 0;
    survey->steps_beyond = survey->running_beyond = survey->edges_beyond = survey->ink_beyond = 0;
}

// Clutter is sought at four distances in turn, so that one neighbour counts little.
INLINE Floats clutter_distance(Ints station) {
    return to_floats(5 + (station & 3) * 3);
}

INLINE void survey_stations(EdgeMap map, int side, Ints station, local Survey* survey) {
    Probes probes = probe_stations(survey->courses[side], station);
    const Ints seen = is_in_view(map, probes.point);
    const FoundEdges edge = find_edge(map, probes);
    const Steps step = flank_steps(map, edge.pixel, probes.direction);
    const Ints supported = seen & (edge.contrast != 0);
    const Ints stepped = supported & exceeds(step, kRegionStepShare * edge.contrast);
    probes.point = advance(probes.point, -clutter_distance(station), rights_of(probes.direction));
    const Ints cluttered = seen & has_edge(map, probes);
    fetch_add_local(survey->counts + side, count_lanes(seen) << 8 * kSeen |
                                               count_lanes(supported) << 8 * kSupported |
                                               count_lanes(stepped) << 8 * kStepped |
                                               count_lanes(cluttered) << 8 * kCluttered);

    const Ints lighter = seen ? step.red + step.green + step.blue : (Ints)(0);
    const int faintest = (int)(2 * 255 * kFaintestStep);
    fetch_add_local(&survey->lighter_inside,
                    count_lanes(lighter > faintest) - count_lanes(lighter < -faintest));
    const Ints in_middle = (station >= kCornerStations) & (station < kStations - kCornerStations);
    fetch_add_local(&survey->bare_middles, count_lanes(in_middle & !supported));
}

// At a distance towards the lighter side.
INLINE Ints green_beside(EdgeMap map, Probes probes, float distance) {
    const float rightward = probes.least_contrast > 0 ? distance : -distance;
    const Points point = advance(probes.point, rightward, rights_of(probes.direction));
    return channel_step(colors_at(map, point), 0, 1);
}

// Seeks what continues a side beyond its corners, with the probes from number `first` on.
INLINE void survey_ends(EdgeMap map, int first, local Survey* survey) {
    const Course course = survey->courses[first / (2 * kEndProbes)];
    const Ints at_start = ((first + LANE_NUMBERS) & kEndProbes) == 0;
    const Probes within =
        probe_stations(course, at_start ? (Ints)(kCornerStations / 2)
                                        : (Ints)(kStations - 1 - kCornerStations / 2));
    const Steps own_step = flank_steps(map, within.point, within.direction);

    const Floats past = kCornerBlur + 1 + to_floats((first + LANE_NUMBERS) & (kEndProbes - 1));
    Probes beyond = probes_along(course, at_start ? -past : course.length + past);
    beyond.least_contrast *= 0.5f;
    beyond.is_wide = 0;
    const Steps step = flank_steps(map, beyond.point, beyond.direction);
    const Ints is_step = exceeds(step, max(kFaintestStep, fabs(beyond.least_contrast)));
    fetch_or_local(&survey->steps_beyond, lane_bits(is_step) << first);
    fetch_or_local(&survey->running_beyond, lane_bits(is_step & (agreement(step, own_step) > 0))
                                                << first);
    fetch_or_local(&survey->edges_beyond, lane_bits(has_edge(map, beyond)) << first);
    const Ints ink = green_beside(map, within, -kInkDistance);
    const Ints paper = green_beside(map, within, kFlankDistance);
    const Ints is_ink = 3 * green_beside(map, beyond, -kInkDistance) < ink + 2 * paper;
    fetch_or_local(&survey->ink_beyond, lane_bits(is_ink) << first);
}

// Adds to a cleared survey whose courses are set. The whole group calls it.
INLINE void survey_sides(EdgeMap map, local Survey* survey) {
    for (int first = group_lane(); first < 4 * kStations; first += kGroupLanes) {
        survey_stations(map, first / kStations, first % kStations + LANE_NUMBERS, survey);
    }
    for (int first = group_lane(); first < 8 * kEndProbes; first += kGroupLanes) {
        survey_ends(map, first, survey);
    }
}
