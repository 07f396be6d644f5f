// From a superpixel's integer sums to its records, the same for both ways of summing.
#pragma once

#include "image/superpixels/bounds.h"
#include "image/superpixels/results.h"
#include "image/superpixels/surface.h"
#include "primitives/batch.h"

// Positions are summed relative to the box.
enum { kCount, kX, kY, kRed, kGreen, kBlue, kRegionFields };

INLINE Superpixel region_record(const long* sums, int4 box) {
    const float count = max(sums[kCount], 1L);
    const Superpixel region = {sums[kCount],
                               box.x + exact_divide(sums[kX], count),
                               box.y + exact_divide(sums[kY], count),
                               exact_divide(sums[kRed], count),
                               exact_divide(sums[kGreen], count),
                               exact_divide(sums[kBlue], count),
                               box.x,
                               box.y,
                               box.z - box.x,
                               box.w - box.y};
    return region;
}

INLINE SuperpixelSurface surface_record(Surface surface) {
    const float3 normal = direction_of(surface.mean_normal);
    const SuperpixelSurface record = {
        surface.points,   surface.center.x,
        surface.center.y, surface.center.z,
        normal.x,         normal.y,
        normal.z,         fmin(exact_dot3(normal, surface.mean_normal), 1.0f)};
    return record;
}
