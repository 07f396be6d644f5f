// The joint bilateral filter. It averages inverse depth, which leaves a slanted plane where it is.
#include "common/picture_lanes.h"
#include "depth/maps/depth_tile.h"

#define TILE_AREA (TILE_ROWS * TILE_STRIDE)

// A tile holds inverse depth, then red, green and blue, TILE_AREA apart.
INLINE void load_color_tile(PICTURE(picture), int2 size, int radius, local float* tile) {
    const int2 corner = tile_origin() - (int2)(TILE_MARGIN, radius);
    FOR_LANES(i, (TILE_HEIGHT + 2 * radius) * TILE_STRIDE) {
        // Outside the map there is no depth, and any colour will do.
        const int x = clamp(corner.x + i % TILE_STRIDE, 0, size.x - 1);
        global const Channel* row = ROW(picture, clamp(corner.y + i / TILE_STRIDE, 0, size.y - 1));
#if LANE_COUNT == 8
        const RgbLanes rgb = read_rgb8_lanes(row, x, size.x);
        const int8 color[3] = {rgb.red, rgb.green, rgb.blue};
#else
        const int3 rgb = read_rgb8(row, x);
        const int color[3] = {rgb.x, rgb.y, rgb.z};
#endif
#pragma unroll
        for (int channel = 0; channel < 3; ++channel) {
            store_local_lanes(LANE_FORM(convert_float)(color[channel]),
                              tile + i + (channel + 1) * TILE_AREA);
        }
    }
}

// A weight is exp(-8 u), where u sums the squared differences in space, colour and inverse depth,
// each times its factor in `falloff`. This is 1 - u without the last of them.
INLINE Lanes likeness(local const float* pixel, int dx, int dy, float4 falloff) {
    Lanes squares = 0;
    for (int channel = 1; channel <= 3; ++channel) {
        local const float* own = pixel + channel * TILE_AREA;
        const Lanes difference =
            load_local_lanes(own + dy * TILE_STRIDE + dx) - load_local_lanes(own);
        squares = fma(difference, difference, squares);
    }
    return fma(squares, (Lanes)(-falloff.y), (Lanes)(1 - falloff.x * (dx * dx + dy * dy)));
}

// The inverse depth of the measured pixel that is most like the window's centre, or 0.
INLINE Lanes most_alike(local const float* pixel, int radius, float4 falloff) {
    Lanes best = 0, best_likeness = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Lanes value = load_local_lanes(pixel + dy * TILE_STRIDE + dx);
            const Lanes alike = likeness(pixel, dx, dy, falloff);
            const LaneInts better = value > 0.0f && alike > best_likeness;
            best = better ? value : best;
            best_likeness = better ? alike : best_likeness;
        }
    }
    return best;
}

// (1 - u)^8 stands in for exp(-8 u): it rounds alike everywhere, and reaches 0 at four sigma.
INLINE Lanes average_about(Lanes reference, local const float* pixel, int radius, float4 falloff) {
    const float faintest = 0x1p-10f; // its eighth power is still a normal float
    Lanes sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Lanes value = load_local_lanes(pixel + dy * TILE_STRIDE + dx);
            const Lanes rise = value - reference;
            Lanes weight = fma(rise * rise, (Lanes)(-falloff.z), likeness(pixel, dx, dy, falloff));
            weight = value > 0.0f && weight > faintest ? weight : (Lanes)(0);
            weight *= weight;
            weight *= weight;
            weight *= weight;
            sum = fma(weight, rise, sum);
            total += weight;
        }
    }
    return reference > 0.0f ? fma(sum, lanes_reciprocal(total), reference) : (Lanes)(0);
}

GROUP_KERNEL void filter_depth(PICTURE(picture), DEPTH_SOURCE(map), int radius, float4 falloff,
                               int fill_holes, IMAGE(float, filtered)) {
    local float tile[4 * TILE_AREA];
    const int2 size = (int2)(map_format.width, map_format.height);
    load_inverse_depth_tile(DEPTH_ARGS(map), radius, tile);
    load_color_tile(PASS_IMAGE(picture), size, radius, tile);
    local_barrier();

    FOR_TILE_PIXELS(i, at, map) {
        local const float* pixel = tile + place_in_tile(i, radius);
        const Lanes reference =
            fill_holes ? most_alike(pixel, radius, falloff) : load_local_lanes(pixel);
        store_floats(lanes_reciprocal(average_about(reference, pixel, radius, falloff)),
                     ROW(filtered, at.y), at.x, size.x);
    }
}
