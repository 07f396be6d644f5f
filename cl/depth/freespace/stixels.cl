// Describes each column as a stixel, from the cell at which its free space stops: how far its
// ground was seen, and where the obstacle or drop that ends it lies. That also gives the scan. A
// sub-group takes one column.

#define LANES 1

#include "depth/freespace/column.h"
#include "depth/freespace/results.h"
#include "depth/ground/bearing.h"

// The nearest row of a drop within the noise of `cell`, or -1.
INLINE int find_drop(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                     int column, int cell) {
    const int window = noise_window(grid, cell) + 1;
    const int first = ground_row(view, column, max(cell - window, 0) * grid.cell_size);
    const int last = ground_row(view, column, (cell + window + 1) * grid.cell_size);
    return find_row(PASS_IMAGE(codes), column, min(first, view->projection.height - 1),
                    max(last, 0), kUp, class_bit(kDrop), 0);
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
        const float advance = max(along(view->forward, ray.x, ray.y), kLeastZ);
        const float descent = exact_divide(along(view->down, ray.x, ray.y), advance);
        const float lift = ground_lift(view, column, stixel->x);
        stixel->height = max(view->height - lift - stixel->x * descent, 0.0f);
    }
}

// The last row of ground seen beneath a low-slung obstacle, or -1.
INLINE int row_under_sill(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                          int column, int cell, const Stixel* stixel) {
    const int height = view->projection.height;
    const float lift = ground_lift(view, column, stixel->x);
    const float2 sill = pixel_of_point(view, stixel->x, stixel->y, lift + grid.sill_height);
    const int first = min(stixel->foot_row, height) - 1;
    const int edge =
        find_row(PASS_IMAGE(codes), column, first, max(nearest_index(sill.y, height), 0), kUp,
                 class_bit(kStanding) | class_bit(kHanging) | class_bit(kDrop), 0);
    // The lowest part of an obstacle passes for ground too, but has the obstacle's range.
    const int behind = (cell + noise_window(grid, cell) + 1) << grid.range_shift;
    return edge >= 0 ? find_row(PASS_IMAGE(codes), column, edge + 1, first, kDown,
                                class_bit(kGround), behind)
                     : -1;
}

// Finds the ground seen from the bottom of the picture up to `last_row`, which shows `stixel->x`.
INLINE void describe_free_run(Stixel* stixel, const View* view, IMAGE(const ushort, codes),
                              struct GridSettings grid, int column, int last_row) {
    const int bottom = view->projection.height - 1;
    const int top = max(last_row, 0);
    stixel->near_row = find_ground(PASS_IMAGE(codes), column, bottom, top, kUp);
    if (stixel->near_row >= 0) {
        stixel->far_row = find_ground(PASS_IMAGE(codes), column, top, stixel->near_row, kDown);
        stixel->free_range =
            min(ground_range(view, PASS_IMAGE(codes), grid, column, stixel->far_row, kFarEdge),
                stixel->x);
        stixel->near_range =
            min(ground_range(view, PASS_IMAGE(codes), grid, column, stixel->near_row, kNearEdge),
                stixel->free_range);
        // The run passes over false matches at its start as it does farther on.
        stixel->near_row = find_row(PASS_IMAGE(codes), column, bottom, stixel->near_row, kUp,
                                    class_bit(kGround) | class_bit(kSunken), 0);
    }
}

// An obstacle's skirt is the part of it that is too low to block by itself. It is higher than the
// first of these times the least obstacle, and reaches at most the second from the rest.
constant float kSkirtHeight = 0.125f;
constant float kSkirtReach = 1.5f;
constant float kSkirtSigmas = 1.25f;
// The neighbours that a column asks, the columns between them, and the cells by which their stop
// must be nearer than its own.
enum { kSkirtProbes = 32, kSkirtStep = 3, kSkirtCells = 2 };

// Whether the pixel that should show the ground at `range` shows a skirt in front of it. A matcher
// widens obstacles by itself.
INLINE bool shows_skirt(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                        int column, float range) {
    const int row = ground_row(view, column, range);
    if (grid.is_matched || row < 0 || row >= view->projection.height) {
        return false;
    }
    const int code = ROW(codes, row)[column];
    const float seen = exact_divide(range_steps_of(code) + 1, grid.steps_per_metre);
    const float lift = ground_lift(view, column, range);
    const float level = level_range(view, column, row, 0, lift);
    const float least =
        max(kSkirtHeight * grid.min_height, grid.noise * view->height * range * kSkirtSigmas);
    return class_of(code) == kGround && (level - seen) * (view->height - lift) > least * level;
}

