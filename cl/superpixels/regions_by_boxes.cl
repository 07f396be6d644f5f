// Each superpixel's size, centre and colour, and with depth its surface. A group takes one of the
// two for one superpixel, and reads its bounding box. The host defines HAS_DEPTH and GATED.

#include "common/picture.h"
#include "superpixels/parameters.h"
#include "superpixels/regions.h"

#define BATCH_ROWS 4

INLINE void sum_members(PICTURE(picture), IMAGE(const int, labels), int label, int4 box,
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

// A box of more than `max_area` pixels is left out, and sets LARGE_BOX_MARK in `count`.
GROUP_KERNEL void measure_regions(PICTURE(picture), CLOUD, IMAGE(const int, labels),
                                  global const int4* bounds, int max_area, global uint* count,
                                  global Superpixel* regions, global SuperpixelSurface* surfaces) {
    local long scratch[kSurfaceFields];
    const int label = get_group_id(0);
    int4 box = box_of(bounds, label);
    if ((box.z - box.x) * (box.w - box.y) > max_area) {
        box = 0;
        if (local_index() == 0) {
            atomic_or(count, LARGE_BOX_MARK);
        }
    }
    if (HAS_DEPTH && get_group_id(1) == 0) {
        Surface surface =
            mean_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, (float3)0, scratch);
#if GATED
        surface = gated_surface(PASS_CLOUD, PASS_IMAGE(labels), label, box, surface, scratch);
#endif
        if (local_index() == 0) {
            surfaces[label] = surface_record(surface);
        }
    } else {
        long sums[kRegionFields] = {0};
        sum_members(PASS_IMAGE(picture), PASS_IMAGE(labels), label, box, sums);
        total_over_group(sums, kRegionFields, scratch);
        if (local_index() == 0) {
            regions[label] = region_record(sums, box);
        }
    }
}
