// A picture as 16-bit grey, with its outermost pixels repeated as a border. A work-item takes one
// pixel.

#include "common/atomics.h"
#include "common/picture.h"
#include "depth/stereo/settings.h"

// Unless `used_bits` is null, every channel's value is or-ed into it.
kernel void make_grey(PICTURE(picture), int2 size, global int* grey, global int* used_bits) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x + 2 * kGreyBorderX || y >= size.y + 2 * kGreyBorderY) {
        return;
    }
    const int3 rgb = read_rgb16(ROW(picture, min(max(y - kGreyBorderY, 0), size.y - 1)),
                                min(max(x - kGreyBorderX, 0), size.x - 1));
    grey[(size_t)y * (size.x + 2 * kGreyBorderX) + x] =
        (77 * rgb.x + 150 * rgb.y + 29 * rgb.z + 128) >> 8;
    const int3 uneven = (rgb ^ rgb >> 8) & 255;
    const int bits =
        rgb.x | rgb.y | rgb.z | ((uneven.x | uneven.y | uneven.z) != 0 ? kFinerThanBytes : 0);
    if (PICTURE_BITS > 8 && used_bits && (bits & ~shared_read(used_bits)) != 0) {
        atomic_or(used_bits, bits);
    }
}
