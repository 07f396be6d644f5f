// A batch is a stack of pictures of one size, which one launch takes along its third axis. Each
// image holds the pictures one below the other, and each buffer their parts one after the other. A
// kernel first moves its arguments to its own picture. Without BATCHED that costs nothing.
#pragma once

#ifndef BATCHED
#define BATCHED 0
#endif

INLINE size_t own_picture(void) {
    return BATCHED ? get_group_id(2) : 0;
}

// Moves an image view to `picture`, where each has `rows` rows.
#define SKIP_PICTURES(name, picture, rows)                                                         \
    (name##_layout.s0 += name##_layout.s1 * (picture) * (rows))
