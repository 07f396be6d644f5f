// The labels' bounding boxes, which many work-items grow at once. A label's bounds are left, top,
// -right and -bottom, the last two excluded, so that all four are minima. They start as INT_MAX.
#pragma once

#include "common/atomics.h"

INLINE void lower_bound_to(volatile global int* bound, int value) {
    // One work-item pays for every atomic; many would rather not wait for the read.
    if (GROUP_SIZE > 1 || value < shared_read(bound)) {
        atomic_min(bound, value);
    }
}

// Of the columns from `left` to before `right` of row `y`.
INLINE int4 bounds_of_run(int left, int right, int y) {
    return (int4)(left, y, -right, -y - 1);
}

INLINE void lower_bounds(global int* bounds, int label, int4 more) {
    global int* own = bounds + 4 * (size_t)label;
    lower_bound_to(own, more.x);
    lower_bound_to(own + 1, more.y);
    lower_bound_to(own + 2, more.z);
    lower_bound_to(own + 3, more.w);
}

// Left, top, right and bottom; all 0 for a label that no pixel has.
INLINE int4 box_of(global const int4* bounds, int label) {
    const int4 own = bounds[label];
    return own.x == INT_MAX ? (int4)0 : (int4)(own.xy, -own.zw);
}
