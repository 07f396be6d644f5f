// Multiband blending (Burt and Adelson, 1983) on all levels but the finest, in the runs of run.h.
//
// A level of a layer holds a colour with its coverage in w, and a mask. Each coarser colour is the
// mean of covered pixels only, so a layer's edge never darkens it. A level of the canvas holds the
// sum of the layers' bands times their masks, with the sum of the masks in w.

#include "image/blend/upsample.h"

typedef struct {
    global const float4* colors;
    global const float* masks;
    int width;
} Level;

INLINE float4 color_at(const Level* level, int column, int row) {
    const float4 color = level->colors[row * level->width + column];
    return (float4)(color.xyz, 1) * color.w;
}

INLINE float mask_at(const Level* level, int column, int row) {
    return level->masks[row * level->width + column];
}

#include "image/blend/halve.h"

kernel void halve(struct Patch fine, global const float4* restrict fine_colors,
                  global const float* restrict fine_masks, struct Patch coarse,
                  global float4* restrict colors, global float* restrict masks) {
    const Level level = {fine_colors, fine_masks, fine.width};
    halve_run(&level, fine, coarse, colors, masks);
}

// Adds a layer's band to the canvas's level. `coarse_colors` is null for the coarsest.
kernel void add_band(struct Patch patch, global const float4* restrict colors,
                     global const float* restrict masks, struct Patch coarse,
                     global const float4* restrict coarse_colors, global float4* restrict sums) {
    const Run run = own_run(patch);
    const int y = patch.y + run.row;
    Upsampler upsampler;
    start_upsampling(coarse, coarse_colors, y, &upsampler);
    for (int column = run.first; column < run.end; ++column) {
        const int place = run.row * patch.width + column;
        if (masks[place] > 0) {
            const int x = level_column(patch, column);
            const float3 base = coarse_colors ? upsampled(&upsampler, x) : (float3)0;
            sums[y * patch.level_width + x] += (float4)(colors[place].xyz - base, 1) * masks[place];
        }
    }
}

// Turns the sums of a whole level into colours. `coarse_colors` is null for the coarsest.
kernel void collapse(struct Patch level, struct Patch coarse,
                     global const float4* restrict coarse_colors, global float4* restrict sums) {
    const Run run = own_run(level);
    Upsampler upsampler;
    start_upsampling(coarse, coarse_colors, run.row, &upsampler);
    for (int x = run.first; x < run.end; ++x) {
        global float4* sum = sums + run.row * level.width + x;
        if (sum->w > 0) {
            const float3 base = coarse_colors ? upsampled(&upsampler, x) : (float3)0;
            *sum = normalized(*sum) + (float4)(base, 0);
        }
    }
}

// Makes a patch of a level the coarser level's colours, with no band of its own. With `masks`, only
// where they are not 0.
kernel void expand(struct Patch patch, global const float* restrict masks, struct Patch coarse,
                   global const float4* restrict coarse_colors, global float4* restrict colors) {
    const Run run = own_run(patch);
    Upsampler upsampler;
    start_upsampling(coarse, coarse_colors, patch.y + run.row, &upsampler);
    for (int column = run.first; column < run.end; ++column) {
        const int place = run.row * patch.width + column;
        if (!masks || masks[place] > 0) {
            colors[place] = (float4)(upsampled(&upsampler, level_column(patch, column)), 1);
        }
    }
}
