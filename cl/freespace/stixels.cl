// Describes each column from the cell at which its free space stops.

#include "freespace/column.h"

// An obstacle goes on through things this share of its range behind its front, as a windscreen is
// behind a bumper.
#define BODY_DEPTH_SHARE 0.08f
// It has ended after this many pixels of something else, or four times as many holes.
#define MAX_MISSES 8
#define HOLES_PER_MISS 4
// Its range is the mean of at most this many pixels, the lowest.
#define MAX_RANGE_PIXELS 1024
#define MAX_SLANT 4.0f

typedef struct {
    int pixels;    // that block, within the noise of the cell
    int steps;     // the sum of their ranges
    int2 top;      // y is -1 until the obstacle is met
    int weariness; // since the last of its pixels, in holes
} Outline;

INLINE void meet_pixel(Outline* outline, int code, int2 pixel, int center, int noise, int depth) {
    const int class = CLASS_OF(code);
    const int behind = STEPS_OF(code) - center;
    const bool is_part = class >= kOverhead && class <= kHanging && behind >= -noise &&
                         behind <= noise + depth && (class != kOverhead || outline->top.y >= 0);
    if (is_part && class != kOverhead && behind <= noise && outline->pixels < MAX_RANGE_PIXELS) {
        outline->pixels += 1;
        outline->steps += STEPS_OF(code);
    }
    outline->weariness =
        is_part ? 0 : outline->weariness + (class == kNothing ? 1 : HOLES_PER_MISS);
    outline->top = is_part ? pixel : outline->top;
}

INLINE bool has_ended(const Outline* outline, int row, int clearance_row) {
    return outline->top.y >= 0 ? outline->weariness > MAX_MISSES * HOLES_PER_MISS || row < 0
                               : row < clearance_row;
}

// Follows the world's vertical, which leans in the picture, up from the ground of `cell`.
INLINE Outline follow_obstacle(const View* view, IMAGE(const ushort, codes),
                               struct GridSettings grid, int column, int cell) {
    const int width = view->projection.width;
    const int height = view->projection.height;
    const float x = (cell + 0.5f) * grid.cell_size;
    const float y = ground_y(view, column, x);
    const float2 foot = pixel_of_point(view, x, y, 0);
    const float2 lean = pixel_of_point(view, x, y, 0.25f * x) - foot;
    const float slant = clamp(exact_divide(lean.x, min(lean.y, -1e-3f)), -MAX_SLANT, MAX_SLANT);
    const int clearance_row =
        max(nearest_index(pixel_of_point(view, x, y, grid.clearance).y, height), 0);
    const int half_cell = 1 << (grid.range_shift - 1);
    const int center = (2 * cell + 1) * half_cell;
    const int noise = (2 * noise_window(grid, cell) + 1) * half_cell;
    const int depth = (int)(center * BODY_DEPTH_SHARE);

    Outline outline = {0, 0, (int2)(column, -1), 0};
    for (int row = min(nearest_index(foot.y, height), height - 1);
         !has_ended(&outline, row, clearance_row); row -= BATCH) {
        int batch_codes[BATCH], batch_columns[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            const int at = nearest_index(foot.x + (row - i - foot.y) * slant, width);
            batch_columns[i] = clamp(at, 0, width - 1);
            const int code = ROW(codes, max(row - i, 0))[batch_columns[i]];
            batch_codes[i] = at == batch_columns[i] ? code : 0;
        }
#pragma unroll
        for (int i = 0; i < BATCH; ++i) {
            if (!has_ended(&outline, row - i, clearance_row)) {
                meet_pixel(&outline, batch_codes[i], (int2)(batch_columns[i], row - i), center,
                           noise, depth);
            }
        }
    }
    return outline;
}

// The nearest row of a drop within the noise of `cell`, or -1.
INLINE int find_drop(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                     int column, int cell) {
    const int window = noise_window(grid, cell) + 1;
    const int first = ground_row(view, column, max(cell - window, 0) * grid.cell_size);
    const int last = ground_row(view, column, (cell + window + 1) * grid.cell_size);
    return find_row(PASS_IMAGE(codes), column, min(first, view->projection.height - 1),
                    max(last, 0), UP, CLASS_BIT(kDrop));
}

INLINE void describe_obstacle(Stixel* stixel, const View* view, Outline outline,
                              struct GridSettings grid, int column, int cell) {
    stixel->ending = kEndsAtObstacle;
    const int first_step = cell << grid.range_shift;
    const int steps = outline.pixels > 0 ? outline.steps / outline.pixels : first_step;
    const int within_cell = clamp(steps, first_step, first_step + (1 << grid.range_shift) - 1);
    stixel->x = exact_divide(within_cell + 0.5f, grid.steps_per_metre);
    stixel->foot_row = ground_row(view, column, stixel->x);
    stixel->top_row = outline.top.y >= 0 ? outline.top.y : stixel->foot_row;
    if (outline.top.y >= 0) {
        const float2 ray = ray_of_pixel(view, outline.top.x, outline.top.y);
        const float advance = max(ALONG(view->forward, ray.x, ray.y), LEAST_Z);
        const float descent = exact_divide(ALONG(view->down, ray.x, ray.y), advance);
        stixel->height = max(view->height - stixel->x * descent, 0.0f);
    }
}

