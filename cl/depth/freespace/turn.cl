// Turns a picture upright by quarter turns, and its results back. A work-item takes one pixel.

#include "depth/ground/results.h"

// One turn is for a camera whose right side is down. Pixels at which `mask` is 0 become 0; it may
// be null. `size` is that of `turned`.
kernel void turn_pixels(IMAGE(const uchar, pixels), IMAGE(const uchar, mask), int pixel_bytes,
                        int turns, int2 size, IMAGE(uchar, turned)) {
    const int2 to = (int2)(get_global_id(0), get_global_id(1));
    if (to.x >= size.x || to.y >= size.y) {
        return;
    }
    const int2 mirrored = size - 1 - to;
    const int2 from = turns == 0   ? to
                      : turns == 1 ? (int2)(to.y, mirrored.x)
                      : turns == 2 ? mirrored
                                   : (int2)(mirrored.y, to.x);
    const bool shows = mask == 0 || ROW(mask, from.y)[from.x] != 0;
    global const uchar* source = ROW(pixels, from.y);
    global uchar* target = ROW(turned, to.y);
    if (pixel_bytes == 4) {
        ((global uint*)target)[to.x] = shows ? ((global const uint*)source)[from.x] : 0;
    } else if (pixel_bytes == 2) {
        ((global ushort*)target)[to.x] = shows ? ((global const ushort*)source)[from.x] : 0;
    } else {
        target[to.x] = shows ? source[from.x] : 0;
    }
}

INLINE void turn_axis_back(global float* axis) {
    const float x = axis[0];
    axis[0] = axis[1];
    axis[1] = -x;
}

INLINE float roll_turned_back(float roll, int turns) {
    const float whole = roll + 90 * turns;
    return whole > 180 ? whole - 360 : whole;
}

// One task.
TASK_KERNEL void turn_ground_back(int turns, global Ground* ground) {
    if (!has_frame(ground)) {
        return;
    }
    for (int turn = 0; turn < turns; ++turn) {
        turn_axis_back(ground->forward);
        turn_axis_back(ground->left);
        turn_axis_back(ground->up);
    }
    ground->camera.roll = roll_turned_back(ground->camera.roll, turns);
    if (ground->status != kAssumed) {
        ground->measured.roll = roll_turned_back(ground->measured.roll, turns);
    }
}
