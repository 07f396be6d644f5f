// The steps on the graph of regions. It is small, so one group does each step in a single launch.
#include "depth/planes/regions.h"

// The tolerance grows over the first rounds, which lets the surest merges come first.
#define WARM_UP_ROUNDS 6
#define LEAST_POINTS 8
// A region runs on smoothly into others if it does so along more than a quarter of its border.
#define SMOOTH_BORDER_WEIGHT 3
// A plane must be flat by this many standard errors.
#define BEND_ERRORS 2
// A region that loses more of its pixels to other planes only straddled an edge between them.
#define LEAST_KEPT_SHARE 0.7f

// Which superpixels touch.
typedef struct {
    global const uint* offsets;
    global const int* neighbors;
    int count;
} Graph;

#define FOR_EACH_EDGE(edge, graph, i)                                                              \
    for (uint edge = graph.offsets[i]; edge < graph.offsets[i + 1]; ++edge)

INLINE bool is_measured(Patch patch) {
    return patch.count >= LEAST_POINTS && patch.error >= 0;
}

// The median error of the superpixels' own planes, found bit by bit to about 1%.
INLINE float measure_noise(Regions regions, float least_noise, local uint* scratch) {
    enum { BITS = 14 };
    uint median = 0;
    for (int bit = 30; bit > 30 - BITS; --bit) {
        const uint trial = median | 1u << bit;
        int balance = 0;
        FOR_EACH(i, regions.count) {
            const Patch patch = regions.patches[i];
            balance += !is_measured(patch) ? 0 : as_uint(patch.error) >= trial ? 1 : -1;
        }
        median = (int)group_sum(balance, scratch) > 0 ? trial : median;
    }
    return exact_sqrt(fmax(as_float(median), squared(least_noise)));
}

// Lists each pair of touching superpixels once, in any order; `*listed` counts them.
INLINE void list_pairs(Graph graph, global ushort2* pairs, local int* listed) {
    FOR_EACH(i, graph.count) {
        FOR_EACH_EDGE(edge, graph, i) {
            if (i < graph.neighbors[edge]) {
                pairs[atomic_inc(listed)] = (ushort2)((ushort)i, (ushort)graph.neighbors[edge]);
            }
        }
    }
}

// `own` holds the superpixels' own patches. Each round copies the pairs that still lie between two
// regions from one half of `pairs` to the other, so that later rounds have little to do. Returns
// whether the turn ended before the merging did.
INLINE bool merge_neighbors(global ushort2* pairs, local int* listed, global const Patch* own,
                            Regions regions, PlaneSettings settings, struct MergeTurn turn,
                            local uint* scratch) {
    const int half_size = *listed;
    uint moved = 0;
    for (int round = 1; round <= turn.rounds && (round <= WARM_UP_ROUNDS || moved > 0); ++round) {
        const float warmth =
            turn.is_first ? exact_divide(min(round, WARM_UP_ROUNDS), WARM_UP_ROUNDS) : 1;
        const int count = *listed;
        local_barrier();
        if (local_index() == 0) {
            *listed = 0;
        }
        local_barrier();
        FOR_EACH(i, count) {
            const ushort2 pair = pairs[(round + 1) % 2 * half_size + i];
            const int a = regions.roots[pair.x], b = regions.roots[pair.y];
            if (a != b && a != NO_PLANE && b != NO_PLANE) {
                pairs[round % 2 * half_size + atomic_inc(listed)] = pair;
                const bool to_a = is_larger(regions.patches, a, b);
                offer_merge(regions, to_a ? b : a, to_a ? a : b, between(own[pair.x], own[pair.y]),
                            settings, warmth);
            }
        }
        moved = join_picked(regions, scratch);
    }
    return moved > 0;
}

// Numbers the regions of `least_pixels` or more, copies their patches to `planes`, and returns how
// many there are. Each superpixel gets its region's number, or NO_PLANE, in `plane_of`.
INLINE int number_regions(Regions regions, int least_pixels, global Patch* planes,
                          global int* plane_of, local uint* scratch) {
    global int* numbers = (global int*)regions.picks; // all NO_PICK, which reads as NO_PLANE
    uint found = 0;
    for (int first = 0; first < regions.count; first += GROUP_SIZE) {
        const int i = first + local_index();
        const bool kept = i < regions.count && regions.roots[i] == i &&
                          regions.patches[i].error >= 0 && regions.patches[i].count >= least_pixels;
        uint total;
        const uint number = found + group_exclusive_sum(kept, scratch, &total);
        found += total;
        if (kept) {
            planes[number] = regions.patches[i];
            numbers[i] = number;
        }
    }
    SYNCHRONIZE();
    FOR_EACH(i, regions.count) {
        plane_of[i] = regions.roots[i] == NO_PLANE ? NO_PLANE : numbers[regions.roots[i]];
    }
    return found;
}

// Leaves a plane's `smoothness` above 0 if it runs on smoothly into others.
INLINE void rate_borders(Graph graph, global const Patch* own, global const int* roots,
                         global const int* plane_of, PlaneSettings settings,
                         global int* smoothness) {
    const float gap = MOST_GAP * settings.merge_tolerance * settings.noise;
    FOR_EACH(i, graph.count) {
        int balance = 0;
        FOR_EACH_EDGE(edge, graph, i) {
            const int other = graph.neighbors[edge];
            if (plane_of[i] != NO_PLANE && roots[other] != roots[i]) {
                const bool smooth =
                    roots[other] != NO_PLANE &&
                    join_smoothly(own[i], own[other], between(own[i], own[other]), gap);
                balance += smooth ? SMOOTH_BORDER_WEIGHT : -1;
            }
        }
        if (balance != 0) {
            atomic_add(smoothness + plane_of[i], balance);
        }
    }
}