// The last row of ground seen beneath a low-slung obstacle, or -1.
INLINE int row_under_sill(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                          int column, int cell, const Stixel* stixel) {
    const int height = view->projection.height;
    const float2 sill = pixel_of_point(view, stixel->x, stixel->y, grid.sill_height);
    const int first = min(stixel->foot_row, height) - 1;
    const int edge =
        find_row(PASS_IMAGE(codes), column, first, max(nearest_index(sill.y, height), 0), UP,
                 CLASS_BIT(kStanding) | CLASS_BIT(kHanging) | CLASS_BIT(kDrop));
    // The lowest part of an obstacle passes for ground too, but has the obstacle's range.
    const int behind = (cell + noise_window(grid, cell) + 1) << grid.range_shift;
    for (int row = edge + 1; edge >= 0 && row <= first; row += BATCH) {
        int found = -1;
#pragma unroll
        for (int i = BATCH - 1; i >= 0; --i) {
            const int at = min(row + i, first);
            const int code = ROW(codes, at)[column];
            found = CLASS_OF(code) == kGround && STEPS_OF(code) >= behind ? at : found;
        }
        if (found >= 0) {
            return found;
        }
    }
    return -1;
}

// Finds the ground seen from the bottom of the picture up to `last_row`, which shows `stixel->x`.
INLINE void describe_free_run(Stixel* stixel, const View* view, IMAGE(const ushort, codes),
                              int column, int last_row) {
    const int bottom = view->projection.height - 1;
    const int top = max(last_row, 0);
    stixel->near_row = find_row(PASS_IMAGE(codes), column, bottom, top, UP, CLASS_BIT(kGround));
    if (stixel->near_row >= 0) {
        stixel->far_row =
            find_row(PASS_IMAGE(codes), column, top, stixel->near_row, DOWN, CLASS_BIT(kGround));
        stixel->free_range = min(ground_range(view, column, stixel->far_row, FAR_EDGE), stixel->x);
        stixel->near_range =
            min(ground_range(view, column, stixel->near_row, NEAR_EDGE), stixel->free_range);
    }
}

// Moves `cell` to the edge of a drop.
INLINE Stixel describe_column(const View* view, IMAGE(const ushort, codes),
                              struct GridSettings grid, int column, int* cell) {
    Stixel stixel = {kEndsOpen, -1, -1, -1, -1, 0, 0, grid.cells * grid.cell_size, 0, 0};
    int last_row = ground_row(view, column, stixel.x);
    if (*cell < grid.cells) {
        const Outline outline = follow_obstacle(view, PASS_IMAGE(codes), grid, column, *cell);
        const int drop_row = outline.pixels < MIN_SUPPORT
                                 ? find_drop(view, PASS_IMAGE(codes), grid, column, *cell)
                                 : -1;
        if (drop_row >= 0) {
            stixel.ending = kEndsAtDrop;
            stixel.x = min(ground_range(view, column, drop_row, NEAR_EDGE), stixel.x);
            stixel.foot_row = stixel.top_row = drop_row;
            *cell = min((int)(stixel.x * grid.steps_per_metre) >> grid.range_shift, grid.cells - 1);
        } else {
            describe_obstacle(&stixel, view, outline, grid, column, *cell);
        }
        last_row = stixel.foot_row;
    }
    describe_free_run(&stixel, view, PASS_IMAGE(codes), column, last_row);
    if (stixel.ending == kEndsOpen) {
        stixel.ending = stixel.near_row >= 0 ? kEndsOpen : kEndsUnknown;
        stixel.x = stixel.free_range;
    }
    stixel.y = stixel.ending != kEndsUnknown ? ground_y(view, column, stixel.x) : 0;
    if (stixel.ending == kEndsAtObstacle) {
        const int row = row_under_sill(view, PASS_IMAGE(codes), grid, column, *cell, &stixel);
        if (row >= 0) {
            const int bottom = view->projection.height - 1;
            stixel.far_row = row;
            stixel.near_row =
                find_row(PASS_IMAGE(codes), column, bottom, row, UP, CLASS_BIT(kGround));
        }
        stixel.foot_row = clamp(stixel.foot_row, 0, view->projection.height - 1);
        stixel.top_row = clamp(stixel.top_row, 0, stixel.foot_row);
    }
    return stixel;
}

// One work-item for each column of `summary`, which is padded to whole lanes.
GROUP_KERNEL void describe_columns(VIEW_PARAMETERS, IMAGE(const ushort, codes),
                                   struct GridSettings grid, global const int* stops,
                                   global Stixel* stixels, IMAGE(int, summary)) {
    const int column = get_global_id(0);
    if (column / kLanes > (projection.width - 1) / kLanes) {
        return;
    }
    Stixel stixel = {kEndsUnknown, -1, -1, -1, -1, 0, 0, 0, 0, 0};
    int cell = grid.cells;
    if (column < projection.width) {
        if (has_frame(ground)) {
            const View view = LOAD_VIEW();
            cell = stops[column];
            stixel = describe_column(&view, PASS_IMAGE(codes), grid, column, &cell);
        }
        stixels[column] = stixel;
    }
    // A cell is free if its middle is.
    const float cells_per_metre = exact_divide(1, grid.cell_size);
    ROW(summary, kNearRow)[column] = stixel.near_row;
    ROW(summary, kFarRow)[column] = stixel.far_row;
    ROW(summary, kFirstFreeCell)[column] = (int)(stixel.near_range * cells_per_metre + 0.5f);
    ROW(summary, kLastFreeCell)
    [column] = min((int)(stixel.free_range * cells_per_metre + 0.5f), cell) - 1;
    ROW(summary, kStopCell)[column] = cell;
}
