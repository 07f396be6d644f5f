// The finest level of multiband blending, in the runs of run.h; pyramid.cl has the others. It is
// three quarters of a pyramid, so it is never held in floats if that can be helped. A layer's is
// its picture. With hard seams, a pixel has only its owner's band, which waits in the panorama.

#include "image/blend/upsample.h"
#include "image/seams/color.h"
#include "image/seams/coverage.h"

// A band lies between minus white and white. Without alpha, a pixel has the bits for that sign and
// for a fraction.
#if PICTURE_BITS == 32
INLINE Pixel pack_band(float3 band) {
    return (float4)(band, 0);
}

INLINE float3 unpack_band(Pixel pixel) {
    return pixel.xyz;
}
#else
enum {
    kBandBits = 4 * PICTURE_BITS / 3,
    kBandZero = 1 << (kBandBits - 1),
    kBandStepsPerLevel = kBandZero >> PICTURE_BITS,
};

INLINE Pixel pack_band(float3 band) {
    const int3 steps = convert_int3(band * (float)kBandStepsPerLevel + (kBandZero + 0.5f));
    const ulong bits = ((ulong)steps.z << kBandBits | steps.y) << kBandBits | steps.x;
#if PICTURE_BITS == 8
    return as_uchar4((uint)bits);
#else
    return as_ushort4(bits);
#endif
}

INLINE float3 unpack_band(Pixel pixel) {
#if PICTURE_BITS == 8
    const uint bits = as_uint(pixel);
#else
    const ulong bits = as_ulong(pixel);
#endif
    const int3 steps = (int3)(bits, bits >> kBandBits, bits >> 2 * kBandBits) & (2 * kBandZero - 1);
    return convert_float3(steps - (int)kBandZero) * (1.0f / kBandStepsPerLevel);
}
#endif

typedef struct {
    global const Channel* picture;
    ulong2 picture_layout;
    float4 gain;
    global const ushort* weights;
    ulong2 weights_layout;
    global const uint* coverage;
    struct LayerBox box;
} Level;

INLINE float4 color_at(const Level* level, int column, int row) {
    const float3 color = compressed(read_color(ROW(level->picture, row), column, level->gain));
    return (float4)(color, 1) * (float)covers(level->coverage, level->box, column, row);
}

INLINE float mask_at(const Level* level, int column, int row) {
    return ROW(level->weights, row)[column];
}

#include "image/blend/halve.h"

kernel void halve_picture(struct Patch fine, PICTURE(picture), float4 gain,
                          IMAGE(const ushort, weights), global const uint* restrict coverage,
                          struct LayerBox box, struct Patch coarse, global float4* restrict colors,
                          global float* restrict masks) {
    const Level level = {PASS_IMAGE(picture), gain, PASS_IMAGE(weights), coverage, box};
    halve_run(&level, fine, coarse, colors, masks);
}

// In these two, `sums` is null if the seams are hard.

kernel void add_finest_band(struct Patch patch, PICTURE(picture), float4 gain,
                            IMAGE(const ushort, weights), struct Patch coarse,
                            global const float4* restrict coarse_colors,
                            global float4* restrict sums, IMAGE(Pixel, panorama)) {
    const Run run = own_run(patch);
    const int y = patch.y + run.row;
    Upsampler upsampler;
    start_upsampling(coarse, coarse_colors, y, &upsampler);
    for (int column = run.first; column < run.end; ++column) {
        const int weight = ROW(weights, run.row)[column];
        if (weight == 0) {
            continue;
        }
        const int x = level_column(patch, column);
        const float3 color = compressed(read_color(ROW(picture, run.row), column, gain));
        const float3 band = color - upsampled(&upsampler, x);
        if (sums) {
            sums[y * patch.level_width + x] += (float4)(band, 1) * (float)weight;
        } else {
            ROW(panorama, y)[x] = pack_band(band);
        }
    }
}

// `rows` are whole rows of the canvas.
kernel void collapse_finest(struct Patch rows, IMAGE(const ushort, owners), struct Patch coarse,
                            global const float4* restrict coarse_colors,
                            global const float4* restrict sums, IMAGE(Pixel, panorama)) {
    const Run run = own_run(rows);
    const int y = rows.y + run.row;
    Upsampler upsampler;
    start_upsampling(coarse, coarse_colors, y, &upsampler);
    for (int x = run.first; x < run.end; ++x) {
        global Pixel* pixel = ROW(panorama, y) + x;
        if (ROW(owners, y)[x] == kNoOwner) {
            *pixel = (Pixel)(0);
            continue;
        }
        const float3 band = sums ? normalized(sums[y * rows.width + x]).xyz : unpack_band(*pixel);
        *pixel = opaque_pixel(expanded(band + upsampled(&upsampler, x)));
    }
}
