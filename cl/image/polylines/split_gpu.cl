// Douglas-Peucker splitting on a GPU. A work-group takes the pieces that start in its window of
// kPieceLength points, with a few consecutive points for each work-item. It splits all their spans
// at once, round after round, until none is left to split.

#include "image/polylines/split.h"

enum {
    // The last piece that starts in a window may reach as far again.
    kSlots = 2 * kPieceLength,
    kSlotsPerItem = kSlots / GROUP_SIZE,
};

// A point that may yet become a vertex, and the span that it lies in.
typedef struct {
    float2 position;
    float2 from_position;
    float2 to_position;
    int from; // -1 once the point is settled
    uint mark;
} Candidate;

INLINE Candidate make_candidate(global const float4* points, Path chain, uint mark, int point,
                                int window, global uint* marks) {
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

INLINE void follow_split(Candidate* candidate, global const float4* points, int point, int key,
                         global uint* marks) {
    const int split = candidate->from + steps_of_key(key);
    if (key == 0) {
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
    local int highest_keys[kSlots]; // of the span that starts at each slot
    local int last_round_with_splits;
    const int window = get_group_id(0) * kPieceLength;
    const int first = window + local_index() * kSlotsPerItem;

    Candidate candidates[kSlotsPerItem];
    int chain = find_path(chains, chain_count, first);
    for (int i = 0; i < kSlotsPerItem; ++i) {
        candidates[i].from = -1;
        if (first + i < point_count) {
            chain += first + i == chains[chain].first + chains[chain].count;
            candidates[i] =
                make_candidate(points, chains[chain], vertex_mark(chain), first + i, window, marks);
        }
    }
    if (local_index() == 0) {
        last_round_with_splits = 0;
    }

    for (int round = 1;; ++round) {
        for (int slot = local_index(); slot < kSlots; slot += GROUP_SIZE) {
            highest_keys[slot] = 0;
        }
        local_barrier();
        int best = 0; // neighbours in one span need one atomic between them
        bool has_split = false;
        for (int i = 0; i < kSlotsPerItem; ++i) {
            const Candidate it = candidates[i];
            if (it.from >= 0) {
                const Chord chord = make_chord(it.from_position, it.to_position);
                const float distance = scaled_distance(chord, it.position);
                best = max(
                    best, split_key(distance, scaled_limit(chord, tolerance), first + i - it.from));
            }
            if (best != 0 && (i + 1 == kSlotsPerItem || candidates[i + 1].from != it.from)) {
                atomic_max(highest_keys + it.from - window, best);
                best = 0;
                has_split = true;
            }
        }
        if (has_split) {
            atomic_max(&last_round_with_splits, round);
        }
        local_barrier();
        const bool done = last_round_with_splits != round;
        for (int i = 0; i < kSlotsPerItem; ++i) {
            if (candidates[i].from >= 0) {
                follow_split(candidates + i, points, first + i,
                             highest_keys[candidates[i].from - window], marks);
            }
        }
        local_barrier();
        if (done) {
            return;
        }
    }
}
