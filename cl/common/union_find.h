// A forest that many work-items change at once. A root is its own parent.
#pragma once

#include "common/atomics.h"

// The counterpart of shared_read, for a word where any of the racing values will do.
INLINE void set_parent(volatile global int* parent, int value) {
#ifdef CHECKED_DEVICE
    atomic_xchg(parent, value);
#else
    *parent = value;
#endif
}

// Halves the path that it follows; nothing may unite meanwhile.
INLINE int find_root(global int* parents, int node) {
    for (int parent = shared_read(parents + node); parent != node;
         parent = shared_read(parents + node)) {
        const int grandparent = shared_read(parents + parent);
        if (grandparent == parent) {
            return parent;
        }
        set_parent(parents + node, grandparent);
        node = grandparent;
    }
    return node;
}

// Climbs from both nodes at once, hanging the higher on the lower, until they meet or one was a
// root (Rem's method). Parents stay below their children, so a tree's root is its lowest node.
INLINE void unite(global int* parents, int a, int b) {
    while (a != b) {
        const int higher = max(a, b);
        b = min(a, b);
        a = atomic_min(parents + higher, b);
        if (a == higher) {
            return;
        }
    }
}

// Points `node` straight at its root, and returns that. When a whole chain does so at once, each
// step doubles. It writes no other node, so without unions meanwhile the result is final. It may
// overwrite a link that `unite` has just made, but `unite` goes on to join the two parents anyway.
INLINE int flatten(global int* parents, int node) {
    int root = node;
    for (int parent; (parent = shared_read(parents + root)) != root; root = parent) {
        set_parent(parents + node, parent);
    }
    return root;
}
