// Orders queries with one counting sort, where a table of all cells is no larger than their list.
// A work-item takes one query. The order within a cell is left to chance, and changes no result.

#include "cloud/octree/morton.h"
#include "cloud/octree/points.h"

constant uint kEveryThirdBit = 0x09249249u;

// The cell's place on the Hilbert curve, which unlike the Morton curve never jumps. This is
// Skilling's transform, on axes whose bits stay spread out.
INLINE uint hilbert_of_morton(uint code) {
    uint axes[3] = {code >> 2 & kEveryThirdBit, code >> 1 & kEveryThirdBit, code & kEveryThirdBit};
#pragma unroll
    for (uint bit = 1u << (kOctreeCodeBits - 3); bit > 1; bit >>= 3) {
        const uint lower = (bit - 1) & kEveryThirdBit;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const uint exchanged = axes[axis] & bit ? 0 : (axes[0] ^ axes[axis]) & lower;
            axes[0] ^= axes[axis] & bit ? lower : exchanged;
            axes[axis] ^= exchanged;
        }
    }
    uint place = axes[0] << 2 | axes[1] << 1 | axes[2];
#pragma unroll
    for (int shift = 1; shift < 32; shift *= 2) {
        place ^= place >> shift;
    }
    return place;
}

// Gives each query its cell, of `bits` bits, and its rank there.
kernel void count_in_cells(IMAGE(const float, pixels), BUFFER(const int, selection),
                           PointLayout layout, global const Bounds* bounds, int bits,
                           global uint* counts, global uint2* ranks) {
    const PointSource queries = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const uint number = item_index();
    if (number >= layout.count) {
        return;
    }
    const float3 point = load_point(queries, number);
    const uint code = morton_code(grid_of_bounds(bounds), point);
    // Non-finite queries go anywhere, so that they do not all wait for one counter.
    const uint cell = is_finite_point(point) ? hilbert_of_morton(code) >> (kOctreeCodeBits - bits)
                                             : number / GROUP_SIZE & ((1u << bits) - 1);
    ranks[number] = (uint2)(cell, atomic_inc(counts + cell));
}

kernel void place_in_cells(global const uint2* ranks, uint count, global const uint* starts,
                           global uint* order) {
    const uint number = item_index();
    if (number < count) {
        order[starts[ranks[number].x] + ranks[number].y] = number;
    }
}
