// Normals from least-squares planes in inverse depth, w = 1 / z, which is linear across the picture
// of a plane.
//
// A pixel's window is gathered outward along its column, and from each pixel taken there outward
// along the row. A pixel is taken if it continues the last one taken, so the window stops at depth
// edges and steps over holes and outliers. Neighbouring pixels share the sums of their rows, which
// makes the cost linear in the radius.
#include "common/depth_tile.h"

// Over the pixels taken in a row: x counts from the row's own pixel, and w from that pixel's value.
enum { ROW_COUNT, ROW_X, ROW_XX, ROW_W, ROW_XW, ROW_SUMS };
#define SUMS_STRIDE (TILE_ROWS * TILE_WIDTH)

typedef struct {
    Lanes count, x, y, xx, xy, yy, w, xw, yw;
} WindowSums;

// 1 where `value` continues the surface at `last`, which then moves on to it; else 0.
INLINE Lanes take(Lanes value, Lanes* last, float max_step) {
    const LaneMask continues = fabs(value - *last) < max_step * *last;
    *last = continues ? value : *last;
    return continues ? (Lanes)(1) : (Lanes)(0);
}

INLINE void sum_row(local const float* pixel, int radius, float max_step, local float* sums) {
    const Lanes own = LOAD_LANES(pixel);
    Lanes count = 1, x = 0, xx = 0, w = 0, xw = 0;
    Lanes last_left = own, last_right = own;
    for (int step = 1; step <= radius; ++step) {
        const Lanes offset = step;
        const Lanes left = take(LOAD_LANES(pixel - step), &last_left, max_step);
        const Lanes right = take(LOAD_LANES(pixel + step), &last_right, max_step);
        const Lanes left_w = left * (last_left - own);
        const Lanes right_w = right * (last_right - own);
        count += left + right;
        x = fma(offset, right - left, x);
        xx = fma(offset * offset, right + left, xx);
        w += right_w + left_w;
        xw = fma(offset, right_w - left_w, xw);
    }
    STORE_LANES(count, sums + ROW_COUNT * SUMS_STRIDE);
    STORE_LANES(x, sums + ROW_X * SUMS_STRIDE);
    STORE_LANES(xx, sums + ROW_XX * SUMS_STRIDE);
    STORE_LANES(w, sums + ROW_W * SUMS_STRIDE);
    STORE_LANES(xw, sums + ROW_XW * SUMS_STRIDE);
}

// Adds the row `y` below the window's centre, whose own value is `rise` above the centre's.
INLINE void add_row(WindowSums* window, local const float* sums, Lanes y, Lanes taken, Lanes rise) {
    const Lanes count = taken * LOAD_LANES(sums + ROW_COUNT * SUMS_STRIDE);
    const Lanes x = taken * LOAD_LANES(sums + ROW_X * SUMS_STRIDE);
    const Lanes w = fma(count, rise, taken * LOAD_LANES(sums + ROW_W * SUMS_STRIDE));
    window->count += count;
    window->x += x;
    window->y = fma(y, count, window->y);
    window->xx = fma(taken, LOAD_LANES(sums + ROW_XX * SUMS_STRIDE), window->xx);
    window->xy = fma(y, x, window->xy);
    window->yy = fma(y * y, count, window->yy);
    window->w += w;
    window->xw += fma(x, rise, taken * LOAD_LANES(sums + ROW_XW * SUMS_STRIDE));
    window->yw = fma(y, w, window->yw);
}

INLINE WindowSums sum_window(local const float* pixel, local const float* sums, int radius,
                             float max_step) {
    const Lanes own = LOAD_LANES(pixel);
    WindowSums window;
    window.count = window.x = window.y = window.xx = window.xy = window.yy = 0;
    window.w = window.xw = window.yw = 0;
    add_row(&window, sums, 0, 1, 0);
    Lanes last_above = own, last_below = own;
    for (int step = 1; step <= radius; ++step) {
        const Lanes above = take(LOAD_LANES(pixel - step * TILE_STRIDE), &last_above, max_step);
        const Lanes below = take(LOAD_LANES(pixel + step * TILE_STRIDE), &last_below, max_step);
        add_row(&window, sums - step * TILE_WIDTH, -step, above, last_above - own);
        add_row(&window, sums + step * TILE_WIDTH, step, below, last_below - own);
    }
    return window;
}

// A pixel's ray, and how its column u and row v change with the ray.
typedef struct {
    Lanes x, y, u_by_x, u_by_y, v_by_x, v_by_y;
} Rays;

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

