// The steps on pixels. A group walks one superpixel's bounding box and sums within itself, which
// needs few atomics: 64 work-items on a GPU, one on a CPU.
#include "common/atomics.h"
#include "common/depth.h"
#include "superpixels/plane_fit.h"
#include "superpixels/results.h"

// The group covers the box in blocks of BLOCK_WIDTH by BLOCK_HEIGHT pixels.
#define BLOCK_WIDTH (GROUP_SIZE < 8 ? GROUP_SIZE : 8)
#define BLOCK_HEIGHT (GROUP_SIZE / BLOCK_WIDTH)
#define FOR_EACH_MEMBER(x, y, region, labels, label)                                               \
    for (int y = region.top + local_index() / BLOCK_WIDTH; y < region.top + region.height;         \
         y += BLOCK_HEIGHT)                                                                        \
        for (int x = region.left + local_index() % BLOCK_WIDTH; x < region.left + region.width;    \
             x += BLOCK_WIDTH)                                                                     \
            if (ROW(labels, y)[x] == label)

// One column more than the group has work-items, so that rows start in different banks.
#define SHARES_STRIDE (GROUP_SIZE + 1)

INLINE void share_sums(const ulong* sums, int count, local ulong* shares) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
        shares[i * SHARES_STRIDE + local_index()] = sums[i];
    }
}

INLINE long group_total(local const ulong* shares, int index) {
    ulong total = 0;
    for (int item = 0; item < GROUP_SIZE; ++item) {
        total += shares[index * SHARES_STRIDE + item];
    }
    return total;
}

// A pixel without a normal continues no surface around it, and is left out as an outlier.
GROUP_KERNEL void sum_superpixels(global const Superpixel* superpixels, IMAGE(const int, labels),
                                  DEPTH_SOURCE(map), IMAGE(const float, normals),
                                  global long* superpixel_sums) {
    local ulong shares[PLANE_SUMS * SHARES_STRIDE];
    const int label = get_group_id(0);
    const Superpixel region = superpixels[label];
    ulong sums[PLANE_SUMS] = {0};
    FOR_EACH_MEMBER(x, y, region, labels, label) {
        const float2 ray = ray_at(DEPTH_ARGS(map), x, y);
        const float w = inverse_depth_at(DEPTH_ARGS(map), x, y);
        if (is_in_range(ray, w) && !isnan(ROW(normals, y)[3 * (size_t)x])) {
            int terms[PLANE_TERMS];
            set_plane_terms(ray, w, terms);
            add_products(terms, PLANE_TERMS, sums);
        }
    }
    share_sums(sums, PLANE_SUMS, shares);
    local_barrier();
    for (int i = local_index(); i < PLANE_SUMS; i += GROUP_SIZE) {
        superpixel_sums[label * PLANE_SUMS + i] = group_total(shares, i);
    }
}

// The planes that a superpixel's pixels may join, its own first: one in each lane.
typedef struct {
    float4 a, b, c;
    float4 limit; // on the difference in w; negative in a lane without a plane
} Candidates;

INLINE Candidates load_candidates(int4 nearby, global const Patch* planes, PlaneSettings settings) {
    int numbers[NEARBY_PLANES];
    float fields[4][NEARBY_PLANES];
    vstore4(nearby, 0, numbers);
    for (int slot = 0; slot < NEARBY_PLANES; ++slot) {
        const Patch patch = planes[max(numbers[slot], 0)];
        const float3 plane = equation(patch);
        fields[0][slot] = plane.x, fields[1][slot] = plane.y, fields[2][slot] = plane.z;
        fields[3][slot] =
            numbers[slot] == NO_PLANE ? -1 : settings.snap_tolerance * deviation(patch, settings);
    }
    const Candidates candidates = {vload4(0, fields[0]), vload4(0, fields[1]), vload4(0, fields[2]),
                                   vload4(0, fields[3])};
    return candidates;
}

INLINE float4 w_on_candidates(Candidates planes, float2 ray) {
    return fma(planes.a, (float4)(ray.x), fma(planes.b, (float4)(ray.y), planes.c));
}

// Where another plane crosses the superpixel's own, noise decides between them. That would bias a
// fit.
INLINE bool is_near_crease(Candidates planes, float2 ray) {
    const float4 on_plane = w_on_candidates(planes, ray);
    return any(2 * fabs(on_plane.yzw - on_plane.x) < planes.limit.yzw);
}

