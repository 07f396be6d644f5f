// Work on a depth map, written once for both shapes. A work-item handles LANE_COUNT consecutive
// pixels at a time: one on a GPU, and eight on a CPU, where it is alone in its group.
#pragma once

#include "common/row_lanes.h"
#include "depth/maps/depth.h"

// A true LaneInts is 1 or -1, so it is only ever tested.
#if GROUP_SIZE == 1
#define LANE_COUNT 8
typedef float8 Lanes;
typedef int8 LaneInts;
#define LANE_NUMBERS LANES
#define LOAD_LANES(address) vload8(0, address)
#define STORE_LANES(value, address) vstore8(value, 0, address)
#define LANE_FORM(function) function##8
DEFINE_UNALIGNED(local, float, 8)
#define load_local_lanes load_local_float8
#define store_local_lanes store_local_float8
#else
#define LANE_COUNT 1
typedef float Lanes;
typedef int LaneInts;
#define LANE_NUMBERS 0
#define LOAD_LANES(address) (*(address))
#define STORE_LANES(value, address) (*(address) = (value))
#define LANE_FORM(function) function
#define load_local_lanes LOAD_LANES
#define store_local_lanes STORE_LANES
#endif

#define lanes_sqrt LANE_FORM(exact_sqrt)
#define lanes_reciprocal LANE_FORM(reciprocal_or_zero)

// decoded_at from (x, y) on; 0 beyond the row's end.
INLINE Lanes decoded_from(DEPTH_SOURCE(map), int x, int y) {
    if (map_format.width - x >= LANE_COUNT) {
        return LANE_FORM(decoded_at)(DEPTH_ARGS(map), x, y);
    }
    float lanes[LANE_COUNT] = {0};
    for (int lane = 0; LANE_COUNT > 1 && lane < map_format.width - x; ++lane) {
        lanes[lane] = decoded_at(DEPTH_ARGS(map), x + lane, y);
    }
    return LOAD_LANES(lanes);
}

INLINE Lanes depths_from(DEPTH_SOURCE(map), int x, int y) {
    const Lanes decoded = decoded_from(DEPTH_ARGS(map), x, y);
    return map_format.is_disparity ? lanes_reciprocal(decoded) : decoded;
}

INLINE Lanes inverse_depths_from(DEPTH_SOURCE(map), int x, int y) {
    const Lanes decoded = decoded_from(DEPTH_ARGS(map), x, y);
    return map_format.is_disparity ? decoded : lanes_reciprocal(decoded);
}

typedef struct {
    Lanes x, y;
} LaneRays;

// ray_at from (x, y) on; any finite or NaN value beyond the row's end.
INLINE LaneRays rays_from(DEPTH_SOURCE(map), int x, int y) {
    if (!map_format.has_rays) {
        const Lanes columns = LANE_FORM(convert_float)(x + LANE_NUMBERS);
        const LaneRays pinhole = {(columns - map_format.cx) * map_format.inverse_fx,
                                  (Lanes)((y - map_format.cy) * map_format.inverse_fy)};
        return pinhole;
    }
    float across[LANE_COUNT], down[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; ++lane) {
        const float2 ray = ray_at(DEPTH_ARGS(map), x + min(lane, map_format.width - 1 - x), y);
        across[lane] = ray.x, down[lane] = ray.y;
    }
    const LaneRays bent = {LOAD_LANES(across), LOAD_LANES(down)};
    return bent;
}

// Elements of a row from `x` on. Lanes beyond `width` repeat the last.
INLINE LaneInts load_ints(global const int* row, int x, int width) {
#if LANE_COUNT == 8
    return load_lanes(row, x, 1, width);
#else
    return row[x];
#endif
}

INLINE Lanes load_floats(global const float* row, int x, int width) {
    return LANE_FORM(as_float)(load_ints((global const int*)row, x, width));
}

// These two leave out the lanes beyond `width`.
INLINE void store_floats(Lanes values, global float* row, int x, int width) {
#if LANE_COUNT == 8
    store_lanes(as_int8(values), (global int*)row, x, width);
#else
    row[x] = values;
#endif
}

INLINE void store_triples(Lanes a, Lanes b, Lanes c, global float* row, int x, int width) {
#if LANE_COUNT == 8
    global float* first = row + 3 * (size_t)x;
    const int count = 3 * min(width - x, 8);
    store_floats((float8)(a.s0, b.s0, c.s0, a.s1, b.s1, c.s1, a.s2, b.s2), first, 0, count);
    store_floats((float8)(c.s2, a.s3, b.s3, c.s3, a.s4, b.s4, c.s4, a.s5), first, 8, count);
    store_floats((float8)(b.s5, c.s5, a.s6, b.s6, c.s6, a.s7, b.s7, c.s7), first, 16, count);
#else
    vstore3((float3)(a, b, c), x, row);
#endif
}
