// The adjacency graph. Borders are counted in a hash table of label pairs, which then fills each
// label's list. Connected regions make a planar graph, so the table's size is known beforehand.
// find_borders shares out the pixels, list_borders the table's slots and sort_borders the lists'
// entries.

#include "common/atomics.h"

// A slot holds the lower label plus 1, the higher, and their border's length. 0 is free.
typedef struct {
    int lower;
    int higher;
    int length;
} Border;

// Takes a free word for `value`. Returns what it held before.
INLINE int claim(volatile global int* word, int value) {
    const int seen = shared_read(word);
    return seen != 0 ? seen : atomic_cmpxchg(word, 0, value);
}

// Whoever takes a slot's first word goes on to its second, so no slot stays half taken.
INLINE void count_border(int lower, int higher, global Border* table, uint slots,
                         global uint* degrees) {
    uint slot = mul_hi(((uint)lower * 0x85ebca6bu + higher) * 0x9e3779b1u, slots);
    for (uint probe = 0; probe < slots; ++probe, slot = slot + 1 < slots ? slot + 1 : 0) {
        const int first = claim(&table[slot].lower, lower + 1);
        if (first != 0 && first != lower + 1) {
            continue;
        }
        const int second = claim(&table[slot].higher, higher);
        if (second == 0) {
            atomic_inc(degrees + lower);
            atomic_inc(degrees + higher);
        }
        if (second == 0 || second == higher) {
            atomic_inc(&table[slot].length);
            return;
        }
    }
}

// A group takes a span of one row, and each pixel its right and lower side.
GROUP_KERNEL void find_borders(IMAGE(const int, labels), int2 size, int span, uint count,
                               global Border* table, uint slots, global uint* degrees) {
    const int y = get_group_id(0);
    global const int* row = ROW(labels, y);
    global const int* below = ROW(labels, min(y + 1, size.y - 1));
    const uint left = get_group_id(1) * span;
    for (uint x = left + local_index(); x < min(left + span, (uint)size.x); x += GROUP_SIZE) {
        const uint label = row[x];
        const uint beside[2] = {row[min(x + 1, (uint)size.x - 1)], below[x]};
#pragma unroll
        for (int side = 0; side < 2; ++side) {
            if (beside[side] != label && max(label, beside[side]) < count) {
                count_border(min(label, beside[side]), max(label, beside[side]), table, slots,
                             degrees);
            }
        }
    }
}

// Writes each border into both its labels' lists, in any order, as owner, neighbour and length.
// Uses up `degrees`.
kernel void list_borders(global const Border* table, uint slots, global const uint* offsets,
                         global uint* degrees, global int4* entries) {
    const uint slot = item_index();
    if (slot >= slots || table[slot].lower == 0) {
        return;
    }
    const Border border = table[slot];
    const int lower = border.lower - 1;
    entries[offsets[lower] + atomic_dec(degrees + lower) - 1] =
        (int4)(lower, border.higher, border.length, 0);
    entries[offsets[border.higher] + atomic_dec(degrees + border.higher) - 1] =
        (int4)(border.higher, lower, border.length, 0);
}

// Lists are short, so an entry finds its place by counting those before it.
kernel void sort_borders(global const int4* entries, global const uint* offsets, uint count,
                         global int* neighbors, global int* lengths) {
    if (item_index() >= offsets[count]) {
        return;
    }
    const int4 entry = entries[item_index()];
    uint place = offsets[entry.x];
    for (uint i = offsets[entry.x]; i < offsets[entry.x + 1]; ++i) {
        place += entries[i].y < entry.y;
    }
    neighbors[place] = entry.y;
    lengths[place] = entry.z;
}
