// The rule of Douglas-Peucker splitting, which both shapes share. A chain is first cut into pieces
// of kPieceLength points. A span of a piece is split at the point farthest from its chord, until
// all points are within the tolerance.
#pragma once

#include "common/plane.h"
#include "image/chains/constants.h"
#include "image/chains/path.h"

// Splitting marks each point: with this if it is a vertex, else with 0.
INLINE uint vertex_mark(int chain) {
    return chain + 1;
}

// A point's key is 0 within the tolerance, and else higher for a farther point; the highest splits
// the span. Its place in the span replaces the distance's last bits, so the earlier of two
// near-equals wins.
INLINE int split_key(float distance, float limit, int steps_into_span) {
    return distance > limit ? (as_int(distance) | (kPieceLength - 1)) - steps_into_span : 0;
}

INLINE int8 split_keys(float8 distances, float limit, int8 steps_into_span) {
    return distances > limit ? (as_int8(distances) | (kPieceLength - 1)) - steps_into_span
                             : (int8)(0);
}

// How far into its span the point with this key lies.
INLINE int steps_of_key(int key) {
    return ~key & (kPieceLength - 1);
}

// Where the piece that starts at point `first` ends: at the start of a loop, one lap on.
INLINE int piece_end(Path chain, int first) {
    return first + min((int)kPieceLength, chain.first + chain.count - !chain.closed - first);
}
