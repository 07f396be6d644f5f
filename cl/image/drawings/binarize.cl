// Tells a drawing's lines from its ground. Three launches find the ground in a grid of cells, by a
// morphological closing that wipes out the strokes and keeps the edges of shadows. The fourth
// counts the pixels above the one threshold that serves an even ground, and the last marks the ink.

#include "common/arithmetic.h"
#include "common/picture.h"

// As InkThreshold::Rule.
enum { kAuto, kAdaptive, kFixed };

// What the launches learn about the picture. All start at zero.
enum {
    kDarkest,  // The complement of the darkest grey's bits, so that it too is a maximum.
    kLightest, // The bits of the lightest grey. Floats that are not negative order as their bits.
    kLightPixels, // How many pixels are lighter than the one threshold.
    kLightVotes, // Signed. Positive if cells are nearer to the lightest around than to the darkest.
    kNoise,      // The sum of the cells' noise, in sixteenths of an 8-bit level.
    kDimCells,   // How many have a ground in the middle half of the picture's range.
};

// The closing reaches this many cells each way, so a stroke may be twice as wide.
enum { kGroundReach = 3 };
// The ground is uneven if one cell in so many is dim.
enum { kCellsPerDimCell = 50 };
// Ink differs from its ground by this share of the ground and of the picture's range, by a share of
// the deepest ink nearby, which leaves out halftones, and by so many times the noise.
constant float kLeastInkShare = 0.1f;
constant float kLeastShareOfDeepest = 0.25f;
constant float kLeastInkOverNoise = 4.5f;
// Neighbours that differ by more 8-bit levels than this lie on an edge.
constant float kMostNoise = 12.0f;

// An 8-bit level, in the picture's own.
constant float kLevel = PICTURE_BITS == 32 ? 1.0f / 255 : (PICTURE_BITS == 16 ? 257.0f : 1.0f);

// A float channel outside 0..1 is clamped, and NaN is 0.
INLINE float level_of(Channel value) {
#if PICTURE_BITS == 32
    return value > 0 ? fmin(value, 1.0f) : 0.0f;
#else
    return value;
#endif
}

// The mean of the colour channels. That of whole numbers is rounded to one.
INLINE float grey_at(global const Channel* row, int x) {
    global const Channel* pixel = row + (size_t)x * PICTURE_CHANNELS;
#if PICTURE_CHANNELS == 1
    return level_of(pixel[0]);
#elif PICTURE_BITS == 32
    const float third = 1.0f / 3;
    return third * level_of(pixel[2 - PICTURE_RED]) + third * level_of(pixel[1]) +
           third * level_of(pixel[PICTURE_RED]);
#else
    return (pixel[0] + pixel[1] + pixel[2] + 1) / 3;
#endif
}

INLINE float2 grey_range(global const uint* summary) {
    return (float2)(as_float(~summary[kDarkest]), as_float(summary[kLightest]));
}

INLINE float one_threshold(int rule, float level, global const uint* summary) {
    const float2 range = grey_range(summary);
    return rule == kFixed ? level * kLevel : 0.5f * (range.x + range.y);
}

INLINE bool has_light_ground(global const uint* summary) {
    return as_int(summary[kLightVotes]) >= 0;
}

// Each cell gets its mean, its lightest grey, and the negatives of its mean and its darkest, so
// that one maximum finds the extremes of all four.
kernel void measure_cells(PICTURE(picture), int2 size, int cell, int2 grid, global float4* cells,
                          global uint* summary) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= grid.x || at.y >= grid.y) {
        return;
    }
    const int2 first = at * cell;
    const int2 extent = min(size - first, (int2)(cell));
    uint darkest = UINT_MAX;
    uint lightest = 0;
    float sum = 0;
    float roughness = 0;
    for (int y = first.y; y < first.y + extent.y; ++y) {
        float before = grey_at(ROW(picture, y), max(first.x - 1, 0));
        for (int x = first.x; x < first.x + extent.x; ++x) {
            const float grey = grey_at(ROW(picture, y), x);
            darkest = min(darkest, as_uint(grey));
            lightest = max(lightest, as_uint(grey));
            sum += grey;
            roughness += min(fabs(grey - before), kMostNoise * kLevel);
            before = grey;
        }
    }
    const float mean = exact_divide(sum, extent.x * extent.y);
    cells[at.y * grid.x + at.x] = (float4)(mean, as_float(lightest), -mean, -as_float(darkest));
    atomic_max(summary + kDarkest, ~darkest);
    atomic_max(summary + kLightest, lightest);
    atomic_add(summary + kNoise, (uint)exact_divide(16 * roughness, kLevel * extent.x * extent.y));
}

