// The boundary of the free space on a CPU. In weigh_states a task finds the costs of sixteen
// neighbouring columns at once. find_path is one task, whose Viterbi pass takes sixteen
// neighbouring states at once.

#include "depth/freespace/blocks.h"
#include "depth/freespace/boundary/moves.h"

typedef int16 Costs;
typedef uint16 Tallies;

INLINE Costs as_costs(Tallies tallies) {
    return as_int16(tallies);
}

#include "depth/freespace/boundary/costs.h"

// The ring holds the running sums that a window can reach.
enum { kRingSize = 128 };
// Costs are transposed from rows into columns this many states at a time.
enum { kTransposedStates = 4 };
// No processor foresees reads that are a whole row apart.
enum { kPrefetchRows = 12 };

INLINE uint16 load_evidence16(global const uint* from, int count) {
    return (uint16)(load_evidence(from, count), load_evidence(from + kLanes, count - kLanes));
}

// One task for kCostLanes columns. `stops` gets each column's first state at which stopping is
// free.
TASK_KERNEL void weigh_states(IMAGE(const uint, evidence), int columns, struct GridSettings grid,
                              int stride, global ushort* costs, global int* stops) {
    const int first = get_global_id(0) * kCostLanes;
    const int count = min(columns - first, (int)kCostLanes);
    uint16 sums[kRingSize];
    sums[0] = 0;
    int summed = 0;
    int16 stop = grid.cells;
    for (int block = 0; block < stride; block += kTransposedStates) {
        ushort transposed[kTransposedStates][kCostLanes];
        for (int cell = block; cell < block + kTransposedStates; ++cell) {
            const int window = noise_window(grid, cell);
            const int window_end = min(cell + window + 1, grid.cells);
            for (; summed < window_end; ++summed) {
                global const uint* later =
                    ROW(evidence, min(summed + kPrefetchRows, grid.cells - 1)) + first;
                prefetch_for_reading(later);
                prefetch_for_reading(later + count - 1);
                const uint16 counts = load_evidence16(ROW(evidence, summed) + first, count);
                sums[(summed + 1) % kRingSize] =
                    sums[summed % kRingSize] + cell_tally(counts, grid, summed);
            }
            const uint16 end = sums[window_end % kRingSize];
            int16 cost = as_int16(weight_of(end));
            if (cell < grid.cells) {
                const uint16 start = sums[max(cell - window, 0) % kRingSize];
                const int16 stopping = stop_cost(start, sums[(cell + 1) % kRingSize], end);
                stop = stopping == 0 ? min(stop, (int16)cell) : stop;
                cost = stopping + pass_cost(start, sums[cell % kRingSize], end);
            }
            vstore16(convert_ushort16(min(cost, (int16)kMaxCost)), 0, transposed[cell - block]);
        }
        for (int i = 0; i < count; ++i) {
            *(global ushort4*)(costs + (size_t)(first + i) * stride + block) =
                (ushort4)(transposed[0][i], transposed[1][i], transposed[2][i], transposed[3][i]);
        }
    }
    int lanes[kCostLanes];
    vstore16(stop, 0, lanes);
    for (int i = 0; i < count; ++i) {
        stops[first + i] = lanes[i];
    }
}

enum { kMaxBlocks = (kMaxCells + 1) / kStateBlock };
constant short16 kBlockStates = (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

// The least key into each of sixteen states, whose own keys `keys` points to.
INLINE short16 best_moves(const short* keys) {
    short16 best = kJumpKey;
#pragma unroll
    for (int offset = -kReach; offset <= kReach; ++offset) {
        best = min(best, vload16(0, keys + offset) + (short)move_key(offset));
    }
    return best;
}

// One task.
TASK_KERNEL void find_path(global const short* costs, int columns, int states, int stride,
                           global uchar* moves, global ushort* cheapest, global int* path) {
    const int blocks = stride / kStateBlock;
    short16 totals[kMaxBlocks];
    // The last column's totals above their least, as keys, between two blocks of padding.
    short16 padded_keys[kMaxBlocks + 2];
    short16* keys = padded_keys + 1;
    for (int block = -1; block <= blocks; ++block) {
        keys[block] = (short)(block >= 0 && block < blocks ? 0 : kJumpKey);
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
                state + kStateBlock + kReach > first_live && state - kReach <= last_live;
            const short16 best =
                is_near ? best_moves((const short*)(keys + block)) : (short16)kJumpKey;
            const short16 total =
                (best >> kMoveBits) + ((global const short16*)(costs + start))[block];
            totals[block] = kBlockStates < (short)(states - state) ? total : (short)SHRT_MAX;
            least = min(least, totals[block]);
            ((global uchar16*)(moves + start))[block] = convert_uchar16(best & (short)kMoveMask);
        }
        const short floor = least_lane16(least);
        // Negated where the greatest is wanted.
        short16 farthest_least = 0, first = SHRT_MAX, last = 0;
        for (int block = 0; block < blocks; ++block) {
            const short16 state = kBlockStates + (short)(block * kStateBlock);
            const short16 excess = min(totals[block] - floor, (short16)kJumpCost);
            const short16 live = excess < (short)kJumpCost;
            keys[block] = excess << kMoveBits;
            farthest_least = excess == (short)0 ? -state : farthest_least;
            first = live ? min(first, state) : first;
            last = live ? -state : last;
        }
        cheapest[column] = -least_lane16(farthest_least);
        first_live = least_lane16(first);
        last_live = -least_lane16(last);
    }
    int state = cheapest[columns - 1];
    for (int column = columns - 1; column > 0; --column) {
        path[column] = state;
        state = previous_state(moves, cheapest, stride, column, state);
    }
    path[0] = state;
}
