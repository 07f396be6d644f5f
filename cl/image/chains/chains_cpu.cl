// Orders linked points into chains on a CPU, by walking along them. One task does it all: each link
// is then followed once, where tasks that share the work would each have to find out who owns a
// chain. A walk starts at the leader, the lowest strong point of its chain.

#define LANES 8
#include "image/chains/chains.h"

// Chains mostly stay within this many points of their leader, so those are fetched ahead.
enum { kPointsAhead = 16384 };

INLINE void reverse(global int* entries, int count) {
    for (int low = 0, high = count - 1; low < high; ++low, --high) {
        const int entry = entries[low];
        entries[low] = entries[high];
        entries[high] = entry;
    }
}

// Appends the points from `point` onwards, away from `leader`. True if they lead back to it.
INLINE bool walk_away(global const int2* links, int leader, int point, global uchar* visited,
                      global int* chain, int* length) {
    int previous = leader;
    while (point >= 0 && point != leader) {
        visited[point] = 1;
        chain[(*length)++] = point;
        const int next = links[point].x ^ links[point].y ^ previous;
        previous = point;
        point = next;
    }
    return point == leader;
}

// Lists the chain of `leader` in its final order, if it is kept. Its length is 0 otherwise.
INLINE Path follow_chain(global const int2* links, global const uchar* junctions, int min_length,
                         int leader, global uchar* visited, global int* order, int first) {
    global int* chain = order + first;
    int length = 1;
    chain[0] = leader;
    if (walk_away(links, leader, links[leader].x, visited, chain, &length)) {
        return (Path){first, length >= min_length ? length : 0, true};
    }
    const int first_arm = length;
    walk_away(links, leader, links[leader].y, visited, chain, &length);
    const int2 ends = (int2)(chain[first_arm - 1], length > first_arm ? chain[length - 1] : leader);
    if (length < min_length && !(junctions && junctions[ends.x] && junctions[ends.y])) {
        return (Path){first, 0, false};
    }
    reverse(chain, first_arm);
    if (ends.y < ends.x) {
        reverse(chain, length);
    }
    return (Path){first, length, false};
}

// The strong points among the sixteen from `first` on that no walk has met yet, as bits.
INLINE uint possible_leaders(global const uchar* strong, global const uchar* visited, int first,
                             int count) {
    if (count - first >= 16) {
        const uint fresh = lane_bits16(load_global_uchar16(visited + first) == (uchar16)(0));
        return strong ? fresh & lane_bits16(load_global_uchar16(strong + first) != (uchar16)(0))
                      : fresh;
    }
    uint bits = 0;
    for (int i = 0; i < count - first; ++i) {
        bits |= (!visited[first + i] && (!strong || strong[first + i])) << i;
    }
    return bits;
}

// `order` gets the kept points chain after chain, and `totals` the numbers of points and chains.
TASK_KERNEL void walk_chains(global const int2* links, global const uchar* strong,
                             global const uchar* junctions, int count, int min_length,
                             global uchar* visited, global int* order, global Path* chains,
                             global int2* totals) {
    int2 total = 0;
    for (int first = 0; first < count; first += 16) {
        prefetch_for_reading(links + min(first + kPointsAhead, count - 1));
        prefetch_for_reading(links + min(first + kPointsAhead + 8, count - 1));
        prefetch_for_writing(visited + min(first + kPointsAhead, count - 1));
        for (uint bits = possible_leaders(strong, visited, first, count); bits; bits &= bits - 1) {
            const int leader = first + lowest_bit(bits);
            if (!visited[leader]) {
                const Path chain =
                    follow_chain(links, junctions, min_length, leader, visited, order, total.x);
                chains[total.y] = chain;
                total += (int2)(chain.count, chain.count > 0);
            }
        }
    }
    *totals = total;
}
