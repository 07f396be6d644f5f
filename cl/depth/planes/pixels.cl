// The steps of plane finding on pixels. sum_superpixels and sum_planes gather the sums to which
// merge.cl fits planes, assign_planes gives each pixel its plane, and snap_depth moves it there.
//
// In the first three a group walks one superpixel's bounding box and sums within itself, which
// needs few atomics. The first index of the groups counts superpixels from `first_label`, and the
// second shares out the rows of a large box.

// A task takes eight pixels at a time, and a work-item of a larger group one.
#define LANES (GROUP_SIZE == 1 ? 8 : 1)

#include "common/atomics.h"
#include "common/collectives.h"
#include "depth/planes/candidates.h"
#include "depth/planes/terms.h"
#include "image/superpixels/results.h"

// The group covers the box in blocks of kBlockWidth by kBlockHeight work-items.
enum { kBlockWidth = GROUP_SIZE < 8 ? GROUP_SIZE : 8, kBlockHeight = GROUP_SIZE / kBlockWidth };

// The pixels that one work-item visits: from `first` up to `end`, `step` apart.
typedef struct {
    int2 first, end, step;
} BoxWalk;

INLINE BoxWalk walk_box(Superpixel region) {
    const int top = region.top + (int)get_group_id(1) * kBlockHeight;
    BoxWalk walk;
    walk.first =
        (int2)(region.left + local_index() % kBlockWidth, top + local_index() / kBlockWidth);
    walk.end = (int2)(region.left + region.width, region.top + region.height);
    walk.step = (int2)(kBlockWidth * LANES, (int)get_num_groups(1) * kBlockHeight);
    return walk;
}

// Which lanes from (x, y) on have `label`.
INLINE Ints have_label(IMAGE(const int, labels), int label, int x, int y, int width) {
    return load_ints(ROW(labels, y), x, width) == label && LANE_NUMBERS < width - x;
}

// Afterwards any work-item may read the totals.
INLINE void share_sums(const LaneSum* sums, int count, local ulong* shares) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        group_store_share(shares, i, total_of_lanes(sums[i]));
    }
    local_barrier();
}

// Which lanes from (x, y) on have a normal.
INLINE Ints have_normals(IMAGE(const float, normals), int x, int y, int width) {
    float firsts[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        firsts[lane] = ROW(normals, y)[3 * (size_t)min(x + lane, width - 1)];
    }
    return load_private_floats(firsts) == load_private_floats(firsts);
}

// A pixel without a normal continues no surface around it, and is left out as an outlier. Where
// groups share a box, `superpixel_sums` must start as 0.
GROUP_KERNEL void sum_superpixels(global const Superpixel* superpixels, int first_label,
                                  IMAGE(const int, labels), IMAGE(const uchar, depth),
                                  global const float2* rays, struct DepthFormat format,
                                  IMAGE(const float, normals), global long* superpixel_sums) {
    local ulong shares[kPlaneSums * kGroupShares];
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int label = first_label + (int)get_group_id(0);
    const BoxWalk walk = walk_box(superpixels[label]);
    LaneSum sums[kPlaneSums] = {0};
    for (int y = walk.first.y; y < walk.end.y; y += walk.step.y) {
        for (int x = walk.first.x; x < walk.end.x; x += walk.step.x) {
            const Ints inside = have_label(PASS_IMAGE(labels), label, x, y, format.width);
            if (lane_bits(inside) == 0) {
                continue;
            }
            const Ints inliers = inside & have_normals(PASS_IMAGE(normals), x, y, format.width);
            Ints terms[kPlaneTerms];
            set_plane_terms(read_pixels(map, x, y, inliers), terms);
            add_products(terms, kPlaneTerms, sums);
        }
    }
    share_sums(sums, kPlaneSums, shares);
    for (int i = local_index(); i < kPlaneSums; i += GROUP_SIZE) {
        global long* sum = superpixel_sums + label * kPlaneSums + i;
        if (get_num_groups(1) == 1) {
            *sum = group_add_shares(shares, i);
        } else {
            wide_add(sum, group_add_shares(shares, i));
        }
    }
}

