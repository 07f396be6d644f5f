// Finds the edge pixels on a GPU. A work-group takes one tile, and its work-items share the pixels
// of each stage in local memory: the blur down the columns and along the rows, the gradient's
// magnitude, and non-maximum suppression. The few pixels that remain are listed, and shared out
// again to be measured.

#define LANES 1
#include "image/edges/threshold.h"

enum {
    kTileWidth = kRunLength,
    kTileHeight = kGpuTileHeight,
    // The blurred tile has a margin of 2 and the magnitude one of 1.
    kBlurredHeight = kTileHeight + 4,
    kBlurredWidth = kTileWidth + 4,
    kLoadedWidth = kTileWidth + 2 * kHalo,
    kMagnitudeWidth = kTileWidth + 2,
    // A work-item blurs this many rows of a column.
    kRowsPerItem = 8,
};

// Three 16-bit channels in two words, so that one addition serves two of them.
typedef uint2 Packed;

INLINE Packed pack(int3 levels) {
    return (Packed)(levels.x | levels.y << 16, levels.z);
}

INLINE Packed shift_channels(Packed sums, int bits) {
    return (sums >> bits) & ((0xffffu >> bits) * 0x10001u);
}

INLINE Packed binomial(Packed a, Packed b, Packed c, Packed d, Packed e) {
    return a + e + ((b + c + d) << 2) + (c << 1);
}

// Each work-item slides down a part of one column, so that it loads each pixel once.
INLINE void blur_columns(PICTURE(picture), int2 size, int2 corner, local Packed* columns) {
    const int parts = kLoadedWidth * (kBlurredHeight / kRowsPerItem);
    for (int part = local_index(); part < parts; part += GROUP_SIZE) {
        const int column = part % kLoadedWidth;
        const int top = part / kLoadedWidth * kRowsPerItem;
        const int x = clamp(corner.x + column - kHalo, 0, size.x - 1);
        Packed in[kRowsPerItem + 4];
#pragma unroll
        for (int i = 0; i < kRowsPerItem + 4; ++i) {
            const int y = clamp(corner.y + top + i - kHalo, 0, size.y - 1);
            in[i] = pack(read_levels(ROW(picture, y), x));
        }
#pragma unroll
        for (int i = 0; i < kRowsPerItem; ++i) {
            const Packed sum = binomial(in[i], in[i + 1], in[i + 2], in[i + 3], in[i + 4]);
            columns[(top + i) * kLoadedWidth + column] = shift_channels(sum, kColumnShift);
        }
    }
}

INLINE void blur_rows(local const Packed* columns, local Packed* blurred) {
    for (uint i = local_index(); i < kBlurredWidth * kBlurredHeight; i += GROUP_SIZE) {
        local const Packed* in = columns + i + i / kBlurredWidth * (kLoadedWidth - kBlurredWidth);
        blurred[i] = shift_channels(binomial(in[0], in[1], in[2], in[3], in[4]), kRowShift);
    }
}

INLINE Slope slope_at(local const Packed* at, int step) {
    const int2 after = as_int2(at[step]);
    const int2 before = as_int2(at[-step]);
    return (Slope){(after.x & 0xffff) - (before.x & 0xffff), (after.x >> 16) - (before.x >> 16),
                   after.y - before.y};
}

INLINE void measure_magnitudes(local const Packed* blurred, local int* magnitude) {
    for (uint i = local_index(); i < kMagnitudeWidth * (kTileHeight + 2); i += GROUP_SIZE) {
        local const Packed* at = blurred + i + i / kMagnitudeWidth * 2 + kBlurredWidth + 1;
        magnitude[i] = magnitude_of(slope_at(at, 1), slope_at(at, kBlurredWidth));
    }
}

INLINE Stencil stencil_at(local const int* magnitude, int x, int y) {
    local const int* at = magnitude + (y + 1) * kMagnitudeWidth + x + 1;
    return (Stencil){*at, at[-1], at[1], at[-kMagnitudeWidth], at[kMagnitudeWidth]};
}

// The edge pixels in row `y` of the tile, as bits. Local atomics have only 32 of them.
INLINE ulong row_mask(local const uint* mask_words, int y) {
    return upsample(mask_words[2 * y + 1], mask_words[2 * y]);
}

// Writes the edge pixels of each run as bits, and their number. `crossings` has a place for every
// pixel; each row of a tile fills its own places from the left.
GROUP_KERNEL void find_edge_pixels(int first_tile, PICTURE(picture), int width, int height,
                                   global const int* threshold, global uint2* masks,
                                   global uint* counts, global Crossing* crossings) {
    local Packed columns[kLoadedWidth * kBlurredHeight];
    local Packed blurred[kBlurredWidth * kBlurredHeight];
    local ushort peaks[kTileWidth * kTileHeight];
    local uint mask_words[2 * kTileHeight];
    local uint peak_count;
    local int* magnitude = (local int*)columns; // free once the rows are blurred

    const uint runs_per_row = CEIL_DIV((uint)width, kRunLength);
    const uint tile = first_tile + get_group_id(0);
    const int2 corner = (int2)(tile % runs_per_row * kTileWidth, tile / runs_per_row * kTileHeight);
    const int2 extent = min((int2)(width, height) - corner, (int2)(kTileWidth, kTileHeight));
    const int least = least_magnitude(*threshold);

    for (int i = local_index(); i < 2 * kTileHeight; i += GROUP_SIZE) {
        mask_words[i] = 0;
    }
    if (local_index() == 0) {
        peak_count = 0;
    }
    blur_columns(PASS_IMAGE(picture), (int2)(width, height), corner, columns);
    local_barrier();
    blur_rows(columns, blurred);
    local_barrier();
    measure_magnitudes(blurred, magnitude);
    local_barrier();

    for (uint i = local_index(); i < kTileWidth * extent.y; i += GROUP_SIZE) {
        const Stencil at = stencil_at(magnitude, i % kTileWidth, i / kTileWidth);
        if (i % kTileWidth < extent.x && is_edge(at, least)) {
            atomic_or(mask_words + i / 32, 1u << i % 32);
            peaks[atomic_inc(&peak_count)] = i;
        }
    }
    local_barrier();

    for (uint i = local_index(); i < peak_count; i += GROUP_SIZE) {
        const int x = peaks[i] % kTileWidth;
        const int y = peaks[i] / kTileWidth;
        local const Packed* color = blurred + (y + 2) * kBlurredWidth + x + 2;
        const ulong earlier = row_mask(mask_words, y) & ((1ul << x) - 1);
        crossings[(size_t)(corner.y + y) * width + corner.x + popcount(earlier)] = measure_crossing(
            slope_at(color, 1), slope_at(color, kBlurredWidth), stencil_at(magnitude, x, y), x);
    }
    for (int y = local_index(); y < extent.y; y += GROUP_SIZE) {
        const ulong mask = row_mask(mask_words, y);
        const size_t run = (size_t)(corner.y + y) * runs_per_row + tile % runs_per_row;
        masks[run] = (uint2)(mask, mask >> 32);
        counts[run] = popcount(mask);
    }
}
