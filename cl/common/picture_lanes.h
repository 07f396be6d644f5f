// Reads eight pixels of a picture's row at once: those of lane_columns(x, 1, end).
#pragma once

#include "common/picture.h"
#include "common/vectors.h"

typedef struct {
    int8 red;
    int8 green;
    int8 blue;
} RgbLanes;

#if PICTURE_BITS == 8

// The byte of each word that lay at `index` in memory.
INLINE int8 byte_of_lanes(int8 words, int index) {
#ifdef __ENDIAN_LITTLE__
    return words >> 8 * index & 255;
#else
    return words >> 8 * (3 - index) & 255;
#endif
}

// Eight consecutive pixels in whole vector loads.
INLINE RgbLanes read_consecutive_bytes(global const uchar* first) {
#if PICTURE_CHANNELS == 1
    const int8 gray = convert_int8(load_global_uchar8(first));
    const RgbLanes rgb = {gray, gray, gray};
#else
#if PICTURE_CHANNELS == 3
    const uchar16 low = load_global_uchar16(first);
    const uchar16 high = load_global_uchar16(first + 8);
    const int8 words = (int8)(as_int4(low.s0122345567889abb), as_int4(high.s45667899abccdeff));
#else
    const int8 words =
        (int8)(as_int4(load_global_uchar16(first)), as_int4(load_global_uchar16(first + 16)));
#endif
    const RgbLanes rgb = {byte_of_lanes(words, kRedChannel), byte_of_lanes(words, kGreenChannel),
                          byte_of_lanes(words, kBlueChannel)};
#endif
    return rgb;
}
#endif

// The largest value of the two below: bytes stay bytes, and the rest become 16 bits.
enum { kMaxRgbLevel = PICTURE_BITS == 8 ? 255 : 65535 };

INLINE int3 read_rgb_levels(global const Channel* row, int x) {
    return PICTURE_BITS == 8 ? read_rgb8(row, x) : read_rgb16(row, x);
}

INLINE RgbLanes read_rgb_lanes(global const Channel* row, int x, int end) {
#if PICTURE_BITS == 8
    if (end - x >= 8) {
        return read_consecutive_bytes(row + (size_t)x * PICTURE_CHANNELS);
    }
#endif
    int red[8];
    int green[8];
    int blue[8];
    for (int lane = 0; lane < 8; ++lane) {
        const int3 rgb = read_rgb_levels(row, x + min(lane, end - 1 - x));
        red[lane] = rgb.x;
        green[lane] = rgb.y;
        blue[lane] = rgb.z;
    }
    const RgbLanes rgb = {vload8(0, red), vload8(0, green), vload8(0, blue)};
    return rgb;
}

// The same, rounded to 0..255.
INLINE RgbLanes read_rgb8_lanes(global const Channel* row, int x, int end) {
    const RgbLanes rgb = read_rgb_lanes(row, x, end);
    const RgbLanes bytes = {(rgb.red + 128) / 257, (rgb.green + 128) / 257, (rgb.blue + 128) / 257};
    return PICTURE_BITS == 8 ? rgb : bytes;
}
