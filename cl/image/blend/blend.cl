// The steps of blending that read a picture or write the panorama, with one work-item for each
// pixel. Channels keep their order and their range.

#include "common/picture.h"
#include "image/seams/coverage.h"

enum { kWhite = (1 << PICTURE_BITS) - 1 };

#if PICTURE_BITS == 8
typedef uchar4 Pixel;
#else
typedef ushort4 Pixel;
#endif

INLINE int3 read_color(global const Channel* row, int x) {
    return PICTURE_BITS == 8 ? read_rgb8(row, x) : read_rgb16(row, x);
}

INLINE Pixel to_pixel(int4 color) {
#if PICTURE_BITS == 8
    return convert_uchar4(color);
#else
    return convert_ushort4(color);
#endif
}

// Feather: adds a layer to the canvas's weighted sums, which are exact.
kernel void add_weighted(PICTURE(picture), IMAGE(const ushort, weights), struct LayerBox box,
                         int canvas_width, global uint4* sums) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= box.width || y >= box.height || ROW(weights, y)[x] == 0) {
        return;
    }
    const int column = box.x + x - (box.x + x < canvas_width ? 0 : canvas_width);
    const uint4 color = (uint4)(convert_uint3(read_color(ROW(picture, y), x)), kWhite);
    sums[(box.y + y) * canvas_width + column] += color * (uint)ROW(weights, y)[x];
}

kernel void write_weighted(global const uint4* sums, int2 size, int total, IMAGE(Pixel, panorama)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        ROW(panorama, y)[x] = to_pixel(as_int4((sums[y * size.x + x] + total / 2) / (uint)total));
    }
}

// Multiband: the finest level of a layer's pyramids, as pyramid.cl describes them.
kernel void load_layer(PICTURE(picture), IMAGE(const ushort, weights), struct LayerBox box,
                       global const uint* coverage, global float4* colors, global float* masks) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < box.width && y < box.height) {
        const float4 color = (float4)(convert_float3(read_color(ROW(picture, y), x)), 1);
        colors[y * box.width + x] = covers(coverage, box, x, y) ? color : (float4)0;
        masks[y * box.width + x] = ROW(weights, y)[x];
    }
}

kernel void write_collapsed(global const float4* colors, int2 size, IMAGE(Pixel, panorama)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const float4 color = colors[y * size.x + x];
        const float4 opaque = (float4)(clamp(color.xyz, 0.0f, (float)kWhite) + 0.5f, kWhite);
        ROW(panorama, y)[x] = to_pixel(convert_int4(color.w > 0 ? opaque : (float4)0));
    }
}