// Sums, for each plane, the pixels of its superpixels that do lie on it.
GROUP_KERNEL void sum_planes(global const Superpixel* superpixels, int first_label,
                             IMAGE(const int, labels), IMAGE(const uchar, depth),
                             global const float2* rays, struct DepthFormat format,
                             IMAGE(const float, filtered), struct PlaneSettings settings,
                             global const int4* nearby, global const PlanePatch* planes,
                             global long* plane_sums) {
    local ulong shares[kQuadricSums * kGroupShares];
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int label = first_label + (int)get_group_id(0);
    const int own = nearby[label].x;
    LaneSum sums[kQuadricSums] = {0};
    if (own != kNoPlane) {
        const BoxWalk walk = walk_box(superpixels[label]);
        const Candidates candidates = load_candidates(nearby[label], planes, settings);
        const Whitening axes = whitening(planes[own]);
        for (int y = walk.first.y; y < walk.end.y; y += walk.step.y) {
            for (int x = walk.first.x; x < walk.end.x; x += walk.step.x) {
                const Ints inside = have_label(PASS_IMAGE(labels), label, x, y, format.width);
                if (lane_bits(inside) == 0) {
                    continue;
                }
                Pixels pixels = read_pixels(map, x, y, inside);
                const Floats steady = load_floats(ROW(filtered, y), x, format.width);
                pixels.is_usable = choose_slots(&candidates, pixels, steady) == 0 &&
                                   !are_near_crease(&candidates, pixels.ray);
                if (lane_bits(pixels.is_usable)) {
                    Ints terms[kQuadricTerms];
                    set_plane_terms(pixels, terms);
                    set_quadratic_terms(axes, pixels, terms);
                    add_products(terms, kQuadricTerms, sums);
                }
            }
        }
    }
    share_sums(sums, kQuadricSums, shares);
    for (int i = local_index(); own != kNoPlane && i < kQuadricSums; i += GROUP_SIZE) {
        wide_add(plane_sums + own * kQuadricSums + i, group_add_shares(shares, i));
    }
}

// Stores only the lanes that are `inside` the superpixel. Other groups write the rest.
INLINE void store_where(Ints values, Ints inside, global int* first) {
    int lanes[LANES];
    store_private_ints(values, lanes);
    for (uint left = lane_bits(inside); left != 0; left &= left - 1) {
        const int lane = LANES == 1 ? 0 : lowest_bit(left);
        first[lane] = lanes[lane];
    }
}

// Writes each pixel's plane, and counts the planes' pixels.
GROUP_KERNEL void assign_planes(global const Superpixel* superpixels, int first_label,
                                IMAGE(const int, labels), IMAGE(const uchar, depth),
                                global const float2* rays, struct DepthFormat format,
                                IMAGE(const float, filtered), struct PlaneSettings settings,
                                global const int4* nearby, global const PlanePatch* planes,
                                IMAGE(int, plane_labels), global int* pixel_counts) {
    local ulong shares[kNearbyPlanes * kGroupShares];
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int label = first_label + (int)get_group_id(0);
    const BoxWalk walk = walk_box(superpixels[label]);
    const Candidates candidates = load_candidates(nearby[label], planes, settings);
    int counts[kNearbyPlanes] = {0};
    for (int y = walk.first.y; y < walk.end.y; y += walk.step.y) {
        for (int x = walk.first.x; x < walk.end.x; x += walk.step.x) {
            const Ints inside = have_label(PASS_IMAGE(labels), label, x, y, format.width);
            if (lane_bits(inside) == 0) {
                continue;
            }
            const Ints slots = choose_slots(&candidates, read_pixels(map, x, y, inside),
                                            load_floats(ROW(filtered, y), x, format.width));
            Ints numbers = kNoPlane;
#pragma unroll
            for (int slot = 0; slot < kNearbyPlanes; ++slot) {
                numbers = slots == slot ? (Ints)(candidates.numbers[slot]) : numbers;
                counts[slot] += count_lanes(slots == slot);
            }
            store_where(numbers, inside, ROW(plane_labels, y) + x);
        }
    }
#pragma unroll
    for (int slot = 0; slot < kNearbyPlanes; ++slot) {
        group_store_share(shares, slot, counts[slot]);
    }
    local_barrier();
    for (int slot = local_index(); slot < kNearbyPlanes; slot += GROUP_SIZE) {
        const int total = group_add_shares(shares, slot);
        if (total > 0) {
            atomic_add(pixel_counts + ((global const int*)(nearby + label))[slot], total);
        }
    }
}

// Gives the pixels their planes' final numbers, depths and normals; a group takes `span` of a row.
// `cleaned` holds the filtered depth before. `ranks` is null if there are no planes, and
// `plane_labels` then holds nothing yet.
GROUP_KERNEL void snap_depth(IMAGE(const int, labels), IMAGE(const uchar, depth),
                             global const float2* rays, struct DepthFormat format, int span,
                             global const PlanePatch* patches, global const int* ranks,
                             global const Plane* planes, int smooth, IMAGE(int, plane_labels),
                             IMAGE(float, cleaned), IMAGE(float, normals)) {
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int y = get_group_id(0);
    const int left = get_group_id(1) * span;
    for (int x = left + local_index(); x < min(left + span, format.width); x += GROUP_SIZE) {
        const bool assigned = ranks != 0 && ROW(labels, y)[x] != kNoSuperpixel;
        const int number = assigned ? ROW(plane_labels, y)[x] : kNoPlane;
        const int rank = number == kNoPlane ? kNoPlane : ranks[number];
        ROW(plane_labels, y)[x] = rank;
        if (rank != kNoPlane) {
            const float w = w_on_plane(equation(patches[number]), ray_at(map, x, y));
            ROW(cleaned, y)[x] = exact_divide(1, w);
            const Plane plane = planes[rank];
            vstore3((float3)(plane.normal_x, plane.normal_y, plane.normal_z), x, ROW(normals, y));
        } else if (!smooth) {
            ROW(cleaned, y)[x] = depth_at(map, x, y);
        }
    }
}
