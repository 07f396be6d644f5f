// The joint bilateral filter. It averages inverse depth, which leaves a slanted plane where it is.
// A group loads one tile of depth and colour into local memory, and its work-items share out the
// tile's pixels.

// A task takes eight pixels at a time, and a work-item of a larger group one.
#define LANES (GROUP_SIZE == 1 ? 8 : 1)

#include "common/picture_lanes.h"
#include "depth/maps/depth_tile.h"

enum { kTileArea = kTileRows * kTileStride };

// A tile holds inverse depth, then red, green and blue, kTileArea apart.
INLINE void load_color_tile(PICTURE(picture), int2 size, int radius, local float* tile) {
    const int2 corner = tile_origin() - (int2)(kTileMargin, radius);
    for (int i = group_lane(); i < (TILE_HEIGHT + 2 * radius) * kTileStride; i += kGroupLanes) {
        // Outside the map there is no depth, and any colour will do.
        const int x = clamp(corner.x + i % kTileStride, 0, size.x - 1);
        global const Channel* row = ROW(picture, clamp(corner.y + i / kTileStride, 0, size.y - 1));
#if LANES == 8
        const RgbLanes rgb = read_rgb8_lanes(row, x, size.x);
        const int8 color[3] = {rgb.red, rgb.green, rgb.blue};
#else
        const int3 rgb = read_rgb8(row, x);
        const int color[3] = {rgb.x, rgb.y, rgb.z};
#endif
#pragma unroll
        for (int channel = 0; channel < 3; ++channel) {
            store_local_floats(to_floats(color[channel]), tile + i + (channel + 1) * kTileArea);
        }
    }
}

// A weight is exp(-8 u), where u sums the squared differences in space, colour and inverse depth,
// each times its factor in `falloff`. This is 1 - u without the last of them.
INLINE Floats likeness(local const float* pixel, int dx, int dy, float4 falloff) {
    Floats squares = 0;
    for (int channel = 1; channel <= 3; ++channel) {
        local const float* own = pixel + channel * kTileArea;
        const Floats difference =
            load_local_floats(own + dy * kTileStride + dx) - load_local_floats(own);
        squares = fma(difference, difference, squares);
    }
    return fma(squares, (Floats)(-falloff.y), (Floats)(1 - falloff.x * (dx * dx + dy * dy)));
}

// The inverse depth of the measured pixel that is most like the window's centre, or 0.
INLINE Floats most_alike(local const float* pixel, int radius, float4 falloff) {
    Floats best = 0, best_likeness = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Floats value = load_local_floats(pixel + dy * kTileStride + dx);
            const Floats alike = likeness(pixel, dx, dy, falloff);
            const Ints better = value > 0.0f && alike > best_likeness;
            best = better ? value : best;
            best_likeness = better ? alike : best_likeness;
        }
    }
    return best;
}

// (1 - u)^8 stands in for exp(-8 u): it rounds alike everywhere, and reaches 0 at four sigma.
INLINE Floats average_about(Floats reference, local const float* pixel, int radius,
                            float4 falloff) {
    const float faintest = 0x1p-10f; // its eighth power is still a normal float
    Floats sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Floats value = load_local_floats(pixel + dy * kTileStride + dx);
            const Floats rise = value - reference;
            Floats weight =
                fma(rise * rise, (Floats)(-falloff.z), likeness(pixel, dx, dy, falloff));
            weight = value > 0.0f && weight > faintest ? weight : (Floats)(0);
            weight *= weight;
            weight *= weight;
            weight *= weight;
            sum = fma(weight, rise, sum);
            total += weight;
        }
    }
    // POCL 6 aborts if the loop's results are used in one arm of a condition alone.
    const Floats average = fma(sum, reciprocals(total), reference);
    return reference > 0.0f ? average : (Floats)(0);
}

GROUP_KERNEL void filter_depth(PICTURE(picture), IMAGE(const uchar, depth),
                               global const float2* rays, struct DepthFormat format, int radius,
                               float4 falloff, int fill_holes, IMAGE(float, filtered)) {
    local float tile[4 * kTileArea];
    const DepthMap map = {PASS_IMAGE(depth), rays, format};
    const int2 size = (int2)(map.format.width, map.format.height);
    load_inverse_depth_tile(map, radius, tile);
    load_color_tile(PASS_IMAGE(picture), size, radius, tile);
    local_barrier();

    for (int i = group_lane(); i < kTilePixels; i += kGroupLanes) {
        const int2 at = place_in_map(i);
        if (!is_in_map(map, at)) {
            continue;
        }
        local const float* pixel = tile + place_in_tile(i, radius);
        const Floats reference =
            fill_holes ? most_alike(pixel, radius, falloff) : load_local_floats(pixel);
        store_floats(reciprocals(average_about(reference, pixel, radius, falloff)),
                     ROW(filtered, at.y), at.x, size.x);
    }
}