kernel void spread_extremes(global const float4* cells, int2 grid, global float4* extremes,
                            global uint* summary) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= grid.x || at.y >= grid.y) {
        return;
    }
    const float4 own = cells[at.y * grid.x + at.x];
    float4 most = own;
    for (int y = max(at.y - kGroundReach, 0); y <= min(at.y + kGroundReach, grid.y - 1); ++y) {
        for (int x = max(at.x - kGroundReach, 0); x <= min(at.x + kGroundReach, grid.x - 1); ++x) {
            most = max(most, cells[y * grid.x + x]);
        }
    }
    extremes[at.y * grid.x + at.x] = most;
    atomic_add(summary + kLightVotes,
               as_uint((int)exact_divide(2 * own.x - most.y + most.w, kLevel)));
}

// Gives each cell its ground, negated if that is dark, and the least depth of ink. The minimum
// reaches a cell farther than the maximum did, so that a cell on the edge of a shadow gets the
// shadow's ground.
kernel void find_grounds(global const float4* extremes, int2 grid, global float2* grounds,
                         global uint* summary) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= grid.x || at.y >= grid.y) {
        return;
    }
    const int reach = kGroundReach + 1;
    const float4 own = extremes[at.y * grid.x + at.x];
    float4 least = own;
    for (int y = max(at.y - reach, 0); y <= min(at.y + reach, grid.y - 1); ++y) {
        for (int x = max(at.x - reach, 0); x <= min(at.x + reach, grid.x - 1); ++x) {
            least = min(least, extremes[y * grid.x + x]);
        }
    }
    const bool is_light = has_light_ground(summary);
    const float2 range = grey_range(summary);
    const float ground = is_light ? least.x : least.z;
    const float deepest = ground + (is_light ? own.w : own.y);
    const float noise = exact_divide(summary[kNoise] * kLevel, 16.0f * grid.x * grid.y);
    const float least_depth = max(
        max(kLeastInkOverNoise * noise, 2 * kLevel),
        max(kLeastInkShare * max(fabs(ground), range.y - range.x), kLeastShareOfDeepest * deepest));
    grounds[at.y * grid.x + at.x] = (float2)(ground, least_depth);
    const float purest = is_light ? own.y : -own.w;
    if (4 * fabs(purest - 0.5f * (range.x + range.y)) < range.y - range.x) {
        atomic_inc(summary + kDimCells);
    }
}

// A work-item takes a run of one row.
kernel void count_light_pixels(PICTURE(picture), int2 size, int run_length, int rule, float level,
                               global uint* summary) {
    const int run = get_global_id(0);
    const int y = get_global_id(1);
    if (run > (size.x - 1) / run_length || y >= size.y) {
        return;
    }
    const int first = run * run_length;
    const int count = min(run_length, size.x - first);
    const float threshold = one_threshold(rule, level, summary);
    uint light = 0;
    for (int i = 0; i < count; ++i) {
        light += grey_at(ROW(picture, y), first + i) > threshold;
    }
    atomic_add(summary + kLightPixels, light);
}

// Whether a pixel is ink against its cell's ground. A speck of noise is not, since the nine pixels
// around must hold as much ink as a thin stroke.
INLINE bool stands_out(PICTURE(picture), int2 size, int2 at, float2 ground, float sign) {
    float ink = 0;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const int2 near = clamp(at + (int2)(i % 3 - 1, i / 3 - 1), (int2)(0), size - 1);
        ink += max(ground.x - sign * grey_at(ROW(picture, near.y), near.x), 0.0f);
    }
    return (ground.x - sign * grey_at(ROW(picture, at.y), at.x) > ground.y) &
           (ink > 3.5f * ground.y);
}

kernel void mark_lines(PICTURE(picture), int2 size, int rule, float level, int cell, int2 grid,
                       global const float2* grounds, global const uint* summary,
                       IMAGE(uchar, lines)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const float grey = grey_at(ROW(picture, y), x);
    const int cells = grid.x * grid.y;
    bool is_ink;
    if (rule == kAdaptive || (rule == kAuto && summary[kDimCells] > cells / kCellsPerDimCell)) {
        is_ink =
            stands_out(PASS_IMAGE(picture), size, (int2)(x, y),
                       grounds[y / cell * grid.x + x / cell], has_light_ground(summary) ? 1 : -1);
    } else {
        const bool ground_is_light = 2 * summary[kLightPixels] > (uint)(size.x * size.y);
        is_ink = (grey > one_threshold(rule, level, summary)) != ground_is_light;
    }
    ROW(lines, y)[x] = is_ink ? 255 : 0;
}
