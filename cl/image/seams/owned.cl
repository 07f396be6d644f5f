// From the owners of content seams to what the layers' weights need. A work-item takes one pixel of
// a layer, or one word of a plane of the canvas.

#include "image/seams/coverage.h"

// For a hard seam.
kernel void weigh_owned(IMAGE(const ushort, owners), int canvas_width, int layer,
                        struct LayerBox box, int total, global ushort* restrict weights) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < box.width && y < box.height) {
        const int owner = ROW(owners, box.y + y)[canvas_column(box, canvas_width, x)];
        weights[pixel_of(box, x, y)] = owner == layer ? total : 0;
    }
}

// As find_layer_sites in overlaps.h, but the sites are the pixels that the layer owns.
kernel void find_owned_sites(struct Space space, int4 part, struct Space own,
                             IMAGE(const ushort, owners), int layer, struct LayerBox box,
                             global const uint* restrict coverage,
                             global const uint* restrict shared, global uint* restrict sites,
                             global uint* restrict wanted) {
    const int row = get_global_id(0);
    const int own_strip = get_global_id(1);
    if (row >= own.strip_pitch || own_strip >= own.strips) {
        return;
    }
    const int strip = part.x / kStripWidth + own_strip;
    const int y = part.y + row;
    const uint covered = coverage_word(coverage, box, space.width, strip, y);
    const uint contested = covered != 0 ? covered & shared[word_index(space, strip, y)] : 0;
    uint owned = covered;
    for (uint open = contested; open != 0; open &= open - 1) {
        const int column = lowest_bit(open);
        owned ^= (uint)(ROW(owners, y)[strip * kStripWidth + column] != layer) << column;
    }
    sites[word_index(own, own_strip, row)] = owned;
    wanted[word_index(own, own_strip, row)] = contested;
}

// Turns the distances from what a layer owns into depths that fall from `reach` there to 0.
kernel void fade_from_owned(struct Space space, struct LayerBox box,
                            global const uint* restrict coverage,
                            global const uint* restrict shared, float reach,
                            global float* restrict depths) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= box.width || y >= box.height) {
        return;
    }
    const uint column = canvas_column(box, space.width, x);
    const uint word = shared[word_index(space, column / kStripWidth, box.y + y)];
    if ((word >> column % kStripWidth & 1) != 0 && covers(coverage, box, x, y)) {
        global float* depth = depths + pixel_of(box, x, y);
        // Beside a pole a distance may be lost in rounding, but the owner must stay the deepest.
        *depth = *depth == 0 ? reach : clamp(reach - *depth, 0.0f, as_float(as_int(reach) - 1));
    }
}
