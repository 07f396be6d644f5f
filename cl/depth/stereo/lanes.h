// Moves of LANES pixels in the stereo stage's own images, whose rows are padded to allow them.
#pragma once

#include "common/vectors.h"

INLINE Ints load_pixels(global const int* from) {
#if LANES == 8
    return load_global_int8(from);
#else
    return *from;
#endif
}

INLINE void store_pixels(Ints pixels, global int* to) {
#if LANES == 8
    store_global_int8(pixels, to);
#else
    *to = pixels;
#endif
}

INLINE Ints distance_between(Ints a, Ints b) {
    return HIGHER(a - b, b - a);
}

INLINE Ints clamp_lanes(Ints values, int low, int high) {
    return at_most(HIGHER(values, (Ints)(low)), high);
}
