// Reads a depth map LANES consecutive pixels at a time, for code that is written once for both
// shapes. The program defines LANES, as common/vectors.h describes.
#pragma once

#include "common/vectors.h"
#include "depth/maps/depth.h"

// 1 / value, or 0 for a value that is not positive.
INLINE Floats reciprocals(Floats values) {
    return WIDE(reciprocal_or_zero)(values);
}

// decoded_at from (x, y) on; 0 beyond the row's end.
INLINE Floats decoded_from(DepthMap map, int x, int y) {
    if (map.format.width - x >= LANES) {
        return WIDE(decoded_at)(map, x, y);
    }
    float lanes[LANES] = {0};
    for (int lane = 0; LANES > 1 && lane < map.format.width - x; ++lane) {
        lanes[lane] = decoded_at(map, x + lane, y);
    }
    return load_private_floats(lanes);
}

INLINE Floats depths_from(DepthMap map, int x, int y) {
    const Floats decoded = decoded_from(map, x, y);
    return map.format.is_disparity ? reciprocals(decoded) : decoded;
}

INLINE Floats inverse_depths_from(DepthMap map, int x, int y) {
    const Floats decoded = decoded_from(map, x, y);
    return map.format.is_disparity ? decoded : reciprocals(decoded);
}

typedef struct {
    Floats x, y;
} Rays;

// ray_at from (x, y) on; any finite or NaN value beyond the row's end.
INLINE Rays rays_from(DepthMap map, int x, int y) {
    if (!map.format.has_rays) {
        const Floats columns = to_floats(x + LANE_NUMBERS);
        const Rays pinhole = {(columns - map.format.cx) * map.format.inverse_fx,
                              (Floats)((y - map.format.cy) * map.format.inverse_fy)};
        return pinhole;
    }
    float across[LANES], down[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const float2 ray = ray_at(map, x + min(lane, map.format.width - 1 - x), y);
        across[lane] = ray.x, down[lane] = ray.y;
    }
    const Rays bent = {load_private_floats(across), load_private_floats(down)};
    return bent;
}

// Stores pixels of three floats from `x` on, and leaves out those beyond `width`.
INLINE void store_triples(Floats a, Floats b, Floats c, global float* row, int x, int width) {
#if LANES == 8
    global float* first = row + 3 * (size_t)x;
    const int count = 3 * min(width - x, 8);
    store_floats((float8)(a.s0, b.s0, c.s0, a.s1, b.s1, c.s1, a.s2, b.s2), first, 0, count);
    store_floats((float8)(c.s2, a.s3, b.s3, c.s3, a.s4, b.s4, c.s4, a.s5), first, 8, count);
    store_floats((float8)(b.s5, c.s5, a.s6, b.s6, c.s6, a.s7, b.s7, c.s7), first, 16, count);
#else
    vstore3((float3)(a, b, c), x, row);
#endif
}
