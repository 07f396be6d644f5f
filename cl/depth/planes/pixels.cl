// The steps on pixels. A group walks one superpixel's bounding box and sums within itself, which
// needs few atomics. The second index of the groups shares out the rows of a large box.
#include "common/atomics.h"
#include "depth/maps/depth_lanes.h"
#include "depth/planes/fit.h"
#include "image/superpixels/results.h"

// The superpixels from `first_label` on, one for each group.
#define MEMBERS                                                                                    \
    global const Superpixel *superpixels, int first_label, IMAGE(const int, labels),               \
        DEPTH_SOURCE(map)
#define PASS_MEMBERS superpixels, first_label, PASS_IMAGE(labels), DEPTH_ARGS(map)
#define OWN_LABEL (first_label + (int)get_group_id(0))

// The group covers the box in blocks of BLOCK_WIDTH by BLOCK_HEIGHT work-items.
#define BLOCK_WIDTH (GROUP_SIZE < 8 ? GROUP_SIZE : 8)
#define BLOCK_HEIGHT (GROUP_SIZE / BLOCK_WIDTH)

// Shares out the sets of lanes from (x, y) on that hold `members` of the group's superpixel.
#define FOR_MEMBERS(x, y, members, region)                                                         \
    for (int y = region.top + get_group_id(1) * BLOCK_HEIGHT + local_index() / BLOCK_WIDTH;        \
         y < region.top + region.height; y += get_num_groups(1) * BLOCK_HEIGHT)                    \
        for (int x = region.left + local_index() % BLOCK_WIDTH; x < region.left + region.width;    \
             x += BLOCK_WIDTH * LANE_COUNT)                                                        \
            for (LaneInts members = members_from(PASS_MEMBERS, x, y); LANE_BITS(members);          \
                 members = 0)

#if LANE_COUNT == 8
typedef long4 LaneSum;
#define LANE_BITS lane_bits8
#define LANE_PRODUCT(a, b)                                                                         \
    (convert_long4(a.lo) * convert_long4(b.lo) + convert_long4(a.hi) * convert_long4(b.hi))
#define LANE_TOTAL(sum) ((ulong)sum.x + sum.y + sum.z + sum.w)
#define WRAPPING_ADD(a, b) as_long4(as_ulong4(a) + as_ulong4(b))
#else
typedef long LaneSum;
#define LANE_BITS(condition) ((condition) != 0)
#define LANE_PRODUCT(a, b) ((long)a * b)
#define LANE_TOTAL(sum) sum
#define WRAPPING_ADD(a, b) ((ulong)a + (ulong)(b))
#endif

#define to_ints LANE_FORM(convert_int)

typedef struct {
    LaneRays ray;
    Lanes w;
    LaneInts is_usable; // a member, and within the range of the fixed-point terms
} Pixels;

// Which lanes from (x, y) on have the group's label.
INLINE LaneInts members_from(MEMBERS, int x, int y) {
    return load_ints(ROW(labels, y), x, map_format.width) == OWN_LABEL &&
           LANE_NUMBERS < map_format.width - x;
}

INLINE Pixels read_pixels(DEPTH_SOURCE(map), int x, int y, LaneInts members) {
    Pixels pixels = {rays_from(DEPTH_ARGS(map), x, y), inverse_depths_from(DEPTH_ARGS(map), x, y)};
    pixels.is_usable = members && pixels.w > 0.0f && pixels.w < TERM_LIMIT / W_SCALE &&
                       fabs(pixels.ray.x) < TERM_LIMIT / RAY_SCALE &&
                       fabs(pixels.ray.y) < TERM_LIMIT / RAY_SCALE;
    return pixels;
}

INLINE Lanes w_on_lanes(float3 plane, LaneRays ray) {
    return fma((Lanes)(plane.x), ray.x, fma((Lanes)(plane.y), ray.y, (Lanes)(plane.z)));
}

// Truncated; 0 for a pixel that is not usable.
INLINE LaneInts term_of(Lanes value, Pixels pixels) {
    return to_ints(pixels.is_usable ? value : (Lanes)(0));
}

