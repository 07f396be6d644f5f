// The weights of a strip's row in which three or more layers have some, as share_among_many in
// stack.h gives them, but for all columns at once and in a time that is linear in the layers.
#pragma once

#include "image/seams/columns_cpu.h"

// As many as local memory holds.
enum { kLargestCrowd = 232 };

// The layers that cover some of the row.
typedef struct {
    int count;
    int layers[kLargestCrowd];
    int remainders[kLargestCrowd][kStripWidth]; // at first their strengths
    int strength[kStripWidth];                  // of all together
    int left_over[kStripWidth];
} Crowd;

// Gives the other layers their weights of 0.
INLINE void gather_crowd(const Stack stack, uint shared, const Ranking* ranking, float width,
                         float power, global ushort* weights, local Crowd* crowd) {
    crowd->count = 0;
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        crowd->strength[x] = 0;
    }
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const int layer = stack.cell_layers[i];
        const struct LayerBox box = stack.boxes[layer];
        const uint word = covered_columns(stack, box);
        if (word == 0) {
            if (holds_row(stack, box)) {
                Shorts none;
                none.halves[0] = none.halves[1] = (ushort16)0;
                store_weights(stack, box, &none, weights);
            }
            continue;
        }
        float depths[kStripWidth];
        load_depths(stack, box, word & shared, depths);
        local int* strengths = crowd->remainders[crowd->count];
        crowd->layers[crowd->count++] = layer;
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            const Feather feather = {ranking->first[x], ranking->second[x], width, power};
            const float found = (word & shared) >> x & 1 ? depths[x] : -1.0f;
            const int lesser =
                strength_of(feather, found < stack.greatest ? found : stack.greatest);
            strengths[x] = ranking->owner[x] == layer ? kFullStrength : lesser;
            crowd->strength[x] += strengths[x];
        }
    }
}

INLINE void give_whole_shares(const Stack stack, int total, global ushort* weights,
                              local Crowd* crowd) {
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        crowd->left_over[x] = crowd->strength[x] > 0 ? total : 0;
    }
    for (int i = 0; i < crowd->count; ++i) {
        Shorts shares;
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            // No vector unit divides integers. The estimate is at most one off.
            const int strength = crowd->remainders[i][x];
            const int sum = crowd->strength[x] > 0 ? crowd->strength[x] : 1;
            const int estimate = (int)((float)strength * (float)total / (float)sum);
            const int rest = as_int((uint)strength * total - (uint)estimate * sum);
            const int error = (rest >= sum) - (rest < 0);
            shares.columns[x] = estimate + error;
            crowd->remainders[i][x] = rest - error * sum;
            crowd->left_over[x] -= estimate + error;
        }
        store_weights(stack, stack.boxes[crowd->layers[i]], &shares, weights);
    }
}

// Finds by bisection, for each column, a bar that just as many remainders reach as there are units
// left over. Returns the columns in which a tie leaves no such bar: more reach theirs.
INLINE uint find_bars(local const Crowd* crowd, int* bars) {
    int open[kStripWidth];
    int all_bits = 0;
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        open[x] = crowd->left_over[x] > 0;
        bars[x] = open[x] ? 0 : INT_MAX / 2;
        all_bits |= crowd->strength[x];
    }
    uint open_columns = UINT_MAX;
    for (int step = 1 << highest_bit(all_bits); step > 0 && open_columns != 0; step /= 2) {
        int reaching[kStripWidth] = {0};
        for (int i = 0; i < crowd->count; ++i) {
            VECTORIZE_COLUMNS
            for (int x = 0; x < kStripWidth; ++x) {
                reaching[x] += crowd->remainders[i][x] >= bars[x] + step;
            }
        }
        open_columns = 0;
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            bars[x] += (open[x] & (reaching[x] >= crowd->left_over[x])) * step;
            open[x] &= reaching[x] != crowd->left_over[x];
            open_columns |= (uint)open[x] << x;
        }
    }
    return open_columns;
}

// Of a layer that covers the strip's column `x`.
INLINE Entry entry_in_column(const Stack stack, int layer, int x) {
    const struct LayerBox box = stack.boxes[layer];
    const int column = layer_column(box, stack.canvas_width, stack.x + x);
    const Entry entry = {layer, true, pixel_of(box, column, stack.y - box.y)};
    return entry;
}

// More remainders of column `x` equal its bar than there are units for. Lowers those that lose.
INLINE void break_tie(const Stack stack, int x, int bar, local Crowd* crowd) {
    int tied[kLargestCrowd];
    int count = 0;
    int units = crowd->left_over[x];
    for (int i = 0; i < crowd->count; ++i) {
        tied[count] = i;
        count += crowd->remainders[i][x] == bar;
        units -= crowd->remainders[i][x] > bar;
    }
    for (int i = 0; i < count; ++i) {
        const Claim claim = claim_of(stack, entry_in_column(stack, crowd->layers[tied[i]], x));
        int ahead = 0;
        for (int j = 0; j < count && ahead < units; ++j) {
            const Entry other = entry_in_column(stack, crowd->layers[tied[j]], x);
            ahead += outranks(stack, claim_of(stack, other), claim);
        }
        crowd->remainders[tied[i]][x] -= ahead >= units;
    }
}

INLINE void share_in_crowd(const Stack stack, uint shared, const Ranking* ranking, float width,
                           float power, int total, global ushort* weights, local Crowd* crowd) {
    gather_crowd(stack, shared, ranking, width, power, weights, crowd);
    give_whole_shares(stack, total, weights, crowd);
    int bars[kStripWidth];
    for (uint tied = find_bars(crowd, bars); tied != 0; tied &= tied - 1) {
        break_tie(stack, lowest_bit(tied), bars[lowest_bit(tied)], crowd);
    }
    for (int i = 0; i < crowd->count; ++i) {
        uint served = 0;
        VECTORIZE_COLUMNS
        for (int x = 0; x < kStripWidth; ++x) {
            served |= (uint)(crowd->remainders[i][x] >= bars[x]) << x;
        }
        for (; served != 0; served &= served - 1) {
            ++weights[entry_in_column(stack, crowd->layers[i], lowest_bit(served)).pixel];
        }
    }
}
