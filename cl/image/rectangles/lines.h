// Directed lines and their profiles. A profile has one bit for each pixel along a line, set where
// an edge follows it, and a running count: the support of any stretch takes two look-ups.
#pragma once

#include "image/rectangles/evidence.h"

typedef struct {
    global const Track* tracks;
    global const int* profiles; // the bits of a word in its lower half, the number before it above
    int words;                  // of each profile
} Lines;

// The fields of a Track, in lanes.
typedef struct {
    Points start;
    Points direction;
    Floats length;
    Floats start_on_line;
    Floats span;
    Floats weight;
    Ints id;
} Tracks;

INLINE Tracks load_tracks(global const Track* tracks, Ints id) {
    const Ints first = id * (int)(sizeof(Track) / sizeof(int4));
    const FourWords low = gather_vectors((global const int4*)tracks, first);
    const FourWords high = gather_vectors((global const int4*)tracks + 1, first);
    return (Tracks){.start = {bits_to_floats(low.words[0]), bits_to_floats(low.words[1])},
                    .direction = {bits_to_floats(low.words[2]), bits_to_floats(low.words[3])},
                    .length = bits_to_floats(high.words[0]),
                    .start_on_line = bits_to_floats(high.words[1]),
                    .span = bits_to_floats(high.words[2]),
                    .weight = bits_to_floats(high.words[3]),
                    .id = id};
}

// The distances along `a` and along `b` at which they cross, as x and y. They are not parallel.
INLINE Points crossing(Tracks a, Tracks b) {
    const Points apart = {b.start.x - a.start.x, b.start.y - a.start.y};
    const Floats scale = divide((Floats)(1), crosses(a.direction, b.direction));
    return (Points){crosses(apart, b.direction) * scale, crosses(apart, a.direction) * scale};
}

INLINE Floats above_zero(Floats values) {
    return values > 0 ? values : (Floats)(0);
}

// A place on a track, with the numbers of pixels before it on the line: all, and the supported.
typedef struct {
    Floats distance;
    Ints pixels;
    Ints supported;
} Mark;

INLINE Mark mark_at(Lines lines, Tracks track, Floats distance) {
    const Floats along =
        above_zero(track.start_on_line + ((track.id & 1) == 0 ? distance : -distance));
    const Ints at = to_ints((along < track.span ? along : track.span) + 0.5f);
    const Ints word = gather(lines.profiles, (track.id >> 1) * lines.words + (at >> kProfileShift));
    const Ints earlier = word & (((Ints)(1) << (at & (kProfileWordLength - 1))) - 1);
    return (Mark){distance, at, (word >> kProfileWordLength) + count_bits(earlier)};
}

// The pixels of a stretch that lie along an edge, that do not, and that are outside the picture.
typedef struct {
    Floats supported;
    Floats missing;
    Floats unseen;
} Stretch;

// All are 0 unless `to` lies after `from`.
INLINE Stretch stretch_between(Mark from, Mark to) {
    const Ints exists = to.distance > from.distance;
    const Floats seen = fabs(to_floats(exists ? to.pixels - from.pixels : (Ints)(0)));
    const Floats supported = fabs(to_floats(exists ? to.supported - from.supported : (Ints)(0)));
    return (Stretch){supported, seen - supported, above_zero(to.distance - from.distance - seen)};
}
