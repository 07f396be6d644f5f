// The steps of plane finding on the graph of regions. merge_superpixels grows regions from
// superpixels that touch, merge_coplanar drops the curved regions and joins the rest across gaps,
// and rank_planes numbers the planes. The graph is small, so each launch is one group, whose
// work-items share out the regions or their pairs.

#include "depth/planes/regions.h"

// The tolerance grows over the first rounds, which lets the surest merges come first.
enum { kWarmUpRounds = 6 };
// A superpixel with fewer has no plane of its own.
enum { kLeastPoints = 8 };
// A region runs on smoothly into others if it does so along more than a quarter of its border.
enum { kSmoothBorderWeight = 3 };
// A plane must be flat by this many standard errors.
enum { kBendErrors = 2 };
// A region that loses more of its pixels to other planes only straddled an edge between them.
constant float kLeastKeptShare = 0.7f;

// Which superpixels touch.
typedef struct {
    global const uint* offsets;
    global const int* neighbors;
    int count;
} Graph;

INLINE bool is_measured(PlanePatch patch) {
    return patch.count >= kLeastPoints && patch.error >= 0;
}

// The median error of the superpixels' own planes, found bit by bit to about 1%.
INLINE float measure_noise(Regions regions, float least_noise, local uint* scratch) {
    enum { kBits = 14 };
    uint median = 0;
    for (int bit = 30; bit > 30 - kBits; --bit) {
        const uint trial = median | 1u << bit;
        int balance = 0;
        for (int i = local_index(); i < regions.count; i += GROUP_SIZE) {
            const PlanePatch patch = regions.patches[i];
            balance += !is_measured(patch) ? 0 : as_uint(patch.error) >= trial ? 1 : -1;
        }
        median = (int)group_reduce_add(balance, scratch) > 0 ? trial : median;
    }
    return exact_sqrt(fmax(as_float(median), squared(least_noise)));
}

// Lists each pair of touching superpixels once, in any order; `*listed` counts them.
INLINE void list_pairs(Graph graph, global ushort2* pairs, local int* listed) {
    for (int i = local_index(); i < graph.count; i += GROUP_SIZE) {
        for (uint edge = graph.offsets[i]; edge < graph.offsets[i + 1]; ++edge) {
            if (i < graph.neighbors[edge]) {
                pairs[atomic_inc(listed)] = (ushort2)((ushort)i, (ushort)graph.neighbors[edge]);
            }
        }
    }
}

// `own` holds the superpixels' own patches. Each round copies the pairs that still lie between two
// regions from one half of `pairs` to the other, so that later rounds have little to do. Returns
// whether the turn ended before the merging did.
INLINE bool merge_neighbors(global ushort2* pairs, local int* listed, global const PlanePatch* own,
                            Regions regions, PlaneSettings settings, struct MergeTurn turn,
                            local uint* scratch) {
    const int half_size = *listed;
    uint moved = 0;
    for (int round = 1; round <= turn.rounds && (round <= kWarmUpRounds || moved > 0); ++round) {
        const float warmth =
            turn.is_first ? exact_divide(min(round, kWarmUpRounds), kWarmUpRounds) : 1;
        const int count = *listed;
        local_barrier();
        if (local_index() == 0) {
            *listed = 0;
        }
        local_barrier();
        for (int i = local_index(); i < count; i += GROUP_SIZE) {
            const ushort2 pair = pairs[(round + 1) % 2 * half_size + i];
            const int a = regions.roots[pair.x], b = regions.roots[pair.y];
            if (a != b && a != kNoPlane && b != kNoPlane) {
                pairs[round % 2 * half_size + atomic_inc(listed)] = pair;
                const bool to_a = is_larger(regions.patches, a, b);
                offer_merge(regions, to_a ? b : a, to_a ? a : b, midpoint(own[pair.x], own[pair.y]),
                            settings, warmth);
            }
        }
        moved = join_picked(regions, scratch);
    }
    return moved > 0;
}

