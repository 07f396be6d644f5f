// Semi-global aggregation on a GPU: all paths through a band in one launch, each into a volume of
// its own. Costs are worked out on the way and never stored. A group follows one row, or four
// neighbouring lines across the rows, and reads each block while it works on the one before.

#include "depth/stereo/gpu/step.h"

// The volumes push the features out of the caches, so those are asked for this many rows early, or
// twice as many blocks of a row.
enum { kBlocksAhead = 2 };

// `path` is a constant, so that the block's pixels are registers.
INLINE void follow_row(Matching matching, Band band, Features features, const Walker* walker,
                       int path, int y, global uchar* volumes) {
    const bool is_forward = path % 2 == 0;
    const int blocks = CEIL_DIV(matching.width, kBlockPixels);
    const int stride = is_forward ? kBlockPixels : -kBlockPixels;
    const int first = kMargin + (is_forward ? 0 : (blocks - 1) * kBlockPixels);
    Features at = block_at(matching, features, path, first, y);
    global uchar* cells = volumes + volume_place(matching, band, path, first, y);
    Cells totals;
    resume_totals(walker, 0, 0, &totals);
    Block next;
    load_block(at, true, &next);
    for (int left = blocks; left > 0; --left, cells += stride * PADDED_CELLS) {
        const Block block = next;
        at = moved_by(matching, at, stride, 0); // to the margin, at the end
        load_block(at, true, &next);
        if (left > 2 * kBlocksAhead) {
            fetch_block_ahead(moved_by(matching, at, 2 * kBlocksAhead * stride, 0));
        }
#pragma unroll
        for (int step = 0; step < kBlockPixels; ++step) {
            const int pixel = is_forward ? step : kBlockPixels - 1 - step;
            uint kept[kQuads];
            take_step(walker, &block, pixel, path, &totals, kept);
            store_cells(kept, cells + pixel * PADDED_CELLS);
        }
    }
}

// Lines `line` to `line + 3`, which take over from `entry` and hand over to `exit`.
INLINE void follow_lines(Matching matching, Band band, Features features, const Walker* walker,
                         int path, int line, global const uchar* entry, global uchar* exit,
                         global uchar* volumes) {
    const int dy = path % 2 == 0 ? 1 : -1;
    const int slope = slope_of(path / 2);
    const int period = matching.columns - kBlockPixels;
    const int y = dy > 0 ? band.top : band.top + band.rows - 1;
    int column = wrap_column(line + slope * (y % period), period);
    Features at = block_at(matching, features, path, column, y);
    size_t place = volume_place(matching, band, path, column, y);
    Cells totals[kBlockPixels];
#pragma unroll
    for (int pixel = 0; pixel < kBlockPixels; ++pixel) {
        resume_totals(walker, entry, handover_place(matching, path, line + pixel), &totals[pixel]);
    }
    Block next;
    load_block(at, false, &next);
    for (int left = band.rows; left > 0; --left) {
        const Block block = next;
        const int dx = wrap_column(column + slope * dy, period) - column;
        at = moved_by(matching, at, dx, left > 1 ? dy : 0);
        if (slope == 0) {
            load_block(at, true, &next);
        } else {
            load_block(at, false, &next);
        }
        if (left > kBlocksAhead + 1) {
            fetch_block_ahead(moved_by(matching, at, 0, kBlocksAhead * dy));
        }
#pragma unroll
        for (int pixel = 0; pixel < kBlockPixels; ++pixel) {
            uint kept[kQuads];
            take_step(walker, &block, pixel, path, &totals[pixel], kept);
            if (volumes) {
                store_cells(kept, volumes + place + pixel * PADDED_CELLS);
            }
        }
        column += dx;
        place += (dy * matching.columns + dx) * PADDED_CELLS;
    }
#pragma unroll
    for (int pixel = 0; pixel < kBlockPixels; ++pixel) {
        if (exit) {
            save_totals(&totals[pixel], exit + handover_place(matching, path, line + pixel));
        }
    }
}

// The groups take the upward lines, the downward ones, then the rows both ways. `above` and `below`
// are the handovers to the neighbouring bands, or null. A launch of only the upward groups needs no
// volumes.
GROUP_KERNEL void follow_paths(Matching matching, Band band, global const uint* restrict left,
                               global const uint* restrict right,
                               global const uint* restrict penalties, global uchar* above,
                               global uchar* below, global uchar* volumes) {
    local Exchange exchange;
    const Features features = {left, right, penalties};
    Walker walker;
    start_walker(matching, &exchange, &walker);
    const int blocks = matching.columns / kBlockPixels - 1;
    const int one_way = (matching.axes - 1) * blocks;
    const int group = get_group_id(0);
    const int row = group - 2 * one_way;
    if (row < 0) {
        const bool is_upward = group < one_way;
        const int path = 2 * (kColumnAxis + group % one_way / blocks) + is_upward;
        follow_lines(matching, band, features, &walker, path, group % blocks * kBlockPixels,
                     is_upward ? below : above, is_upward ? above : below, volumes);
    } else if (row < band.rows) {
        follow_row(matching, band, features, &walker, 2 * kRowAxis, band.top + row, volumes);
    } else {
        follow_row(matching, band, features, &walker, 2 * kRowAxis + 1, band.top + row - band.rows,
                   volumes);
    }
}
