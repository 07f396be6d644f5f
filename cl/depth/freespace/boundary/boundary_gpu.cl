// The boundary of the free space on a GPU. In weigh_states a group finds the costs of one column.
// In the Viterbi pass its work-items share out the states.
//
// A Viterbi pass is serial, but with a capped jump cost it soon forgets where it began (Maleki,
// Musuvathi and Mytkowicz 2014 call this rank convergence). So every chunk of columns starts from
// nothing a little to its left, all at once. A second kernel checks that each chunk then entered
// with the totals that its neighbour left with, and redoes any that did not. The path is exact.

#include "common/collectives.h"
#include "depth/freespace/boundary/moves.h"

typedef int Costs;
typedef uint Tallies;

INLINE Costs as_costs(Tallies tallies) {
    return as_int(tallies);
}

#include "depth/freespace/boundary/costs.h"

// On road scenes a tenth of the chunks are wrong after 12 columns, and hardly any after this many.
enum { kWarmUpColumns = 32 };

enum { kMaxStates = kMaxCells + 1 };

// One group for each column. `stops` gets its first state at which stopping is free.
GROUP_KERNEL void weigh_states(IMAGE(const uint, evidence), struct GridSettings grid, int stride,
                               global ushort* costs, global int* stops) {
    local uint sums[kMaxStates], scratch[kGroupScratch];
    local int stop;
    const int column = get_group_id(0);
    if (local_index() == 0) {
        stop = grid.cells;
    }
    uint earlier = 0;
    for (int first = 0; first <= grid.cells; first += GROUP_SIZE) {
        const int cell = first + local_index();
        const uint tally =
            cell < grid.cells ? cell_tally(ROW(evidence, cell)[column], grid, cell) : 0;
        uint total;
        const uint sum = earlier + group_scan_exclusive_add(tally, scratch, &total);
        if (cell <= grid.cells) {
            sums[cell] = sum;
        }
        earlier += total;
    }
    local_barrier();
    for (int cell = local_index(); cell <= grid.cells; cell += GROUP_SIZE) {
        const int window = noise_window(grid, cell);
        const uint end = sums[min(cell + window + 1, grid.cells)];
        int cost = weight_of(end);
        if (cell < grid.cells) {
            const uint start = sums[max(cell - window, 0)];
            const int stopping = stop_cost(start, sums[cell + 1], end);
            if (stopping == 0) {
                atomic_min(&stop, cell);
            }
            cost = stopping + pass_cost(start, sums[cell], end);
        }
        costs[(size_t)column * stride + cell] = min(cost, kMaxCost);
    }
    local_barrier();
    if (local_index() == 0) {
        stops[column] = stop;
    }
}

enum { kPaddedStates = kMaxStates + 2 * kReach, kNoStateKey = INT_MAX / 2 };

// The totals of the last column and of this one, as keys, and the least total of each with its
// state. A third `least` is cleared meanwhile, so that a column needs only one barrier.
typedef struct {
    int keys[2][kPaddedStates];
    uint least[3];
} Sweep;

// The costs of all states, and what the pass records to find its way back.
typedef struct {
    global const ushort* costs;
    int columns, states, stride;
    global uchar* moves;
    global ushort* cheapest;
} Trellis;

// The least of these is the least total, at the farthest state that has it.
INLINE uint ranked(int total, int state) {
    return (uint)total << 16 | (0xffff - state);
}

INLINE int total_of_ranked(uint rank) {
    return rank >> 16;
}

INLINE int state_of_ranked(uint rank) {
    return 0xffff - (rank & 0xffff);
}

