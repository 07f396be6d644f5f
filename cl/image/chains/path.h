// The kernels' view of ocellus::Path, a range of a list that may close into a loop, and the
// arithmetic of indices along one.
#pragma once

typedef struct {
    int first;
    int count;
    int closed;
} Path;

// An index up to one lap before or beyond a path, brought back into it.
INLINE int wrap(Path path, int index) {
    const int lap = index < path.first ? path.count : 0;
    return index + (index - path.first >= path.count ? -path.count : lap);
}

// The neighbouring entries of a path, or -1 beyond the ends of an open one.
INLINE int next_in(Path path, int index) {
    return path.closed || index + 1 < path.first + path.count ? wrap(path, index + 1) : -1;
}

INLINE int previous_in(Path path, int index) {
    return path.closed || index > path.first ? wrap(path, index - 1) : -1;
}

// The number of steps forward from one entry to another: a whole lap if they are the same.
INLINE int steps_between(Path path, int from, int to) {
    return to > from ? to - from : to - from + path.count;
}

// The last of `count` consecutive paths that starts at or before `index`.
INLINE int find_path(global const Path* paths, int count, int index) {
    int low = 0;
    for (int size = count; size > 1; size -= size / 2) {
        low += paths[low + size / 2].first <= index ? size / 2 : 0;
    }
    return low;
}

// One index in each block of `length`, chosen by a hash so that no pattern in a picture avoids
// them.
INLINE uint hashed_pick(uint block, uint length) {
    uint hash = block * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return block * length + mul_hi(hash, length);
}
