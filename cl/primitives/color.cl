// A picture to packed Lab. A group takes SPAN pixels of one row. With one work-item (a CPU) its
// lanes are consecutive pixels; with many, consecutive work-items read consecutive pixels.

#include "common/lab.h"
#include "common/picture_lanes.h"

#define INCLUDED (1 << 24)

// Through 16 bits, so that a picture converts alike whatever its channel type.
INLINE float8 unit_range(int8 channel) {
    return convert_float8(channel * (65535 / RGB_LANES_MAX)) * (1 / 65535.0f);
}

GROUP_KERNEL void to_lab(PICTURE(picture), IMAGE(const uchar, mask), int width, IMAGE(int, lab)) {
    const int y = get_group_id(0);
    const int left = get_group_id(1) * SPAN;
    const int count = min(SPAN, width - left);
    for (int i = local_index(); i < count; i += 8 * GROUP_SIZE) {
        const int x = left + i;
        const RgbLanes rgb = read_rgb_lanes(ROW(picture, y), x, GROUP_SIZE, width);
        const Lab8 color =
            srgb_to_lab(unit_range(rgb.red), unit_range(rgb.green), unit_range(rgb.blue));
        int8 words = as_int8(pack_lab(color)) | INCLUDED;
        if (mask) {
            const int8 at = lane_columns(x, GROUP_SIZE, width);
            global const uchar* row = ROW(mask, y);
            words &= (int8)GATHER_LANES(row, at) != 0;
        }
        store_lanes(words, ROW(lab, y), x, GROUP_SIZE, width);
    }
}
