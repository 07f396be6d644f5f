// Reads a PictureView of any format. The host passes picture_defines(format): PICTURE_BITS (8, 16,
// or 32 for float), PICTURE_CHANNELS (1, 3 or 4) and PICTURE_RED (0 for RGB, 2 for BGR).
#pragma once

#if PICTURE_BITS == 8
typedef uchar Channel;
#elif PICTURE_BITS == 16
typedef ushort Channel;
#else
typedef float Channel;
#endif

#define PICTURE(name) IMAGE(const Channel, name)

// A channel in 0..65535. Floats outside 0..1 are clamped, and NaN is 0.
INLINE int channel_to_16_bits(Channel value) {
#if PICTURE_BITS == 8
    return value * 257;
#elif PICTURE_BITS == 16
    return value;
#else
    return (int)fma(value > 0 ? fmin(value, 1.0f) : 0.0f, 65535.0f, 0.5f);
#endif
}

// A channel rounded to 0..255.
INLINE int channel_to_8_bits(Channel value) {
#if PICTURE_BITS == 8
    return value;
#else
    return (channel_to_16_bits(value) + 128) / 257;
#endif
}

// Where a pixel keeps each colour. Grey has one channel for all three.
enum {
    kRedChannel = PICTURE_CHANNELS == 1 ? 0 : PICTURE_RED,
    kGreenChannel = PICTURE_CHANNELS == 1 ? 0 : 1,
    kBlueChannel = PICTURE_CHANNELS == 1 ? 0 : 2 - PICTURE_RED,
};

// Red, green and blue of pixel `x` of ROW(picture, y).
INLINE int3 read_rgb8(global const Channel* row, int x) {
    global const Channel* pixel = row + (size_t)x * PICTURE_CHANNELS;
    return (int3)(channel_to_8_bits(pixel[kRedChannel]), channel_to_8_bits(pixel[kGreenChannel]),
                  channel_to_8_bits(pixel[kBlueChannel]));
}

INLINE int3 read_rgb16(global const Channel* row, int x) {
    global const Channel* pixel = row + (size_t)x * PICTURE_CHANNELS;
    return (int3)(channel_to_16_bits(pixel[kRedChannel]), channel_to_16_bits(pixel[kGreenChannel]),
                  channel_to_16_bits(pixel[kBlueChannel]));
}
