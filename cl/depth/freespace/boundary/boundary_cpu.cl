// The boundary search on a CPU: costs across neighbouring columns at once, and one Viterbi pass
// across neighbouring states at once.

#include "depth/freespace/blocks.h"
#include "depth/freespace/boundary/boundary.h"

DEFINE_COSTS(int16)

// Holds the running sums that a window can reach.
#define RING 128
// Costs are turned from rows into columns this many states at a time.
#define TURN 4
// No processor foresees reads that are a whole row apart.
#define PREFETCH_ROWS 12

INLINE uint16 load_evidence16(global const uint* from, int count) {
    return (uint16)(load_evidence(from, count), load_evidence(from + kLanes, count - kLanes));
}

// One task for kCostLanes columns. `stops` gets each column's first state at which stopping is
// free.
TASK_KERNEL void weigh_states(IMAGE(const uint, evidence), int columns, struct GridSettings grid,
                              int stride, global ushort* costs, global int* stops) {
    const int first = get_global_id(0) * kCostLanes;
    const int count = min(columns - first, (int)kCostLanes);
    uint16 sums[RING];
    sums[0] = 0;
    int summed = 0;
    int16 stop = grid.cells;
    for (int block = 0; block < stride; block += TURN) {
        ushort turned[TURN][kCostLanes];
        for (int cell = block; cell < block + TURN; ++cell) {
            const int window = noise_window(grid, cell);
            const int window_end = min(cell + window + 1, grid.cells);
            for (; summed < window_end; ++summed) {
                global const uint* later =
                    ROW(evidence, min(summed + PREFETCH_ROWS, grid.cells - 1)) + first;
                PREFETCH_FOR_READING(later);
                PREFETCH_FOR_READING(later + count - 1);
                const uint16 counts = load_evidence16(ROW(evidence, summed) + first, count);
                sums[(summed + 1) % RING] = sums[summed % RING] + cell_tally(counts, grid, summed);
            }
            const uint16 end = sums[window_end % RING];
            int16 cost = as_int16(WEIGHT_OF(end));
            if (cell < grid.cells) {
                const uint16 start = sums[max(cell - window, 0) % RING];
                const int16 stopping = stop_cost(start, sums[(cell + 1) % RING], end);
                stop = stopping == 0 ? min(stop, (int16)cell) : stop;
                cost = stopping + pass_cost(start, sums[cell % RING], end);
            }
            vstore16(convert_ushort16(min(cost, (int16)kMaxCost)), 0, turned[cell - block]);
        }
        for (int i = 0; i < count; ++i) {
            *(global ushort4*)(costs + (size_t)(first + i) * stride + block) =
                (ushort4)(turned[0][i], turned[1][i], turned[2][i], turned[3][i]);
        }
    }
    int lanes[kCostLanes];
    vstore16(stop, 0, lanes);
    for (int i = 0; i < count; ++i) {
        stops[first + i] = lanes[i];
    }
}

#define MAX_BLOCKS ((kMaxCells + 1) / kStateBlock)
#define LANE_NUMBERS (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

INLINE short least_lane(short16 lanes) {
    const short8 eight = min(lanes.lo, lanes.hi);
    const short4 four = min(eight.lo, eight.hi);
    const short2 two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

// The least key into each of sixteen states, whose own keys `keys` points to.
INLINE short16 best_moves(const short* keys) {
    short16 best = JUMP_KEY;
#pragma unroll
    for (int offset = -REACH; offset <= REACH; ++offset) {
        best = min(best, vload16(0, keys + offset) + (short)MOVE_KEY(offset));
    }
    return best;
}

// One task.
TASK_KERNEL void find_path(global const short* costs, int columns, int states, int stride,
                           global uchar* moves, global ushort* cheapest, global int* path) {
    const int blocks = stride / kStateBlock;
    short16 totals[MAX_BLOCKS];
    // The last column's totals above their least, as keys, between two blocks of padding.
    short16 padded_keys[MAX_BLOCKS + 2];
    short16* keys = padded_keys + 1;
    for (int block = -1; block <= blocks; ++block) {
        keys[block] = (short)(block >= 0 && block < blocks ? 0 : JUMP_KEY);
    }
    // Outside these states every key is the jump's, so only a jump leads far outside them.
    int first_live = 0;
    int last_live = states - 1;
    for (int column = 0; column < columns; ++column) {
        const size_t start = (size_t)column * stride;
        short16 least = SHRT_MAX;
        for (int block = 0; block < blocks; ++block) {
            const int state = block * kStateBlock;
            const bool is_near =
                state + kStateBlock + REACH > first_live && state - REACH <= last_live;
            const short16 best =
                is_near ? best_moves((const short*)(keys + block)) : (short16)JUMP_KEY;
            const short16 total =
                (best >> MOVE_BITS) + ((global const short16*)(costs + start))[block];
            totals[block] = LANE_NUMBERS < (short)(states - state) ? total : (short)SHRT_MAX;
            least = min(least, totals[block]);
            ((global uchar16*)(moves + start))[block] = convert_uchar16(best & (short)MOVE_MASK);
        }
        const short floor = least_lane(least);
        // Negated where the greatest is wanted.
        short16 farthest_least = 0, first = SHRT_MAX, last = 0;
        for (int block = 0; block < blocks; ++block) {
            const short16 state = LANE_NUMBERS + (short)(block * kStateBlock);
            const short16 excess = min(totals[block] - floor, (short16)kJumpCost);
            const short16 live = excess < (short)kJumpCost;
            keys[block] = excess << MOVE_BITS;
            farthest_least = excess == (short)0 ? -state : farthest_least;
            first = live ? min(first, state) : first;
            last = live ? -state : last;
        }
        cheapest[column] = -least_lane(farthest_least);
        first_live = least_lane(first);
        last_live = -least_lane(last);
    }
    int state = cheapest[columns - 1];
    for (int column = columns - 1; column > 0; --column) {
        path[column] = state;
        state = previous_state(moves, cheapest, stride, column, state);
    }
    path[0] = state;
}
