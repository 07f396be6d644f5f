// A tone is a pixel of a layer as content seams compare it, in one word whatever the picture's
// format: three channels of 10 bits, in 8-bit levels, and a bit that says that the layer covers.
// Floats above 1 take the levels above 255. An uncovered pixel is 0.
#pragma once

enum { kToneBits = 10, kBrightestTone = (1 << kToneBits) - 1 };

INLINE uint covered_tone(int3 levels) {
    return ((1 << kToneBits | levels.z) << kToneBits | levels.y) << kToneBits | levels.x;
}

INLINE int squared_tone_distance(uint a, uint b) {
    int sum = 0;
#pragma unroll
    for (int bit = 0; bit < 3 * kToneBits; bit += kToneBits) {
        const int step = (int)(a >> bit & kBrightestTone) - (int)(b >> bit & kBrightestTone);
        sum += step * step;
    }
    return sum;
}
