// Adds up, over all matches, the normal equations of a step and the figures that judge a result.
// A group takes a share of the source. Sums are in fixed point, so their order does not matter.

#include "cloud/octree/share.h"
#include "cloud/register/step.h"
#include "cloud/search/distances.h"

typedef struct {
    Cloud source;
    global const float* source_normals; // these three go by index
    global const float* targets;
    global const float* target_normals;
    global const int* matches;
} Clouds;

typedef struct {
    bool found;
    float3 lever;
    float3 residual;
    float3 target_normal;
    float3 source_normal; // turned to the side of the target's
} Match;

// False for a point that lies too far out to take part.
INLINE bool load_match(Clouds clouds, const Step* step, int place, Match* match) {
    const float3 point = moved(step, cloud_point(clouds.source, place));
    const int index = max(clouds.matches[place], 0);
    const float3 normal = rotated(step, vload3(clouds.source.index[place], clouds.source_normals));
    match->found = clouds.matches[place] >= 0;
    match->lever = (point - vload3(0, step->pivot)) * step->inverse_spread;
    match->residual = (vload3(index, clouds.targets) - point) * exact_divide(1, step->max_distance);
    match->target_normal = vload3(index, clouds.target_normals);
    match->source_normal = normal * (exact_dot3(normal, match->target_normal) < 0 ? -1.0f : 1.0f);
    return squared_length(match->lever) < kIcpLongestLever * kIcpLongestLever;
}

// Adds the equation that moving along `direction` should undo the residual there.
INLINE void add_equation(float* terms, const Match* match, float3 direction, float weight) {
    const float3 turn = exact_cross(match->lever, direction);
    const float row[kIcpUnknowns] = {turn.x, turn.y, turn.z, direction.x, direction.y, direction.z};
    const float residual = exact_dot3(match->residual, direction);
#pragma unroll
    for (int i = 0; i < kIcpUnknowns; ++i) {
        const float weighted = weight * row[i];
#pragma unroll
        for (int j = 0; j <= i; ++j) {
            terms[i * (i + 1) / 2 + j] += weighted * row[j];
        }
        terms[kIcpRightSide + i] += weighted * residual;
    }
}

// A match's weight matrix: `even` in all directions, and more along two of them.
typedef struct {
    float even;
    float3 directions[2];
    float weights[2];
} Metric;

// Generalised ICP takes each point for a disc whose variance across is kFlatness of that along it.
// The sum and the difference of the two normals are the axes of the two discs together.
constant float kFlatness = 1e-3f;

INLINE float extra_weight_along(float3 axis) {
    const float thinning = 0.5f * (1 - kFlatness);
    return exact_divide(kFlatness * thinning, 2 - thinning * squared_length(axis));
}

INLINE void choose_metric(const Match* match, int method, Metric* metric) {
    const float3 normal = method == kIcpPoint ? (float3)(0) : match->target_normal;
    const float3 other = method == kIcpGicp ? match->source_normal : (float3)(0);
    metric->even = method == kIcpGicp ? kFlatness : method == kIcpPoint;
    metric->directions[0] = normal + other;
    metric->directions[1] = normal - other;
    for (int n = 0; n < 2; ++n) {
        metric->weights[n] = method == kIcpGicp ? extra_weight_along(metric->directions[n]) : 0.5f;
    }
}

// Cauchy's loss. NaN where a normal is missing.
INLINE float robust_weight(const Match* match, const Metric* metric, float inverse_scale) {
    float error = metric->even * squared_length(match->residual);
    for (int n = 0; n < 2; ++n) {
        const float along = exact_dot3(match->residual, metric->directions[n]);
        error += metric->weights[n] * along * along;
    }
    return exact_divide(1, 1 + error * inverse_scale);
}

INLINE void add_terms(long* sums, const float* terms, int count) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        sums[i] += (long)(terms[i] * (1 << kIcpFractionBits));
    }
}

INLINE void deliver_sums(long* sums, int count, local long* shared, global long* totals) {
    group_reduce_add_longs(sums, count, shared);
#pragma unroll
    for (int i = 0; i < count; ++i) {
        if (local_index() == i % GROUP_SIZE) {
            wide_add(totals + i, sums[i]);
        }
    }
}

