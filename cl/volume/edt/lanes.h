// The lines that one work-item takes. A strip has STRIP_LANES, and ITEM_LANES are the work-item's:
// all 16 in a vector on a CPU, or one of 32 on a GPU.
#pragma once

#include "common/collectives.h"
#include "common/vectors.h"
#include "volume/edt/lines.h"
#include "volume/volume.h"

typedef struct Lines Lines;

enum {
    kItemsPerStrip = STRIP_LANES / ITEM_LANES,
    // A GPU keeps a tile in registers only if the loops over it are unrolled.
    kUnrolling = ITEM_LANES == 1 ? 16 : 1,
};

#if ITEM_LANES == 16

typedef float16 Floats;
typedef int16 Ints;
#define AT_WIDTH(name) name##16
#define LANE_NUMBERS ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

DEFINE_MOVES(global, int, 16)

// "Peers" are the lines that are swept in step: a vector's lanes, or a sub-group's members.
INLINE bool any_peer(Ints condition) {
    return lane_bits8(condition.lo | condition.hi) != 0;
}

INLINE int greatest_of_peers(Ints values) {
    return greatest_lane(max(values.lo, values.hi));
}

INLINE Floats roots(Floats costs) {
    return (Floats)(exact_sqrt8(costs.lo), exact_sqrt8(costs.hi));
}

INLINE Ints gather_lanes(global const int* array, Ints at) {
    return (Ints)(gather8_int(array, at.lo), gather8_int(array, at.hi));
}

// Lanes at or past `end` repeat the last.
INLINE Ints load_row(global const int* row, int x, int end) {
    return end - x >= ITEM_LANES ? load_global_int16(row + x)
                                 : gather_lanes(row, min(x + LANE_NUMBERS, (Ints)(end - 1)));
}

// Leaves out the lanes at or past `end`.
INLINE void store_row(Ints values, global int* row, int x, int end) {
    if (end - x >= ITEM_LANES) {
        store_global_int16(values, row + x);
        return;
    }
    store_lanes(values.lo, row, x, end);
    store_lanes(values.hi, row, x + 8, end);
}

#else

typedef float Floats;
typedef int Ints;
#define AT_WIDTH(name) name
#define LANE_NUMBERS 0

// A sub-group that is wider than a strip holds two, which take different branches.
enum { kHasPeers = SUB_GROUP_SIZE <= STRIP_LANES };

INLINE bool any_peer(Ints condition) {
    return kHasPeers ? subgroup_any(condition) : condition;
}

INLINE int greatest_of_peers(Ints values) {
    return kHasPeers ? -subgroup_reduce_min_int(-values) : values;
}

// Costs are 0 or at least 1. An infinite one may give NaN.
INLINE Floats roots(Floats costs) {
    return exact_sqrt_of_whole(costs);
}

INLINE Ints gather_lanes(global const int* array, Ints at) {
    return array[at];
}

INLINE Ints load_row(global const int* row, int x, int end) {
    return row[min(x, end - 1)];
}

INLINE void store_row(Ints values, global int* row, int x, int end) {
    if (x < end) {
        row[x] = values;
    }
}

#endif

INLINE Floats to_floats(Ints values) {
    return AT_WIDTH(convert_float)(values);
}

INLINE Ints float_bits(Floats values) {
    return AT_WIDTH(as_int)(values);
}

INLINE Floats bits_to_floats(Ints bits) {
    return AT_WIDTH(as_float)(bits);
}

// Costs are never negative or NaN, so they order as their bits do.
INLINE Floats cheaper(Floats a, Floats b) {
    return bits_to_floats(LOWER(float_bits(a), float_bits(b)));
}

// A work-item's lines. Arrays in strips are indexed in work-items, as Floats or Ints.
typedef struct {
    int strip;
    int item;  // within the strip
    int x;     // of its first lane
    int other; // z for lines along y, and y for lines along z
} Place;

INLINE Place place_in(Lines lines, uint strip, int item) {
    const uint other = strip / (uint)lines.across;
    const int x = (strip - other * lines.across) * STRIP_LANES + item * ITEM_LANES;
    const Place place = {strip, item, x, other};
    return place;
}

// Where an array with `entries` for each line holds the one numbered `entry`.
INLINE size_t entry_index(Place place, int entries, int entry) {
    return ((size_t)place.strip * entries + entry) * kItemsPerStrip + place.item;
}

// The y and z of a position on the lines.
INLINE int2 row_at(Lines lines, Place place, int position) {
    return lines.along_z ? (int2)(place.other, position) : (int2)(position, place.other);
}

INLINE int padded_length(Lines lines) {
    return CEIL_DIV(lines.length, kStep) * kStep;
}
