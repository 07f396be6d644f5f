// Joins the sides of polylines into straight segments. Each end of a side picks the best end that
// continues it, and sides that pick each other form a row. A work-item takes one side or one end,
// and that of a row's lowest side walks the whole row, fitting lines as it goes.
//
// Side i leaves vertex i, and its ends are numbered 2 * i and 2 * i + 1.

#include "common/plane.h"
#include "image/chains/constants.h"
#include "image/chains/path.h"
#include "image/segments/segment.h"

// Shorter sides have no direction to speak of. In pixels, like the next three.
constant float kMinSideLength = 5.0f;
// How far the ends of the sides may lie from the line that they are joined into.
constant float kMaxDeviation = 1.2f;
// Vertices at intersections overshoot, so two sides may overlap by this much.
constant float kMaxOverlap = 2.0f;
// How far a side's end may lie beside the line of the side that it continues.
constant float kMaxOffset = 3.0f;
// Sides that differ by more than about 9 degrees are not joined.
constant float kMinCosine = 0.9887f;
// Among the ends that fit, one pixel of deviation counts like this many of gap.
constant float kDeviationCost = 8.0f;
// The contrast of a side is the mean of at most about this many of its points.
enum { kContrastSamples = 16 };

typedef struct __attribute__((aligned(16))) {
    float2 ends[2];
    float length; // 0 for a side that takes no part
    float contrast;
    float polarity; // the contrast, negative if the lighter side is on the left
} Side;

// Each cell of the grid has a linked list of the ends in it.
INLINE int2 cell_of(int2 grid, float2 position) {
    return convert_int2(
        clamp(position * (1.0f / kCellSize), (float2)(0), convert_float2(grid - 1)));
}

INLINE void measure_contrast(Side* side, global const float4* points, Path chain, int start,
                             int steps) {
    const float2 across = right_of(side->ends[1] - side->ends[0]);
    const int stride = 1 + steps / kContrastSamples;
    float2 sums = 0;
    int samples = 0;
    for (int step = stride / 2; step < steps; step += stride, ++samples) {
        const float2 gradient = points[wrap(chain, start + step)].zw;
        const float contrast = squared(gradient) > 0 ? exact_dot2(gradient, across) : side->length;
        sums += (float2)(fabs(contrast), contrast);
    }
    sums *= exact_divide(1, samples * side->length);
    side->contrast = sums.x;
    side->polarity = sums.y;
}

kernel void list_sides(global const float4* points, global const Path* chains,
                       global const Path* paths, int path_count, global const float2* vertices,
                       global const int* starts, uint count, int2 grid, global Side* sides,
                       global int* cell_heads, global int* next_in_cell, global float4* rays) {
    const uint index = item_index();
    if (index >= count) {
        return;
    }
    const int path = find_path(paths, path_count, index);
    const int next = next_in(paths[path], index);
    Side side = {{vertices[index], vertices[next < 0 ? index : next]}, 0, 0, 0};
    const float length = exact_sqrt(squared(side.ends[1] - side.ends[0]));
    if (length >= kMinSideLength) {
        side.length = length;
        measure_contrast(&side, points, chains[path], starts[index],
                         steps_between(chains[path], starts[index], starts[next]));
        for (int end = 0; end < 2; ++end) {
            const float2 outward = (side.ends[end] - side.ends[1 - end]) * exact_divide(1, length);
            rays[2 * index + end] = (float4)(side.ends[end], outward);
            const int2 cell = cell_of(grid, side.ends[end]);
            next_in_cell[2 * index + end] =
                atomic_xchg(cell_heads + cell.y * grid.x + cell.x, 2 * index + end);
        }
    }
    sides[index] = side;
}

// The moments of sides as rods of even weight, about a nearby origin.
typedef struct {
    float2 origin;
    float length;
    float2 first;
    float3 second; // xx, yy, xy
} Moments;

INLINE Moments add_side(Moments moments, Side side) {
    const float2 middle = 0.5f * (side.ends[0] + side.ends[1]) - moments.origin;
    const float2 extent = side.ends[1] - side.ends[0];
    moments.length += side.length;
    moments.first += side.length * middle;
    moments.second +=
        side.length * (middle.xyx * middle.xyy + extent.xyx * extent.xyy * (1.0f / 12));
    return moments;
}

INLINE Moments moments_of(Side side) {
    return add_side((Moments){side.ends[0], 0, 0, 0}, side);
}