GROUP_KERNEL void sum_equations(global float* planes, uint plane_size, uint count,
                                global const float* source_normals, global const float* targets,
                                global const float* target_normals, global const int* matches,
                                Step step, int method, global long* totals) {
    local long shared[kIcpSums];
    const Clouds clouds = {cloud_from(planes, plane_size), source_normals, targets, target_normals,
                           matches};
    const Share share = group_share(count);
    long sums[kIcpSums] = {0};
    for (uint turn = first_own(share); turn < share.end; turn += GROUP_SIZE) {
        Match match;
        Metric metric;
        if (!load_match(clouds, &step, turn * step.stride, &match) || !match.found) {
            continue;
        }
        choose_metric(&match, method, &metric);
        const float weight = robust_weight(&match, &metric, step.inverse_loss_scale);
        if (!(weight > 0)) {
            continue;
        }
        float terms[kIcpSums] = {0};
        add_equation(terms, &match, (float3)(1, 0, 0), weight * metric.even);
        add_equation(terms, &match, (float3)(0, 1, 0), weight * metric.even);
        add_equation(terms, &match, (float3)(0, 0, 1), weight * metric.even);
        add_equation(terms, &match, metric.directions[0], weight * metric.weights[0]);
        add_equation(terms, &match, metric.directions[1], weight * metric.weights[1]);
        terms[kIcpMatches] = 1;
        add_terms(sums, terms, kIcpSums);
    }
    deliver_sums(sums, kIcpSums, shared, totals);
}

// Two points lie on one surface if their normals are within 30 degrees, and the residual across
// them is at most this share of the greatest.
constant float kLeastCosine = 0.866f;
constant float kMostGap = 0.15f;

// The triangle takes the product of the two clouds' normals, not the square of either. Noise in
// the normals then averages out, and does not pass for relief that holds a plane in place.
INLINE void add_fit(float* terms, const Match* match) {
    const float3 sum = match->target_normal + match->source_normal;
    const bool agrees = exact_dot3(match->target_normal, match->source_normal) > kLeastCosine &&
                        fabs(exact_dot3(match->residual, sum)) <= 2 * kMostGap;
    if (agrees) {
        add_equation(terms, match, sum, 0.25f);
        add_equation(terms, match, match->target_normal - match->source_normal, -0.25f);
    }
    terms[kFitMatches] = 1;
    terms[kFitAgreeing] = agrees;
    terms[kFitSquaredDistances] = squared_length(match->residual);
}

GROUP_KERNEL void sum_fit(global float* planes, uint plane_size, uint count,
                          global const float* source_normals, global const float* targets,
                          global const float* target_normals, global const int* matches, Step step,
                          global long* totals) {
    local long shared[kFitSums];
    const Clouds clouds = {cloud_from(planes, plane_size), source_normals, targets, target_normals,
                           matches};
    const Share share = group_share(count);
    long sums[kFitSums] = {0};
    for (uint turn = first_own(share); turn < share.end; turn += GROUP_SIZE) {
        Match match;
        if (!load_match(clouds, &step, turn * step.stride, &match)) {
            continue;
        }
        float terms[kFitSums] = {0};
        if (match.found) {
            add_fit(terms, &match);
        }
        // These take the place of the right-hand side.
        vstore3(match.lever, 0, terms + kFitLevers);
        vstore3(match.lever * match.lever, 0, terms + kFitLeverProducts);
        vstore3(match.lever * match.lever.yzx, 1, terms + kFitLeverProducts);
        terms[kFitPoints] = 1;
        add_terms(sums, terms, kFitSums);
    }
    deliver_sums(sums, kFitSums, shared, totals);
}

// Every `stride`-th point, for the host to estimate the cloud's middle and spread.
kernel void sample_points(IMAGE(const float, pixels), BUFFER(const int, selection),
                          PointLayout layout, uint count, uint stride, global float* sample) {
    const PointSource points = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint i = item_index();
    if (i < count) {
        vstore3(load_point(points, i * stride), i, sample);
    }
}
