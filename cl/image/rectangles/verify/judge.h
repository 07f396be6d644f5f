// Turns a survey into the confidence that a quad is a real rectangle, and the score that ranks it.
// One work-item does this for its group.
#pragma once

#include "image/rectangles/verify/survey.h"

// Limits that no confidence makes up for.
constant float kPlausibleSupport = 0.4f;
constant float kPlausibleSine = 0.45f;
constant float kMaxForeshortening = 3.0f; // of one side against its opposite

// Confidence starts from the supported share of the outline, in which the weakest side counts
// extra.
constant float kWeakestSideWeight = 0.2f;
// What it loses when all stations, or all ends, show each sign of a chance alignment.
constant float kThinLineDoubt = 0.15f; // the two sides of the edge are alike
constant float kClutterDoubt = 0.3f;   // a line just outside is supported too
constant float kStepDoubt = 0.12f;     // the side parts two colours beyond its corner too
constant float kRunOnDoubt = 0.18f;    // and that is the same step as before the corner
constant float kUnseenDoubt = 0.2f;    // outside the picture
// What it loses for each unit of the cosine of a corner, in space and, beyond the usual, as seen.
constant float kSkewDoubt = 0.25f;
constant float kUsualCosine = 0.4f;
// Small quads arise by chance: the loss is this over the root of the area, up to a limit.
constant float kSmallnessDoubt = 9.0f;
constant float kMostSmallnessDoubt = 0.25f;
// Large ones hardly do: each share of the picture's extent beyond kLargeExtent earns this much.
constant float kLargenessCredit = 0.25f;
constant float kLargeExtent = 0.35f;

// A quad with more of its outline on thin lines than this share is drawn.
constant float kDrawnShare = 0.15f;

// The least confidence that a caller may ask for; it scores 0.
constant float kHopeless = 0.25f;

INLINE float2 heading(local const Side* sides, int side) {
    return unit(sides[side % 4].end - sides[side % 4].start);
}

INLINE bool is_plausible(local const Survey* survey, int side) {
    const int seen = count_of(survey->counts[side], kSeen);
    local const Side* sides = survey->sides;
    return cross2(heading(sides, side), heading(sides, side + 1)) >= kPlausibleSine &&
           side_length(sides[side]) <= kMaxForeshortening * side_length(sides[(side + 2) % 4]) &&
           3 * seen >= kStations &&
           count_of(survey->counts[side], kSupported) >= kPlausibleSupport * seen;
}

// The cosine of the first corner in space, for a lens of that focal length in the picture's middle.
INLINE float skew_in_space(local const Side* sides, int2 size, float focal_length) {
    const float2 middle = 0.5f * convert_float2(size - 1);
    const float2 a = sides[0].start - middle;
    const float2 b = sides[1].start - middle;
    const float2 c = sides[2].start - middle;
    const float2 d = sides[3].start - middle;
    // Each corner's depth is proportional to the area of the triangle of the other three.
    const float scale = exact_divide(1, cross2(c - b, d - b));
    const float3 origin = (float3)(a, focal_length);
    const float3 across = scale * cross2(d - c, a - c) * (float3)(b, focal_length) - origin;
    const float3 down = scale * cross2(b - a, c - a) * (float3)(d, focal_length) - origin;
    return exact_divide(exact_dot3(across, down),
                        exact_sqrt(exact_dot3(across, across) * exact_dot3(down, down)));
}

// The root of the area.
INLINE float extent_of(local const Side* sides) {
    return exact_sqrt(0.5f *
                      cross2(sides[2].start - sides[0].start, sides[3].start - sides[1].start));
}

// How unlike a rectangle the shape is through any common lens, from half to twice the picture's
// size.
INLINE float oddness(local const Side* sides, int2 size) {
    const float wide = skew_in_space(sides, size, 0.5f * max(size.x, size.y));
    const float narrow = skew_in_space(sides, size, 2.0f * max(size.x, size.y));
    float cosine = kUsualCosine;
    for (int side = 0; side < 4; ++side) {
        cosine = max(cosine, fabs(exact_dot2(heading(sides, side), heading(sides, side + 1))));
    }
    // A small quad says little of its tilt: a pixel's error in a corner already skews it.
    const float extent = extent_of(sides);
    const float telling = min(exact_divide(extent * extent, 4 * max(size.x, size.y)), 1.0f);
    return (wide * narrow < 0 ? 0 : telling * min(fabs(wide), fabs(narrow))) + cosine -
           kUsualCosine;
}

