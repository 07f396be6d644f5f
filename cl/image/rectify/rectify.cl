// Resamples a picture through a homography and, optionally, the mesh of a lens or a bent page. A
// work-item takes one pixel of the result, and averages a grid of bilinear samples.
#include "common/arithmetic.h"
#include "common/picture.h"
#include "image/rectangles/types.h"

// The name of a type or built-in function with one lane for each of the picture's channels.
#if PICTURE_CHANNELS == 1
#define PER_CHANNEL(prefix, suffix) prefix##suffix
#elif PICTURE_CHANNELS == 3
#define PER_CHANNEL(prefix, suffix) prefix##3##suffix
#else
#define PER_CHANNEL(prefix, suffix) prefix##4##suffix
#endif

typedef PER_CHANNEL(float, ) Color;

#if PICTURE_BITS == 8
typedef PER_CHANNEL(uchar, ) Pixel;
#elif PICTURE_BITS == 16
typedef PER_CHANNEL(ushort, ) Pixel;
#else
typedef Color Pixel;
#endif

INLINE Pixel round_to_pixel(Color color) {
#if PICTURE_BITS == 8
    return PER_CHANNEL(convert_uchar, _sat)(color + 0.5f);
#elif PICTURE_BITS == 16
    return PER_CHANNEL(convert_ushort, _sat)(color + 0.5f);
#else
    return color;
#endif
}

INLINE Color load_color(global const Channel* row, int x) {
#if PICTURE_CHANNELS == 1
    return row[x];
#else
    return PER_CHANNEL(convert_float, )(PER_CHANNEL(vload, )(x, row));
#endif
}

INLINE void store_color(Color color, global Channel* row, int x) {
#if PICTURE_CHANNELS == 1
    row[x] = round_to_pixel(color);
#else
    PER_CHANNEL(vstore, )(round_to_pixel(color), x, row);
#endif
}

INLINE float2 apply_homography(Homography h, float2 point) {
    const float3 p = (float3)(point, 1);
    const float2 image = (float2)(exact_dot3((float3)(h.m[0], h.m[1], h.m[2]), p),
                                  exact_dot3((float3)(h.m[3], h.m[4], h.m[5]), p));
    return image * exact_divide(1, exact_dot3((float3)(h.m[6], h.m[7], h.m[8]), p));
}

// `mesh` holds the picture's position at each whole point of a square of kLensMeshCells.
INLINE float2 through_mesh(global const float2* mesh, float2 point) {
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
    return (load_color(upper, low.x) * (1 - share.x) + load_color(upper, high.x) * share.x) *
               (1 - share.y) +
           (load_color(lower, low.x) * (1 - share.x) + load_color(lower, high.x) * share.x) *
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
            const float2 point = apply_homography(homography, convert_float2(at) + within);
            sum += interpolate_color(PASS_IMAGE(picture), size,
                                     mesh ? through_mesh(mesh, point) : point);
        }
    }
    store_color(sum * (spacing.x * spacing.y), ROW(result, at.y), at.x);
}