// Makes `column` the next one, after one whose totals above their least are `excess`, or all 0.
INLINE void start_sweep(local Sweep* sweep, Trellis trellis, int column,
                        global const ushort* excess) {
    for (int i = local_index(); i < trellis.states + 2 * kReach; i += GROUP_SIZE) {
        const int state = i - kReach;
        const bool is_state = state >= 0 && state < trellis.states;
        const int total = is_state && excess != 0 ? excess[state] : 0;
        sweep->keys[0][i] = sweep->keys[1][i] = is_state ? total << kMoveBits : kNoStateKey;
    }
    if (local_index() == 0) {
        sweep->least[column % 3] = 0;
        sweep->least[(column + 1) % 3] = UINT_MAX;
    }
    local_barrier();
}

INLINE void sweep_columns(local Sweep* sweep, Trellis trellis, int first, int end, bool record) {
    // Each work-item reads its first state's cost a column ahead, to hide the wait for memory.
    global const ushort* own_costs = trellis.costs + min(local_index(), trellis.states - 1);
    int next_cost = own_costs[(size_t)first * trellis.stride];
    for (int column = first; column < end; ++column) {
        const int own_cost = next_cost;
        next_cost = own_costs[(size_t)min(column + 1, end - 1) * trellis.stride];
        local const int* before = sweep->keys[column % 2] + kReach;
        local int* after = sweep->keys[(column + 1) % 2] + kReach;
        const int floor = total_of_ranked(sweep->least[column % 3]) << kMoveBits;
        uint least = UINT_MAX;
        for (int state = local_index(); state < trellis.states; state += GROUP_SIZE) {
            const size_t index = (size_t)column * trellis.stride + state;
            const int cost = state < GROUP_SIZE ? own_cost : trellis.costs[index];
            int best = floor + kJumpKey;
#pragma unroll
            for (int offset = -kReach; offset <= kReach; ++offset) {
                best = min(best, before[state + offset] + move_key(offset));
            }
            const int total = ((best - floor) >> kMoveBits) + cost;
            after[state] = total << kMoveBits;
            least = min(least, ranked(total, state));
            if (record) {
                trellis.moves[index] = best & kMoveMask;
            }
        }
        atomic_min(&sweep->least[(column + 1) % 3], least);
        if (local_index() == 0) {
            sweep->least[(column + 2) % 3] = UINT_MAX;
        }
        local_barrier();
        if (record && local_index() == 0) {
            trellis.cheapest[column] = state_of_ranked(sweep->least[(column + 1) % 3]);
        }
    }
}

// Writes all that `column` needs to know of the columns before it.
INLINE void save_excess(local const Sweep* sweep, Trellis trellis, int column,
                        global ushort* excess) {
    const int floor = total_of_ranked(sweep->least[column % 3]);
    for (int state = local_index(); state < trellis.stride; state += GROUP_SIZE) {
        const int key =
            state < trellis.states ? sweep->keys[column % 2][kReach + state] : kNoStateKey;
        excess[state] = min((key >> kMoveBits) - floor, (int)kJumpCost);
    }
}

INLINE int chunk_end(Trellis trellis, int chunk) {
    return chunk * kChunkColumns + min(trellis.columns - chunk * kChunkColumns, (int)kChunkColumns);
}

// One group for each chunk.
GROUP_KERNEL void sweep_chunks(global const ushort* costs, int columns, int states, int stride,
                               global uchar* moves, global ushort* cheapest, global ushort* entries,
                               global ushort* exits) {
    local Sweep sweep;
    const Trellis trellis = {costs, columns, states, stride, moves, cheapest};
    const int chunk = get_group_id(0);
    const int first = chunk * kChunkColumns;
    const int warm_up = max(first - kWarmUpColumns, 0);
    start_sweep(&sweep, trellis, warm_up, 0);
    sweep_columns(&sweep, trellis, warm_up, first, false);
    save_excess(&sweep, trellis, first, entries + (size_t)chunk * stride);
    sweep_columns(&sweep, trellis, first, chunk_end(trellis, chunk), true);
    save_excess(&sweep, trellis, chunk_end(trellis, chunk), exits + (size_t)chunk * stride);
}

