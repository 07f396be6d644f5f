// The speckle filter. Neighbours with much the same disparity form a patch, and a patch stays if it
// has enough clear matches. Reflections and repeats make large patches, but seldom clear ones.
//
// Patches are a union-find forest over runs. A work-item takes a span of a row, in which it finds
// the runs and then joins them to their neighbours. Nodes are numbered as pixels.

#include "common/union_find.h"
#include "common/vectors/reductions.h"
#include "depth/stereo/settings.h"

// In `tallies`, for a pixel that does not start a run.
enum { kNoRun = -1 };

// Of two pixels of filter.cl's result.
INLINE bool are_linked(int a, int b, int range) {
    return ((a | b) >= 0) & ((uint)((a >> 1) - (b >> 1) + range) <= 2 * (uint)range);
}

// The work-item's columns, which are none if it has no span.
INLINE int2 own_span(int2 size, int span) {
    const int first = LOWER((int)get_global_id(0), CEIL_DIV(size.x, span)) * span;
    return (int2)(first, (int)get_global_id(1) < size.y ? LOWER(first + span, size.x) : 0);
}

// Each pixel's parent is the start of its run, whose tally is the run's clear matches.
kernel void find_patch_runs(IMAGE(const int, smoothed), int2 size, int span, int range,
                            global int* parents, global int* tallies) {
    const int2 columns = own_span(size, span);
    const int y = get_global_id(1);
    int before = -1;
    int start = 0;
    int tally = 0;
    for (int x = columns.x; x < columns.y; ++x) {
        const int node = y * size.x + x;
        const int pixel = ROW(smoothed, y)[x];
        const bool goes_on = are_linked(before, pixel, range);
        start = goes_on ? start : node;
        tally = (goes_on ? tally : 0) + (pixel & 1);
        parents[node] = start;
        tallies[node] = kNoRun;
        if (pixel >= 0) {
            tallies[start] = tally;
        }
        before = pixel;
    }
}

kernel void join_patch_runs(IMAGE(const int, smoothed), int2 size, int span, int range,
                            global int* parents) {
    const int2 columns = own_span(size, span);
    const int y = get_global_id(1);
    if (columns.x >= columns.y) {
        return;
    }
    global const int* row = ROW(smoothed, y);
    global const int* above = ROW(smoothed, HIGHER(y - 1, 0));
    int before = columns.x > 0 ? row[columns.x - 1] : -1;
    int above_before = columns.x > 0 ? above[columns.x - 1] : -1;
    bool was_joined = y > 0 && are_linked(before, above_before, range);
    for (int x = columns.x; x < columns.y; ++x) {
        const int node = y * size.x + x;
        const bool goes_on = are_linked(before, row[x], range);
        const bool is_joined = (y > 0) & are_linked(row[x], above[x], range);
        // Three sides of a square of pixels make the fourth needless.
        const bool is_needless = was_joined & goes_on & are_linked(above_before, above[x], range);
        if (x == columns.x && goes_on) {
            unite(parents, node, shared_read(parents + node - 1));
        }
        if (is_joined & !is_needless) {
            unite(parents, shared_read(parents + node), shared_read(parents + node - size.x));
        }
        before = row[x];
        above_before = above[x];
        was_joined = is_joined;
    }
}

// Points each run at its patch's root, and adds up the tallies there until they are `enough`.
kernel void tally_patches(int2 size, int enough, global int* parents, global int* tallies) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const int node = y * size.x + x;
    const int tally = shared_read(tallies + node);
    if (tally != kNoRun) {
        const int root = flatten(parents, node);
        if (root != node && tally > 0 && shared_read(tallies + root) < enough) {
            atomic_add(tallies + root, tally);
        }
    }
}

kernel void write_disparity(IMAGE(const int, smoothed), int2 size, int enough, int min_disparity,
                            global const int* parents, global const int* tallies,
                            IMAGE(float, disparity)) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= size.x || y >= size.y) {
        return;
    }
    const int root = parents[parents[y * size.x + x]];
    const int steps = (ROW(smoothed, y)[x] >> 1) + min_disparity * kFineSteps;
    ROW(disparity, y)
    [x] = tallies[root] >= enough ? steps * (1.0f / kFineSteps) : as_float(kNoDisparityBits);
}
