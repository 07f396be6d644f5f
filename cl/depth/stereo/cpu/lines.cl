// The paths that cross the rows, on a CPU. A task takes a strip of neighbouring lines of one axis
// down the band and up again, and leaves the sum of both paths in the axis's volume.

#include "depth/stereo/cpu/step.h"

typedef struct {
    int axis;
    int first_line, lines;
    Walker* walkers;
} Strip;

INLINE global Bytes* handover_of(Matching matching, Strip strip, int path, int line,
                                 global uchar* handover) {
    return (global Bytes*)(handover + handover_place(matching, path, strip.first_line + line));
}

// Takes the strip's lines on to row `y`, whose sums lie at `sums` unless that is null.
INLINE void cross_row(Matching matching, Features features, Strip strip, bool is_upward, int y,
                      global Bytes* sums) {
    const FeatureRow row = feature_row(matching, features, 2 * strip.axis + is_upward, y);
    int x =
        wrap_column(strip.first_line + slope_of(strip.axis) * (y % matching.width), matching.width);
    for (int line = 0; line < strip.lines; ++line, x = x + 1 < matching.width ? x + 1 : 0) {
        Bytes costs[kVectors];
        Bytes excess[kVectors];
        match_pixel(matching, row, x, costs);
        take_step(strip.walkers + line, matching.small_penalty, jump_penalty_at(row, x), costs,
                  excess);
        if (!is_upward) {
            store_cells(strip.walkers[line].totals, sums + x * kVectors);
        } else if (sums) {
            add_cells(excess, sums + x * kVectors);
        }
    }
}

INLINE void cross_band(Matching matching, Band band, Features features, Strip strip, bool is_upward,
                       global uchar* entry, global uchar* exit, global uchar* volumes) {
    const int path = 2 * strip.axis + is_upward;
    for (int line = 0; line < strip.lines; ++line) {
        start_walker(entry ? handover_of(matching, strip, path, line, entry) : 0,
                     strip.walkers + line);
    }
    for (int done = 0; done < band.rows; ++done) {
        const int y = band.top + (is_upward ? band.rows - 1 - done : done);
        const size_t place = volume_place(matching, band, strip.axis - kColumnAxis, kMargin, y);
        cross_row(matching, features, strip, is_upward, y,
                  volumes ? (global Bytes*)(volumes + place) : 0);
    }
    for (int line = 0; exit && line < strip.lines; ++line) {
        store_cells(strip.walkers[line].totals, handover_of(matching, strip, path, line, exit));
    }
}

// `above` and `below` are the handovers to the neighbouring bands, or null. Without volumes the
// lines only go up.
TASK_KERNEL void follow_lines(Matching matching, Band band, int strip_lines,
                              global const uint* left, global const uint* right,
                              global const uint* penalties, global uchar* above,
                              global uchar* below, global uchar* volumes) {
    Walker walkers[kStripCells / PADDED_CELLS];
    const Features features = {left, right, penalties};
    const int first = get_global_id(0) * strip_lines;
    const Strip strip = {kColumnAxis + get_global_id(1), first,
                         min(strip_lines, matching.width - first), walkers};
    if (volumes) {
        cross_band(matching, band, features, strip, false, above, below, volumes);
    }
    cross_band(matching, band, features, strip, true, below, above, volumes);
}
