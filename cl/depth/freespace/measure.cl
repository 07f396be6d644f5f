// What the ground's kernels take from a depth map. sample_depth takes a work-item for each sample
// of the plane's lattice. measure_patches takes a group for each sector of the surface, whose
// work-items share out its rows.

#define LANES 1

#include "common/atomics.h"
#include "depth/freespace/settings.h"
#include "depth/ground/results.h"
#include "depth/ground/samples.h"
#include "depth/ground/surface.h"
#include "depth/maps/depth.h"

// A gradient is taken between the pixels this far above and below, in y / z.
constant float kGradientReach = 0.025f;

INLINE float gradient_at(DepthMap map, int x, int y) {
    const int reach = clamp(exact_divide(kGradientReach, map.format.inverse_fy), 1.0f, 1e6f);
    const int top = max(y - reach, 0);
    const int bottom = min(y + reach, map.format.height - 1);
    const float upper = inverse_depth_at(map, x, top);
    const float lower = inverse_depth_at(map, x, bottom);
    const float apart = ray_at(map, x, bottom).y - ray_at(map, x, top).y;
    return upper > 0 && lower > 0 && apart > 0 ? exact_divide(lower - upper, apart) : NAN;
}

kernel void sample_depth(IMAGE(const uchar, depth), global const float2* rays,
                         struct DepthFormat format, struct GroundSettings settings,
                         global float* samples) {
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const uint i = item_index();
    if (i >= (uint)sample_count(settings)) {
        return;
    }
    const uint side = settings.sample_side;
    float2 ray = 0;
    float w = 0;
    float gradient = NAN;
    if (map.format.width > 0 && map.format.height > 0) {
        const int x = (2 * (i % side) + 1) * (ulong)map.format.width / (2 * side);
        const int y = (2 * (i / side) + 1) * (ulong)map.format.height / (2 * side);
        w = inverse_depth_at(map, x, y);
        ray = w > 0 ? ray_at(map, x, y) : ray;
        gradient = gradient_at(map, x, y);
    }
    const float sharpness =
        w > settings.least_inverse_depth ? exact_divide(1, inlier_tolerance(w, settings)) : 0;
    store_sample((float3)(ray, w), sharpness, gradient, i, samples);
}

// A row of a sector is the median of this many pixels, if over half are measured.
enum { kRowSamples = 7 };

INLINE float along_axis(global const float* axis, float2 ray) {
    return axis[0] * ray.x + axis[1] * ray.y + axis[2];
}

// The median over the columns of the height times w, whose noise is even; or infinity.
INLINE float median_rise(DepthMap map, global const Ground* ground, const int* columns, int y,
                         int* count) {
    float rises[kRowSamples];
    int measured = 0;
#pragma unroll
    for (int i = 0; i < kRowSamples; ++i) {
        const float w = inverse_depth_at(map, columns[i], y);
        const float rise =
            ground->camera.height * w + along_axis(ground->up, ray_at(map, columns[i], y));
        rises[i] = w > 0 ? rise : INFINITY;
        measured += w > 0;
    }
    float median = INFINITY;
#pragma unroll
    for (int i = 0; i < kRowSamples; ++i) {
        int not_greater = 0;
#pragma unroll
        for (int other = 0; other < kRowSamples; ++other) {
            not_greater += rises[other] <= rises[i];
        }
        median = 2 * not_greater > measured && rises[i] < median ? rises[i] : median;
    }
    *count = measured;
    return 2 * measured > kRowSamples ? median : INFINITY;
}

// Returns how many of the row's samples are measured.
INLINE int measure_row(DepthMap map, global const Ground* ground, const int* columns, int y,
                       float rings_per_root, local int* keys) {
    int measured;
    const float rise = median_rise(map, ground, columns, y, &measured);
    const float2 ray = ray_at(map, columns[kRowSamples / 2], y);
    const float depth = exact_divide(ground->camera.height, rise - along_axis(ground->up, ray));
    const float range = depth * along_axis(ground->forward, ray);
    const float ring = exact_sqrt(max(range, 0.0f)) * rings_per_root + 0.5f;
    if (depth > 0 && range > 0 && ring < kRings && fabs(rise * depth) < kGreatestHeight) {
        const int place = ring * kOffsetSteps;
        const int steps = rise * depth * kHeightSteps;
        local int* patch = keys + 2 * (place / kOffsetSteps);
        fetch_max_local(patch, patch_key(place, steps, false));
        fetch_max_local(patch + 1, top_key(steps));
    }
    return measured;
}

// One group for each sector. The first and the last lie on the picture's borders. A sector is
// `ragged` if it lacks a quarter of the pixels in the picture's lower half. To save two launches,
// it also clears the `spans` and the `scan`, which later ones gather.
GROUP_KERNEL void measure_patches(global const Ground* ground, IMAGE(const uchar, depth),
                                  global const float2* rays, struct DepthFormat format,
                                  struct SurfaceSettings settings, int row_step,
                                  global int2* patches, global int* ragged, global int2* spans,
                                  global int* scan) {
    local int keys[2 * kRings], excess;
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int sector = get_group_id(0);
    for (int ring = local_index(); ring < kRings; ring += GROUP_SIZE) {
        keys[2 * ring] = keys[2 * ring + 1] = 0;
    }
    if (local_index() == 0) {
        excess = 0;
    }
    for (int i = get_global_id(0); i < CEIL_DIV(format.width, kLanes); i += get_global_size(0)) {
        spans[i] = 0;
    }
    for (int beam = get_global_id(0); beam < kBeams; beam += get_global_size(0)) {
        scan[beam] = kNotSeen;
    }
    const int halves = 2 * (kPictureSectors - 1);
    const int left = max(2 * sector - 1, 0) * format.width / halves;
    const int right = min(2 * sector + 1, halves) * format.width / halves;
    int columns[kRowSamples];
    for (int i = 0; i < kRowSamples; ++i) {
        columns[i] = left + (2 * i + 1) * (right - left) / (2 * kRowSamples);
    }
    local_barrier();
    for (int y = format.height - 1 - local_index() * row_step; y >= 0 && has_frame(ground);
         y -= GROUP_SIZE * row_step) {
        const int measured = measure_row(map, ground, columns, y, settings.rings_per_root, keys);
        fetch_add_local(&excess, 2 * y > format.height ? 3 * kRowSamples - 4 * measured : 0);
    }
    local_barrier();
    if (local_index() == 0) {
        ragged[sector] = excess > 0;
    }
    for (int ring = local_index(); ring < kRings; ring += GROUP_SIZE) {
        patches[ring * kPictureSectors + sector] = vload2(ring, keys);
    }
}
