// Fits robust lines to the stations of one side, with a work-group. A work-item rates each trial
// line by its truncated squared error, and then one for each part of the side refines the best
// trial by reweighted least squares.
#pragma once

#include "image/rectangles/outline.h"

// A station farther than this from a line does not belong to it, in reduced pixels.
constant float kFitTolerance = 0.75f;

enum {
    kFitTrials = 9,
    // Where paper is not flat, this many stations next to a corner decide where it lies.
    kEndStations = 22,
    kLeastEndInliers = 10,
};

// Stations and fitted lines are held in a side's own frame: x along the chord between its corners
// and y to the right of it. A station without an edge has a negative x.
typedef struct {
    float offset;
    float slope;
    int inliers;
} Fit;

INLINE float residual(Fit fit, float2 station) {
    return station.y - fit.offset - fit.slope * station.x;
}

INLINE float truncated_cost(Fit fit, local const float2* stations, int count) {
    float cost = 0;
#pragma unroll 4
    for (int i = 0; i < count; ++i) {
        const float error = min(fabs(residual(fit, stations[i])), kFitTolerance);
        cost += stations[i].x >= 0 ? error * error : 0;
    }
    return cost;
}

// Least squares, with weights that fall to zero at `tolerance` from the line so far.
INLINE Fit refit(Fit fit, local const float2* stations, int count, float tolerance) {
    const float middle = stations[count / 2].x;
    const float scale = exact_divide(1, tolerance * tolerance);
    float3 powers = 0; // of x
    float2 products = 0;
    fit.inliers = 0;
#pragma unroll 4
    for (int i = 0; i < count; ++i) {
        const float error = residual(fit, stations[i]);
        const float weight = stations[i].x >= 0 ? max(1 - error * error * scale, 0.0f) : 0;
        const float x = stations[i].x - fabs(middle);
        powers += weight * (float3)(1, x, x * x);
        products += weight * error * (float2)(1, x);
        fit.inliers += weight > 0;
    }
    const float determinant = powers.x * powers.z - powers.y * powers.y;
    if (fit.inliers >= 3 && determinant > 0) {
        const float turn = exact_divide(powers.x * products.y - powers.y * products.x, determinant);
        fit.offset += exact_divide(products.x - turn * powers.y, powers.x) - turn * fabs(middle);
        fit.slope += turn;
    }
    return fit;
}

// Three parts of a side are fitted: the stations at its start, those at its end, and all.
enum { kStartPart, kEndPart, kWholePart, kParts };

INLINE local const float2* stations_of(local const float2* stations, int part) {
    return part == kEndPart ? stations + kStations - kEndStations : stations;
}

INLINE int length_of_part(int part) {
    return part == kWholePart ? kStations : kEndStations;
}

// Trial 0 is the chord, and the others run through two stations if both have an edge.
INLINE Fit trial_line(local const float2* stations, int count, int trial) {
    const int first = max(2 * trial - 1, 0) * (count - count / 3) / (2 * (kFitTrials - 1));
    const float2 a = stations[first];
    const float2 b = stations[first + count / 3];
    const bool exists = trial > 0 && a.x >= 0 && b.x > a.x;
    const float slope = exists ? exact_divide(b.y - a.y, b.x - a.x) : 0;
    return (Fit){exists ? a.y - slope * a.x : 0, slope, 0};
}

// Starts from the trial of the least cost.
INLINE Fit fit_line(local const float2* stations, int count, local const float* costs) {
    int best = 0;
    for (int trial = 1; trial < kFitTrials; ++trial) {
        best = costs[trial] < costs[best] ? trial : best;
    }
    Fit fit = trial_line(stations, count, best);
#pragma unroll 1
    for (int round = 0; round < 3; ++round) {
        fit = refit(fit, stations, count, round == 0 ? 2 * kFitTolerance : kFitTolerance);
    }
    return fit;
}

typedef struct {
    float2 stations[kStations];
    float costs[kParts][kFitTrials];
    Fit fits[kParts];
} SideFit;

// Fits every part to the stations. The whole group calls it.
INLINE void fit_parts(local SideFit* work) {
    for (int item = local_index(); item < kParts * kFitTrials; item += GROUP_SIZE) {
        const int part = item / kFitTrials;
        local const float2* stations = stations_of(work->stations, part);
        const int count = length_of_part(part);
        work->costs[part][item % kFitTrials] =
            truncated_cost(trial_line(stations, count, item % kFitTrials), stations, count);
    }
    local_barrier();
    for (int part = local_index(); part < kParts; part += GROUP_SIZE) {
        work->fits[part] =
            fit_line(stations_of(work->stations, part), length_of_part(part), work->costs[part]);
    }
    local_barrier();
}

// The line on which one corner of a side lies: that of the whole side, unless the stations next to
// the corner clearly follow another.
INLINE Chord corner_line(Side side, local const SideFit* work, bool at_end) {
    const int part = at_end ? kEndPart : kStartPart;
    local const float2* near = stations_of(work->stations, part);
    const Fit whole = work->fits[kWholePart];
    const Fit own = work->fits[part];
    const float own_cost = truncated_cost(own, near, kEndStations);
    const float whole_cost = truncated_cost(whole, near, kEndStations);
    // The constant lets the whole side win where both fit to a fraction of a pixel.
    const bool is_bent = own.inliers >= kLeastEndInliers && 2 * own_cost + 0.5f < whole_cost;
    if (!is_bent && 2 * whole.inliers < kStations) {
        return at_end ? make_chord(side.second_knot, side.end)
                      : make_chord(side.start, side.first_knot);
    }
    const Fit fit = is_bent ? own : whole;
    const float2 along = unit(side.end - side.start);
    return (Chord){side.start + fit.offset * right_of(along), along + fit.slope * right_of(along),
                   1};
}
