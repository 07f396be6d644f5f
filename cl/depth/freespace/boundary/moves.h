// The moves of the Viterbi pass, which finds the cheapest path through the columns' states. From
// one column to the next a path steps to a state within kReach, or jumps to any other at a fixed
// cost.
#pragma once

#include "depth/freespace/settings.h"

// A key is a path's cost with, in its low bits, the move that it last made. The least key is then
// the cheapest path: on a tie the jump, else the one from the farthest state.
enum {
    kReach = kJumpCost / kStepCost - 1,
    kMoveBits = 5,
    kMoveMask = (1 << kMoveBits) - 1,
    kJump = 0,
    kJumpKey = kJumpCost << kMoveBits | kJump,
};

// What is added to the key of the state `offset` farther.
INLINE int move_key(int offset) {
    return (offset < 0 ? -offset : offset) * kStepCost << kMoveBits | (kReach + 1 - offset);
}

// The state before `state` of `column` on its cheapest path. A jump is from the cheapest state.
INLINE int previous_state(global const uchar* moves, global const ushort* cheapest, int stride,
                          int column, int state) {
    const int move = moves[(size_t)column * stride + state];
    const int origin = cheapest[column - 1];
    return move == kJump ? origin : state + kReach + 1 - move;
}
