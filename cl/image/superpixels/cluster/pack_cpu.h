// Packs a picture on a CPU. A task takes a tile, converts it a row at a time, and keeps the sums of
// the last two rows.
#pragma once

#include "image/superpixels/cluster/pack.h"

// Leaves the colour words of columns `left` - 1 to `right` in `line`; 0 beyond the row's ends.
INLINE void convert_row(global const Channel* row, global const Channel* next_row,
                        global const uchar* mask, int left, int right, int width, local Xyz8* steps,
                        local int* line) {
    const uint first = max(left - 1, 0);
    const uint end = right + (right < width);
    const int vectors = CEIL_DIV(end - first, 8);
    // With the row's end in this loop, the compiler would read every vector byte by byte.
    const int whole = min(vectors, (width - (int)first) / 8);
    for (int i = 0; i < whole; ++i) {
        global const Channel* pixels = row + (size_t)(first + 8 * i) * PICTURE_CHANNELS;
        steps[i] = xyz_of(read_rgb_lanes(pixels, 0, 8));
        prefetch_for_reading(next_row + (size_t)(first + 8 * i) * PICTURE_CHANNELS);
    }
    if (whole < vectors) {
        steps[whole] = xyz_of(read_rgb_lanes(row, first + 8 * whole, width));
    }
    for (int i = 0; i < vectors; ++i) {
        steps[i] = lab_responses(steps[i]);
    }
    for (int i = 0; i < vectors; ++i) {
        store_local_int8(color_words(steps[i]), line + (first + 1 - left) + 8 * i);
    }
    for (uint x = first; mask && x < end; ++x) {
        line[x + 1 - left] &= -(mask[x] != 0);
    }
    if (left == 0) {
        line[0] = 0;
    }
    if (right == width) {
        store_local_int8((int8)0, line + (right - left + 1));
    }
}

// `mask` is null if there is none.
GROUP_KERNEL void pack_features(PICTURE(picture), IMAGE(const uchar, mask),
                                IMAGE(const float, points), IMAGE(const float, normals), int2 size,
                                int skip_missing_depth, IMAGE(int, colors), IMAGE(int, geometry)) {
    local int line[kCpuTileWidth + 16];
    local Xyz8 steps[kCpuTileWidth / 8 + 1];
    local Triple earlier[2][kCpuTileWidth / 8];
    SKIP_PICTURES(picture, own_picture(), size.y);
    SKIP_PICTURES(colors, own_picture(), size.y);
    const int top = get_group_id(0) * kCpuTileHeight;
    const int left = get_group_id(1) * kCpuTileWidth;
    const int rows = min(size.y - top, (int)kCpuTileHeight);
    const int columns = min(size.x - left, (int)kCpuTileWidth);
    const int right = left + columns;
    // Row i completes the pixels of the row before it.
    for (int i = -1; i <= rows; ++i) {
        const int source = clamp(top + i, 0, size.y - 1);
        const int next = min(source + 1, size.y - 1);
        convert_row(ROW(picture, source), ROW(picture, next), mask ? ROW(mask, source) : 0, left,
                    right, size.x, steps, line);
        for (int column = 0; column < columns; column += 8) {
            const Triple below =
                make_triple(load_local_int8(line + column), load_local_int8(line + column + 1),
                            load_local_int8(line + column + 2));
            local Triple* above = &earlier[i & 1][column / 8];
            if (i > 0) {
                const int x = left + column;
                const int y = top + i - 1;
                int8 words = blur(*above, earlier[~i & 1][column / 8], below);
                prefetch_for_writing(ROW(colors, next) + x);
#if HAS_DEPTH
                const int8 surface = geometry_words(load_vectors(ROW(points, y), x, right),
                                                    load_vectors(ROW(normals, y), x, right), words);
                store_lanes(surface, ROW(geometry, y), x, right);
                words &= (surface != 0) | -!skip_missing_depth;
#endif
                store_lanes(words, ROW(colors, y), x, right);
            }
            *above = below;
        }
    }
}
