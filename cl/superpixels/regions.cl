// Each superpixel's size, centre and colour. A group takes one, and reads its bounding box.

#include "common/arithmetic.h"
#include "common/picture_lanes.h"
#include "superpixels/bounds.h"
#include "superpixels/results.h"
#include "superpixels/totals.h"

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

INLINE void sum_members(PICTURE(picture), IMAGE(const int, labels), int width, int label, int4 box,
                        long* sums) {
    FOR_PIXELS_OF_BOX(box) {
        // Read before it is known to be wanted, so that the two loads overlap.
        const int3 rgb = read_rgb8(ROW(picture, y), x);
        const int member = -(ROW(labels, y)[x] == label);
        sums[kCount] += 1 & member;
        sums[kX] += (x - box.x) & member;
        sums[kY] += (y - box.y) & member;
        sums[kRed] += rgb.x & member;
        sums[kGreen] += rgb.y & member;
        sums[kBlue] += rgb.z & member;
    }
}

#endif

GROUP_KERNEL void measure_regions(PICTURE(picture), IMAGE(const int, labels), int width,
                                  global const int4* bounds, global Superpixel* regions) {
    local long scratch[kFields];
    const int label = get_group_id(0);
    const int4 box = box_of(bounds, label);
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
