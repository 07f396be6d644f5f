#pragma once

#include "common/atomics.h"
#include "common/warp.h"

// Replaces each work-item's `count` values by their totals over the group. `scratch` holds as many.
// Every work-item must reach the call.
INLINE void total_over_group(long* values, int count, local long* scratch) {
#if GROUP_SIZE > 1
    for (int i = local_index(); i < count; i += GROUP_SIZE) {
        scratch[i] = 0;
    }
    local_barrier();
#pragma unroll
    for (int i = 0; i < count; ++i) {
        long value = values[i];
#if WARP_SIZE
        for (int lanes = WARP_SIZE / 2; lanes > 0; lanes /= 2) {
            value += upsample((int)warp_read_xor((uint)(value >> 32), lanes),
                              warp_read_xor((uint)value, lanes));
        }
        value = warp_lane() == 0 ? value : 0;
#endif
        if (value != 0) {
            wide_add_local(scratch + i, value);
        }
    }
    local_barrier();
#pragma unroll
    for (int i = 0; i < count; ++i) {
        values[i] = scratch[i];
    }
    local_barrier();
#endif
}

// A group visits a box as rows of BOX_ROW_ITEMS work-items. A box is left, top, right and bottom,
// the last two excluded.
#define BOX_ROW_ITEMS (GROUP_SIZE < 8 ? 1 : GROUP_SIZE / 8)
#define BOX_ROWS (GROUP_SIZE / BOX_ROW_ITEMS)

// Shares out the pixels (x, y) of `box`.
#define FOR_PIXELS_OF_BOX(box) FOR_BATCHES_OF_BOX(box, 1)

// Shares out batches of `rows` pixels, downward from (x, y); the last may reach below the box. A
// GPU waits once for all the loads of a batch.
#define FOR_BATCHES_OF_BOX(box, rows)                                                              \
    for (uint y = box.y + local_index() / BOX_ROW_ITEMS * rows; y < (uint)box.w;                   \
         y += BOX_ROWS * rows)                                                                     \
        for (uint x = box.x + local_index() % BOX_ROW_ITEMS; x < (uint)box.z; x += BOX_ROW_ITEMS)
