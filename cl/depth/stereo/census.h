// The census transform: one bit for each of 30 neighbours, set where that is darker than the pixel.
#pragma once

#include "depth/stereo/lanes.h"
#include "depth/stereo/settings.h"

// A grey picture with its border, by its pixel (0, 0).
typedef struct {
    global const int* origin;
    int pitch;
} Grey;

INLINE Grey grey_picture(global const int* pixels, int width) {
    const int pitch = width + 2 * kGreyBorderX;
    const Grey grey = {pixels + kGreyBorderY * pitch + kGreyBorderX, pitch};
    return grey;
}

INLINE Ints grey_at(Grey grey, int x, int y) {
    return load_pixels(grey.origin + (long)y * grey.pitch + x);
}

// 16-bit files often hold 10 or 12 bits, at either end. These shifts take a grey step to levels of
// 255, and to the levels that the file tells apart.
typedef struct {
    int to_bytes, to_own;
} Shifts;

INLINE Shifts shifts_of(global const int* used_bits) {
    const int bits = used_bits ? *used_bits : 0;
    Shifts shifts = {8, 8};
    if (bits & kFinerThanBytes) {
        shifts.to_bytes = max(24 - (int)clz(bits - kFinerThanBytes), 0);
        shifts.to_own = min(lowest_bit(bits), shifts.to_bytes);
    }
    return shifts;
}

// A chequerboard over 9x7 pixels, less its corners, and two more in the pixel's own row.
INLINE bool is_compared(int dx, int dy) {
    const int steps = (dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy);
    return steps % 2 == 1 ? steps < 7 : steps == 2 && dy == 0;
}

INLINE Ints census_at(Grey grey, int x, int y) {
    const Ints center = grey_at(grey, x, y);
    Uints word = 0;
#pragma unroll
    for (int dy = -3; dy <= 3; ++dy) {
#pragma unroll
        for (int dx = -4; dx <= 4; ++dx) {
            if (is_compared(dx, dy)) {
                word = word << 1 | to_unsigned(grey_at(grey, x + dx, y + dy) - center) >> 31;
            }
        }
    }
    return to_signed(word);
}
