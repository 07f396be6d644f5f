// Tells a drawing's lines from its ground, in three launches: find the darkest and the lightest
// grey, count the pixels that are lighter than halfway between them, and mark the side that has
// fewer. The first two give each work-item a run of one row, and join the runs with atomics.

#include "common/picture.h"

// What the launches learn about the picture. All three start at zero.
enum {
    kDarkest,    // The complement of the darkest grey's bits, so that it too is a maximum.
    kLightest,   // The bits of the lightest grey. Floats that are not negative order as their bits.
    kLightPixels // How many pixels are lighter than halfway.
};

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

INLINE float halfway(global const uint* summary) {
    return 0.5f * (as_float(~summary[kDarkest]) + as_float(summary[kLightest]));
}

kernel void find_grey_range(PICTURE(picture), int2 size, int run_length, global uint* summary) {
    const int run = get_global_id(0);
    const int y = get_global_id(1);
    if (run > (size.x - 1) / run_length || y >= size.y) {
        return;
    }
    const int first = run * run_length;
    const int count = min(run_length, size.x - first);
    uint darkest = UINT_MAX;
    uint lightest = 0;
    for (int i = 0; i < count; ++i) {
        const uint grey = as_uint(grey_at(ROW(picture, y), first + i));
        darkest = min(darkest, grey);
        lightest = max(lightest, grey);
    }
    atomic_max(summary + kDarkest, ~darkest);
    atomic_max(summary + kLightest, lightest);
}

kernel void count_light_pixels(PICTURE(picture), int2 size, int run_length, global uint* summary) {
    const int run = get_global_id(0);
    const int y = get_global_id(1);
    if (run > (size.x - 1) / run_length || y >= size.y) {
        return;
    }
    const int first = run * run_length;
    const int count = min(run_length, size.x - first);
    const float threshold = halfway(summary);
    uint light = 0;
    for (int i = 0; i < count; ++i) {
        light += grey_at(ROW(picture, y), first + i) > threshold;
    }
    atomic_add(summary + kLightPixels, light);
}

kernel void mark_lines(PICTURE(picture), int2 size, global const uint* summary,
                       IMAGE(uchar, lines)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const bool ground_is_light = 2 * summary[kLightPixels] > (uint)(size.x * size.y);
        const bool is_light = grey_at(ROW(picture, y), x) > halfway(summary);
        ROW(lines, y)[x] = is_light != ground_is_light ? 255 : 0;
    }
}
