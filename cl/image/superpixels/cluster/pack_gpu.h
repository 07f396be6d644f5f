// Packs a picture on a GPU. A group converts a tile and a margin of one pixel into local memory,
// then blurs it. A work-item takes eight rows of one column.
#pragma once

#include "image/superpixels/cluster/pack.h"

// With its margin, a tile is kTileColumns columns of eight pixels.
enum { kTileSide = kGpuTileSide + 2, kTileColumns = kTileSide * kTileSide / 8 };

// The colour words from (x, y) down. Rows beyond the picture repeat its edge; columns are 0.
INLINE int8 convert_column(PICTURE(picture), IMAGE(const uchar, mask), int x, int y, int2 size) {
    const int column = clamp(x, 0, size.x - 1);
    int red[8], green[8], blue[8], included[8];
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        const int row = y + clamp(lane, -y, size.y - 1 - y);
        const int3 rgb = read_rgb_levels(ROW(picture, row), column);
        red[lane] = rgb.x, green[lane] = rgb.y, blue[lane] = rgb.z;
        included[lane] = -(column == x && (!mask || ROW(mask, row)[column] != 0));
    }
    const RgbLanes rgb = {vload8(0, red), vload8(0, green), vload8(0, blue)};
    return color_words(lab_responses(xyz_of(rgb))) & vload8(0, included);
}

INLINE int8 tile_column(local const int* first) {
    return gather8_local_int(first, LANE_NUMBERS8 * kTileSide);
}

INLINE Triple tile_triple(local const int* left) {
    return make_triple(tile_column(left), tile_column(left + 1), tile_column(left + 2));
}

// From (x, y) down; the lanes from `rows` on repeat the last.
INLINE Vectors vectors_of_column(IMAGE(const float, vectors), int x, int y, int rows) {
    float triples[24];
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        const float3 own = vload3(x, ROW(vectors, y + min(lane, rows - 1)));
        triples[3 * lane] = own.x, triples[3 * lane + 1] = own.y, triples[3 * lane + 2] = own.z;
    }
    return vectors_of(triples);
}

INLINE void store_column(int8 values, IMAGE(int, image), int x, int y, int rows) {
    int lanes[8];
    vstore8(values, 0, lanes);
#pragma unroll
    for (int lane = 0; lane < 8; ++lane) {
        if (lane < rows) {
            ROW(image, y + lane)[x] = lanes[lane];
        }
    }
}

// `mask` is null if there is none.
GROUP_KERNEL void pack_features(PICTURE(picture), IMAGE(const uchar, mask),
                                IMAGE(const float, points), IMAGE(const float, normals), int2 size,
                                int skip_missing_depth, IMAGE(int, colors), IMAGE(int, geometry)) {
    // The last lanes blur two rows that lie below the tile, and are then dropped.
    local int tile[(kTileSide + 2) * kTileSide];
    SKIP_PICTURES(picture, own_picture(), size.y);
    SKIP_PICTURES(colors, own_picture(), size.y);
    const int2 corner = (int2)(get_group_id(1), get_group_id(0)) * kGpuTileSide;
    const int2 extent = min(size - corner, (int2)kGpuTileSide);
    for (int i = local_index(); i < 2 * kTileSide; i += GROUP_SIZE) {
        tile[kTileSide * kTileSide + i] = 0;
    }
    for (int i = local_index(); i < kTileColumns; i += GROUP_SIZE) {
        const int column = i % kTileSide, row = i / kTileSide * 8;
        int words[8];
        vstore8(convert_column(PASS_IMAGE(picture), PASS_IMAGE(mask),
                               corner.x + min(column - 1, extent.x),
                               corner.y + min(row - 1, extent.y), size),
                0, words);
#pragma unroll
        for (int lane = 0; lane < 8; ++lane) {
            tile[(row + lane) * kTileSide + column] = words[lane];
        }
    }
    local_barrier();

    for (int i = local_index(); i < kTileColumns; i += GROUP_SIZE) {
        const int column = i % kTileSide, row = i / kTileSide * 8;
        if (column < extent.x && row < extent.y) {
            const int x = corner.x + column, y = corner.y + row, rows = extent.y - row;
            local const int* above = tile + row * kTileSide + column;
            int8 words = blur(tile_triple(above), tile_triple(above + kTileSide),
                              tile_triple(above + 2 * kTileSide));
#if HAS_DEPTH
            const int8 surface =
                geometry_words(vectors_of_column(PASS_IMAGE(points), x, y, rows),
                               vectors_of_column(PASS_IMAGE(normals), x, y, rows), words);
            store_column(surface, PASS_IMAGE(geometry), x, y, rows);
            words &= (surface != 0) | -!skip_missing_depth;
#endif
            store_column(words, PASS_IMAGE(colors), x, y, rows);
        }
    }
}
