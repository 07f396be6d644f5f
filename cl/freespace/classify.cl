// Classifies pixels against the ground, and counts the blocking ones into the polar grid.
// Heights are kept multiplied by the inverse depth w, which saves dividing by it.

#include "common/depth.h"
#include "freespace/view.h"

// How many standard deviations from the ground a pixel must be. A drop needs more, because far
// away a gentle slope looks just like one.
#define RAISED_SIGMAS 3.0f
#define DROP_SIGMAS 8.0f
// Neighbours on one surface differ by at most this much noise plus this share of their depth.
#define NEIGHBOR_SIGMAS 3.0f
#define NEIGHBOR_SHARE 0.03f

typedef struct {
    float8 x, y; // the ray
    float8 w;    // 0 without a measurement
} Pixels;

// The inverse depths of eight pixels that may lie partly outside the map, where they are 0.
INLINE float8 inverse_depths(DEPTH_SOURCE(map), int x, int y) {
    if (y < 0 || y >= map_format.height) {
        return 0;
    }
    if (x >= 0 && x <= map_format.width - kLanes) {
        return inverse_depth_at8(DEPTH_ARGS(map), x, y);
    }
    float lanes[kLanes];
    for (int i = 0; i < kLanes; ++i) {
        const bool inside = x + i >= 0 && i < map_format.width - x;
        lanes[i] = inside ? inverse_depth_at(DEPTH_ARGS(map), x + i, y) : 0;
    }
    return vload8(0, lanes);
}

INLINE Pixels load_pixels(DEPTH_SOURCE(map), int x, int y) {
    float16 rays;
    if (!map_format.has_rays || x <= map_format.width - kLanes) {
        rays = rays_at8(DEPTH_ARGS(map), x, y);
    } else {
        float lanes[2 * kLanes];
        for (int i = 0; i < kLanes; ++i) {
            vstore2(ray_at(DEPTH_ARGS(map), min(x + i, map_format.width - 1), y), i, lanes);
        }
        rays = vload16(0, lanes);
    }
    const Pixels pixels = {rays.even, rays.odd, inverse_depths(DEPTH_ARGS(map), x, y)};
    return pixels;
}

// A pixel is believed if two of its four neighbours agree with it, or none disagrees.
INLINE int8 is_believed(DEPTH_SOURCE(map), int x, int y, float8 w, float least_tolerance) {
    const float8 tolerance = w * NEIGHBOR_SHARE + least_tolerance;
    int8 agreeing = 0;
    int8 measured = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const int step = 2 * (side & 1) - 1;
        const float8 other = side < 2 ? inverse_depths(DEPTH_ARGS(map), x + step, y)
                                      : inverse_depths(DEPTH_ARGS(map), x, y + step);
        measured -= other > 0.0f;
        agreeing -= other > 0.0f && fabs(other - w) < tolerance;
    }
    return agreeing >= 2 || agreeing == measured;
}

INLINE int8 plain_classes(Pixels pixels, int y, struct GridSettings grid) {
    if (y < grid.plain_first_row) {
        return kNothing;
    }
    const float8 below_camera = pixels.y * reciprocal_or_zero8(pixels.w);
    const int8 classes = below_camera <= grid.plain_threshold ? (int8)kStanding : (int8)kGround;
    return pixels.w > 0.0f ? classes : (int8)kNothing;
}

// `rise` is the height over the ground, times w.
INLINE int8 classes_by_height(const View* view, Pixels pixels, float8 rise,
                              struct GridSettings grid) {
    const float noise = grid.noise * view->height;
    const float8 fall = grid.cross_fall * fabs(ALONG(view->left, pixels.x, pixels.y));
    const int8 raised = rise > RAISED_SIGMAS * noise && rise > grid.min_height * pixels.w;
    const int8 sunken = -rise > DROP_SIGMAS * noise && -rise > grid.min_drop * pixels.w + fall;
    int8 classes = rise < grid.sill_height * pixels.w ? (int8)kStanding : (int8)kHanging;
    classes = rise < grid.clearance * pixels.w ? classes : (int8)kOverhead;
    classes = raised ? classes : (int8)kGround;
    return sunken ? (int8)kDrop : classes;
}

INLINE void count_pixel(global uint* evidence, int class) {
    const int shift = class == kStanding ? STANDING_SHIFT : HANGING_SHIFT;
    if (((atomic_add(evidence, 1u << shift) >> shift) & 0xffffu) >= MAX_COUNT) {
        atomic_sub(evidence, 1u << shift);
    }
}