INLINE Rays rays_from(DEPTH_SOURCE(map), float2 focal, int x, int y) {
    if (!map_format.has_rays) {
        const Rays pinhole = {(x + LANE_NUMBERS - map_format.cx) * map_format.inverse_fx,
                              (Lanes)((y - map_format.cy) * map_format.inverse_fy),
                              (Lanes)(focal.x),
                              (Lanes)(0),
                              (Lanes)(0),
                              (Lanes)(focal.y)};
        return pinhole;
    }
    float fields[6][LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; ++lane) {
        const int column = min(x + lane, map_format.width - 1);
        const float2 ray = ray_at(DEPTH_ARGS(map), column, y);
        const float4 rates = pixels_per_ray(DEPTH_ARGS(map), column, y);
        fields[0][lane] = ray.x, fields[1][lane] = ray.y;
        fields[2][lane] = rates.x, fields[3][lane] = rates.y;
        fields[4][lane] = rates.z, fields[5][lane] = rates.w;
    }
    const Rays bent = {LOAD_LANES(fields[0]), LOAD_LANES(fields[1]), LOAD_LANES(fields[2]),
                       LOAD_LANES(fields[3]), LOAD_LANES(fields[4]), LOAD_LANES(fields[5])};
    return bent;
}

// The plane w = a x + b y + c, over rays (x, y), has the normal -(a, b, c).
INLINE void solve_normals(WindowSums sums, Lanes own, Rays rays, float normals[3][LANE_COUNT]) {
    // The first three are small integers, so the determinant of a single line is exactly 0.
    const Lanes xx = sums.count * sums.xx - sums.x * sums.x;
    const Lanes xy = sums.count * sums.xy - sums.x * sums.y;
    const Lanes yy = sums.count * sums.yy - sums.y * sums.y;
    const Lanes xw = sums.count * sums.xw - sums.x * sums.w;
    const Lanes yw = sums.count * sums.yw - sums.y * sums.w;
    const Lanes scale = lanes_reciprocal((xx * yy - xy * xy) * own);
    const Lanes w_by_u = (xw * yy - yw * xy) * scale;
    const Lanes w_by_v = (yw * xx - xw * xy) * scale;

    const Lanes a = w_by_u * rays.u_by_x + w_by_v * rays.v_by_x;
    const Lanes b = w_by_u * rays.u_by_y + w_by_v * rays.v_by_y;
    const Lanes c = 1.0f - a * rays.x - b * rays.y;
    const Lanes to_unit = -lanes_reciprocal(lanes_sqrt(a * a + b * b + c * c));
    const LaneMask found = scale > 0.0f && to_unit < 0.0f;
    STORE_LANES(found ? a * to_unit : (Lanes)(NO_VALUE), normals[0]);
    STORE_LANES(found ? b * to_unit : (Lanes)(NO_VALUE), normals[1]);
    STORE_LANES(found ? c * to_unit : (Lanes)(NO_VALUE), normals[2]);
}

GROUP_KERNEL void depth_to_normals(DEPTH_SOURCE(map), float2 focal, int radius, float max_step,
                                   IMAGE(float, normals)) {
    local float tile[TILE_ROWS * TILE_STRIDE];
    local float row_sums[ROW_SUMS * SUMS_STRIDE];
    load_inverse_depth_tile(DEPTH_ARGS(map), radius, tile);
    local_barrier();

    const int first = local_index() * LANE_COUNT;
    for (int i = first; i < (TILE_HEIGHT + 2 * radius) * TILE_WIDTH; i += GROUP_SIZE * LANE_COUNT) {
        const int at = i / TILE_WIDTH * TILE_STRIDE + i % TILE_WIDTH + TILE_MARGIN;
        sum_row(tile + at, radius, max_step, row_sums + i);
    }
    local_barrier();

    for (int i = first; i < TILE_HEIGHT * TILE_WIDTH; i += GROUP_SIZE * LANE_COUNT) {
        const int x = tile_origin().x + i % TILE_WIDTH;
        const int y = tile_origin().y + i / TILE_WIDTH;
        if (x >= map_format.width || y >= map_format.height) {
            continue;
        }
        local const float* pixel =
            tile + (i / TILE_WIDTH + radius) * TILE_STRIDE + i % TILE_WIDTH + TILE_MARGIN;
        float found[3][LANE_COUNT];
        solve_normals(sum_window(pixel, row_sums + i + radius * TILE_WIDTH, radius, max_step),
                      LOAD_LANES(pixel), rays_from(DEPTH_ARGS(map), focal, x, y), found);
        global float* out = ROW(normals, y) + 3 * (size_t)x;
        for (int lane = 0; lane < min(LANE_COUNT, map_format.width - x); ++lane) {
            for (int axis = 0; axis < 3; ++axis) {
                out[3 * lane + axis] = found[axis][lane];
            }
        }
    }
}
