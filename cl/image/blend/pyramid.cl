// Multiband blending (Burt and Adelson, 1983), with one work-item for each pixel of a level.
//
// A level of a layer holds a colour with its coverage in w, and a mask. Each coarser colour is the
// mean of covered pixels only, so a layer's edge never darkens it. A level of the canvas holds the
// sum of the layers' bands times their masks, with the sum of the masks in w.

#include "common/arithmetic.h"
#include "image/blend/patch.h"

// The column of the level for `x`, which is at most two past either edge; else -1.
INLINE int level_column(const struct Patch patch, int x) {
    if ((uint)x < (uint)patch.level_width) {
        return x;
    }
    return patch.closed ? (x + 2 * patch.level_width) % patch.level_width : -1;
}

// Where the patch keeps a pixel of its level, or -1.
INLINE int place_of(const struct Patch patch, int x, int y) {
    const int column = x - patch.x + (x < patch.x ? patch.level_width : 0);
    const int row = y - patch.y;
    const bool inside = x >= 0 && column < patch.width && (uint)row < (uint)patch.height;
    return inside ? row * patch.width + column : -1;
}

// The pixel of its level that the work-item stands for. False if it is outside the patch.
INLINE bool find_pixel(const struct Patch patch, int2* pixel) {
    const int x = patch.x + get_global_id(0);
    *pixel = (int2)(x < patch.level_width ? x : x - patch.level_width, patch.y + get_global_id(1));
    return get_global_id(0) < patch.width && get_global_id(1) < patch.height;
}

// The filter 1 4 6 4 1, in sixteenths.
INLINE float tap(int offset) {
    return offset == 0 ? 0.375f : abs(offset) == 1 ? 0.25f : 0.0625f;
}

INLINE float4 normalized(float4 sum) {
    return (float4)(sum.xyz * (sum.w > 0 ? exact_divide(1, sum.w) : 0), sum.w);
}

kernel void halve(struct Patch fine, global const float4* restrict fine_colors,
                  global const float* restrict fine_masks, struct Patch coarse,
                  global float4* restrict colors, global float* restrict masks) {
    int2 pixel;
    if (!find_pixel(coarse, &pixel)) {
        return;
    }
    float4 color = 0;
    float mask = 0;
    for (int dx = -2; dx <= 2; ++dx) {
        const int x = level_column(fine, 2 * pixel.x + dx);
        for (int dy = -2; dy <= 2; ++dy) {
            const int place = place_of(fine, x, 2 * pixel.y + dy);
            if (place >= 0) {
                const float4 source = fine_colors[place];
                color += (float4)(source.xyz, 1) * (tap(dx) * tap(dy) * source.w);
                mask += tap(dx) * tap(dy) * fine_masks[place];
            }
        }
    }
    const int place = place_of(coarse, pixel.x, pixel.y);
    colors[place] = normalized(color);
    masks[place] = mask;
}

// The coarser level's colour at a pixel of the finer one. If that pixel is covered, so are all
// those read here: it went into each of them.
INLINE float3 upsampled(const struct Patch coarse, global const float4* colors, int2 pixel) {
    float3 sum = 0;
    for (int dx = -2 + (pixel.x & 1); dx <= 2; dx += 2) {
        const int column = level_column(coarse, (pixel.x + dx) / 2);
        const int x = column >= 0 ? column : pixel.x / 2;
        for (int dy = -2 + (pixel.y & 1); dy <= 2; dy += 2) {
            const int y = clamp((pixel.y + dy) / 2, 0, coarse.level_height - 1);
            sum += colors[place_of(coarse, x, y)].xyz * (4 * tap(dx) * tap(dy));
        }
    }
    return sum;
}

// Adds a layer's band to the canvas's level. `coarse_colors` is null for the coarsest.
kernel void add_band(struct Patch patch, global const float4* restrict colors,
                     global const float* restrict masks, struct Patch coarse,
                     global const float4* restrict coarse_colors, global float4* restrict sums) {
    int2 pixel;
    if (!find_pixel(patch, &pixel)) {
        return;
    }
    const int place = place_of(patch, pixel.x, pixel.y);
    if (masks[place] > 0) {
        const float3 base = coarse_colors ? upsampled(coarse, coarse_colors, pixel) : (float3)0;
        sums[pixel.y * patch.level_width + pixel.x] +=
            (float4)(colors[place].xyz - base, 1) * masks[place];
    }
}

// Turns the sums of a whole level into colours. `coarse_colors` is null for the coarsest.
kernel void collapse(struct Patch level, struct Patch coarse,
                     global const float4* restrict coarse_colors, global float4* restrict sums) {
    int2 pixel;
    if (!find_pixel(level, &pixel)) {
        return;
    }
    global float4* sum = sums + place_of(level, pixel.x, pixel.y);
    if (sum->w > 0) {
        const float3 base = coarse_colors ? upsampled(coarse, coarse_colors, pixel) : (float3)0;
        *sum = normalized(*sum) + (float4)(base, 0);
    }
}
