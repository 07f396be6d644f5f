// How the ground and the picture map onto each other. The ground frame has x forward, y left and z
// up, and a range is a distance along x. Its z = 0 is the plane of the ground at the vehicle, and
// "lift" is the height of the ground's surface over that.
#pragma once

#include "common/arithmetic.h"
#include "depth/freespace/codes.h"
#include "depth/ground/results.h"
#include "depth/ground/surface.h"

// Without a ground frame it is that of a level camera, so that the arithmetic stays finite.
typedef struct {
    bool has_frame, is_assumed;
    float3 forward, left, down;
    float height, per_height;
    struct Projection projection;
    global const float2* rays;
    global const float2* lens_shifts;
    global const float2* surface;
} View;

// Points nearer than this to the camera's plane, or behind it, project far outside the picture.
constant float kLeastZ = 1e-3f;
// Each round cuts the error of a row by the slant of a column's rays, which is small.
enum { kLensRounds = 3 };

// The two tables are null unless the lens distorts.
INLINE View load_view(global const Ground* ground, struct Projection projection,
                      global const float2* rays, global const float2* lens_shifts,
                      global const float2* surface) {
    View view = {has_frame(ground),
                 ground->status == kAssumed,
                 (float3)(0, 0, 1),
                 (float3)(-1, 0, 0),
                 (float3)(0, 1, 0),
                 1,
                 1,
                 projection,
                 rays,
                 lens_shifts,
                 surface};
    if (view.has_frame) {
        view.forward = vload3(0, ground->forward);
        view.left = vload3(0, ground->left);
        view.down = -vload3(0, ground->up);
        view.height = ground->camera.height;
        view.per_height = exact_divide(1, view.height);
    }
    return view;
}

// The part of the ray (x, y, 1) along `axis`.
INLINE float along(float3 axis, float x, float y) {
    return axis.x * x + axis.y * y + axis.z;
}

INLINE float8 along8(float3 axis, float8 x, float8 y) {
    return axis.x * x + axis.y * y + axis.z;
}

// The nearest index, or -1 or `size` beyond the ends.
INLINE int nearest_index(float coordinate, int size) {
    const float end = size;
    return convert_int((coordinate > -1.0f ? (coordinate < end ? coordinate : end) : -1.0f) +
                       1.5f) -
           1;
}

INLINE int8 nearest_index8(float8 coordinates, int size) {
    const float end = size;
    return convert_int8((coordinates > -1.0f ? (coordinates < end ? coordinates : end) : -1.0f) +
                        1.5f) -
           1;
}

INLINE float2 ray_of_pixel(const View* view, int column, int row) {
    const struct Projection p = view->projection;
    if (view->rays != 0) {
        const float2 ray = view->rays[(size_t)clamp(row, 0, p.height - 1) * p.width + column];
        if (!isnan(ray.x)) {
            return ray;
        }
    }
    return (float2)((column - p.cx) * p.inverse_fx, (row - p.cy) * p.inverse_fy);
}

INLINE float2 lens_shift(const View* view, float2 ray) {
    const struct Projection p = view->projection;
    const float2 node = clamp((ray - (float2)(p.first_node_x, p.first_node_y)) *
                                  (float2)(p.nodes_per_x, p.nodes_per_y),
                              0.0f, kLensNodes - 1.0f);
    const int2 corner = min(convert_int2(node), (int2)(kLensNodes - 2));
    const float2 part = node - convert_float2(corner);
    global const float2* top = view->lens_shifts + corner.y * kLensNodes + corner.x;
    global const float2* bottom = top + kLensNodes;
    const float2 upper = top[0] + (top[1] - top[0]) * part.x;
    const float2 lower = bottom[0] + (bottom[1] - bottom[0]) * part.x;
    return upper + (lower - upper) * part.y;
}

INLINE float2 pixel_of_ray(const View* view, float2 ray) {
    const struct Projection p = view->projection;
    const float2 ideal = ray * (float2)(p.fx, p.fy) + (float2)(p.cx, p.cy);
    return view->lens_shifts != 0 ? ideal + lens_shift(view, ray) : ideal;
}

