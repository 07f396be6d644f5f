// The rule of ocellus/range.hpp, in the C that the host and the kernels share.
#pragma once

#ifndef INLINE
#define INLINE inline
#endif

// Bits of ValueSummary::traits.
enum {
    kHasFractions = 1,
    kHasUnequalBytes = 2, // A value is not v * 257, which is how 8 bits are widened to 16.
};

// What the rule needs to know of a picture's finite values.
struct ValueSummary {
    float least;
    float greatest;
    unsigned int used_bits; // The bits that any whole part has.
    unsigned int traits;
};

struct Levels {
    float black;
    float white;
};

// Rasters mark a missing value with the greatest float, or with its negative.
INLINE bool is_measured(float value) {
    return value > -1e30f && value < 1e30f;
}

INLINE unsigned int whole_part(float value) {
    const float greatest = 4294967040.0f; // the last float below 2^32
    return (unsigned int)(value > 0 ? (value < greatest ? value : greatest) : 0);
}

INLINE unsigned int traits_of_whole(unsigned int value) {
    return value >> 8 != (value & 255) ? kHasUnequalBytes : 0;
}

INLINE unsigned int traits_of(float value) {
    const unsigned int whole = whole_part(value);
    return traits_of_whole(whole) | ((float)whole != value ? kHasFractions : 0);
}

// Sensors have an even number of bits. A picture with an odd number is more likely dark.
INLINE float white_of_whole_numbers(unsigned int used_bits, unsigned int traits) {
    if ((traits & kHasUnequalBytes) == 0) {
        return 65535;
    }
    int shift = 0;
    for (int bits = 8; bits < 32; bits += 2) {
        shift += used_bits >> bits != 0 ? 2 : 0;
    }
    const unsigned int low_bits = (1u << shift) - 1;
    // Where the low bits are never used, 8 bits were shifted up.
    return (float)(255u << shift | ((used_bits & low_bits) != 0 ? low_bits : 0));
}

INLINE float white_of_unsigned(struct ValueSummary values) {
    if (values.greatest <= 1) {
        return 1;
    }
    if ((values.traits & kHasFractions) == 0) {
        return white_of_whole_numbers(values.used_bits, values.traits);
    }
    return values.greatest >= 64 && values.greatest <= 255 ? 255 : values.greatest;
}

INLINE bool fills_half_of(struct ValueSummary values, float black, float white) {
    return values.least >= black && values.greatest <= white &&
           2 * (values.greatest - values.least) > white - black;
}

INLINE struct Levels levels_of(struct ValueSummary values) {
    struct Levels levels = {0, 1};
    // Less than one of 256 levels below zero is a rounding error, or a filter's undershoot.
    if (256 * values.least >= -values.greatest || values.least >= values.greatest) {
        levels.white = white_of_unsigned(values);
    } else if (fills_half_of(values, -1, 1)) {
        levels.black = -1;
    } else if (fills_half_of(values, -128, 127)) {
        levels.black = -128;
        levels.white = 127;
    } else if (fills_half_of(values, -32768, 32767)) {
        levels.black = -32768;
        levels.white = 32767;
    } else {
        levels.black = values.least;
        levels.white = values.greatest;
    }
    return levels;
}
