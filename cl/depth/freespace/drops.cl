// Decides which of the pixels beneath the ground show a drop, and counts those into the polar grid.
// A sub-group takes one column, and judges each run of such pixels as a whole.
//
// Whatever shows through a real hole lies no farther off than the hole's far rim. What lies under
// ground that is itself in view is a reflection or a false match.

#include "depth/freespace/column.h"
#include "depth/freespace/results.h"
#include "depth/maps/depth.h"

enum {
    kBeneathClasses = 1 << kSunken | 1 << kDrop,
    kOtherClasses = 1 << kGround | 1 << kOverhead | 1 << kStanding | 1 << kHanging,
};

// Two ranges are the same within this many standard deviations, plus this share.
constant float kRimSigmas = 4.0f;
constant float kRimShare = 0.02f;

typedef struct {
    int bottom, top; // rows
    int start;       // the row of the ground in front, or else the end of the run before
    int rim_steps;   // the range of the ground behind, or -1
    int margin;      // in steps of range
    float lift;      // of the ground in front
} Run;

typedef struct {
    int pixels, deep, beyond_rim;
} Counts;

// The run that starts at `bottom` and ends by `last`. It looks no lower than the one `before` it.
INLINE Run run_from(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                    int column, int bottom, int last, Run before) {
    const int rim_row = find_row(PASS_IMAGE(codes), column, bottom, 0, kUp, kOtherClasses, 0);
    const int rim = rim_row >= 0 ? ROW(codes, rim_row)[column] : 0;
    const float rim_range = exact_divide(range_steps_of(rim), grid.steps_per_metre);
    const float margin = (kRimSigmas * grid.noise * rim_range + kRimShare) * range_steps_of(rim);
    const int top = find_row(PASS_IMAGE(codes), column, max(rim_row + 1, last), bottom, kDown,
                             kBeneathClasses, 0);
    const int near_row = find_ground(PASS_IMAGE(codes), column, bottom, before.top - 1, kDown);
    const float lift = near_row >= 0
                           ? lift_at_pixel(view, PASS_IMAGE(codes), grid, column, near_row)
                           : before.lift;
    const Run run = {bottom,
                     top,
                     near_row >= 0 ? near_row : before.top - 1,
                     class_of(rim) == kGround ? range_steps_of(rim) : -1,
                     min(margin, 1e6f),
                     lift};
    return run;
}

INLINE Counts count_run(IMAGE(const ushort, codes), int column, Run run) {
    uint pixels = 0, deep = 0, beyond_rim = 0;
    for (int row = run.bottom - subgroup_member(); row >= run.top; row -= kSubGroupMembers) {
        const int code = ROW(codes, row)[column];
        pixels += class_of(code) != kNothing;
        deep += class_of(code) == kDrop;
        beyond_rim += class_of(code) != kNothing && run.rim_steps >= 0 &&
                      range_steps_of(code) > run.rim_steps + run.margin;
    }
    const Counts counts = {subgroup_reduce_add(pixels), subgroup_reduce_add(deep),
                           subgroup_reduce_add(beyond_rim)};
    return counts;
}

// Whether the run is the far wall of a gap, whose foot is hidden and may lie any way down.
INLINE bool is_far_wall(const View* view, IMAGE(const ushort, codes), struct GridSettings grid,
                        int column, Run run) {
    const int steps = range_steps_of(ROW(codes, run.bottom)[column]);
    const float range = exact_divide(steps, grid.steps_per_metre);
    const float crossing = level_range(view, column, run.bottom, 0, run.lift);
    const float fall = exact_divide(range - crossing, crossing) * (view->height - run.lift);
    const bool is_deep =
        fall > max(0.5f * grid.min_drop, kDropSigmas * grid.noise * view->height * range);
    // This order, because POCL 6 aborts if the ray is used in one branch alone.
    return is_deep && run.rim_steps >= 0 && steps >= run.rim_steps - run.margin;
}

// The columns to each side that are asked, and how far apart.
enum { kMatchedReach = 2, kMatchedStep = 6 };

// A matcher loses pixels all around a false patch. It sees a real edge and what lies behind.
INLINE bool is_well_matched(DepthMap map, int column, Run run) {
    uint missing = 0;
    for (int row = run.start - subgroup_member(); row >= run.top; row -= kSubGroupMembers) {
#pragma unroll
        for (int i = -kMatchedReach; i <= kMatchedReach; ++i) {
            missing += decoded_at(map, clamp(column + i * kMatchedStep, 0, map.format.width - 1),
                                  row) == 0;
        }
    }
    return 8 * subgroup_reduce_add(missing) <=
           (uint)((2 * kMatchedReach + 1) * (run.start - run.top + 1));
}