// The least-squares line, through the centre and with a direction of length 1.
INLINE Chord fit_line(Moments moments) {
    const float share = exact_divide(1, moments.length);
    const float2 mean = moments.first * share;
    const float3 spread = moments.second * share - mean.xyx * mean.xyy;
    // A thin rod's spread has one direction only, which its larger column gives.
    const float2 direction = spread.x >= spread.y ? spread.xz : spread.zy;
    return (Chord){moments.origin + mean,
                   direction * exact_divide(1, exact_sqrt(squared(direction))), 1};
}

INLINE float deviation(Chord line, float2 a, float2 b) {
    return max(fabs(cross2(line.direction, a - line.from)),
               fabs(cross2(line.direction, b - line.from)));
}

INLINE float2 end_position(global const Side* sides, int end) {
    return sides[end / 2].ends[end % 2];
}

// Whether two ends face each other closely enough. A ray is an end and its outward direction.
INLINE bool are_facing(float4 ray, float4 other, float max_gap) {
    const float2 gap = other.xy - ray.xy;
    const bool opposed = exact_dot2(ray.zw, other.zw) <= -kMinCosine;
    const bool near = squared(gap) <= max_gap * max_gap;
    const bool ahead = exact_dot2(ray.zw, gap) >= -kMaxOverlap;
    const bool in_line = fabs(cross2(ray.zw, gap)) <= kMaxOffset;
    return opposed & near & ahead & in_line;
}

// The cost of joining two sides across a gap, or infinity if they are not in line.
INLINE float join_cost(Side side, Side other, float2 gap) {
    const Chord line = fit_line(add_side(moments_of(side), other));
    const float worst = max(deviation(line, side.ends[0], side.ends[1]),
                            deviation(line, other.ends[0], other.ends[1]));
    return worst <= kMaxDeviation ? exact_sqrt(squared(gap)) + kDeviationCost * worst : INFINITY;
}

// For `count` ends from `first` on.
kernel void choose_partners(int first, global const Side* sides, global const float4* rays,
                            int count, float max_gap, int2 grid, global const int* cell_heads,
                            global const int* next_in_cell, global int* partners) {
    if (item_index() >= count) {
        return;
    }
    const int end = first + item_index();
    partners[end] = -1;
    if (sides[end / 2].length == 0) {
        return;
    }
    const float4 ray = rays[end];
    const float2 middle = ray.xy + ray.zw * (0.5f * (max_gap - kMaxOverlap));
    const float2 reach =
        fabs(ray.zw) * (0.5f * (max_gap + kMaxOverlap)) + fabs(ray.wz) * kMaxOffset;
    const int2 low = cell_of(grid, middle - reach);
    const int2 high = cell_of(grid, middle + reach);
    int best = -1;
    float least = INFINITY;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            for (int other = cell_heads[y * grid.x + x]; other >= 0; other = next_in_cell[other]) {
                if (!are_facing(ray, rays[other], max_gap)) {
                    continue;
                }
                const float cost =
                    join_cost(sides[end / 2], sides[other / 2], rays[other].xy - ray.xy);
                if (cost < least || (cost == least && other < best)) {
                    least = cost;
                    best = other;
                }
            }
        }
    }
    partners[end] = best;
}

// From the end by which a row leaves one side to that by which it leaves the next, or -1.
INLINE int next_exit(global const int* partners, int end) {
    const int partner = partners[end];
    return partner >= 0 && partners[partner] == end ? partner ^ 1 : -1;
}

// Whether the row that leaves `side` by its second end runs on far and leaves its line.
INLINE bool winds_on(global const Side* sides, global const int* partners, int side) {
    int middle = -1;
    int exit = 2 * side + 1;
    for (int step = 1; step <= kRowCutInterval && exit >= 0; ++step) {
        exit = next_exit(partners, exit);
        middle = step == kRowCutInterval / 2 ? exit : middle;
    }
    return exit >= 0 && !is_near(make_chord(sides[side].ends[1], end_position(sides, exit)),
                                 end_position(sides, middle), 2 * kMaxDeviation);
}

// A row along a spiral could hold every side, and one work-item walks it. So each block of sides
// picks one by a hash, and lists the end after which its row is to be cut, or -1.
kernel void find_row_cuts(global const Side* sides, uint blocks, global const int* partners,
                          global int* cuts) {
    const uint block = item_index();
    if (block < blocks) {
        const int side = hashed_pick(block, kRowCutInterval);
        cuts[block] = winds_on(sides, partners, side) ? 2 * side + 1 : -1;
    }
}

