// A point's spacing is its mean distance to its nearest others.
#pragma once

#include "cloud/outliers/notes.h"
#include "common/atomics.h"

INLINE void note_spacing(float spacing, global float* place, global int* notes) {
    *place = spacing;
    if (spacing < INFINITY && as_int(spacing) > shared_read(notes + kGreatestSpacing)) {
        atomic_max(notes + kGreatestSpacing, as_int(spacing));
    }
}