// Numbers the regions of `least_pixels` or more, copies their patches to `planes`, and returns how
// many there are. Each superpixel gets its region's number, or kNoPlane, in `plane_of`.
INLINE int number_regions(Regions regions, int least_pixels, global PlanePatch* planes,
                          global int* plane_of, local uint* scratch) {
    global int* numbers = (global int*)regions.picks; // all kNoPick, which reads as kNoPlane
    uint found = 0;
    for (int first = 0; first < regions.count; first += GROUP_SIZE) {
        const int i = first + local_index();
        const bool kept = i < regions.count && regions.roots[i] == i &&
                          regions.patches[i].error >= 0 && regions.patches[i].count >= least_pixels;
        uint total;
        const uint number = found + group_scan_exclusive_add(kept, scratch, &total);
        found += total;
        if (kept) {
            planes[number] = regions.patches[i];
            numbers[i] = number;
        }
    }
    full_barrier();
    for (int i = local_index(); i < regions.count; i += GROUP_SIZE) {
        plane_of[i] = regions.roots[i] == kNoPlane ? kNoPlane : numbers[regions.roots[i]];
    }
    return found;
}

// Leaves a plane's `smoothness` above 0 if it runs on smoothly into others.
INLINE void rate_borders(Graph graph, global const PlanePatch* own, global const int* roots,
                         global const int* plane_of, PlaneSettings settings,
                         global int* smoothness) {
    const float gap = kMostGap * settings.merge_tolerance * settings.noise;
    for (int i = local_index(); i < graph.count; i += GROUP_SIZE) {
        int balance = 0;
        for (uint edge = graph.offsets[i]; edge < graph.offsets[i + 1]; ++edge) {
            const int other = graph.neighbors[edge];
            if (plane_of[i] != kNoPlane && roots[other] != roots[i]) {
                const bool smooth =
                    roots[other] != kNoPlane &&
                    join_smoothly(own[i], own[other], midpoint(own[i], own[other]), gap);
                balance += smooth ? kSmoothBorderWeight : -1;
            }
        }
        if (balance != 0) {
            atomic_add(smoothness + plane_of[i], balance);
        }
    }
}

// Each superpixel's own plane, then the largest others that touch it; kNoPlane fills the rest.
INLINE void list_nearby(Graph graph, global const int* plane_of, global const PlanePatch* planes,
                        global int4* nearby) {
    for (int i = local_index(); i < graph.count; i += GROUP_SIZE) {
        int listed[kNearbyPlanes] = {plane_of[i], kNoPlane, kNoPlane, kNoPlane};
        for (uint edge = graph.offsets[i]; edge < graph.offsets[i + 1]; ++edge) {
            int plane = plane_of[graph.neighbors[edge]];
            for (int slot = 1; slot < kNearbyPlanes && plane != kNoPlane; ++slot) {
                const int held = listed[slot];
                if (plane == held || plane == listed[0]) {
                    break;
                }
                if (held == kNoPlane || is_larger(planes, plane, held)) {
                    listed[slot] = plane;
                    plane = held;
                }
            }
        }
        nearby[i] = vload4(0, listed);
    }
}

// Merges superpixels that touch, from their `sums`. The arguments up to `picks` serve later turns;
// the rest describe the regions that may become planes, with their `plane_sums` cleared.
GROUP_KERNEL void merge_superpixels(int count, global const uint* offsets,
                                    global const int* neighbors, struct PlaneSettings settings,
                                    struct MergeTurn turn, global long* sums, global ushort2* pairs,
                                    global PlanePatch* own, global PlanePatch* patches,
                                    global int* roots, global uint* picks, global int* plane_of,
                                    global int4* nearby, global PlanePatch* planes,
                                    global long* plane_sums, global int* smoothness,
                                    global struct MergeSummary* summary) {
    local uint scratch[kGroupScratch];
    local int listed;
    const Graph graph = {offsets, neighbors, count};
    const Regions regions = {sums, kPlaneSums, patches, roots, picks, count};
    if (local_index() == 0) {
        listed = 0;
    }
    for (int i = local_index(); i < count; i += GROUP_SIZE) {
        if (turn.is_first) {
            own[i] = patches[i] = fit_patch(sums + i * kPlaneSums);
        }
        picks[i] = kNoPick;
        smoothness[i] = 0;
    }
    const float measured = measure_noise(regions, settings.least_noise, scratch);
    settings.noise = settings.noise > 0 ? settings.noise : measured;
    for (int i = local_index(); i < (turn.is_first ? count : 0); i += GROUP_SIZE) {
        roots[i] = is_measured(own[i]) && own[i].error <= most_error(settings) ? i : kNoPlane;
    }
    list_pairs(graph, pairs, &listed);
    full_barrier();

    const bool is_unfinished =
        merge_neighbors(pairs, &listed, own, regions, settings, turn, scratch);
    // Border pixels and distant parts may yet make up the other half of `min_pixels`.
    const int found =
        number_regions(regions, CEIL_DIV(settings.min_pixels, 2), planes, plane_of, scratch);
    full_barrier();

    rate_borders(graph, own, roots, plane_of, settings, smoothness);
    list_nearby(graph, plane_of, planes, nearby);
    for (int i = local_index(); i < found * kQuadricSums; i += GROUP_SIZE) {
        plane_sums[i] = 0;
    }
    if (local_index() == 0) {
        summary->noise = settings.noise;
        summary->regions = found;
        summary->is_unfinished = is_unfinished;
    }
}