// The pixel that shows a point of the ground frame.
INLINE float2 pixel_of_point(const View* view, float x, float y, float z) {
    const float3 point = view->forward * x + view->left * y + view->down * (view->height - z);
    return pixel_of_ray(view, point.xy * exact_divide(1, max(point.z, kLeastZ)));
}

// The columns of a block share a sector, that of its middle.
INLINE float sector_of(const View* view, int column) {
    return (column / kLanes + 0.5f) * (kLanes * view->projection.sectors_per_column);
}

INLINE float ground_lift(const View* view, int column, float range) {
    return surface_height(view->surface, sector_of(view, column),
                          exact_sqrt(range) * view->projection.rings_per_root);
}

// The lift at the range that a pixel measured.
INLINE float lift_at_pixel(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                           int column, int row) {
    const int steps = range_steps_of(ROW(codes, row)[column]);
    return ground_lift(view, column, exact_divide(steps, grid.steps_per_metre));
}

// Level ground at one range is a straight line of rays, all of one depth.
typedef struct {
    float depth;
    float2 ahead; // the ray of the point straight ahead
    float slope;
} RangeLine;

INLINE RangeLine range_line(const View* view, float range, float lift) {
    const float3 point = view->forward * range + view->down * (view->height - lift);
    const float depth = max(point.z, kLeastZ);
    const RangeLine line = {depth, point.xy * exact_divide(1, depth),
                            exact_divide(view->left.y, view->left.x)};
    return line;
}

// The line of the ground as it lies around `column`.
INLINE RangeLine ground_line(const View* view, int column, float range) {
    return range_line(view, range, ground_lift(view, column, range));
}

// The y of the line's ray with this x.
INLINE float line_y(RangeLine line, float x) {
    return line.ahead.y + (x - line.ahead.x) * line.slope;
}

INLINE float8 line_y8(RangeLine line, float8 x) {
    return line.ahead.y + (x - line.ahead.x) * line.slope;
}

// The ray with which `column` meets the line.
INLINE float2 ray_on_line(const View* view, RangeLine line, int column) {
    float2 ray = (column - view->projection.cx) * view->projection.inverse_fx;
    ray.y = line_y(line, ray.x);
    for (int round = 0; view->rays != 0 && round < kLensRounds; ++round) {
        const int row = nearest_index(pixel_of_ray(view, ray).y, view->projection.height);
        ray.x = ray_of_pixel(view, column, row).x;
        ray.y = line_y(line, ray.x);
    }
    return ray;
}

// The row in which `column` shows the ground at `range`; -1 or the height outside the picture.
INLINE int ground_row(const View* view, int column, float range) {
    const float2 ray = ray_on_line(view, ground_line(view, column, range), column);
    return nearest_index(pixel_of_ray(view, ray).y, view->projection.height);
}

// The y of the plane that `column` shows at `range`.
INLINE float ground_y(const View* view, int column, float range) {
    const RangeLine line = range_line(view, range, 0);
    const float across = (ray_on_line(view, line, column).x - line.ahead.x) * line.depth;
    return exact_divide(across, view->left.x);
}

// The edges of a pixel, in rows from its centre.
constant float kNearEdge = 0.5f;
constant float kFarEdge = -0.5f;

// The range at which an edge of a pixel meets the level `lift`; huge at and above the horizon.
INLINE float level_range(const View* view, int column, int row, float edge, float lift) {
    const float2 ray = ray_of_pixel(view, column, row);
    const float y = ray.y + edge * view->projection.inverse_fy;
    const float descent = max(along(view->down, ray.x, y), 1e-6f);
    return max(exact_divide((view->height - lift) * along(view->forward, ray.x, y), descent), 0.0f);
}

// The range of the ground at an edge of a pixel that shows it, or a drop in it. The ray gives it
// with less noise than the measurement, until the ground rises toward the camera's level.
INLINE float ground_range(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                          int column, int row, float edge) {
    const float lift = lift_at_pixel(view, PASS_IMAGE(codes), grid, column, row);
    return lift < 0.5f * view->height
               ? level_range(view, column, row, edge, lift)
               : exact_divide(range_steps_of(ROW(codes, row)[column]) + 1, grid.steps_per_metre);
}