enum { kFalse, kUndercut, kReal };

INLINE int judge_run(const View* view, DepthMap map, IMAGE(const ushort, codes),
                     struct GridSettings grid, int column, Run run, Counts counts) {
    if (grid.is_matched &&
        (2 * counts.deep <= counts.pixels || !is_well_matched(map, column, run))) {
        return kFalse;
    }
    if (2 * counts.beyond_rim > counts.pixels) {
        return counts.deep >= kMinSupport ? kUndercut : kFalse;
    }
    const bool is_gap = is_far_wall(view, PASS_IMAGE(codes), grid, column, run);
    return is_gap || (counts.deep > 0 && counts.pixels > 1) ? kReal : kFalse;
}

// An undercut run may yet be a gap in a thin floor. It counts with one pixel in so many, at its
// near edge, so that it blocks only where it is large.
enum { kUndercutDiscount = 2 };

// How many pixels of evidence `row` gives. Even a narrow gap gives enough for its column.
INLINE int evidence_of(int row, Run run, Counts counts, int verdict) {
    const int others = verdict == kReal ? counts.pixels - 1 : 0;
    const int own = verdict == kUndercut ? counts.pixels / kUndercutDiscount : 1;
    const int at_edge = max(own, kMinSupport - others);
    return verdict == kFalse ? 0 : row == run.bottom ? at_edge : verdict == kReal;
}

// A drop counts where its ray passes the level of the ground in front.
INLINE void settle_run(const View* view, struct GridSettings grid, int column, Run run,
                       Counts counts, int verdict, IMAGE(ushort, codes), IMAGE(uchar, mask),
                       IMAGE(uint, evidence)) {
    const int all_steps = grid.cells << grid.range_shift;
    for (int row = run.bottom - subgroup_member(); row >= run.top; row -= kSubGroupMembers) {
        const int code = ROW(codes, row)[column];
        if (class_of(code) == kNothing) {
            continue;
        }
        const float steps = level_range(view, column, row, 0, run.lift) * grid.steps_per_metre;
        const int pixels = steps < all_steps ? evidence_of(row, run, counts, verdict) : 0;
        const bool is_ground =
            class_of(code) == kSunken && verdict == kFalse && 2 * counts.deep < counts.pixels;
        if (pixels > 0) {
            add_evidence(ROW(evidence, (int)steps >> grid.range_shift) + column, kHangingShift,
                         pixels, view->projection.height > kSafeSide);
        }
        const int settled =
            pixels > 0 ? kDrop << kRangeBits | (int)steps
                       : (is_ground ? kGround : kSunken) << kRangeBits | range_steps_of(code);
        ROW(codes, row)[column] = settled;
        const int state = pixels > 0 && verdict == kReal ? kOccupied : is_ground ? kFree : kUnknown;
        ROW(mask, row)[column] = state;
    }
}

// One sub-group for each column. `spans` is as classify_pixels leaves it.
GROUP_KERNEL void judge_drops(global const Ground* ground, struct Projection projection,
                              global const float2* rays, global const float2* lens_shifts,
                              global const float2* surface, IMAGE(const uchar, depth),
                              struct DepthFormat format, struct GridSettings grid,
                              global const int2* spans, IMAGE(ushort, codes), IMAGE(uchar, mask),
                              IMAGE(uint, evidence)) {
    const int column = get_global_id(0) / kSubGroupMembers;
    if (column >= projection.width) {
        return;
    }
    const View view = load_view(ground, projection, rays, lens_shifts, surface);
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int2 span = spans[column / kLanes];
    const int last = projection.height - span.y;
    int bottom = span.x - 1;
    Run run = {projection.height, projection.height, 0, -1, 0, 0};
    while (bottom >= last) {
        bottom = find_row(PASS_IMAGE(codes), column, bottom, last, kUp, kBeneathClasses, 0);
        if (bottom < 0) {
            break;
        }
        run = run_from(&view, PASS_IMAGE(codes), grid, column, bottom, last, run);
        const Counts counts = count_run(PASS_IMAGE(codes), column, run);
        const int verdict = judge_run(&view, map, PASS_IMAGE(codes), grid, column, run, counts);
        subgroup_barrier();
        settle_run(&view, grid, column, run, counts, verdict, PASS_IMAGE(codes), PASS_IMAGE(mask),
                   PASS_IMAGE(evidence));
        subgroup_barrier();
        bottom = run.top - 1;
    }
}