INLINE void set_plane_terms(Pixels pixels, LaneInts* terms) {
    terms[TERM_ONE] = term_of((Lanes)(1), pixels);
    terms[TERM_X] = term_of(rint(pixels.ray.x * RAY_SCALE), pixels);
    terms[TERM_Y] = term_of(rint(pixels.ray.y * RAY_SCALE), pixels);
    terms[TERM_W] = term_of(rint(pixels.w * W_SCALE), pixels);
}

INLINE Lanes whitened(float3 axis, LaneRays ray) {
    const Lanes value = w_on_lanes(axis, ray);
    const Lanes limit = WHITENED_LIMIT;
    return value > limit ? limit : value > -limit ? value : -limit;
}

INLINE void set_quadratic_terms(Whitening axes, Pixels pixels, LaneInts* terms) {
    const Lanes s = whitened(axes.s, pixels.ray);
    const Lanes t = whitened(axes.t, pixels.ray);
    terms[TERM_SS] = term_of(s * s * QUADRATIC_SCALE, pixels);
    terms[TERM_ST] = term_of(s * t * QUADRATIC_SCALE, pixels);
    terms[TERM_TT] = term_of(t * t * QUADRATIC_SCALE, pixels);
}

INLINE void add_products(const LaneInts* terms, int count, LaneSum* sums) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
#pragma unroll
        for (int j = 0; j <= i; ++j) {
            sums[sum_index(i, j)] =
                WRAPPING_ADD(sums[sum_index(i, j)], LANE_PRODUCT(terms[i], terms[j]));
        }
    }
}

// One column more than the group has work-items, so that rows start in different banks.
#define SHARES_STRIDE (GROUP_SIZE + 1)

INLINE void share_sums(const LaneSum* sums, int count, local ulong* shares) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        shares[i * SHARES_STRIDE + local_index()] = LANE_TOTAL(sums[i]);
    }
    local_barrier();
}

INLINE long group_total(local const ulong* shares, int index) {
    ulong total = 0;
    for (int item = 0; item < GROUP_SIZE; ++item) {
        total += shares[index * SHARES_STRIDE + item];
    }
    return total;
}

// Which lanes from (x, y) on have a normal.
INLINE LaneInts have_normals(IMAGE(const float, normals), int x, int y, int width) {
    float firsts[LANE_COUNT];
#pragma unroll
    for (int lane = 0; lane < LANE_COUNT; ++lane) {
        firsts[lane] = ROW(normals, y)[3 * (size_t)min(x + lane, width - 1)];
    }
    return LOAD_LANES(firsts) == LOAD_LANES(firsts);
}

// A pixel without a normal continues no surface around it, and is left out as an outlier. Where
// groups share a box, `superpixel_sums` must start as 0.
GROUP_KERNEL void sum_superpixels(MEMBERS, IMAGE(const float, normals),
                                  global long* superpixel_sums) {
    local ulong shares[PLANE_SUMS * SHARES_STRIDE];
    const Superpixel region = superpixels[OWN_LABEL];
    LaneSum sums[PLANE_SUMS] = {0};
    FOR_MEMBERS(x, y, members, region) {
        const LaneInts inliers =
            members & have_normals(PASS_IMAGE(normals), x, y, map_format.width);
        LaneInts terms[PLANE_TERMS];
        set_plane_terms(read_pixels(DEPTH_ARGS(map), x, y, inliers), terms);
        add_products(terms, PLANE_TERMS, sums);
    }
    share_sums(sums, PLANE_SUMS, shares);
    for (int i = local_index(); i < PLANE_SUMS; i += GROUP_SIZE) {
        global long* sum = superpixel_sums + OWN_LABEL * PLANE_SUMS + i;
        if (get_num_groups(1) == 1) {
            *sum = group_total(shares, i);
        } else {
            wide_add(sum, group_total(shares, i));
        }
    }
}

