// Each superpixel's size, centre and colour, and with depth its surface. A group takes one of the
// two for one superpixel, and reads its bounding box. The host defines HAS_DEPTH and GATED.

#include "common/arithmetic.h"
#include "common/picture_lanes.h"
#include "superpixels/bounds.h"
#include "superpixels/results.h"
#include "superpixels/surface.h"

// Positions are summed relative to the box.
enum { kCount, kX, kY, kRed, kGreen, kBlue, kFields };

#if GROUP_SIZE == 1

// Within this many rows, sums over eight lanes fit 32 bits.
#define BAND_ROWS 4096

INLINE int8 to_8_bits(int8 channel) {
    return PICTURE_BITS == 8 ? channel : (channel + 128) / 257;
}

// Walks down eight columns at a time.
INLINE void sum_members(PICTURE(picture), IMAGE(const int, labels), int width, int label, int4 box,
                        long* sums) {
    for (uint top = box.y; top < (uint)box.w; top += BAND_ROWS) {
        const int rows = min(box.w - (int)top, BAND_ROWS);
        for (uint x = box.x; x < (uint)box.z; x += 8) {
            const int8 inside = LANES < (int)(box.z - x);
            int8 counts = 0;
            int8 depths = 0;
            RgbLanes color = {(int8)0, (int8)0, (int8)0};
            for (int i = 0; i < rows; ++i) {
                const int8 member =
                    (load_lanes(ROW(labels, top + i), x, 1, width) == label) & inside;
                const RgbLanes rgb = read_rgb_lanes(ROW(picture, top + i), x, 1, width);
                counts -= member;
                depths += i & member;
                color.red += to_8_bits(rgb.red) & member;
                color.green += to_8_bits(rgb.green) & member;
                color.blue += to_8_bits(rgb.blue) & member;
            }
            const long count = sum_lanes(counts);
            sums[kCount] += count;
            sums[kX] += count * (x - box.x) + sum_lanes(counts * LANES);
            sums[kY] += count * (top - box.y) + sum_lanes(depths);
            sums[kRed] += sum_lanes(color.red);
            sums[kGreen] += sum_lanes(color.green);
            sums[kBlue] += sum_lanes(color.blue);
        }
    }
}

#else

#define BATCH_ROWS 4

INLINE void sum_members(PICTURE(picture), IMAGE(const int, labels), int width, int label, int4 box,
                        long* sums) {
    FOR_BATCHES_OF_BOX(box, BATCH_ROWS) {
        // Two 16-bit sums a word.
        int red_and_green = 0;
        int blue_and_count = 0;
        int rows_down = 0;
#pragma unroll
        for (int i = 0; i < BATCH_ROWS; ++i) {
            const uint row = min(y + i, (uint)box.w - 1);
            const int3 rgb = read_rgb8(ROW(picture, row), x);
            const int member = (ROW(labels, row)[x] == label) & (row == y + i);
            red_and_green += member * (rgb.x | rgb.y << 16);
            blue_and_count += member * (rgb.z | 1 << 16);
            rows_down += member * i;
        }
        const uint count = blue_and_count >> 16;
        sums[kCount] += count;
        sums[kX] += (ulong)count * (x - box.x);
        sums[kY] += (ulong)count * (y - box.y) + rows_down;
        sums[kRed] += red_and_green & 0xffff;
        sums[kGreen] += red_and_green >> 16;
        sums[kBlue] += blue_and_count & 0xffff;
    }
}

#endif

INLINE void measure_region(PICTURE(picture), IMAGE(const int, labels), int width, int label,
                           int4 box, local long* scratch, global Superpixel* regions) {
    long sums[kFields] = {0};
    sum_members(PASS_IMAGE(picture), PASS_IMAGE(labels), width, label, box, sums);
    total_over_group(sums, kFields, scratch);
    if (local_index() == 0 && sums[kCount] > 0) {
        const float count = sums[kCount];
        const Superpixel region = {sums[kCount],
                                   box.x + exact_divide(sums[kX], count),
                                   box.y + exact_divide(sums[kY], count),
                                   exact_divide(sums[kRed], count),
                                   exact_divide(sums[kGreen], count),
                                   exact_divide(sums[kBlue], count),
                                   box.x,
                                   box.y,
                                   box.z - box.x,
                                   box.w - box.y};
        regions[label] = region;
    }
}

INLINE void measure_surface(CLOUD, IMAGE(const int, labels), int label, int4 box,
                            local long* scratch, global SuperpixelSurface* surfaces) {
    Surface surface = mean_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, (float3)0, scratch);
#if GATED
    surface = gated_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, surface, scratch);
#endif
    if (local_index() == 0) {
        const float3 normal = direction_of(surface.mean_normal);
        const SuperpixelSurface result = {
            surface.points,   surface.center.x,
            surface.center.y, surface.center.z,
            normal.x,         normal.y,
            normal.z,         fmin(exact_dot3(normal, surface.mean_normal), 1.0f)};
        surfaces[label] = result;
    }
}

GROUP_KERNEL void measure_regions(PICTURE(picture), CLOUD, IMAGE(const int, labels), int width,
                                  global const int4* bounds, global Superpixel* regions,
                                  global SuperpixelSurface* surfaces) {
    local long scratch[kSurfaceFields];
    const int label = get_group_id(0);
    const int4 box = box_of(bounds, label);
    if (HAS_DEPTH && get_group_id(1) == 0) {
        measure_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, scratch, surfaces);
    } else {
        measure_region(PASS_IMAGE(picture), PASS_IMAGE(labels), width, label, box, scratch,
                       regions);
    }
}
