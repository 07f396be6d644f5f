// The weighted mean of the layers, with one work-item for each pixel. Integers are summed exactly.

#include "common/arithmetic.h"
#include "image/seams/color.h"
#include "image/seams/coverage.h"

#if PICTURE_BITS == 32
typedef float4 Sum;

INLINE Sum weighted(float3 color, int weight, int total) {
    return (float4)(color, 1) * exact_divide(weight, total);
}

INLINE Pixel mean_of(Sum sum, int total) {
    return (float4)(sum.xyz, sum.w > 0 ? kWhite : 0);
}
#else
typedef uint4 Sum;

INLINE Sum weighted(float3 color, int weight, int total) {
    return as_uint4(convert_int4((float4)(color + 0.5f, kWhite))) * (uint)weight;
}

INLINE Pixel mean_of(Sum sum, int total) {
    const uint4 mean = (sum + total / 2) / (uint)total;
    return (Pixel)(mean.x, mean.y, mean.z, mean.w);
}
#endif

kernel void add_weighted(PICTURE(picture), float4 gain, IMAGE(const ushort, weights), int total,
                         struct LayerBox box, int canvas_width, global Sum* sums) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < box.width && y < box.height && ROW(weights, y)[x] != 0) {
        sums[(box.y + y) * canvas_width + canvas_column(box, canvas_width, x)] +=
            weighted(read_color(ROW(picture, y), x, gain), ROW(weights, y)[x], total);
    }
}

kernel void write_weighted(global const Sum* sums, int2 size, int total, IMAGE(Pixel, panorama)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        ROW(panorama, y)[x] = mean_of(sums[y * size.x + x], total);
    }
}