// The planes that a superpixel's pixels may join, its own first.
typedef struct {
    int numbers[NEARBY_PLANES];
    float3 equations[NEARBY_PLANES];
    float limits[NEARBY_PLANES]; // on the difference in w; negative in a slot without a plane
} Candidates;

INLINE Candidates load_candidates(int4 nearby, global const Patch* planes, PlaneSettings settings) {
    Candidates candidates;
    vstore4(nearby, 0, candidates.numbers);
#pragma unroll
    for (int slot = 0; slot < NEARBY_PLANES; ++slot) {
        const int number = candidates.numbers[slot];
        const Patch patch = planes[max(number, 0)];
        candidates.equations[slot] = equation(patch);
        candidates.limits[slot] =
            number == NO_PLANE ? -1 : settings.snap_tolerance * deviation(patch, settings);
    }
    return candidates;
}

// Where another plane crosses the superpixel's own, noise decides between them. That would bias a
// fit.
INLINE LaneInts are_near_crease(const Candidates* planes, LaneRays ray) {
    const Lanes on_own = w_on_lanes(planes->equations[0], ray);
    LaneInts are_near = 0;
#pragma unroll
    for (int slot = 1; slot < NEARBY_PLANES; ++slot) {
        are_near |=
            2 * fabs(w_on_lanes(planes->equations[slot], ray) - on_own) < planes->limits[slot];
    }
    return are_near;
}

// The slot of the plane that each pixel lies on, or NEARBY_PLANES. The measured depth must be
// within the limit. The filtered one, which is steadier, decides between planes, and must be within
// half the limit of any but the superpixel's own.
INLINE LaneInts choose_slots(const Candidates* planes, Pixels pixels, Lanes filtered_depth) {
    const Lanes steady = lanes_reciprocal(filtered_depth);
    LaneInts best = INT_MAX;
#pragma unroll
    for (int slot = 0; slot < NEARBY_PLANES; ++slot) {
        const float limit = planes->limits[slot];
        if (limit >= 0) {
            const Lanes on_plane = w_on_lanes(planes->equations[slot], pixels.ray);
            const Lanes miss = fabs(on_plane - steady) * (slot == 0 ? 1.0f : 2.0f);
            const LaneInts fits =
                fabs(on_plane - pixels.w) <= limit && miss <= limit && on_plane > LEAST_DEPTH;
            // The slot in the lowest bits breaks ties.
            best = fits ? min(best, (LANE_FORM(as_int)(miss) & ~3) | slot) : best;
        }
    }
    return pixels.is_usable && best != INT_MAX ? best & 3 : (LaneInts)(NEARBY_PLANES);
}

// Sums, for each plane, the pixels of its superpixels that do lie on it.
GROUP_KERNEL void sum_planes(MEMBERS, IMAGE(const float, filtered), struct PlaneSettings settings,
                             global const int4* nearby, global const Patch* planes,
                             global long* plane_sums) {
    local ulong shares[QUADRIC_SUMS * SHARES_STRIDE];
    const int own = nearby[OWN_LABEL].x;
    LaneSum sums[QUADRIC_SUMS] = {0};
    if (own != NO_PLANE) {
        const Superpixel region = superpixels[OWN_LABEL];
        const Candidates candidates = load_candidates(nearby[OWN_LABEL], planes, settings);
        const Whitening axes = whitening(planes[own]);
        FOR_MEMBERS(x, y, members, region) {
            Pixels pixels = read_pixels(DEPTH_ARGS(map), x, y, members);
            const Lanes steady = load_floats(ROW(filtered, y), x, map_format.width);
            pixels.is_usable = choose_slots(&candidates, pixels, steady) == 0 &&
                               !are_near_crease(&candidates, pixels.ray);
            if (LANE_BITS(pixels.is_usable)) {
                LaneInts terms[QUADRIC_TERMS];
                set_plane_terms(pixels, terms);
                set_quadratic_terms(axes, pixels, terms);
                add_products(terms, QUADRIC_TERMS, sums);
            }
        }
    }
    share_sums(sums, QUADRIC_SUMS, shares);
    for (int i = local_index(); own != NO_PLANE && i < QUADRIC_SUMS; i += GROUP_SIZE) {
        wide_add(plane_sums + own * QUADRIC_SUMS + i, group_total(shares, i));
    }
}

