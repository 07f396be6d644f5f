// The rule of Douglas-Peucker splitting, which both shapes share.
#pragma once

#include "common/plane.h"
#include "image/chains/constants.h"
#include "image/chains/path.h"

// Splitting marks each point: with this if it is a vertex, else with 0.
INLINE uint vertex_mark(int chain) {
    return chain + 1;
}

// A point's claim to split its span: 0 within the tolerance, else higher for a farther point.
// Its place in the span replaces the distance's last bits, so the earlier of two near-equals wins.
// `type` is int or int8.
#define SPLIT_BID(type, distance, limit, steps_into_span)                                          \
    ((distance) > (limit) ? (as_##type(distance) | (kPieceLength - 1)) - (steps_into_span)         \
                          : (type)(0))

INLINE int bidder(int bid) {
    return ~bid & (kPieceLength - 1);
}

// Where the piece that starts at point `first` ends: at the start of a loop, one lap on.
INLINE int piece_end(Path chain, int first) {
    return first + min((int)kPieceLength, chain.first + chain.count - !chain.closed - first);
}