// Each superpixel's own plane, then the largest others that touch it; NO_PLANE fills the rest.
INLINE void list_nearby(Graph graph, global const int* plane_of, global const Patch* planes,
                        global int4* nearby) {
    FOR_EACH(i, graph.count) {
        int listed[NEARBY_PLANES] = {plane_of[i], NO_PLANE, NO_PLANE, NO_PLANE};
        FOR_EACH_EDGE(edge, graph, i) {
            int plane = plane_of[graph.neighbors[edge]];
            for (int slot = 1; slot < NEARBY_PLANES && plane != NO_PLANE; ++slot) {
                const int held = listed[slot];
                if (plane == held || plane == listed[0]) {
                    break;
                }
                if (held == NO_PLANE || is_larger(planes, plane, held)) {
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
                                    global Patch* own, global Patch* patches, global int* roots,
                                    global uint* picks, global int* plane_of, global int4* nearby,
                                    global Patch* planes, global long* plane_sums,
                                    global int* smoothness, global struct MergeSummary* summary) {
    local uint scratch[GROUP_SCRATCH];
    local int listed;
    const Graph graph = {offsets, neighbors, count};
    const Regions regions = {sums, PLANE_SUMS, patches, roots, picks, count};
    if (local_index() == 0) {
        listed = 0;
    }
    FOR_EACH(i, count) {
        if (turn.is_first) {
            own[i] = patches[i] = fit_patch(sums + i * PLANE_SUMS);
        }
        picks[i] = NO_PICK;
        smoothness[i] = 0;
    }
    const float measured = measure_noise(regions, settings.least_noise, scratch);
    settings.noise = settings.noise > 0 ? settings.noise : measured;
    FOR_EACH(i, turn.is_first ? count : 0) {
        roots[i] = is_measured(own[i]) && own[i].error <= most_error(settings) ? i : NO_PLANE;
    }
    list_pairs(graph, pairs, &listed);
    SYNCHRONIZE();

    const bool is_unfinished =
        merge_neighbors(pairs, &listed, own, regions, settings, turn, scratch);
    // Border pixels and distant parts may yet make up the other half of `min_pixels`.
    const int found =
        number_regions(regions, CEIL_DIV(settings.min_pixels, 2), planes, plane_of, scratch);
    SYNCHRONIZE();

    rate_borders(graph, own, roots, plane_of, settings, smoothness);
    list_nearby(graph, plane_of, planes, nearby);
    FOR_EACH(i, found * QUADRIC_SUMS) {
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
INLINE bool is_plane(global const long* sums, Patch before, Patch patch, bool runs_on,
                     PlaneSettings settings) {
    const Whitening axes = whitening(before);
    const float angle = bend(sums, axes, patch);
    const bool is_facet = runs_on && squared(angle) * (patch.xx + patch.yy) >
                                         patch.xx * patch.yy - patch.xy * patch.xy;
    return patch.count >= LEAST_KEPT_SHARE * before.count && !is_facet &&
           angle + BEND_ERRORS * bend_error(axes, patch) <= settings.max_bend;
}

// Refits each region to its pixels' sums, drops the curved ones, and merges those that lie in one
// plane, whether they touch or not. Clears `pixel_counts`.
GROUP_KERNEL void merge_coplanar(int superpixels, global const uint* offsets,
                                 global const int* neighbors, struct PlaneSettings settings,
                                 struct MergeTurn turn, int count, global int* roots,
                                 global uint* picks, global int* plane_of, global int4* nearby,
                                 global Patch* planes, global long* sums,
                                 global const int* smoothness, global int* pixel_counts,
                                 global struct MergeSummary* summary) {
    local uint scratch[GROUP_SCRATCH];
    const Graph graph = {offsets, neighbors, superpixels};
    const Regions regions = {sums, QUADRIC_SUMS, planes, roots, picks, count};
    FOR_EACH(i, turn.is_first ? count : 0) {
        const Patch before = planes[i];
        planes[i] = fit_patch(sums + i * QUADRIC_SUMS);
        roots[i] = is_plane(sums + i * QUADRIC_SUMS, before, planes[i], smoothness[i] > 0, settings)
                       ? i
                       : NO_PLANE;
        picks[i] = NO_PICK;
        pixel_counts[i] = 0;
    }
    SYNCHRONIZE();

    uint moved = 1;
    for (int round = 0; round < turn.rounds && moved > 0; ++round) {
        FOR_EACH(pair, count * count) {
            const int from = pair / count, to = pair % count;
            if (roots[from] == from && roots[to] == to && is_larger(planes, to, from)) {
                const float2 center = (float2)(planes[from].x, planes[from].y);
                offer_merge(regions, from, to, center, settings, 1);
            }
        }
        moved = join_picked(regions, scratch);
    }

    FOR_EACH(i, superpixels) {
        plane_of[i] = plane_of[i] == NO_PLANE ? NO_PLANE : roots[plane_of[i]];
    }
    SYNCHRONIZE();
    list_nearby(graph, plane_of, planes, nearby);
    if (local_index() == 0) {
        summary->is_unfinished = moved > 0;
    }
}

// Numbers the planes that have enough pixels, the largest first.
GROUP_KERNEL void rank_planes(int count, global const Patch* patches,
                              global const int* pixel_counts, int min_pixels, global int* ranks,
                              global Plane* planes, global struct MergeSummary* summary) {
    local uint scratch[GROUP_SCRATCH];
    uint kept = 0;
    FOR_EACH(i, count) {
        const int pixels = pixel_counts[i];
        ranks[i] = NO_PLANE;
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
    kept = group_sum(kept, scratch);
    if (local_index() == 0) {
        summary->regions = kept;
    }
}
