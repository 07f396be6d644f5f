// Finds each pixel's owner and the layers' weights on a CPU. A task takes a few rows of the canvas.
// Vectors run across a strip's columns, and leave to stack.h only stray pixels at which three
// layers have weight, and the largest crowds.

#include "image/seams/crowd_cpu.h"

enum { kPlaneRows = kTileRows };
#include "image/seams/overlaps.h"

// In all that follows, the stack stands at a strip's first column.

// For a strip's row in which no two layers overlap.
INLINE void give_unshared(const Stack stack, ushort total, global ushort* weights, Shorts* owner) {
    owner->halves[0] = owner->halves[1] = (ushort16)(kNoOwner);
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const ushort layer = stack.cell_layers[i];
        const struct LayerBox box = stack.boxes[layer];
        if (holds_row(stack, box)) {
            const uint word = covered_columns(stack, box);
            Shorts values;
            for (int side = 0; side < 2; ++side) {
                const short16 covered = lanes_of(word >> side * kHalfStrip);
                values.halves[side] = as_ushort16(covered) & total;
                owner->halves[side] = covered ? (ushort16)layer : owner->halves[side];
            }
            store_weights(stack, box, &values, weights);
        }
    }
}

// For columns in which at most two layers have weight.
INLINE void share_between_two(const Stack stack, const Ranking* ranking, float width, float power,
                              int total, global ushort* weights) {
    int shares[kStripWidth];
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        const Feather feather = {ranking->first[x], ranking->second[x], width, power};
        shares[x] = second_share(strength_of(feather, feather.second), total);
    }
    for (int i = stack.cell.first; i < stack.cell.end; ++i) {
        const int layer = stack.cell_layers[i];
        if (holds_row(stack, stack.boxes[layer])) {
            Shorts values;
            VECTORIZE_COLUMNS
            for (int x = 0; x < kStripWidth; ++x) {
                const int share = shares[x];
                const int lesser = ranking->runner_up[x] == layer ? share : 0;
                values.columns[x] = ranking->owner[x] == layer ? total - share : lesser;
            }
            store_weights(stack, stack.boxes[layer], &values, weights);
        }
    }
}

// For a strip's row in which several layers cover the columns of `shared`.
INLINE void share_columns(Stack stack, uint shared, float width, float power, int total,
                          global ushort* weights, Shorts* owner, local Crowd* crowd) {
    enum { kFewColumns = 2 };
    Ranking ranking;
    rank_layers(stack, shared, &ranking);
    uint crowded = 0;
    VECTORIZE_COLUMNS
    for (int x = 0; x < kStripWidth; ++x) {
        const Feather feather = {ranking.first[x], ranking.second[x], width, power};
        crowded |= (uint)(trimmed_depth(feather, ranking.third[x]) > 0) << x;
        owner->columns[x] = ranking.owner[x];
    }
    if (popcount(crowded) > kFewColumns && stack.cell.end - stack.cell.first <= kLargestCrowd) {
        share_in_crowd(stack, shared, &ranking, width, power, total, weights, crowd);
        return;
    }
    share_between_two(stack, &ranking, width, power, total, weights);
    for (const int left = stack.x; crowded != 0; crowded &= crowded - 1) {
        const int x = lowest_bit(crowded);
        const Feather feather = {ranking.first[x], ranking.second[x], width, power};
        stack.x = left + x;
        share_among_many(stack, feather, ranking.owner[x], total, weights);
    }
}

// The parameters are those of seams_gpu.cl.
TASK_KERNEL void
share_pixels(struct Space space, int4 part, global const struct LayerBox* restrict boxes,
             global const int* restrict cell_layers, global const uint* restrict coverage,
             global const uint* restrict areas, global const uint* restrict shared,
             global const float* restrict depths, float greatest, float width, float power,
             int total, global ushort* restrict weights, IMAGE(ushort, owners)) {
    local Crowd crowd;
    const int top = part.y + get_global_id(0) * kRowsPerItem;
    for (int y = top; y < min(top + kRowsPerItem, part.y + part.w); ++y) {
        for (int x = part.x; x < part.x + part.z; x += kStripWidth) {
            const Stack stack = {
                boxes,    cell_layers, coverage, areas, depths,
                greatest, space.width, x,        y,     cell_at(cell_layers, space.width, x, y)};
            const uint overlap = shared[word_index(space, x / kStripWidth, y)];
            Shorts owner;
            if (overlap == 0) {
                give_unshared(stack, total, weights, &owner);
            } else {
                share_columns(stack, overlap, width, power, total, weights, &owner, &crowd);
            }
            if (x + kStripWidth <= space.width) {
                store_shorts(&owner, ROW(owners, y) + x);
                continue;
            }
            for (int i = 0; i < space.width - x; ++i) {
                ROW(owners, y)[x + i] = owner.columns[i];
            }
        }
    }
}

// A task takes a layer. Its flag says that it has a site in its box or next to it, or needs none
// because it shares no pixel.
TASK_KERNEL void find_near_sites(struct Space space, global const struct LayerBox* restrict boxes,
                                 global const uint* restrict coverage,
                                 global const uint* restrict covered,
                                 global const uint* restrict shared, global uchar* restrict flags) {
    const struct LayerBox box = boxes[get_global_id(0)];
    const int left = max(box.x - 1, 0);
    const int right = min(box.x + box.width, space.width - 1);
    uint sites = 0;
    uint company = 0;
    for (int strip = left / kStripWidth; strip <= right / kStripWidth; ++strip) {
        const int start = strip * kStripWidth;
        const uint columns = UINT_MAX << max(left - start, 0) & column_mask(right + 1, strip);
        for (int y = max(box.y - 1, 0); y <= min(box.y + box.height, space.height - 1); ++y) {
            const uint word = coverage_word(coverage, box, space.width, strip, y);
            sites |= covered[word_index(space, strip, y)] & ~word & columns;
            company |= shared[word_index(space, strip, y)] & word;
        }
    }
    flags[get_global_id(0)] = (sites != 0) | (company == 0);
}
