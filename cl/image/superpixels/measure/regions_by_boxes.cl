// Each superpixel's size, centre and colour, and with depth its surface. A group takes one of the
// two for one superpixel, and reads its bounding box. The host defines HAS_DEPTH and GATED.

#include "common/picture.h"
#include "image/superpixels/measure/regions.h"
#include "image/superpixels/parameters.h"

enum { kBatchRows = 4 };
// Up to here the sums of colour and position fit 32 bits.
enum { kMaxSide = 1024 };

INLINE void sum_region(PICTURE(picture), IMAGE(const int, labels), int label, int4 box, int* sums) {
    for (uint y = first_row_in(box, kBatchRows); y < (uint)box.w; y += kBoxRows * kBatchRows) {
        for (uint x = first_column_in(box); x < (uint)box.z; x += kBoxColumns) {
            // Two 16-bit sums a word.
            int red_and_green = 0;
            int blue_and_count = 0;
            int rows_down = 0;
#pragma unroll
            for (int i = 0; i < kBatchRows; ++i) {
                const uint row = min(y + i, (uint)box.w - 1);
                const int3 rgb = read_rgb8(ROW(picture, row), x);
                const int inside = (ROW(labels, row)[x] == label) & (row == y + i);
                red_and_green += inside * (rgb.x | rgb.y << 16);
                blue_and_count += inside * (rgb.z | 1 << 16);
                rows_down += inside * i;
            }
            const uint count = blue_and_count >> 16;
            sums[kCount] += count;
            sums[kX] += count * (x - box.x);
            sums[kY] += count * (y - box.y) + rows_down;
            sums[kRed] += red_and_green & 0xffff;
            sums[kGreen] += red_and_green >> 16;
            sums[kBlue] += blue_and_count & 0xffff;
        }
    }
}

// A box with more than `max_area` pixels or a side above kMaxSide is left out, and sets
// LARGE_BOX_MARK in `count`.
GROUP_KERNEL void measure_regions(PICTURE(picture), IMAGE(const float, points),
                                  IMAGE(const float, normals), IMAGE(const int, labels), int height,
                                  global const int4* bounds, int max_area, global uint* count,
                                  global Superpixel* regions, global SuperpixelSurface* surfaces) {
    local long scratch[kSurfaceFields];
    local int totals[kRegionFields];
    SKIP_PICTURES(picture, own_picture(), height);
    SKIP_PICTURES(labels, own_picture(), height);
    bounds += own_picture() * get_num_groups(0);
    regions += own_picture() * get_num_groups(0);
    count += own_picture();
    const Cloud cloud = {PASS_IMAGE(points), PASS_IMAGE(normals)};
    for (int field = local_index(); field < kRegionFields; field += GROUP_SIZE) {
        totals[field] = 0;
    }
    local_barrier();
    const int label = get_group_id(0);
    int4 box = box_of(bounds, label);
    const int2 extent = box.zw - box.xy;
    if (max(extent.x, extent.y) > kMaxSide || extent.x * extent.y > max_area) {
        box = 0;
        if (local_index() == 0) {
            atomic_or(count, LARGE_BOX_MARK);
        }
    }
    if (HAS_DEPTH && get_group_id(1) == 0) {
        Surface surface = mean_surface(cloud, PASS_IMAGE(labels), label, box, (float3)0, scratch);
#if GATED
        surface = gated_surface(cloud, PASS_IMAGE(labels), label, box, surface, scratch);
#endif
        if (local_index() == 0) {
            surfaces[label] = surface_record(surface);
        }
    } else {
        int sums[kRegionFields] = {0};
        sum_region(PASS_IMAGE(picture), PASS_IMAGE(labels), label, box, sums);
        group_add_to(totals, sums, kRegionFields);
        if (local_index() == 0) {
            long wide[kRegionFields];
            for (int field = 0; field < kRegionFields; ++field) {
                wide[field] = totals[field];
            }
            regions[label] = region_record(wide, box);
        }
    }
}
