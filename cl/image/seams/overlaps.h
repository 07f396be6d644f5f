// Finds each layer's area, where layers overlap, and the sites of each layer's distance transform,
// in both shapes. A work-item takes kPlaneRows rows of one strip, which the includer declares.
#pragma once

#include "common/collectives.h"
#include "image/seams/coverage.h"

// Adds up the pixels that each layer covers. The groups along x share one layer's words.
GROUP_KERNEL void count_pixels(global const struct LayerBox* boxes, global const uint* coverage,
                               global uint* areas) {
    local uint scratch[kGroupScratch];
    const struct LayerBox box = boxes[get_group_id(1)];
    const uint words = CEIL_DIV(box.width, kStripWidth) * box.strip_pitch;
    uint count = 0;
    for (uint word = get_global_id(0); word < words; word += get_global_size(0)) {
        count += popcount(coverage[box.first_word + word]);
    }
    count = group_reduce_add(count, scratch);
    if (local_index() == 0) {
        atomic_add(areas + get_group_id(1), count);
    }
}

// Makes two planes of bits: the pixels that some layer covers, and those that several do.
kernel void find_overlaps(struct Space space, global const struct LayerBox* restrict boxes,
                          global const int* restrict cell_layers,
                          global const uint* restrict coverage, global uint* restrict covered,
                          global uint* restrict shared) {
    const int top = get_global_id(0) * kPlaneRows;
    const int strip = get_global_id(1);
    if (top >= space.strip_pitch || strip >= space.strips) {
        return;
    }
    uint once[kPlaneRows] = {0};
    uint twice[kPlaneRows] = {0};
    const Cell cell =
        cell_at(cell_layers, space.width, strip * kStripWidth, min(top, space.height - 1));
    for (int i = cell.first; i < cell.end; ++i) {
        const struct LayerBox box = boxes[cell_layers[i]];
#pragma unroll
        for (int row = 0; row < kPlaneRows; ++row) {
            const uint word = coverage_word(coverage, box, space.width, strip, top + row);
            twice[row] |= once[row] & word;
            once[row] |= word;
        }
    }
#pragma unroll
    for (int row = 0; row < kPlaneRows; ++row) {
        covered[word_index(space, strip, top + row)] = once[row];
        shared[word_index(space, strip, top + row)] = twice[row];
    }
}

// A layer's depth is measured from the pixels that only others cover, and is wanted only where it
// has company. The planes written are those of `part` of the canvas, whose space is `own`.
kernel void find_layer_sites(struct Space space, int4 part, struct Space own, struct LayerBox box,
                             global const uint* restrict coverage,
                             global const uint* restrict covered,
                             global const uint* restrict shared, global uint* restrict sites,
                             global uint* restrict wanted) {
    const int top = get_global_id(0) * kPlaneRows;
    const int own_strip = get_global_id(1);
    if (top >= own.strip_pitch || own_strip >= own.strips) {
        return;
    }
    const int strip = part.x / kStripWidth + own_strip;
#pragma unroll
    for (int row = top; row < top + kPlaneRows; ++row) {
        const int y = part.y + min(row, own.height - 1);
        const int at = word_index(space, strip, y);
        const uint word = coverage_word(coverage, box, space.width, strip, y);
        sites[word_index(own, own_strip, row)] = row < own.height ? covered[at] & ~word : 0;
        wanted[word_index(own, own_strip, row)] = row < own.height ? shared[at] & word : 0;
    }
}
