// Merging regions within one work-group, in rounds. Each region picks the larger one that fits it
// best, and joins it unless that one has made a pick of its own. So every merge has been tested
// against the refitted plane, and a curved surface cannot chain together.
#pragma once

#include "common/atomics.h"
#include "common/collectives.h"
#include "depth/planes/fit.h"

// A region's pick holds the cost of a merge, and below it the region to join. The least is the
// best.
constant uint kNoPick = UINT_MAX;
// Planes join smoothly at up to 30 degrees.
constant float kLeastSquaredCosine = 0.75f;
// In merge tolerances: how far a region's pixels may scatter about its plane, and how far apart two
// planes may be where their regions meet.
constant float kMostScatter = 2.0f;
constant float kMostGap = 1.5f;
// In merge tolerances: a fit that leaves no doubt.
constant float kSureFit = 0.25f;

typedef struct {
    global long* sums;
    int sums_each;
    global PlanePatch* patches;
    global int* roots; // the region that each has joined: itself at first, kNoPlane if unusable
    global uint* picks;
    int count;
} Regions;

INLINE float squared(float value) {
    return value * value;
}

INLINE float most_error(PlaneSettings settings) {
    return squared(kMostScatter * settings.merge_tolerance * settings.noise);
}

// The mean squared difference between a patch's own plane and `other`, over its pixels.
INLINE float mean_squared_gap(PlanePatch patch, PlanePatch other) {
    const float a = other.a - patch.a, b = other.b - patch.b;
    const float at_center = w_on_plane(equation(other), (float2)(patch.x, patch.y)) - patch.w;
    return at_center * at_center + a * a * patch.xx + 2 * a * b * patch.xy + b * b * patch.yy;
}

// The least-squares plane of both, without its error. False if there is none.
INLINE bool refit(PlanePatch p, PlanePatch q, PlanePatch* both) {
    const float share_q = exact_divide(q.count, p.count + q.count), share_p = 1 - share_q;
    const float3 apart = (float3)(q.x - p.x, q.y - p.y, q.w - p.w);
    const float3 spread = share_p * share_q * apart;
    both->x = p.x + share_q * apart.x;
    both->y = p.y + share_q * apart.y;
    both->w = p.w + share_q * apart.z;
    both->xx = share_p * p.xx + share_q * q.xx + spread.x * apart.x;
    both->xy = share_p * p.xy + share_q * q.xy + spread.x * apart.y;
    both->yy = share_p * p.yy + share_q * q.yy + spread.y * apart.y;
    const float xw = share_p * (p.a * p.xx + p.b * p.xy) + share_q * (q.a * q.xx + q.b * q.xy);
    const float yw = share_p * (p.a * p.xy + p.b * p.yy) + share_q * (q.a * q.xy + q.b * q.yy);
    return solve_slopes(both, xw + spread.x * apart.z, yw + spread.y * apart.z);
}

// A strict order, by size. Equal sizes go by a hash, or a perfect wall would merge row by row.
INLINE bool is_larger(global const PlanePatch* patches, int a, int b) {
    const int size_a = patches[a].count, size_b = patches[b].count;
    return size_a != size_b ? size_a > size_b : (uint)a * 0x9e3779b1u > (uint)b * 0x9e3779b1u;
}

INLINE float2 midpoint(PlanePatch p, PlanePatch q) {
    return (float2)(p.x + q.x, p.y + q.y) * 0.5f;
}

// Whether two planes pass within `gap` of each other at the ray `meeting`, at a shallow angle.
INLINE bool join_smoothly(PlanePatch p, PlanePatch q, float2 meeting, float gap) {
    const float3 u = equation(p), v = equation(q);
    return fabs(w_on_plane(u, meeting) - w_on_plane(v, meeting)) <= gap &&
           squared(fmax(exact_dot3(u, v), 0.0f)) >=
               kLeastSquaredCosine * exact_dot3(u, u) * exact_dot3(v, v);
}

// Lets region `from` pick the larger region `to`, which it meets at the ray `meeting`, if they fit
// within the share `warmth` of the tolerance.
INLINE void offer_merge(Regions regions, int from, int to, float2 meeting, PlaneSettings settings,
                        float warmth) {
    const PlanePatch p = regions.patches[from], q = regions.patches[to];
    const float tolerance = settings.merge_tolerance * deviation(q, settings);
    PlanePatch both = p;
    if (!join_smoothly(p, q, meeting, kMostGap * tolerance) || !refit(p, q, &both)) {
        return;
    }
    const float off_p = mean_squared_gap(p, both), off_q = mean_squared_gap(q, both);
    const float cost = fmax(fmax(off_p, off_q), FLT_MIN);
    const float error = p.count * (p.error + off_p) + q.count * (q.error + off_q);
    if (cost <= squared(warmth * tolerance) &&
        error <= (p.count + q.count) * most_error(settings)) {
        // Of those that fit beyond doubt the largest wins, or the parts of one wall would mostly
        // pick one another, and wait. Its rank lies below the bits of any doubtful cost.
        const uint rank = cost <= squared(kSureFit * tolerance)
                              ? as_uint(0x1p31f) - as_uint((float)q.count)
                              : as_uint(cost);
        atomic_min(regions.picks + from, rank >> kRegionBits << kRegionBits | to);
    }
}

// wide_add for all of a region's sums. With the low halves first, their atomics overlap.
INLINE void add_sums(global long* to, global const long* from) {
    volatile global uint* halves = (volatile global uint*)to;
    ulong values[kPlaneSums];
    uint before[kPlaneSums];
#pragma unroll
    for (int i = 0; i < kPlaneSums; ++i) {
        values[i] = from[i];
    }
#pragma unroll
    for (int i = 0; i < kPlaneSums; ++i) {
        before[i] = atomic_add(halves + 2 * i + kLowHalf, (uint)values[i]);
    }
#pragma unroll
    for (int i = 0; i < kPlaneSums; ++i) {
        atomic_add(halves + 2 * i + 1 - kLowHalf, (uint)((values[i] + before[i]) >> 32));
    }
}

// Carries out a round's picks and clears them. Returns how many regions moved.
INLINE uint join_picked(Regions regions, local uint* scratch) {
    full_barrier();
    uint moved = 0;
    for (int from = local_index(); from < regions.count; from += GROUP_SIZE) {
        const int to = regions.picks[from] & ((1 << kRegionBits) - 1);
        if (regions.picks[from] != kNoPick && regions.picks[to] == kNoPick) {
            add_sums(regions.sums + to * regions.sums_each,
                     regions.sums + from * regions.sums_each);
            regions.roots[from] = to;
            ++moved;
        }
    }
    full_barrier();
    for (int i = local_index(); i < regions.count; i += GROUP_SIZE) {
        regions.picks[i] = kNoPick;
        const int root = regions.roots[i];
        global const long* sums = regions.sums + i * regions.sums_each;
        if (root == i && sums[0] != regions.patches[i].count) {
            regions.patches[i] = fit_patch(sums);
        } else if (root != kNoPlane && regions.roots[root] != root) {
            regions.roots[i] = regions.roots[root];
        }
    }
    full_barrier();
    return group_reduce_add(moved, scratch);
}
