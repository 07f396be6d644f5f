// What both shapes of the boundary search share.
//
// A column has one state for each cell at which its free space may stop, and a last one for not
// stopping. Passing obstacle pixels costs their weight. Stopping is free at the median of a cluster
// of them, and costs up to MAX_STOP_COST anywhere else.
#pragma once

#include "depth/freespace/results.h"

#define MAX_STOP_COST 255
#define MAX_CELL_WEIGHT 8191u

// A tally packs a cell's weight with its pixel count, so one running sum serves both. The count
// may wrap, since only its differences over a window are used.
#define SUPPORT_SHIFT 24
#define WEIGHT_OF(tally) ((tally) & ((1u << SUPPORT_SHIFT) - 1))

// A hanging pixel weighs by the area that it covers, up to the weight of a standing one.
INLINE uint hanging_weight(struct GridSettings grid, int cell) {
    const float range = cell + 0.5f;
    return (uint)min(range * range * grid.hanging_growth + 1, (float)grid.standing_weight);
}

// Defines, for `int` and its vectors:
//   cell_tally: of one cell's evidence.
//   stop_cost:  from the running sums at the start of the window, the next cell and the end of
//               the window. It is zero from the median of a cluster on.
//   pass_cost:  from those at the start, the cell itself and the end. It grows past the median.
#define DEFINE_COSTS(type)                                                                         \
    INLINE u##type cell_tally(u##type evidence, struct GridSettings grid, int cell) {              \
        const u##type standing = STANDING_COUNT(evidence);                                         \
        const u##type hanging = HANGING_COUNT(evidence);                                           \
        const u##type weight = standing * (uint)grid.standing_weight +                             \
                               hanging * hanging_weight(grid, cell) + (uint)(kWeightScale / 2);    \
        return min(standing + hanging, (u##type)MIN_SUPPORT) << SUPPORT_SHIFT |                    \
               min(weight / (uint)kWeightScale, (u##type)MAX_CELL_WEIGHT);                         \
    }                                                                                              \
    INLINE type stop_cost(u##type start, u##type next, u##type end) {                              \
        const type lacking = MIN_SUPPORT - as_##type((end - start) >> SUPPORT_SHIFT);              \
        const type early = as_##type(WEIGHT_OF(end - next) - WEIGHT_OF(next - start));             \
        return clamp(max(lacking * (MAX_STOP_COST / MIN_SUPPORT), early), (type)0,                 \
                     (type)MAX_STOP_COST);                                                         \
    }                                                                                              \
    INLINE type pass_cost(u##type start, u##type here, u##type end) {                              \
        const type late = as_##type(WEIGHT_OF(here - start) - WEIGHT_OF(end - here));              \
        return as_##type(WEIGHT_OF(start)) + max(late, (type)0);                                   \
    }

// A key is a path's cost with, in its low bits, the move that it last made. The least key is then
// the cheapest path: on a tie the jump, else the one from the farthest state.
#define REACH (kJumpCost / kStepCost - 1)
#define MOVE_BITS 5
#define MOVE_MASK ((1 << MOVE_BITS) - 1)
#define JUMP 0
#define JUMP_KEY (kJumpCost << MOVE_BITS | JUMP)
// What is added to the key of the state `offset` farther.
#define MOVE_KEY(offset)                                                                           \
    (((offset) < 0 ? -(offset) : (offset)) * kStepCost << MOVE_BITS | (REACH + 1 - (offset)))

// The state before `state` of `column` on its cheapest path. A jump is from the cheapest state.
INLINE int previous_state(global const uchar* moves, global const ushort* cheapest, int stride,
                          int column, int state) {
    const int move = moves[(size_t)column * stride + state];
    const int origin = cheapest[column - 1];
    return move == JUMP ? origin : state + REACH + 1 - move;
}
