// How the ground's surface advances along one sector, from ring to ring.
#pragma once

#include "depth/ground/surface.h"

// Where a sector's ground was last seen.
typedef struct {
    float height;
    float slope; // outward
    float gap;   // from there to the ring in hand
    float slack; // what is left of max_step, which a stretch that is too steep uses up
    // Once a patch has been refused, those behind it at its level are the same obstacle's top, or
    // the same drop's bottom, however long the gap grows.
    float ceiling, floor;
} Front;

typedef struct {
    float range;
    float width;        // from the ring before
    float sector_width; // across
    float reach;        // over a longer gap, ground that is not seen is not taken to slope
    float noise;
    float doubt_rate; // of a height, for each metre of gap
} Ring;

INLINE Ring ring_at(int index, float sensor_height, struct SurfaceSettings settings) {
    const float unit = exact_divide(1, settings.rings_per_root * settings.rings_per_root);
    const float range = index * index * unit;
    const float width = max(2 * index - 1, 0) * unit;
    const float sector_width = range * settings.sector_angle;
    const float between_rays = exact_divide(range * range * settings.ray_angle, sensor_height);
    const Ring ring = {range,
                       width,
                       sector_width,
                       max(1.5f * width, min(between_rays, sensor_height)),
                       settings.roughness + settings.noise * range * sensor_height,
                       exact_divide(2, max(sector_width + width, unit))};
    return ring;
}

// A matcher's false patches lie too low, so there the ground bends down by only this share of the
// slope at a time.
constant float kMatchedCrest = 0.25f;

// By how much the way from the front to a height `run` farther out stays within the slope.
INLINE float slope_margin(Front front, float height, float run, Ring ring,
                          struct SurfaceSettings settings) {
    const float change = height - front.height;
    const float bend = (change < 0 && settings.is_matched ? kMatchedCrest : 1) *
                       settings.max_slope * min(run, ring.reach);
    const float onward = max(change > 0 ? front.slope : -front.slope, 0.0f) * run;
    return min(bend + onward, settings.max_slope * run) - fabs(change);
}

INLINE float run_to(Front front, int key, Ring ring) {
    return max(front.gap + offset_of_key(key) * ring.width, 0.0f);
}

// Halfway up whatever stands in the patch, so that its foot may join and its top does not.
INLINE float ceiling_in(Front front, int2 patch, Ring ring, struct SurfaceSettings settings) {
    const float top = height_of_top(patch.y);
    const float slope = min(front.slope + 0.5f * settings.max_slope, settings.max_slope);
    const float reached = front.height + slope * max(front.gap - 0.5f * ring.width, 0.0f);
    const float standing = top - min(height_of_key(patch.x, settings.is_lidar), reached);
    const float level = settings.max_slope * ring.width + settings.max_step + 2 * ring.noise;
    return standing > level ? top - 0.5f * standing : INFINITY;
}

// The patch's height if its own sector leads there; else NaN.
INLINE float offer(Front front, int2 patch, Ring ring, struct SurfaceSettings settings) {
    const int key = patch.x;
    const float height = height_of_key(key, settings.is_lidar);
    const float run = run_to(front, key, ring);
    const float margin = slope_margin(front, height, run, ring, settings);
    const float ceiling = min(front.ceiling, ceiling_in(front, patch, ring, settings));
    const bool is_reached = key != 0 && margin + front.slack + ring.noise >= 0 &&
                            height >= front.floor && height <= ceiling;
    return is_reached ? height : NAN;
}

INLINE Front accepted(Front front, int2 patch, Ring ring, float bank, float sensor_height,
                      struct SurfaceSettings settings) {
    const int key = patch.x;
    const float height = height_of_key(key, settings.is_lidar);
    const float run = run_to(front, key, ring);
    const float margin = slope_margin(front, height, run, ring, settings);
    // The slope follows over about the sensor's height.
    const float surprise = height - front.height - front.slope * run;
    const float slope = front.slope + exact_divide(surprise, run + sensor_height);
    // A matcher's lowest point is often too low. Where nothing stands, the ground is in the middle.
    const float ceiling = ceiling_in(front, patch, ring, settings);
    const float middle = min(0.5f * (height + height_of_top(patch.y)), bank);
    const Front next = {settings.is_matched && ceiling == INFINITY ? middle : height,
                        clamp(slope, -settings.max_slope, settings.max_slope),
                        -offset_of_key(key) * ring.width,
                        min(front.slack + margin, settings.max_step),
                        ceiling,
                        -INFINITY};
    return next;
}

INLINE Front refused(Front front, int key, Ring ring, struct SurfaceSettings settings) {
    const float change = height_of_key(key, settings.is_lidar) - front.height;
    const float limit = max(0.5f * fabs(change), settings.max_step + ring.noise);
    front.ceiling = change > 0 ? min(front.ceiling, front.height + limit) : front.ceiling;
    front.floor = change < 0 ? max(front.floor, front.height - limit) : front.floor;
    return front;
}
