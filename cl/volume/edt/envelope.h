// The lower envelope of a line: for each position i, the least of cost[j] + rise(i - j) over all j.
//
// The best j never decreases as i grows. So the best for two positions, the anchors, bound those
// for all between them, and a tile need try only the chunks between its two anchors' best. Peers
// share their bounds, and so stay in step and read consecutive memory.
//
// Floats round, so an anchor keeps every chunk within kNearTie of its best. What it drops is then
// dearer at every position that it bounds, even after rounding. The result is therefore that of
// trying every j, however a device cuts the line into tiles and whichever lines are peers.
#pragma once

#include "volume/edt/lanes.h"

constant float kNearTie = 1 + 0x1p-17f;

typedef struct {
    global const Floats* costs; // position j is at j * kItemsPerStrip
    global const float* rises;  // for steps of either sign; element 0 is aligned to a float4
} Line;

// From the first to the last. There are none if the lines have no site.
typedef struct {
    int first;
    int last;
} Chunks;

// Those that may hold the best for a position between two anchors.
INLINE Chunks between(Chunks left, Chunks right) {
    const Chunks chunks = {left.first, right.last};
    return chunks;
}

// `count` is a multiple of 4, and so is the number of steps whose rise is at `from`.
INLINE void load_rises(global const float* from, int count, float* rises) {
#if ITEM_LANES == 1
#pragma unroll
    for (int i = 0; i < count / 4; ++i) {
        const float4 four = ((global const float4*)from)[i];
        rises[4 * i] = four.x;
        rises[4 * i + 1] = four.y;
        rises[4 * i + 2] = four.z;
        rises[4 * i + 3] = four.w;
    }
#else
#pragma unroll
    for (int i = 0; i < count; ++i) {
        rises[i] = from[i];
    }
#endif
}

// An anchor's search, in one direction.
typedef struct {
    Floats best;
    Ints behind; // no chunk behind this one comes near the best
    Ints ahead;  // nor any that was read ahead of this one
} Search;

// Reads the steps from `from` toward `to`, both included, until the rise alone is too dear.
INLINE Search search_toward(Line line, int anchor, int from, int to, int direction, Search search) {
#pragma unroll 1
    for (int step = from; (to - step) * direction >= 0; step += direction) {
        global const Floats* costs = line.costs + step * (kStep * kItemsPerStrip);
        float rises[kStep];
        load_rises(line.rises + (step * kStep - anchor), kStep, rises);
#pragma unroll
        for (int half_step = 0; half_step < 2; ++half_step) {
            const int offset = direction > 0 ? half_step : 1 - half_step;
            const int j = offset * kChunk;
            Floats least = costs[j * kItemsPerStrip] + rises[j];
#pragma unroll
            for (int i = j + 1; i < j + kChunk; ++i) {
                least = cheaper(least, costs[i * kItemsPerStrip] + rises[i]);
            }
            const Ints chunk = 2 * step + offset;
            search.behind = least * kNearTie < search.best ? chunk : search.behind;
            search.ahead = least <= search.best * kNearTie ? chunk : search.ahead;
            search.best = cheaper(search.best, least);
        }
        if (!any_peer(rises[direction > 0 ? kStep - 1 : 0] <= search.best * kNearTie)) {
            break;
        }
    }
    return search;
}

// The chunks that hold the best for the position `anchor` on any peer's line, which are known to be
// `among` those given.
INLINE Chunks find_anchor(Line line, int anchor, Chunks among) {
    if (among.first >= among.last) {
        return among;
    }
    const int start = clamp(anchor / kStep, among.first / 2, among.last / 2);
    const Search none = {(Floats)INFINITY, (Ints)(2 * start), (Ints)(2 * start)};
    const Search up = search_toward(line, anchor, start, among.last / 2, 1, none);
    const Search turned = {up.best, up.ahead, up.behind};
    const Search down = search_toward(line, anchor, start - 1, among.first / 2, -1, turned);
    const Ints found = down.best < INFINITY;
    const Chunks chunks = {-greatest_of_peers(found ? -down.ahead : (Ints)(-INT_MAX)),
                           greatest_of_peers(found ? down.behind : (Ints)(-1))};
    return chunks;
}

// TILE consecutive positions: their least costs and, with NEAREST, the first j that gives each.
typedef struct {
    Floats costs[TILE];
    Ints sources[NEAREST ? TILE : 1];
} Tile;

INLINE void solve_tile(Line line, int start, Chunks chunks, Tile* tile) {
#pragma unroll
    for (int i = 0; i < TILE; ++i) {
        tile->costs[i] = INFINITY;
        tile->sources[NEAREST ? i : 0] = 0;
    }
#pragma unroll 1
    for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) {
        const int first = chunk * kChunk;
        Floats costs[kChunk];
#pragma unroll
        for (int j = 0; j < kChunk; ++j) {
            costs[j] = line.costs[(first + j) * kItemsPerStrip];
        }
        float rises[kChunk + TILE];
        load_rises(line.rises + (start - first - kChunk), kChunk + TILE, rises);
#pragma unroll
        for (int i = 0; i < TILE; ++i) {
#pragma unroll
            for (int j = 0; j < kChunk; ++j) {
                const Floats cost = costs[j] + rises[kChunk + i - j];
#if NEAREST
                tile->sources[i] = cost < tile->costs[i] ? (Ints)(first + j) : tile->sources[i];
#endif
                tile->costs[i] = cheaper(tile->costs[i], cost);
            }
        }
    }
}
