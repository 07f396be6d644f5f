// Where the kind of voxel changes along a line: site or not, or the label.
//
// Each word of a line has its marks: bit i says that position i differs from the one before, and
// bit 16 + i that it is a site. Beside them stand the position before the run that reaches into
// the word, and the one after the run that leaves it. A line's ends are no borders.
#pragma once

#include "volume/edt/lanes.h"

enum { kChangeBits = (1 << kWord) - 1 };

typedef struct {
    Ints marks;
    Floats before; // infinitely far if there is none
    Floats after;
} Word;

// The nearest positions of another kind on either side.
typedef struct {
    Floats before;
    Floats after;
} Borders;

// The number of the highest of 16 bits. A CPU has no vector instruction for clz.
INLINE Ints highest_bit(Ints bits) {
    return (float_bits(to_floats(bits)) >> 23) - 127;
}

INLINE Borders borders_around(Word word, Ints position) {
    const Ints start = position & -kWord;
    const Ints later_bits = (Ints)(-2) << (position - start);
    const Ints earlier = word.marks & ~later_bits;
    const Ints later = word.marks & later_bits & kChangeBits;
    const Borders borders = {
        earlier != 0 ? to_floats(start + highest_bit(earlier) - 1) : word.before,
        later != 0 ? to_floats(start + highest_bit(later & -later)) : word.after};
    return borders;
}

INLINE Ints site_bit(Ints position) {
    return (Ints)(1 << kWord) << (position & (kWord - 1));
}

// The nearer border; the earlier one at a tie.
INLINE Floats nearer_border(Borders borders, Floats position) {
    return position - borders.before <= borders.after - position ? borders.before : borders.after;
}

// The host's table of rises rounds in the same way.
INLINE Floats cost_of_steps(Floats steps, float weight) {
    return weight * (steps * steps);
}

// 0 for a border that does not exist.
INLINE Ints border_position(Floats border) {
    return AT_WIDTH(convert_int)(fabs(border) < INFINITY ? border : (Floats)0);
}
