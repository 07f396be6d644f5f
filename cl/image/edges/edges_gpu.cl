// Edge pixels, GPU shape: a group blurs, differentiates and thins one tile in local memory.

#define LANES 1
#include "image/edges/threshold.h"

#define TILE_WIDTH kRunLength
#define TILE_HEIGHT kGpuTileHeight
// The blurred tile has a margin of 2 and the steepness one of 1.
#define BLURRED_HEIGHT (TILE_HEIGHT + 4)
#define BLURRED_WIDTH (TILE_WIDTH + 4)
#define LOADED_WIDTH (TILE_WIDTH + 2 * HALO)
#define STEEPNESS_WIDTH (TILE_WIDTH + 2)
#define STRIP_HEIGHT 8

// Three 16-bit channels in two words, so that one addition serves two of them.
typedef uint2 Packed;

INLINE Packed pack(int3 levels) {
    return (Packed)(levels.x | levels.y << 16, levels.z);
}

INLINE Packed shift_channels(Packed sums, int bits) {
    return (sums >> bits) & ((0xffffu >> bits) * 0x10001u);
}

// Each work-item slides down a strip of one column, so that it loads each pixel once.
INLINE void blur_columns(PICTURE(picture), int2 size, int2 corner, local Packed* columns) {
    const int strips = LOADED_WIDTH * (BLURRED_HEIGHT / STRIP_HEIGHT);
    for (int strip = local_index(); strip < strips; strip += GROUP_SIZE) {
        const int column = strip % LOADED_WIDTH;
        const int top = strip / LOADED_WIDTH * STRIP_HEIGHT;
        const int x = clamp(corner.x + column - HALO, 0, size.x - 1);
        Packed in[STRIP_HEIGHT + 4];
#pragma unroll
        for (int i = 0; i < STRIP_HEIGHT + 4; ++i) {
            const int y = clamp(corner.y + top + i - HALO, 0, size.y - 1);
            in[i] = pack(read_levels(ROW(picture, y), x));
        }
#pragma unroll
        for (int i = 0; i < STRIP_HEIGHT; ++i) {
            const Packed sum = BINOMIAL(in[i], in[i + 1], in[i + 2], in[i + 3], in[i + 4]);
            columns[(top + i) * LOADED_WIDTH + column] = shift_channels(sum, COLUMN_SHIFT);
        }
    }
}

INLINE void blur_rows(local const Packed* columns, local Packed* blurred) {
    for (uint i = local_index(); i < BLURRED_WIDTH * BLURRED_HEIGHT; i += GROUP_SIZE) {
        local const Packed* in = columns + i + i / BLURRED_WIDTH * (LOADED_WIDTH - BLURRED_WIDTH);
        blurred[i] = shift_channels(BINOMIAL(in[0], in[1], in[2], in[3], in[4]), ROW_SHIFT);
    }
}

INLINE Slope slope_at(local const Packed* at, int step) {
    const int2 after = as_int2(at[step]);
    const int2 before = as_int2(at[-step]);
    return (Slope){(after.x & 0xffff) - (before.x & 0xffff), (after.x >> 16) - (before.x >> 16),
                   after.y - before.y};
}

INLINE void measure_steepness(local const Packed* blurred, local int* steepness) {
    for (uint i = local_index(); i < STEEPNESS_WIDTH * (TILE_HEIGHT + 2); i += GROUP_SIZE) {
        local const Packed* at = blurred + i + i / STEEPNESS_WIDTH * 2 + BLURRED_WIDTH + 1;
        steepness[i] = steepness_of(slope_at(at, 1), slope_at(at, BLURRED_WIDTH));
    }
}

INLINE Cross cross_at(local const int* steepness, int x, int y) {
    local const int* at = steepness + (y + 1) * STEEPNESS_WIDTH + x + 1;
    return (Cross){*at, at[-1], at[1], at[-STEEPNESS_WIDTH], at[STEEPNESS_WIDTH]};
}

// Writes the edge pixels of each run as bits, and their number. `crossings` has a place for every
// pixel; each row of a tile fills its own places from the left.
GROUP_KERNEL void find_edge_pixels(int first_tile, PICTURE(picture), int width, int height,
                                   global const int* threshold, global uint2* masks,
                                   global uint* counts, global Crossing* crossings) {
    local Packed columns[LOADED_WIDTH * BLURRED_HEIGHT];
    local Packed blurred[BLURRED_WIDTH * BLURRED_HEIGHT];
    local ushort peaks[TILE_WIDTH * TILE_HEIGHT];
    local uint half_masks[2 * TILE_HEIGHT];
    local uint peak_count;
    local int* steepness = (local int*)columns;

    const uint runs_per_row = CEIL_DIV((uint)width, kRunLength);
    const uint tile = first_tile + get_group_id(0);
    const int2 corner = (int2)(tile % runs_per_row * TILE_WIDTH, tile / runs_per_row * TILE_HEIGHT);
    const int2 extent = min((int2)(width, height) - corner, (int2)(TILE_WIDTH, TILE_HEIGHT));
    const int least = least_steepness(*threshold);

    for (int i = local_index(); i < 2 * TILE_HEIGHT; i += GROUP_SIZE) {
        half_masks[i] = 0;
    }
    if (local_index() == 0) {
        peak_count = 0;
    }
    blur_columns(PASS_IMAGE(picture), (int2)(width, height), corner, columns);
    local_barrier();
    blur_rows(columns, blurred);
    local_barrier();
    measure_steepness(blurred, steepness);
    local_barrier();

    for (uint i = local_index(); i < TILE_WIDTH * extent.y; i += GROUP_SIZE) {
        const Cross at = cross_at(steepness, i % TILE_WIDTH, i / TILE_WIDTH);
        if (i % TILE_WIDTH < extent.x && is_edge(at, least)) {
            atomic_or(half_masks + i / 32, 1u << i % 32);
            peaks[atomic_inc(&peak_count)] = i;
        }
    }
    local_barrier();

    for (uint i = local_index(); i < peak_count; i += GROUP_SIZE) {
        const int x = peaks[i] % TILE_WIDTH;
        const int y = peaks[i] / TILE_WIDTH;
        local const Packed* color = blurred + (y + 2) * BLURRED_WIDTH + x + 2;
        const ulong earlier = upsample(half_masks[2 * y + 1], half_masks[2 * y]) & ((1ul << x) - 1);
        crossings[(size_t)(corner.y + y) * width + corner.x + popcount(earlier)] = measure_crossing(
            slope_at(color, 1), slope_at(color, BLURRED_WIDTH), cross_at(steepness, x, y), x);
    }
    for (int y = local_index(); y < extent.y; y += GROUP_SIZE) {
        const ulong mask = upsample(half_masks[2 * y + 1], half_masks[2 * y]);
        const size_t run = (size_t)(corner.y + y) * runs_per_row + tile % runs_per_row;
        masks[run] = (uint2)(mask, mask >> 32);
        counts[run] = popcount(mask);
    }
}
