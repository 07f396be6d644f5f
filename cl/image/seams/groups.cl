// The masks between two groups of layers, before and after their distance transforms, with one
// work-item for each pixel. A group is a set of bits in an image of coverage.

#include "image/seams/feather.h"

INLINE bool covered_only_by(uint layers, uint group, uint other) {
    return (layers & group) != 0 && (layers & other) == 0;
}

// The mask is zero at the sites of `group`, and with `both` at those of `other` too.
kernel void mark_sites(IMAGE(const uint, coverage), int2 size, uint group, uint other, int both,
                       IMAGE(uchar, mask)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const uint layers = ROW(coverage, y)[x];
        const bool is_site = covered_only_by(layers, group, other) ||
                             (both && covered_only_by(layers, other, group));
        ROW(mask, y)[x] = !is_site;
    }
}

kernel void write_hard_mask(IMAGE(const uint, coverage), int2 size, uint from, int clip,
                            IMAGE(const int, nearest), IMAGE(uchar, mask)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const int site = ROW(nearest, y)[x];
        const bool won = site >= 0 && (ROW(coverage, site / size.x)[site % size.x] & from) != 0;
        ROW(mask, y)[x] = won && (!clip || (ROW(coverage, y)[x] & from) != 0) ? 255 : 0;
    }
}

// A group's depth is the distance to the other group's sites.
kernel void write_feather_mask(IMAGE(const uint, coverage), int2 size, uint from, uint to,
                               IMAGE(const float, from_depths), IMAGE(const float, to_depths),
                               float greatest, float width, float power, IMAGE(uchar, mask)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const uint layers = ROW(coverage, y)[x];
    uint weight = (layers & from) != 0 ? 255 : 0;
    if ((layers & from) != 0 && (layers & to) != 0) {
        const float from_depth = min(ROW(from_depths, y)[x], greatest);
        const float to_depth = min(ROW(to_depths, y)[x], greatest);
        const Feather feather = {max(from_depth, to_depth), min(from_depth, to_depth), width,
                                 power};
        const uint share = second_share(strength_of(feather, feather.second), 255);
        weight = from_depth >= to_depth ? 255 - share : share;
    }
    ROW(mask, y)[x] = weight;
}

kernel void write_ramp(IMAGE(const float, distances), int2 size, float width, float power,
                       IMAGE(uchar, ramp)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < size.x && y < size.y) {
        const float d = ROW(distances, y)[x];
        const float ratio = d == 0 ? 0 : d >= width ? 1 : exact_divide(d, width);
        ROW(ramp, y)[x] = (uchar)fma(power_of(ratio, power), 255.0f, 0.5f);
    }
}
