// Resamples a picture through a homography and, optionally, a lens.
#include "common/arithmetic.h"
#include "common/picture.h"
#include "image/rectangles/types.h"

#if PICTURE_CHANNELS == 1
typedef float Color;
#define LOAD_COLOR(row, x) (float)(row)[x]
#define STORE_COLOR(color, row, x) (row)[x] = TO_CHANNELS(, color)
#else
#define JOIN_NOW(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_NOW(a, b, c)
typedef JOIN(float, PICTURE_CHANNELS, ) Color;
#define LOAD_COLOR(row, x)                                                                         \
    JOIN(convert_float, PICTURE_CHANNELS, )(JOIN(vload, PICTURE_CHANNELS, )(x, row))
#define STORE_COLOR(color, row, x)                                                                 \
    JOIN(vstore, PICTURE_CHANNELS, )(TO_CHANNELS(PICTURE_CHANNELS, color), x, row)
#endif

#define CONVERSION(type, width) convert_##type##width##_sat
#if PICTURE_BITS == 8
#define TO_CHANNELS(width, color) CONVERSION(uchar, width)((color) + 0.5f)
#elif PICTURE_BITS == 16
#define TO_CHANNELS(width, color) CONVERSION(ushort, width)((color) + 0.5f)
#else
#define TO_CHANNELS(width, color) (color)
#endif

INLINE float2 apply(Homography h, float2 point) {
    const float3 p = (float3)(point, 1);
    const float2 image = (float2)(exact_dot3((float3)(h.m[0], h.m[1], h.m[2]), p),
                                  exact_dot3((float3)(h.m[3], h.m[4], h.m[5]), p));
    return image * exact_divide(1, exact_dot3((float3)(h.m[6], h.m[7], h.m[8]), p));
}

// `mesh` holds the picture's position at each whole point of a square of kLensMeshCells.
INLINE float2 through_lens(global const float2* mesh, float2 point) {
    const int2 cell = clamp(convert_int2_sat(point), (int2)0, (int2)(kLensMeshCells - 1));
    const float2 share = point - convert_float2(cell);
    global const float2* upper = mesh + cell.y * (kLensMeshCells + 1) + cell.x;
    global const float2* lower = upper + kLensMeshCells + 1;
    return (upper[0] * (1 - share.x) + upper[1] * share.x) * (1 - share.y) +
           (lower[0] * (1 - share.x) + lower[1] * share.x) * share.y;
}

INLINE Color interpolate_color(PICTURE(picture), int2 size, float2 point) {
    const float2 inside = fmin(fmax(point, (float2)0), convert_float2(size - 1));
    const int2 low = min(convert_int2_sat(inside), size - 1);
    const int2 high = min(low + 1, size - 1);
    const float2 share = inside - convert_float2(low);
    global const Channel* upper = ROW(picture, low.y);
    global const Channel* lower = ROW(picture, high.y);
    return (LOAD_COLOR(upper, low.x) * (1 - share.x) + LOAD_COLOR(upper, high.x) * share.x) *
               (1 - share.y) +
           (LOAD_COLOR(lower, low.x) * (1 - share.x) + LOAD_COLOR(lower, high.x) * share.x) *
               share.y;
}

// `homography` takes the result's pixels to the mesh, or to the picture if `mesh` is null. Each
// pixel is the mean of a grid of `samples`. Fills the rows from `top` up to `end.y`.
kernel void resample(int top, PICTURE(picture), int2 size, Homography homography,
                     global const float2* mesh, int2 samples, IMAGE(Channel, result), int2 end) {
    const int2 at = (int2)(get_global_id(0), top + get_global_id(1));
    if (at.x >= end.x || at.y >= end.y) {
        return;
    }
    const float2 spacing = (float2)(exact_divide(1, samples.x), exact_divide(1, samples.y));
    Color sum = 0;
    for (int y = 0; y < samples.y; ++y) {
        for (int x = 0; x < samples.x; ++x) {
            const float2 within = ((float2)(x, y) + 0.5f) * spacing - 0.5f;
            const float2 point = apply(homography, convert_float2(at) + within);
            sum += interpolate_color(PASS_IMAGE(picture), size,
                                     mesh ? through_lens(mesh, point) : point);
        }
    }
    STORE_COLOR(sum * (spacing.x * spacing.y), ROW(result, at.y), at.x);
}
