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
enum { kRowCount, kRowX, kRowXx, kRowW, kRowXw, kRowSums };
enum { kSumsStride = kTileRows * TILE_WIDTH };

typedef struct {
    Floats count, x, y, xx, xy, yy, w, xw, yw;
} WindowSums;

// 1 where `value` continues the surface at `last`, which then moves on to it; else 0.
INLINE Floats take_if_continuous(Floats value, Floats* last, float max_step) {
    const Ints continues = fabs(value - *last) < max_step * *last;
    *last = continues ? value : *last;
    return continues ? (Floats)(1) : (Floats)(0);
}

INLINE void sum_row(local const float* pixel, int radius, float max_step, local float* sums) {
    const Floats own = load_local_floats(pixel);
    Floats count = 1, x = 0, xx = 0, w = 0, xw = 0;
    Floats last_left = own, last_right = own;
    for (int step = 1; step <= radius; ++step) {
        const Floats offset = step;
        const Floats left =
            take_if_continuous(load_local_floats(pixel - step), &last_left, max_step);
        const Floats right =
            take_if_continuous(load_local_floats(pixel + step), &last_right, max_step);
        const Floats left_w = left * (last_left - own);
        const Floats right_w = right * (last_right - own);
        count += left + right;
        x = fma(offset, right - left, x);
        xx = fma(offset * offset, right + left, xx);
        w += right_w + left_w;
        xw = fma(offset, right_w - left_w, xw);
    }
    store_local_floats(count, sums + kRowCount * kSumsStride);
    store_local_floats(x, sums + kRowX * kSumsStride);
    store_local_floats(xx, sums + kRowXx * kSumsStride);
    store_local_floats(w, sums + kRowW * kSumsStride);
    store_local_floats(xw, sums + kRowXw * kSumsStride);
}

// Adds the row `y` below the window's centre, whose own value is `rise` above the centre's.
INLINE void add_row(WindowSums* window, local const float* sums, Floats y, Floats taken,
                    Floats rise) {
    const Floats count = taken * load_local_floats(sums + kRowCount * kSumsStride);
    const Floats x = taken * load_local_floats(sums + kRowX * kSumsStride);
    const Floats w = fma(count, rise, taken * load_local_floats(sums + kRowW * kSumsStride));
    window->count += count;
    window->x += x;
    window->y = fma(y, count, window->y);
    window->xx = fma(taken, load_local_floats(sums + kRowXx * kSumsStride), window->xx);
    window->xy = fma(y, x, window->xy);
    window->yy = fma(y * y, count, window->yy);
    window->w += w;
    window->xw += fma(x, rise, taken * load_local_floats(sums + kRowXw * kSumsStride));
    window->yw = fma(y, w, window->yw);
}

INLINE WindowSums sum_window(local const float* pixel, local const float* sums, int radius,
                             float max_step) {
    const Floats own = load_local_floats(pixel);
    WindowSums window;
    window.count = window.x = window.y = window.xx = window.xy = window.yy = 0;
    window.w = window.xw = window.yw = 0;
    add_row(&window, sums, 0, 1, 0);
    Floats last_above = own, last_below = own;
    for (int step = 1; step <= radius; ++step) {
        const Floats above = take_if_continuous(load_local_floats(pixel - step * kTileStride),
                                                &last_above, max_step);
        const Floats below = take_if_continuous(load_local_floats(pixel + step * kTileStride),
                                                &last_below, max_step);
        add_row(&window, sums - step * TILE_WIDTH, -step, above, last_above - own);
        add_row(&window, sums + step * TILE_WIDTH, step, below, last_below - own);
    }
    return window;
}

// How a pixel's column u and row v change with its ray.
typedef struct {
    Floats u_by_x, u_by_y, v_by_x, v_by_y;
} Rates;

// The inverse of the ray table's derivative: (du/dx, du/dy, dv/dx, dv/dy).
INLINE float4 pixels_per_ray(DepthMap map, int x, int y) {
    const int left = max(x - 1, 0), right = min(x + 1, map.format.width - 1);
    const int above = max(y - 1, 0), below = min(y + 1, map.format.height - 1);
    const float2 by_u =
        (ray_at(map, right, y) - ray_at(map, left, y)) * (right - left == 2 ? 0.5f : 1.0f);
    const float2 by_v =
        (ray_at(map, x, below) - ray_at(map, x, above)) * (below - above == 2 ? 0.5f : 1.0f);
    return (float4)(by_v.y, -by_v.x, -by_u.y, by_u.x) *
           reciprocal_or_zero(by_u.x * by_v.y - by_u.y * by_v.x);
}

INLINE Rates rates_from(DepthMap map, float2 focal, int x, int y) {
    if (!map.format.has_rays) {
        const Rates pinhole = {(Floats)(focal.x), (Floats)(0), (Floats)(0), (Floats)(focal.y)};
        return pinhole;
    }
    float fields[4][LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        const float4 rates = pixels_per_ray(map, min(x + lane, map.format.width - 1), y);
        fields[0][lane] = rates.x, fields[1][lane] = rates.y;
        fields[2][lane] = rates.z, fields[3][lane] = rates.w;
    }
    const Rates bent = {load_private_floats(fields[0]), load_private_floats(fields[1]),
                        load_private_floats(fields[2]), load_private_floats(fields[3])};
    return bent;
}

typedef struct {
    Floats x, y, z;
} Normals;

// The plane w = a x + b y + c, over rays (x, y), has the normal -(a, b, c).
INLINE Normals solve_normals(WindowSums sums, Floats own, Rays rays, Rates rates) {
    // The first three are small integers, so the determinant of a single line is exactly 0.
    const Floats xx = sums.count * sums.xx - sums.x * sums.x;
    const Floats xy = sums.count * sums.xy - sums.x * sums.y;
    const Floats yy = sums.count * sums.yy - sums.y * sums.y;
    const Floats xw = sums.count * sums.xw - sums.x * sums.w;
    const Floats yw = sums.count * sums.yw - sums.y * sums.w;
    const Floats scale = reciprocals((xx * yy - xy * xy) * own);
    const Floats w_by_u = (xw * yy - yw * xy) * scale;
    const Floats w_by_v = (yw * xx - xw * xy) * scale;

    const Floats a = w_by_u * rates.u_by_x + w_by_v * rates.v_by_x;
    const Floats b = w_by_u * rates.u_by_y + w_by_v * rates.v_by_y;
    const Floats c = 1.0f - a * rays.x - b * rays.y;
    const Floats to_unit = -reciprocals(square_root(a * a + b * b + c * c));
    const Ints found = scale > 0.0f && to_unit < 0.0f;
    const Floats none = missing_value();
    const Normals normals = {found ? a * to_unit : none, found ? b * to_unit : none,
                             found ? c * to_unit : none};
    return normals;
}