// The first chunk from `first` up to `chunks` that entered with the wrong totals, or `chunks`.
INLINE int first_wrong_chunk(global const uint4* entries, global const uint4* exits, int stride,
                             int first, int chunks, local int* found) {
    if (local_index() == 0) {
        *found = chunks;
    }
    full_barrier();
    const int words = stride / (sizeof(uint4) / sizeof(ushort));
    const size_t end = (size_t)chunks * words;
    size_t wrong = end;
#pragma unroll 4
    for (size_t i = (size_t)first * words + local_index(); i < end; i += GROUP_SIZE) {
        wrong = any(entries[i] != exits[i - words]) ? min(wrong, i) : wrong;
    }
    if (wrong < end) {
        atomic_min(found, (int)(wrong / words));
    }
    full_barrier();
    const int chunk = *found;
    local_barrier();
    return chunk;
}

// Follows the moves from `state` in the chunk's last column, until they join the path if
// `may_join`. True if they got to the chunk's first column.
INLINE bool trace_chunk(Trellis trellis, int chunk, int state, bool may_join, global int* path) {
    for (int column = chunk_end(trellis, chunk) - 1;; --column) {
        if (may_join && path[column] == state) {
            return false;
        }
        path[column] = state;
        if (column == chunk * kChunkColumns) {
            return true;
        }
        state = previous_state(trellis.moves, trellis.cheapest, trellis.stride, column, state);
    }
}

// The way back is guessed too: from each chunk's cheapest last state, then from where its right
// neighbour leads, until nothing changes. The path from chunk `end` on is known.
INLINE void trace_path(Trellis trellis, int first, int end, global ushort* last_states,
                       global int* path, local int* changes) {
    for (int chunk = first + local_index(); chunk < end; chunk += GROUP_SIZE) {
        trace_chunk(trellis, chunk, trellis.cheapest[chunk_end(trellis, chunk) - 1], false, path);
    }
    const int led_end = min(end, (trellis.columns - 1) / kChunkColumns);
    int changed;
    do {
        full_barrier();
        for (int chunk = first + local_index(); chunk < led_end; chunk += GROUP_SIZE) {
            const int next = chunk_end(trellis, chunk);
            last_states[chunk - first] =
                previous_state(trellis.moves, trellis.cheapest, trellis.stride, next, path[next]);
        }
        if (local_index() == 0) {
            *changes = 0;
        }
        full_barrier();
        for (int chunk = first + local_index(); chunk < led_end; chunk += GROUP_SIZE) {
            if (trace_chunk(trellis, chunk, last_states[chunk - first], true, path)) {
                atomic_inc(changes);
            }
        }
        full_barrier();
        changed = *changes;
    } while (changed != 0);
}

// One group, for the chunks from `first` up to `end`. With `mend` it makes their moves right, which
// needs the earlier ones' to be. With `trace` it then finds their path, which needs the later
// ones'.
GROUP_KERNEL void join_chunks(global const ushort* costs, int columns, int states, int stride,
                              global uchar* moves, global ushort* cheapest, global ushort* entries,
                              global ushort* exits, int first, int end, int mend, int trace,
                              global int* path) {
    local Sweep sweep;
    local int shared;
    const Trellis trellis = {costs, columns, states, stride, moves, cheapest};
    for (int chunk = mend ? max(first, 1) : end;; ++chunk) {
        chunk = first_wrong_chunk((global const uint4*)entries, (global const uint4*)exits, stride,
                                  chunk, end, &shared);
        if (chunk == end) {
            break;
        }
        global ushort* exit = exits + (size_t)chunk * stride;
        start_sweep(&sweep, trellis, chunk * kChunkColumns, exit - stride);
        sweep_columns(&sweep, trellis, chunk * kChunkColumns, chunk_end(trellis, chunk), true);
        save_excess(&sweep, trellis, chunk_end(trellis, chunk), exit);
    }
    // The entries of these chunks have served.
    trace_path(trellis, first, trace ? end : first, entries + (size_t)first * stride, path,
               &shared);
}