// `patch` is the region refitted to `sums`, whose quadratic terms come from `before`. A region that
// runs on smoothly into others is a facet of something curved if it bends by more than its angular
// width: about when its radius of curvature is less than its range. A sensor warps a wall far less.
INLINE bool is_plane(global const long* sums, PlanePatch before, PlanePatch patch, bool runs_on,
                     PlaneSettings settings) {
    const Whitening axes = whitening(before);
    const float angle = bend(sums, axes, patch);
    const bool is_facet = runs_on && squared(angle) * (patch.xx + patch.yy) >
                                         patch.xx * patch.yy - patch.xy * patch.xy;
    return patch.count >= kLeastKeptShare * before.count && !is_facet &&
           angle + kBendErrors * bend_error(axes, patch) <= settings.max_bend;
}

// Refits each region to its pixels' sums, drops the curved ones, and merges those that lie in one
// plane, whether they touch or not. Clears `pixel_counts`.
GROUP_KERNEL void merge_coplanar(int superpixels, global const uint* offsets,
                                 global const int* neighbors, struct PlaneSettings settings,
                                 struct MergeTurn turn, int count, global int* roots,
                                 global uint* picks, global int* plane_of, global int4* nearby,
                                 global PlanePatch* planes, global long* sums,
                                 global const int* smoothness, global int* pixel_counts,
                                 global struct MergeSummary* summary) {
    local uint scratch[kGroupScratch];
    const Graph graph = {offsets, neighbors, superpixels};
    const Regions regions = {sums, kQuadricSums, planes, roots, picks, count};
    for (int i = local_index(); i < (turn.is_first ? count : 0); i += GROUP_SIZE) {
        const PlanePatch before = planes[i];
        planes[i] = fit_patch(sums + i * kQuadricSums);
        roots[i] = is_plane(sums + i * kQuadricSums, before, planes[i], smoothness[i] > 0, settings)
                       ? i
                       : kNoPlane;
        picks[i] = kNoPick;
        pixel_counts[i] = 0;
    }
    full_barrier();

    uint moved = 1;
    for (int round = 0; round < turn.rounds && moved > 0; ++round) {
        for (int pair = local_index(); pair < count * count; pair += GROUP_SIZE) {
            const int from = pair / count, to = pair % count;
            if (roots[from] == from && roots[to] == to && is_larger(planes, to, from)) {
                const float2 center = (float2)(planes[from].x, planes[from].y);
                offer_merge(regions, from, to, center, settings, 1);
            }
        }
        moved = join_picked(regions, scratch);
    }

    for (int i = local_index(); i < superpixels; i += GROUP_SIZE) {
        plane_of[i] = plane_of[i] == kNoPlane ? kNoPlane : roots[plane_of[i]];
    }
    full_barrier();
    list_nearby(graph, plane_of, planes, nearby);
    if (local_index() == 0) {
        summary->is_unfinished = moved > 0;
    }
}

// Numbers the planes that have enough pixels, the largest first.
GROUP_KERNEL void rank_planes(int count, global const PlanePatch* patches,
                              global const int* pixel_counts, int min_pixels, global int* ranks,
                              global Plane* planes, global struct MergeSummary* summary) {
    local uint scratch[kGroupScratch];
    uint kept = 0;
    for (int i = local_index(); i < count; i += GROUP_SIZE) {
        const int pixels = pixel_counts[i];
        ranks[i] = kNoPlane;
        if (pixels < min_pixels) {
            continue;
        }
        int rank = 0;
        for (int other = 0; other < count; ++other) {
            rank += pixel_counts[other] > pixels || (pixel_counts[other] == pixels && other < i);
        }
        const float3 plane = equation(patches[i]);
        const float distance = exact_divide(1, exact_sqrt(exact_dot3(plane, plane)));
        const float3 normal = plane * -distance;
        planes[rank] = (Plane){normal.x, normal.y, normal.z, distance, pixels};
        ranks[i] = rank;
        ++kept;
    }
    kept = group_reduce_add(kept, scratch);
    if (local_index() == 0) {
        summary->regions = kept;
    }
}
