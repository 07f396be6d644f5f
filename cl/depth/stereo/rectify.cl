// Rectification. `nodes` holds the raw picture's places of every kNodeSpacing-th rectified pixel,
// and the others lie between them. A work-item takes one rectified pixel.

#include "common/picture.h"
#include "depth/stereo/settings.h"

INLINE float between(float first, float second, float share) {
    return fma(second - first, share, first);
}

INLINE float2 between2(float2 first, float2 second, float share) {
    return (float2)(between(first.x, second.x, share), between(first.y, second.y, share));
}

INLINE float2 raw_place(global const float2* nodes, int node_columns, uint x, uint y) {
    global const float2* corner =
        nodes + (size_t)(y / kNodeSpacing) * node_columns + x / kNodeSpacing;
    const float across = x % kNodeSpacing * (1.0f / kNodeSpacing);
    return between2(between2(corner[0], corner[1], across),
                    between2(corner[node_columns], corner[node_columns + 1], across),
                    y % kNodeSpacing * (1.0f / kNodeSpacing));
}

// A pixel reaches half a pixel from its centre. NaN is nowhere.
INLINE bool is_inside(float2 place, int2 size) {
    return place.x >= -0.5f && place.x < size.x - 0.5f && place.y >= -0.5f &&
           place.y < size.y - 0.5f;
}

kernel void resample_raw(PICTURE(raw), int2 raw_size, global const float2* nodes, int node_columns,
                         IMAGE(Channel, rectified), int2 size) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    global Channel* pixel = ROW(rectified, y) + x * PICTURE_CHANNELS;
    const float2 place = raw_place(nodes, node_columns, x, y);
    if (!is_inside(place, raw_size)) {
        for (int channel = 0; channel < PICTURE_CHANNELS; ++channel) {
            pixel[channel] = 0;
        }
        return;
    }
    const float column = place.x > 0 ? place.x : 0;
    const float row = place.y > 0 ? place.y : 0;
    const int left = (int)column * PICTURE_CHANNELS;
    const int right = min((int)column + 1, raw_size.x - 1) * PICTURE_CHANNELS;
    global const Channel* top = ROW(raw, (int)row);
    global const Channel* bottom = ROW(raw, min((int)row + 1, raw_size.y - 1));
    const float across = column - (int)column;
    for (int channel = 0; channel < PICTURE_CHANNELS; ++channel) {
        const float value = between(
            between(top[left + channel], top[right + channel], across),
            between(bottom[left + channel], bottom[right + channel], across), row - (int)row);
        pixel[channel] = (Channel)(PICTURE_BITS == 32 ? value : value + 0.5f);
    }
}

// Whether the raw picture reaches all that the filters saw around a rectified pixel. Its rim is a
// strong edge, which matches the other picture's rim.
INLINE bool is_seen(global const float2* nodes, int node_columns, int2 raw_size, int2 size, int x,
                    int y) {
    const int reach = 4 + kFilterRadius;
    bool seen = true;
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) {
        const int u = min(max(x + (corner % 2 ? reach : -reach), 0), size.x - 1);
        const int v = min(max(y + (corner / 2 ? reach : -reach), 0), size.y - 1);
        seen &= is_inside(raw_place(nodes, node_columns, u, v), raw_size);
    }
    return seen;
}

kernel void clear_unseen(int2 raw_size, global const float2* left_nodes,
                         global const float2* right_nodes, int node_columns,
                         IMAGE(float, disparity), int2 size) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const float found = ROW(disparity, y)[x];
    if (!isnan(found) && !(is_seen(left_nodes, node_columns, raw_size, size, x, y) &&
                           is_seen(right_nodes, node_columns, raw_size, size, x - (int)found, y))) {
        ROW(disparity, y)[x] = as_float(kNoDisparityBits);
    }
}