// The cell at which `column` stops: its own, or that of an obstacle beside it whose skirt it shows.
INLINE int stop_with_skirt(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                           global const int* stops, int column) {
    const float reach =
        exact_divide(kSkirtReach * grid.min_height, grid.cell_size) * view->projection.fx;
    const int own = stops[column];
    uint nearest = own;
    for (int i = subgroup_member(); i < kSkirtProbes; i += kSubGroupMembers) {
        const int offset = (i / 2 + 1) * kSkirtStep;
        const int stop =
            stops[clamp(column + (i % 2 == 0 ? offset : -offset), 0, view->projection.width - 1)];
        nearest = min(nearest, (uint)(offset * stop < reach ? stop : own));
    }
    const int cell = subgroup_reduce_min(nearest);
    if (cell + noise_window(grid, cell) + kSkirtCells >= own) {
        return own;
    }
    // The rays that pass the cell's far edge at these shares of the least obstacle's height.
    const float edge = (cell + 1) * grid.cell_size;
    bool shows = false;
    for (int quarter = 0; quarter < 3; ++quarter) {
        const float range = edge + edge * (0.25f * quarter) * grid.min_height * view->per_height;
        shows |= shows_skirt(view, PASS_IMAGE(codes), grid, column, range);
    }
    return shows ? cell : own;
}

// Moves `cell` to the edge of a drop.
INLINE Stixel describe_column(const View* view, IMAGE(const ushort, codes),
                              struct GridSettings grid, int column, int* cell) {
    Stixel stixel = {kEndsOpen, -1, -1, -1, -1, 0, 0, grid.cells * grid.cell_size, 0, 0};
    int last_row = ground_row(view, column, stixel.x);
    if (*cell < grid.cells) {
        const Outline outline = follow_obstacle(view, PASS_IMAGE(codes), grid, column, *cell);
        const int drop_row = outline.pixels < kMinSupport
                                 ? find_drop(view, PASS_IMAGE(codes), grid, column, *cell)
                                 : -1;
        if (drop_row >= 0) {
            stixel.ending = kEndsAtDrop;
            stixel.x = min(ground_range(view, PASS_IMAGE(codes), grid, column, drop_row, kNearEdge),
                           stixel.x);
            stixel.foot_row = stixel.top_row = drop_row;
            *cell = min((int)(stixel.x * grid.steps_per_metre) >> grid.range_shift, grid.cells - 1);
        } else {
            describe_obstacle(&stixel, view, outline, grid, column, *cell);
        }
        last_row = stixel.foot_row;
        if (drop_row < 0 && shows_skirt(view, PASS_IMAGE(codes), grid, column, stixel.x)) {
            last_row = ground_row(view, column, max(stixel.x - grid.min_height, 0.0f));
        }
    }
    describe_free_run(&stixel, view, PASS_IMAGE(codes), grid, column, last_row);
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
            stixel.near_row = find_ground(PASS_IMAGE(codes), column, bottom, row, kUp);
        }
        stixel.foot_row = clamp(stixel.foot_row, 0, view->projection.height - 1);
        stixel.top_row = clamp(stixel.top_row, 0, stixel.foot_row);
    }
    return stixel;
}

INLINE void write_summary(Stixel stixel, int cell, struct GridSettings grid, int column,
                          IMAGE(int, summary)) {
    // A cell is free if its middle is.
    const float cells_per_metre = exact_divide(1, grid.cell_size);
    ROW(summary, kNearRow)[column] = stixel.near_row;
    ROW(summary, kFarRow)[column] = stixel.far_row;
    ROW(summary, kFirstFreeCell)[column] = (int)(stixel.near_range * cells_per_metre + 0.5f);
    const int free_end = min((int)(stixel.free_range * cells_per_metre + 0.5f), cell);
    ROW(summary, kLastFreeCell)[column] = free_end - 1;
    ROW(summary, kStopCell)[column] = cell;
}

// Shortens every beam that the column's end lies on.
INLINE void add_to_scan(const View* view, Stixel stixel, global int* scan) {
    const float half_width =
        0.5f * range_line(view, stixel.x, 0).depth * view->projection.inverse_fx;
    const int first = beam_at(bearing_in_turns(stixel.x, stixel.y - half_width));
    const int last = beam_at(bearing_in_turns(stixel.x, stixel.y + half_width));
    const float range = exact_sqrt(stixel.x * stixel.x + stixel.y * stixel.y);
    for (int beam = first; beam <= last; ++beam) {
        atomic_min(scan + beam, stixel.ending == kEndsOpen ? kNothingInRange : as_int(range));
    }
}

// One sub-group for each column of `summary`, which is padded to whole blocks.
GROUP_KERNEL void describe_columns(global const Ground* ground, struct Projection projection,
                                   global const float2* rays, global const float2* lens_shifts,
                                   global const float2* surface, IMAGE(const ushort, codes),
                                   struct GridSettings grid, global const int* stops,
                                   global Stixel* stixels, IMAGE(int, summary), BUFFER(int, scan)) {
    const int column = get_global_id(0) / kSubGroupMembers;
    if (column / kLanes > (projection.width - 1) / kLanes) {
        return;
    }
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    Stixel stixel = {kEndsUnknown, -1, -1, -1, -1, 0, 0, 0, 0, 0};
    int cell = grid.cells;
    if (column < projection.width && view.has_frame) {
        cell = stop_with_skirt(&view, PASS_IMAGE(codes), grid, stops, column);
        stixel = describe_column(&view, PASS_IMAGE(codes), grid, column, &cell);
    }
    if (subgroup_member() == 0) {
        write_summary(stixel, cell, grid, column, PASS_IMAGE(summary));
        if (column < projection.width) {
            stixels[column] = stixel;
        }
        if (stixel.ending != kEndsUnknown) {
            add_to_scan(&view, stixel, ELEMENTS(scan));
        }
    }
}