// The columns that show the ground beneath the pixels; negative where that is out of view.
INLINE int8 foot_columns(const View* view, Pixels pixels, float8 rise) {
    const struct Projection p = view->projection;
    const float8 lift = rise > 0.0f ? rise : 0.0f;
    const float8 scale = reciprocal_or_zero8(lift * view->down.z + 1.0f);
    const float8 foot_x = (pixels.x + lift * view->down.x) * scale;
    float8 columns = foot_x * p.fx + p.cx;
    if (view->lens_shifts != 0) {
        float xs[kLanes], ys[kLanes];
        vstore8(scale > 0.0f && pixels.w > 0.0f ? foot_x : 0.0f, 0, xs);
        vstore8(pixels.w > 0.0f ? (pixels.y + lift * view->down.y) * scale : 0.0f, 0, ys);
        for (int i = 0; i < kLanes; ++i) {
            xs[i] = pixel_of_ray(view, (float2)(xs[i], ys[i])).x;
        }
        columns = vload8(0, xs);
    }
    columns += 0.5f;
    return convert_int8(scale > 0.0f && columns >= 0.0f && columns < (float)p.width ? columns
                                                                                    : -1.0f);
}

INLINE void count_pixels(int8 classes, int8 columns, int8 cells, IMAGE(uint, evidence)) {
    int lane_classes[kLanes], lane_columns[kLanes], lane_cells[kLanes];
    vstore8(columns >= 0 ? classes : (int8)kNothing, 0, lane_classes);
    vstore8(columns, 0, lane_columns);
    vstore8(cells, 0, lane_cells);
#pragma unroll
    for (int i = 0; i < kLanes; ++i) {
        if (lane_classes[i] >= kStanding) {
            count_pixel(ROW(evidence, lane_cells[i]) + lane_columns[i], lane_classes[i]);
        }
    }
}

// The codes of eight pixels, after counting the blocking ones.
INLINE int8 locate(DEPTH_SOURCE(map), int x, int y, const View* view, Pixels pixels,
                   struct GridSettings grid, IMAGE(uint, evidence)) {
    const float per_height = exact_divide(1, view->height);
    const float ground_step = (map_format.inverse_fx + map_format.inverse_fy) * per_height;
    const float max_range = grid.cells * grid.cell_size;
    const float8 descent = ALONG(view->down, pixels.x, pixels.y);
    const float8 advance = ALONG(view->forward, pixels.x, pixels.y);
    const float8 rise = view->height * pixels.w - descent;
    // What is under the ground blocks where its ray passes through the ground.
    const float8 nearer = rise > 0.0f ? pixels.w : descent * per_height;
    // Ground counts while part of its pixel is in range.
    const int8 seen =
        pixels.w > 0.0f && advance >= 0.0f && advance < max_range * (nearer + ground_step);
    if (!any(seen)) {
        return 0;
    }
    int8 classes;
    if (grid.plain_first_row >= 0) {
        classes = plain_classes(pixels, y, grid);
    } else {
        const float tolerance = NEIGHBOR_SIGMAS * grid.noise + ground_step;
        classes = classes_by_height(view, pixels, rise, grid) &
                  is_believed(DEPTH_ARGS(map), x, y, pixels.w, tolerance);
    }
    const float all_steps = grid.cells << grid.range_shift;
    const float8 steps = advance * reciprocal_or_zero8(nearer) * grid.steps_per_metre;
    const int8 in_range = seen && steps < all_steps;
    classes &= classes == kGround ? seen : in_range;
    const int8 whole_steps = convert_int8(in_range ? steps : all_steps - 1);
    if (any(classes >= kStanding)) {
        count_pixels(classes, foot_columns(view, pixels, rise), whole_steps >> grid.range_shift,
                     PASS_IMAGE(evidence));
    }
    return classes << kRangeBits | whole_steps;
}

// `codes` is as wide as the work-items.
kernel void classify_pixels(VIEW_PARAMETERS, DEPTH_SOURCE(map), struct GridSettings grid,
                            IMAGE(uchar, mask), IMAGE(ushort, codes), IMAGE(uint, evidence)) {
    const int y = get_global_id(1);
    if (get_global_id(0) * kLanes >= (size_t)map_format.width || y >= map_format.height) {
        return;
    }
    const int x = get_global_id(0) * kLanes;
    const Pixels pixels = load_pixels(DEPTH_ARGS(map), x, y);
    int8 code = 0;
    if (has_frame(ground)) {
        const View view = LOAD_VIEW();
        code = locate(DEPTH_ARGS(map), x, y, &view, pixels, grid, PASS_IMAGE(evidence));
    }
    // The plain rule needs no ground and knows no range.
    const int8 classes =
        grid.plain_first_row >= 0 ? plain_classes(pixels, y, grid) : CLASS_OF(code);
    const int8 unblocked = classes == kGround ? (int8)FREE : (int8)UNKNOWN;
    store_bytes(convert_uchar8(classes >= kStanding ? (int8)OCCUPIED : unblocked), ROW(mask, y) + x,
                map_format.width - x);
    *(global ushort8*)(ROW(codes, y) + x) = convert_ushort8(code);
}