// Other groups write the pixels between those of `members`.
INLINE void store_members(LaneInts values, LaneInts members, global int* first) {
    int lanes[LANE_COUNT];
    STORE_LANES(values, lanes);
    for (uint left = LANE_BITS(members); left != 0; left &= left - 1) {
        const int lane = LANE_COUNT == 1 ? 0 : lowest_bit(left);
        first[lane] = lanes[lane];
    }
}

GROUP_KERNEL void assign_planes(MEMBERS, IMAGE(const float, filtered),
                                struct PlaneSettings settings, global const int4* nearby,
                                global const Patch* planes, IMAGE(int, plane_labels),
                                global int* pixel_counts) {
    local ulong shares[NEARBY_PLANES * SHARES_STRIDE];
    const Superpixel region = superpixels[OWN_LABEL];
    const Candidates candidates = load_candidates(nearby[OWN_LABEL], planes, settings);
    int counts[NEARBY_PLANES] = {0};
    FOR_MEMBERS(x, y, members, region) {
        const LaneInts slots =
            choose_slots(&candidates, read_pixels(DEPTH_ARGS(map), x, y, members),
                         load_floats(ROW(filtered, y), x, map_format.width));
        LaneInts numbers = NO_PLANE;
#pragma unroll
        for (int slot = 0; slot < NEARBY_PLANES; ++slot) {
            numbers = slots == slot ? (LaneInts)(candidates.numbers[slot]) : numbers;
            counts[slot] += popcount((uint)LANE_BITS(slots == slot));
        }
        store_members(numbers, members, ROW(plane_labels, y) + x);
    }
#pragma unroll
    for (int slot = 0; slot < NEARBY_PLANES; ++slot) {
        shares[slot * SHARES_STRIDE + local_index()] = counts[slot];
    }
    local_barrier();
    for (int slot = local_index(); slot < NEARBY_PLANES; slot += GROUP_SIZE) {
        const int total = group_total(shares, slot);
        if (total > 0) {
            atomic_add(pixel_counts + ((global const int*)(nearby + OWN_LABEL))[slot], total);
        }
    }
}

// Gives the pixels their planes' final numbers, depths and normals; a group takes `span` of a row.
// `cleaned` holds the filtered depth before. `ranks` is null if there are no planes, and
// `plane_labels` then holds nothing yet.
GROUP_KERNEL void snap_depth(IMAGE(const int, labels), DEPTH_SOURCE(map), int span,
                             global const Patch* patches, global const int* ranks,
                             global const Plane* planes, int smooth, IMAGE(int, plane_labels),
                             IMAGE(float, cleaned), IMAGE(float, normals)) {
    const int y = get_group_id(0);
    const int left = get_group_id(1) * span;
    for (int x = left + local_index(); x < min(left + span, map_format.width); x += GROUP_SIZE) {
        const bool assigned = ranks != 0 && ROW(labels, y)[x] != NO_SUPERPIXEL;
        const int number = assigned ? ROW(plane_labels, y)[x] : NO_PLANE;
        const int rank = number == NO_PLANE ? NO_PLANE : ranks[number];
        ROW(plane_labels, y)[x] = rank;
        if (rank != NO_PLANE) {
            const float w = w_on_plane(equation(patches[number]), ray_at(DEPTH_ARGS(map), x, y));
            ROW(cleaned, y)[x] = exact_divide(1, w);
            const Plane plane = planes[rank];
            vstore3((float3)(plane.normal_x, plane.normal_y, plane.normal_z), x, ROW(normals, y));
        } else if (!smooth) {
            ROW(cleaned, y)[x] = depth_at(DEPTH_ARGS(map), x, y);
        }
    }
}