kernel void cut_rows(global const int* cuts, uint blocks, global int* partners) {
    if (item_index() < blocks && cuts[item_index()] >= 0) {
        partners[cuts[item_index()]] = -1;
    }
}

// A row is walked by its lowest side. Returns the end by which the walk leaves the row's first
// side, or -1 to any other side. Going both ways in turn finds a lower side in n log n in all.
INLINE int find_row_start(global const int* partners, int side) {
    int start = 2 * side + 1;
    int back = next_exit(partners, 2 * side);
    int ahead = next_exit(partners, 2 * side + 1);
    while (back >= 0 || ahead >= 0) {
        if ((back >= 0 && back / 2 < side) || (ahead >= 0 && ahead / 2 < side)) {
            return -1;
        }
        if (back == 2 * side) {
            return 2 * side + 1; // a ring
        }
        start = back >= 0 ? back ^ 1 : start;
        back = back >= 0 ? next_exit(partners, back) : -1;
        ahead = ahead >= 0 ? next_exit(partners, ahead) : -1;
    }
    return start;
}

// The sides of a row that have been joined so far.
typedef struct {
    Moments moments;
    Chord line;
    float2 from;
    float2 to;
    float2 contrast; // and polarity, each times length
    int first_side;
} Joined;

INLINE float2 contrast_sums(Side side, int exit) {
    return side.length * (float2)(side.contrast, exit % 2 ? side.polarity : -side.polarity);
}

INLINE Joined begin_segment(global const Side* sides, int exit) {
    const Side side = sides[exit / 2];
    const Moments moments = moments_of(side);
    return (Joined){moments,
                    fit_line(moments),
                    end_position(sides, exit ^ 1),
                    end_position(sides, exit),
                    contrast_sums(side, exit),
                    exit / 2};
}

INLINE bool extend_segment(Joined* joined, global const Side* sides, int exit,
                           float max_gap_share) {
    const Side side = sides[exit / 2];
    const Moments moments = add_side(joined->moments, side);
    const Chord line = fit_line(moments);
    const float span = moments.length * (1 + max_gap_share);
    if (squared(end_position(sides, exit) - joined->from) > span * span ||
        max(deviation(line, joined->from, joined->to),
            deviation(line, side.ends[0], side.ends[1])) > kMaxDeviation) {
        return false;
    }
    joined->moments = moments;
    joined->line = line;
    joined->to = end_position(sides, exit);
    joined->contrast += contrast_sums(side, exit);
    return true;
}

INLINE float2 project(Chord line, float2 point) {
    return line.from + line.direction * exact_dot2(point - line.from, line.direction);
}

INLINE void finish_segment(Joined joined, float min_length, global Segment* segments,
                           global uint* kept) {
    const bool reversed = joined.contrast.y < 0;
    const float2 from = project(joined.line, reversed ? joined.to : joined.from);
    const float2 to = project(joined.line, reversed ? joined.from : joined.to);
    const float length = exact_sqrt(squared(to - from));
    const float strength = exact_divide(joined.contrast.x, max(length, joined.moments.length));
    segments[joined.first_side] = (Segment){from.x, from.y, to.x, to.y, strength};
    kept[joined.first_side] = length >= min_length;
}

// Writes each segment in the place of its first side.
kernel void join_sides(global const Side* sides, uint count, global const int* partners,
                       float max_gap_share, float min_length, global Segment* segments,
                       global uint* kept) {
    const uint side = item_index();
    if (side >= count) {
        return;
    }
    if (sides[side].length == 0) {
        kept[side] = 0;
        return;
    }
    const int start = find_row_start(partners, side);
    if (start < 0) {
        return;
    }
    Joined joined = begin_segment(sides, start);
    for (int exit = next_exit(partners, start); exit >= 0 && exit != start;
         exit = next_exit(partners, exit)) {
        if (extend_segment(&joined, sides, exit, max_gap_share)) {
            kept[exit / 2] = 0;
        } else {
            finish_segment(joined, min_length, segments, kept);
            joined = begin_segment(sides, exit);
        }
    }
    finish_segment(joined, min_length, segments, kept);
}

kernel void gather_segments(global const Segment* all, global const int* chosen, uint count,
                            global Segment* segments) {
    if (item_index() < count) {
        segments[item_index()] = all[chosen[item_index()]];
    }
}
