// Takes a close look at each hypothesis, and scores those that the picture bears out.
#include "polylines/quad_bends.h"
#include "polylines/quad_judge.h"

INLINE Candidate describe(local const Survey* survey, int2 size, int slot) {
    Candidate candidate = {.slot = slot,
                           .free_ends = ~(survey->stepping_ends | survey->edged_ends)};
    bool plausible = true;
    for (int index = 0; index < 4; ++index) {
        const Side side = survey->sides[index];
        vstore2(side.start, 3 * index, candidate.outline);
        vstore2(side.first_knot, 3 * index + 1, candidate.outline);
        vstore2(side.second_knot, 3 * index + 2, candidate.outline);
        candidate.least_contrast[index] = side.least_contrast;
        plausible = plausible && is_plausible(survey, index);
    }
    if (plausible) {
        judge(survey, size, &candidate);
    }
    return candidate;
}

// One group for each slot. Appends the candidates, in no particular order.
GROUP_KERNEL void verify_quads(global const Hypothesis* hypotheses, global const Line* lines,
                               global const short2* gradients, global const uchar4* colors,
                               int2 size, float min_confidence, global Candidate* candidates,
                               global int* count) {
    local Arms arms;
    local Survey survey;
    const int slot = get_group_id(0) * get_num_groups(1) + get_group_id(1);
    if (hypotheses[slot].lines[0] < 0) {
        return;
    }
    if (local_index() == 0) {
        survey.counts[0] = survey.counts[1] = survey.counts[2] = survey.counts[3] = 0;
        survey.lighter_inside = survey.bare_middles = 0;
        survey.stepping_ends = survey.running_ends = survey.edged_ends = 0;
    }
    const EdgeMap map = {gradients, colors, size};
    bend_sides(map, lines, hypotheses + slot, &arms, survey.sides);
    survey_sides(map, &survey);
    local_barrier();

    if (local_index() == 0) {
        const Candidate candidate = describe(&survey, size, slot);
        if (candidate.confidence >= min_confidence) {
            candidates[atomic_inc(count)] = candidate;
        }
    }
}
