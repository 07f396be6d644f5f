// Orders linked points by walking along them. One task does it all: each link is then followed
// once, where tasks that share the work would each have to find out who owns a chain.

#define LANES 8
#include "polylines/chains.h"

// Chains mostly stay within this many points of their leader, so those are fetched ahead.
#define POINTS_AHEAD 16384

INLINE void reverse(global int* entries, int count) {
    for (int low = 0, high = count - 1; low < high; ++low, --high) {
        const int entry = entries[low];
        entries[low] = entries[high];
        entries[high] = entry;
    }
}

// Appends the points from `point` onwards, away from `leader`. True if they lead back to it.
INLINE bool walk(global const int2* links, int leader, int point, global uchar* visited,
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

// `order` gets the kept points chain after chain, and `totals` the numbers of points and chains.
TASK_KERNEL void walk_chains(global const int2* links, global const uchar* strong,
                             global const uchar* junctions, int count, int min_length,
                             global uchar* visited, global int* order, global Path* chains,
                             global int2* totals) {
    int2 total = 0;
    for (int leader = 0; leader < count; ++leader) {
        PREFETCH_FOR_READING(links + min(leader + POINTS_AHEAD, count - 1));
        if (visited[leader] | (strong && !strong[leader])) {
            continue;
        }
        global int* chain = order + total.x;
        int length = 1;
        chain[0] = leader;
        const bool closed = walk(links, leader, links[leader].x, visited, chain, &length);
        if (!closed) {
            reverse(chain, length);
            walk(links, leader, links[leader].y, visited, chain, &length);
            if (chain[length - 1] < chain[0]) {
                reverse(chain, length);
            }
        }
        const bool joins_junctions =
            !closed && junctions && junctions[chain[0]] && junctions[chain[length - 1]];
        if (length >= min_length || joins_junctions) {
            chains[total.y] = (Path){total.x, length, closed};
            total += (int2)(length, 1);
        }
    }
    *totals = total;
}
