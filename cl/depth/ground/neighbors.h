// What the sectors of one ring make of each other, as the ground's surface grows. `offers` and
// `estimates` have an element for each sector.
#pragma once

#include "depth/ground/front.h"

// How many sectors to each side a patch is compared with, for a step and for a slope.
enum { kStepSectors = 2, kSlopeSectors = 8 };

// -1 beyond a camera's first and last.
INLINE int sector_beside(int sector, int offset, struct SurfaceSettings settings) {
    const int other = settings.is_lidar ? (sector + offset) & (kMaxSectors - 1) : sector + offset;
    return other < settings.sectors ? max(other, -1) : -1;
}

// The offer of another sector; or the sector's own, if that has none.
INLINE float offer_beside(local const float* offers, int sector, int offset,
                          struct SurfaceSettings settings) {
    const int other = sector_beside(sector, offset, settings);
    const float beside = offers[other >= 0 ? other : sector];
    return isnan(beside) ? offers[sector] : beside;
}

// Of two patches that are too steep side by side, the one farther from the plane gives way.
INLINE bool gives_way(local const float* offers, int sector, int offset, Ring ring,
                      struct SurfaceSettings settings) {
    const float height = offers[sector];
    const float beside = offer_beside(offers, sector, offset, settings);
    const float apart = (offset < 0 ? -offset : offset) * ring.sector_width + 0.5f * ring.width;
    const float allowed = settings.max_slope * apart + settings.max_step + ring.noise;
    return fabs(height - beside) > allowed && fabs(height) > fabs(beside);
}

// Narrow sectors would climb any bank in small steps, so a patch that leans is also compared with
// distant ones. A ramp with a sheer side does not lean.
INLINE bool suits_neighbors(local const float* offers, int sector, Ring ring,
                            struct SurfaceSettings settings) {
    const float lean =
        offer_beside(offers, sector, 1, settings) - offer_beside(offers, sector, -1, settings);
    const bool leans = fabs(lean) > settings.max_slope * ring.sector_width;
    return !(gives_way(offers, sector, -kStepSectors, ring, settings) |
             gives_way(offers, sector, kStepSectors, ring, settings) |
             (leans & (gives_way(offers, sector, -kSlopeSectors, ring, settings) |
                       gives_way(offers, sector, kSlopeSectors, ring, settings))));
}

// A sector's height at the ring, how much it is doubted, its gap and its slope.
INLINE float4 estimate_of(Front front, Ring ring) {
    const float doubt = 1 + max(front.gap, 0.0f) * ring.doubt_rate;
    return (float4)(front.height + front.slope * min(front.gap, ring.reach), doubt * doubt,
                    front.gap, front.slope);
}

constant float kNeighborTrust = 0.25f;

// The sector's estimate, drawn toward those of the two beside it. A bump in one sector of a camera
// is a small obstacle's foot or a false match, so there it also stays between them.
INLINE float4 blended(local const float4* estimates, int sector, Ring ring,
                      struct SurfaceSettings settings) {
    const int before = sector_beside(sector, -1, settings);
    const int after = sector_beside(sector, 1, settings);
    const float4 left = estimates[before >= 0 ? before : sector];
    const float4 right = estimates[after >= 0 ? after : sector];
    float4 own = estimates[sector];
    if (!settings.is_lidar) {
        own.x = clamp(own.x, min(left.x, right.x), max(left.x, right.x));
    }
    // Each counts by the inverse of its doubt.
    const float3 trust =
        (float3)(left.y * right.y, (float2)(right.y, left.y) * (own.y * kNeighborTrust));
    const float2 mean = (own.xw * trust.x + left.xw * trust.y + right.xw * trust.z) *
                        exact_divide(1, trust.x + trust.y + trust.z);
    const float gap = min(own.z, max(min(left.z, right.z), 0.0f) + ring.sector_width);
    return (float4)(mean.x, own.y, gap, mean.y);
}

// Where a lidar's neighbouring sectors have got to a level, this one may follow them there.
INLINE Front led_by_neighbors(Front front, float4 blend, Ring ring,
                              struct SurfaceSettings settings) {
    if (settings.is_lidar && blend.z < front.gap) {
        const float leeway =
            settings.max_step + ring.noise + settings.max_slope * ring.sector_width;
        front.ceiling = max(front.ceiling, blend.x + leeway);
        front.floor = min(front.floor, blend.x - leeway);
    }
    front.gap = blend.z;
    front.slope = blend.w;
    front.height = blend.x - blend.w * min(blend.z, ring.reach);
    return front;
}

// The height of the ground straight ahead, or of the plane if that is higher. Where the middle
// sectors offer none, it stays as it was.
INLINE float lane_height(local const float* offers, float before, struct SurfaceSettings settings) {
    local const float* middle = offers + settings.sectors / 2;
    const float highest = fmax(fmax(middle[-1], middle[0]), middle[1]);
    return isnan(highest) ? before : max(highest, 0.0f);
}