// -1 in the lane of the plane that the pixel lies on, if any, and 0 in the others. The measured
// depth must be within the limit. The filtered one, which is steadier, decides between planes, and
// must be within half the limit of any but the superpixel's own.
INLINE int4 choose_plane(Candidates planes, float2 ray, float w, float filtered_depth) {
    const float4 on_plane = w_on_candidates(planes, ray);
    const float4 miss = fabs(on_plane - reciprocal_or_zero(filtered_depth)) * (float4)(1, 2, 2, 2);
    const int4 fits =
        fabs(on_plane - w) <= planes.limit && miss <= planes.limit && on_plane > LEAST_DEPTH;
    // The lane's number in the lowest bits breaks ties.
    const int4 keys = fits ? (as_int4(miss) & ~3) | (int4)(0, 1, 2, 3) : INT_MAX;
    return fits && keys == min(min(keys.x, keys.y), min(keys.z, keys.w));
}

// Sums, for each plane, the pixels of its superpixels that do lie on it.
GROUP_KERNEL void sum_planes(global const Superpixel* superpixels, IMAGE(const int, labels),
                             DEPTH_SOURCE(map), IMAGE(const float, filtered),
                             struct PlaneSettings settings, global const int4* nearby,
                             global const Patch* planes, global long* plane_sums) {
    local ulong shares[QUADRIC_SUMS * SHARES_STRIDE];
    const int label = get_group_id(0);
    const int own = nearby[label].x;
    ulong sums[QUADRIC_SUMS] = {0};
    if (own != NO_PLANE) {
        const Superpixel region = superpixels[label];
        const Candidates candidates = load_candidates(nearby[label], planes, settings);
        const Whitening axes = whitening(planes[own]);
        FOR_EACH_MEMBER(x, y, region, labels, label) {
            const float2 ray = ray_at(DEPTH_ARGS(map), x, y);
            const float w = inverse_depth_at(DEPTH_ARGS(map), x, y);
            if (is_in_range(ray, w) && !is_near_crease(candidates, ray) &&
                choose_plane(candidates, ray, w, ROW(filtered, y)[x]).x) {
                int terms[QUADRIC_TERMS];
                set_plane_terms(ray, w, terms);
                set_quadratic_terms(axes, ray, terms);
                add_products(terms, QUADRIC_TERMS, sums);
            }
        }
    }
    share_sums(sums, QUADRIC_SUMS, shares);
    local_barrier();
    for (int i = local_index(); own != NO_PLANE && i < QUADRIC_SUMS; i += GROUP_SIZE) {
        wide_add(plane_sums + own * QUADRIC_SUMS + i, group_total(shares, i));
    }
}

GROUP_KERNEL void assign_planes(global const Superpixel* superpixels, IMAGE(const int, labels),
                                DEPTH_SOURCE(map), IMAGE(const float, filtered),
                                struct PlaneSettings settings, global const int4* nearby,
                                global const Patch* planes, IMAGE(int, plane_labels),
                                global int* pixel_counts) {
    local ulong shares[NEARBY_PLANES * SHARES_STRIDE];
    const int label = get_group_id(0);
    const Superpixel region = superpixels[label];
    const int4 numbers = nearby[label];
    const Candidates candidates = load_candidates(numbers, planes, settings);
    int4 counts = 0;
    FOR_EACH_MEMBER(x, y, region, labels, label) {
        const float2 ray = ray_at(DEPTH_ARGS(map), x, y);
        const float w = inverse_depth_at(DEPTH_ARGS(map), x, y);
        const int4 chosen =
            is_in_range(ray, w) ? choose_plane(candidates, ray, w, ROW(filtered, y)[x]) : 0;
        const int4 plane = chosen ? numbers : NO_PLANE;
        ROW(plane_labels, y)[x] = max(max(plane.x, plane.y), max(plane.z, plane.w));
        counts -= chosen;
    }
    const ulong sums[NEARBY_PLANES] = {counts.x, counts.y, counts.z, counts.w};
    share_sums(sums, NEARBY_PLANES, shares);
    local_barrier();
    for (int slot = local_index(); slot < NEARBY_PLANES; slot += GROUP_SIZE) {
        const int total = group_total(shares, slot);
        if (total > 0) {
            atomic_add(pixel_counts + ((global const int*)(nearby + label))[slot], total);
        }
    }
}

// Gives the pixels their planes' final numbers, depths and normals. `cleaned` holds the filtered
// depth before. `ranks` is null if there are no planes, and `plane_labels` then holds nothing yet.
kernel void snap_depth(IMAGE(const int, labels), DEPTH_SOURCE(map), global const Patch* patches,
                       global const int* ranks, global const Plane* planes, int smooth,
                       IMAGE(int, plane_labels), IMAGE(float, cleaned), IMAGE(float, normals)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= map_format.width || y >= map_format.height) {
        return;
    }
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
