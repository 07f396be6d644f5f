// The features of a vector of pixels. The includer may define FEATURE_LANES as 16; otherwise there
// are 8. The host defines HAS_DEPTH.
#pragma once

#include "image/superpixels/features.h"

#if FEATURE_LANES == 16
typedef int16 Ints;
typedef float16 Floats;
#define to_floats convert_float16
#define bits_of as_int16
#else
typedef int8 Ints;
typedef float8 Floats;
#define to_floats convert_float8
#define bits_of as_int8
#endif

typedef struct {
    Floats l, a, b;
#if HAS_DEPTH
    Floats normal_x, normal_y, normal_z, depth, has_depth;
#endif
} FeatureLanes;

INLINE FeatureLanes feature_lanes(Ints colors, Ints geometry, Weights weights) {
    FeatureLanes features;
    features.l = to_floats(colors >> 8 * kChannelL & 255) * weights.lightness;
    features.a = to_floats(colors >> 8 * kChannelA & 255) * weights.chroma;
    features.b = to_floats(colors >> 8 * kChannelB & 255) * weights.chroma;
#if HAS_DEPTH
    features.normal_x = to_floats(geometry & kNormalMask) * weights.normal;
    features.normal_y = to_floats(geometry >> kNormalBits & kNormalMask) * weights.normal;
    features.normal_z = to_floats(geometry >> 2 * kNormalBits & kNormalMask) * weights.normal;
    features.depth = to_floats(geometry >> kLogDepthShift & kMaxLogDepth) * weights.depth;
    features.has_depth = geometry != 0 ? (Floats)1 : (Floats)0;
#endif
    return features;
}