// Shares of the stations, with every side counting alike. All but the first are of those seen.
typedef struct {
    float seen;
    float supported;
    float weakest_side; // its supported share
    float thin;         // supported, but not by a step of colour
    float cluttered;
} Shares;

INLINE Shares shares_of(local const Survey* survey) {
    Shares shares = {.weakest_side = 1};
    for (int side = 0; side < 4; ++side) {
        const int counts = survey->counts[side];
        const float each = exact_divide(0.25f, count_of(counts, kSeen));
        shares.seen += count_of(counts, kSeen) * (0.25f / kStations);
        shares.supported += count_of(counts, kSupported) * each;
        shares.weakest_side = min(shares.weakest_side, 4 * count_of(counts, kSupported) * each);
        shares.thin += (count_of(counts, kSupported) - count_of(counts, kStepped)) * each;
        shares.cluttered += count_of(counts, kCluttered) * each;
    }
    return shares;
}

INLINE float doubt(local const Survey* survey, Shares shares, int2 size) {
    return kThinLineDoubt * shares.thin + kClutterDoubt * shares.cluttered +
           kUnseenDoubt * (1 - shares.seen) + kStepDoubt / 8 * popcount(stepping_ends(survey)) +
           kRunOnDoubt / 8 * popcount(running_ends(survey)) +
           kSkewDoubt * oddness(survey->sides, size) +
           min(exact_divide(kSmallnessDoubt, extent_of(survey->sides)), kMostSmallnessDoubt);
}

// The edge of a drawn line also stops where another line crosses it, but its ink goes on. So does
// the dark ground beside a light region, which tells nothing.
INLINE int continued_ends(local const Survey* survey, Shares shares) {
    int telling = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const bool tells = (shares.thin > kDrawnShare) | (survey->sides[side].least_contrast < 0);
        telling |= 3 * tells << 2 * side;
    }
    return edged_ends(survey) | (inked_ends(survey) & telling);
}

// Up to 1. The main document tends to be lighter than its background, to lie in the middle, to be a
// region and no drawn frame, to share no edge with anything else, and to be whole but for its
// corners.
INLINE float likeness_to_document(local const Survey* survey, Shares shares, int2 size) {
    local const Side* sides = survey->sides;
    const float2 center =
        0.25f * (sides[0].start + sides[1].start + sides[2].start + sides[3].start);
    const float2 diagonal = convert_float2(size);
    const float light = 0.85f + survey->lighter_inside * (0.15f / (4 * kStations));
    const float central =
        1 - 0.5f * exact_divide(length_of(center - 0.5f * diagonal), length_of(diagonal));
    const float solid = 1 - 0.7f * shares.thin;
    const float apart = 1 - 0.09f * popcount(continued_ends(survey, shares));
    const float whole = 1 - survey->bare_middles * (0.25f / (kStations - 2 * kCornerStations));
    return light * central * solid * apart * whole;
}

// Fills in the support, the confidence and the score of a plausible quad.
INLINE void judge(local const Survey* survey, int2 size, Candidate* candidate) {
    const Shares shares = shares_of(survey);
    const float evidence = (1 - kWeakestSideWeight) * shares.supported +
                           kWeakestSideWeight * shares.weakest_side - doubt(survey, shares, size);
    const float large =
        min(exact_divide(extent_of(survey->sides), exact_sqrt((float)size.x * size.y)), 1.0f);
    candidate->support = shares.supported;
    candidate->is_drawn = shares.thin > kDrawnShare;
    candidate->free_ends &= ~continued_ends(survey, shares);
    candidate->confidence =
        min(evidence + kLargenessCredit * max(large - kLargeExtent, 0.0f), 1.0f);
    candidate->score = max(evidence - kHopeless, 0.0f) * exact_divide(1, 1 - kHopeless) * large *
                       likeness_to_document(survey, shares, size);
}
