// Douglas-Peucker, GPU shape. A group takes the pieces that start in its window of kPieceLength
// points, and splits all their spans at once, round after round, until none is left to split.

#include "image/polylines/split.h"

#define SLOTS (2 * kPieceLength)
#define SLOTS_PER_ITEM (SLOTS / GROUP_SIZE)

// A point that may yet become a vertex, and the span that it lies in.
typedef struct {
    float2 position;
    float2 from_position;
    float2 to_position;
    int from; // -1 once the point is settled
    uint mark;
} Candidate;

INLINE Candidate enter(global const float4* points, Path chain, uint mark, int point, int window,
                       global uint* marks) {
    Candidate candidate = {0, 0, 0, -1, mark};
    const int from = point - (point - chain.first) % kPieceLength;
    if (from >= window && from - window < kPieceLength) {
        const int to = piece_end(chain, from);
        const bool is_end = point == from || point == to;
        marks[point] = is_end ? mark : 0;
        candidate = (Candidate){points[point].xy, points[from].xy, points[wrap(chain, to)].xy,
                                is_end ? -1 : from, mark};
    }
    return candidate;
}

INLINE void follow_split(Candidate* candidate, global const float4* points, int point, int bid,
                         global uint* marks) {
    const int split = candidate->from + bidder(bid);
    if (bid == 0) {
        candidate->from = -1;
    } else if (point == split) {
        marks[point] = candidate->mark;
        candidate->from = -1;
    } else if (point > split) {
        candidate->from = split;
        candidate->from_position = points[split].xy;
    } else {
        candidate->to_position = points[split].xy;
    }
}

GROUP_KERNEL void split_chains(global const float4* points, int point_count,
                               global const Path* chains, int chain_count, float tolerance,
                               global uint* marks) {
    local int best_bids[SLOTS]; // of the span that starts at each slot
    local int last_round_with_bids;
    const int window = get_group_id(0) * kPieceLength;
    const int first = window + local_index() * SLOTS_PER_ITEM;

    Candidate candidates[SLOTS_PER_ITEM];
    int chain = find_path(chains, chain_count, first);
    for (int i = 0; i < SLOTS_PER_ITEM; ++i) {
        candidates[i].from = -1;
        if (first + i < point_count) {
            chain += first + i == chains[chain].first + chains[chain].count;
            candidates[i] =
                enter(points, chains[chain], vertex_mark(chain), first + i, window, marks);
        }
    }
    if (local_index() == 0) {
        last_round_with_bids = 0;
    }

    for (int round = 1;; ++round) {
        for (int slot = local_index(); slot < SLOTS; slot += GROUP_SIZE) {
            best_bids[slot] = 0;
        }
        local_barrier();
        int best = 0; // neighbours in one span make one bid between them
        bool has_bid = false;
        for (int i = 0; i < SLOTS_PER_ITEM; ++i) {
            const Candidate it = candidates[i];
            if (it.from >= 0) {
                const Chord chord = make_chord(it.from_position, it.to_position);
                const float distance = scaled_distance(chord, it.position);
                best = max(best, SPLIT_BID(int, distance, scaled_limit(chord, tolerance),
                                           first + i - it.from));
            }
            if (best != 0 && (i + 1 == SLOTS_PER_ITEM || candidates[i + 1].from != it.from)) {
                atomic_max(best_bids + it.from - window, best);
                best = 0;
                has_bid = true;
            }
        }
        if (has_bid) {
            atomic_max(&last_round_with_bids, round);
        }
        local_barrier();
        const bool done = last_round_with_bids != round;
        for (int i = 0; i < SLOTS_PER_ITEM; ++i) {
            if (candidates[i].from >= 0) {
                follow_split(candidates + i, points, first + i,
                             best_bids[candidates[i].from - window], marks);
            }
        }
        local_barrier();
        if (done) {
            return;
        }
    }
}
