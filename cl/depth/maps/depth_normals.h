// Normals from least-squares planes in inverse depth, w = 1 / z, which is linear across the picture
// of a plane.
//
// A pixel's window is gathered outward along its column, and from each pixel taken there outward
// along the row. A pixel is taken if it continues the last one taken, so the window stops at depth
// edges and steps over holes and outliers. Neighbouring pixels share the sums of their rows, which
// makes the cost linear in the radius.
#pragma once

#include "depth/maps/depth_tile.h"

// Over the pixels taken in a row: x counts from the row's own pixel, and w from that pixel's value.
enum { ROW_COUNT, ROW_X, ROW_XX, ROW_W, ROW_XW, ROW_SUMS };
#define SUMS_STRIDE (TILE_ROWS * TILE_WIDTH)

typedef struct {
    Lanes count, x, y, xx, xy, yy, w, xw, yw;
} WindowSums;

// 1 where `value` continues the surface at `last`, which then moves on to it; else 0.
INLINE Lanes take(Lanes value, Lanes* last, float max_step) {
    const LaneInts continues = fabs(value - *last) < max_step * *last;
    *last = continues ? value : *last;
    return continues ? (Lanes)(1) : (Lanes)(0);
}

INLINE void sum_row(local const float* pixel, int radius, float max_step, local float* sums) {
    const Lanes own = load_local_lanes(pixel);
    Lanes count = 1, x = 0, xx = 0, w = 0, xw = 0;
    Lanes last_left = own, last_right = own;
    for (int step = 1; step <= radius; ++step) {
        const Lanes offset = step;
        const Lanes left = take(load_local_lanes(pixel - step), &last_left, max_step);
        const Lanes right = take(load_local_lanes(pixel + step), &last_right, max_step);
        const Lanes left_w = left * (last_left - own);
        const Lanes right_w = right * (last_right - own);
        count += left + right;
        x = fma(offset, right - left, x);
        xx = fma(offset * offset, right + left, xx);
        w += right_w + left_w;
        xw = fma(offset, right_w - left_w, xw);
    }
    store_local_lanes(count, sums + ROW_COUNT * SUMS_STRIDE);
    store_local_lanes(x, sums + ROW_X * SUMS_STRIDE);
    store_local_lanes(xx, sums + ROW_XX * SUMS_STRIDE);
    store_local_lanes(w, sums + ROW_W * SUMS_STRIDE);
    store_local_lanes(xw, sums + ROW_XW * SUMS_STRIDE);
}

// Adds the row `y` below the window's centre, whose own value is `rise` above the centre's.
INLINE void add_row(WindowSums* window, local const float* sums, Lanes y, Lanes taken, Lanes rise) {
    const Lanes count = taken * load_local_lanes(sums + ROW_COUNT * SUMS_STRIDE);
    const Lanes x = taken * load_local_lanes(sums + ROW_X * SUMS_STRIDE);
    const Lanes w = fma(count, rise, taken * load_local_lanes(sums + ROW_W * SUMS_STRIDE));
    window->count += count;
    window->x += x;
    window->y = fma(y, count, window->y);
    window->xx = fma(taken, load_local_lanes(sums + ROW_XX * SUMS_STRIDE), window->xx);
    window->xy = fma(y, x, window->xy);
    window->yy = fma(y * y, count, window->yy);
    window->w += w;
    window->xw += fma(x, rise, taken * load_local_lanes(sums + ROW_XW * SUMS_STRIDE));
    window->yw = fma(y, w, window->yw);
}

INLINE WindowSums sum_window(local const float* pixel, local const float* sums, int radius,
                             float max_step) {
    const Lanes own = load_local_lanes(pixel);
    WindowSums window;
    window.count = window.x = window.y = window.xx = window.xy = window.yy = 0;
    window.w = window.xw = window.yw = 0;
    add_row(&window, sums, 0, 1, 0);
    Lanes last_above = own, last_below = own;
    for (int step = 1; step <= radius; ++step) {
        const Lanes above =
            take(load_local_lanes(pixel - step * TILE_STRIDE), &last_above, max_step);
        const Lanes below =
            take(load_local_lanes(pixel + step * TILE_STRIDE), &last_below, max_step);
        add_row(&window, sums - step * TILE_WIDTH, -step, above, last_above - own);
        add_row(&window, sums + step * TILE_WIDTH, step, below, last_below - own);
    }
    return window;
}

