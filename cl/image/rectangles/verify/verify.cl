// Checks each hypothesis against the picture, and scores those that it bears out. A work-group
// takes one: it bends the sides (bends.h), surveys them (survey.h) and judges the result (judge.h).
#include "image/rectangles/verify/bends.h"
#include "image/rectangles/verify/judge.h"

INLINE Candidate make_candidate(local const Survey* survey, int2 size, int slot) {
    Candidate candidate = {.slot = slot, .free_ends = ~stepping_ends(survey) & 255};
    bool plausible = true;
    for (int index = 0; index < 4; ++index) {
        const Side side = survey->sides[index];
        vstore2(side.start, kPointsPerSide * index, candidate.outline);
        vstore2(side.first_knot, kPointsPerSide * index + 1, candidate.outline);
        vstore2(side.second_knot, kPointsPerSide * index + 2, candidate.outline);
        candidate.least_contrast[index] = side.least_contrast;
        plausible = plausible && is_plausible(survey, index);
    }
    if (plausible) {
        judge(survey, size, &candidate);
    }
    return candidate;
}

// One group for each slot from `first` on. Appends the candidates, in no particular order.
GROUP_KERNEL void verify_quads(int first, global const Hypothesis* hypotheses,
                               global const Track* tracks, global const int* gradients,
                               global const int* colors, int2 size, float min_confidence,
                               global Candidate* candidates, global Counts* counts) {
    local Arms arms;
    local Survey survey;
    const int slot = first + get_group_id(0);
    if (hypotheses[slot].tracks[0] < 0) {
        return;
    }
    if (local_index() == 0) {
        clear_survey(&survey);
    }
    const EdgeMap map = {gradients, colors, size};
    bend_arms(map, tracks, hypotheses + slot, &arms);
    for (int index = local_index(); index < 4; index += GROUP_SIZE) {
        const Side side = bent_side(&arms, index);
        survey.sides[index] = side;
        survey.courses[index] = course_of(side);
    }
    local_barrier();
    survey_sides(map, &survey);
    local_barrier();

    if (local_index() == 0) {
        const Candidate candidate = make_candidate(&survey, size, slot);
        if (candidate.confidence >= min_confidence) {
            candidates[atomic_inc(&counts->candidates)] = candidate;
        }
    }
}
