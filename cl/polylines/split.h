// The rule of Douglas-Peucker splitting, which both shapes share.
#pragma once

#include "polylines/constants.h"
#include "polylines/path.h"
#include "polylines/plane.h"

// A point's claim to split its span: 0 within the tolerance, else higher for a farther point.
// Its place in the span replaces the distance's last bits, so the earlier of two near-equals wins.
INLINE uint split_bid(Chord chord, float2 point, float tolerance, int steps_into_span) {
    const float distance = scaled_distance(chord, point);
    const uint bid = (as_uint(distance) | (kPieceLength - 1)) - steps_into_span;
    return distance > scaled_limit(chord, tolerance) ? bid : 0;
}

INLINE int bidder(uint bid) {
    return ~bid & (kPieceLength - 1);
}

// Where the piece that starts at point `first` ends: at the start of a loop, one lap on.
INLINE int piece_end(Path chain, int first) {
    return first + min((int)kPieceLength, chain.first + chain.count - !chain.closed - first);
}
