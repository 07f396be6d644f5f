// Which of the planes near its superpixel a pixel lies on.
#pragma once

#include "depth/planes/terms.h"

// The planes that a superpixel's pixels may join, its own first.
typedef struct {
    int numbers[kNearbyPlanes];
    float3 equations[kNearbyPlanes];
    float limits[kNearbyPlanes]; // on the difference in w; negative in a slot without a plane
} Candidates;

INLINE Candidates load_candidates(int4 nearby, global const PlanePatch* planes,
                                  PlaneSettings settings) {
    Candidates candidates;
    vstore4(nearby, 0, candidates.numbers);
#pragma unroll
    for (int slot = 0; slot < kNearbyPlanes; ++slot) {
        const int number = candidates.numbers[slot];
        const PlanePatch patch = planes[max(number, 0)];
        candidates.equations[slot] = equation(patch);
        candidates.limits[slot] =
            number == kNoPlane ? -1 : settings.snap_tolerance * deviation(patch, settings);
    }
    return candidates;
}

// Where another plane crosses the superpixel's own, noise decides between them. That would bias a
// fit.
INLINE Ints are_near_crease(const Candidates* planes, Rays ray) {
    const Floats on_own = w_on_lanes(planes->equations[0], ray);
    Ints are_near = 0;
#pragma unroll
    for (int slot = 1; slot < kNearbyPlanes; ++slot) {
        are_near |=
            2 * fabs(w_on_lanes(planes->equations[slot], ray) - on_own) < planes->limits[slot];
    }
    return are_near;
}

// The slot of the plane that each pixel lies on, or kNearbyPlanes. The measured depth must be
// within the limit. The filtered one, which is steadier, decides between planes, and must be within
// half the limit of any but the superpixel's own.
INLINE Ints choose_slots(const Candidates* planes, Pixels pixels, Floats filtered_depth) {
    const Floats steady = reciprocals(filtered_depth);
    Ints best = INT_MAX;
#pragma unroll
    for (int slot = 0; slot < kNearbyPlanes; ++slot) {
        const float limit = planes->limits[slot];
        if (limit >= 0) {
            const Floats on_plane = w_on_lanes(planes->equations[slot], pixels.ray);
            const Floats miss = fabs(on_plane - steady) * (slot == 0 ? 1.0f : 2.0f);
            const Ints fits =
                fabs(on_plane - pixels.w) <= limit && miss <= limit && on_plane > kLeastDepth;
            // The slot in the lowest bits breaks ties.
            best = fits ? min(best, (float_bits(miss) & ~3) | slot) : best;
        }
    }
    return pixels.is_usable && best != INT_MAX ? best & 3 : (Ints)(kNearbyPlanes);
}