// How a pixel's column u and row v change with its ray.
typedef struct {
    Lanes u_by_x, u_by_y, v_by_x, v_by_y;
} Rates;

// The inverse of the ray table's derivative: (du/dx, du/dy, dv/dx, dv/dy).
INLINE float4 pixels_per_ray(DEPTH_SOURCE(map), int x, int y) {
    const int left = max(x - 1, 0), right = min(x + 1, map_format.width - 1);
    const int above = max(y - 1, 0), below = min(y + 1, map_format.height - 1);
    const float2 by_u = (ray_at(DEPTH_ARGS(map), right, y) - ray_at(DEPTH_ARGS(map), left, y)) *
                        (right - left == 2 ? 0.5f : 1.0f);
    const float2 by_v = (ray_at(DEPTH_ARGS(map), x, below) - ray_at(DEPTH_ARGS(map), x, above)) *
                        (below - above == 2 ? 0.5f : 1.0f);
    return (float4)(by_v.y, -by_v.x, -by_u.y, by_u.x) *
           reciprocal_or_zero(by_u.x * by_v.y - by_u.y * by_v.x);
}

INLINE Rates rates_from(DEPTH_SOURCE(map), float2 focal, int x, int y) {
    if (!map_format.has_rays) {
        const Rates pinhole = {(Lanes)(focal.x), (Lanes)(0), (Lanes)(0), (Lanes)(focal.y)};
        return pinhole;
    }
    float fields[4][LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; ++lane) {
        const float4 rates =
            pixels_per_ray(DEPTH_ARGS(map), min(x + lane, map_format.width - 1), y);
        fields[0][lane] = rates.x, fields[1][lane] = rates.y;
        fields[2][lane] = rates.z, fields[3][lane] = rates.w;
    }
    const Rates bent = {LOAD_LANES(fields[0]), LOAD_LANES(fields[1]), LOAD_LANES(fields[2]),
                        LOAD_LANES(fields[3])};
    return bent;
}

typedef struct {
    Lanes x, y, z;
} Normals;

// The plane w = a x + b y + c, over rays (x, y), has the normal -(a, b, c).
INLINE Normals solve_normals(WindowSums sums, Lanes own, LaneRays rays, Rates rates) {
    // The first three are small integers, so the determinant of a single line is exactly 0.
    const Lanes xx = sums.count * sums.xx - sums.x * sums.x;
    const Lanes xy = sums.count * sums.xy - sums.x * sums.y;
    const Lanes yy = sums.count * sums.yy - sums.y * sums.y;
    const Lanes xw = sums.count * sums.xw - sums.x * sums.w;
    const Lanes yw = sums.count * sums.yw - sums.y * sums.w;
    const Lanes scale = lanes_reciprocal((xx * yy - xy * xy) * own);
    const Lanes w_by_u = (xw * yy - yw * xy) * scale;
    const Lanes w_by_v = (yw * xx - xw * xy) * scale;

    const Lanes a = w_by_u * rates.u_by_x + w_by_v * rates.v_by_x;
    const Lanes b = w_by_u * rates.u_by_y + w_by_v * rates.v_by_y;
    const Lanes c = 1.0f - a * rays.x - b * rays.y;
    const Lanes to_unit = -lanes_reciprocal(lanes_sqrt(a * a + b * b + c * c));
    const LaneInts found = scale > 0.0f && to_unit < 0.0f;
    const Lanes none = NO_VALUE;
    const Normals normals = {found ? a * to_unit : none, found ? b * to_unit : none,
                             found ? c * to_unit : none};
    return normals;
}
