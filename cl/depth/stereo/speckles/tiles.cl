// The patches within each tile, in local memory. A group takes a tile, and a work-item a row of it.

#include "common/vectors/words.h"
#include "depth/stereo/speckles/forest.h"

// The odd pitch puts the rows' pixels of one column in different banks.
enum { kPitch = kPatchTile + 1, kPlaces = kPatchTile * kPitch };

DEFINE_LOCAL_UPDATE(fetch_min_local, atomic_min, old < value ? old : value)

typedef struct {
    local int* pixels;
    local int* parents;
    local int* tallies;
} Tile;

// Each pixel's parent is the start of its run, whose tally is the run's clear matches.
INLINE void find_runs(Tile tile, int first, int range) {
    int before = -1;
    int start = 0;
    int tally = 0;
    for (int at = first; at < first + kPatchTile; ++at) {
        const int pixel = tile.pixels[at];
        const bool goes_on = are_linked(before, pixel, range);
        start = goes_on ? start : at;
        tally = (goes_on ? tally : 0) + (pixel & 1);
        tile.parents[at] = start;
        tile.tallies[at] = kNoTally;
        tile.tallies[start] = pixel >= 0 ? tally : kNoTally;
        before = pixel;
    }
}

// As `unite` of common/union_find.h, for the runs of two pixels.
INLINE void unite_runs(Tile tile, int one, int other) {
    int a = shared_read_local(tile.parents + one);
    int b = shared_read_local(tile.parents + other);
    while (a != b) {
        const int higher = max(a, b);
        b = min(a, b);
        a = fetch_min_local(tile.parents + higher, b);
        if (a == higher) {
            return;
        }
    }
}

// Bit x is set if the row's pixel x is the first to join its run to one of the row above.
INLINE uint links_upward(Tile tile, int first, int range) {
    uint links = 0;
    int before = -1;
    int above_before = -1;
    for (int x = 0; x < kPatchTile; ++x) {
        const int pixel = tile.pixels[first + x];
        const int above = tile.pixels[first + x - kPitch];
        const bool is_repeat = are_linked(before, above_before, range) &
                               are_linked(before, pixel, range) &
                               are_linked(above_before, above, range);
        links |= (uint)(are_linked(pixel, above, range) & !is_repeat) << x;
        before = pixel;
        above_before = above;
    }
    return links;
}

// Points the row's runs at their roots, and adds their tallies there.
INLINE void tally_runs(Tile tile, int first) {
    uint starts = 0;
    for (int x = 0; x < kPatchTile; ++x) {
        starts |= (uint)(shared_read_local(tile.tallies + first + x) != kNoTally) << x;
    }
    for (; starts != 0; starts &= starts - 1) {
        const int run = first + lowest_bit(starts);
        int root = run;
        for (int parent; (parent = shared_read_local(tile.parents + root)) != root; root = parent) {
            fetch_min_local(tile.parents + run, parent);
        }
        if (root != run) {
            fetch_add_local(tile.tallies + root, shared_read_local(tile.tallies + run));
        }
    }
}

// Each pixel's parent becomes kStays, or its root in the tile, which then has the tally.
GROUP_KERNEL void find_tile_patches(IMAGE(const int, smoothed), int2 size, int range, int enough,
                                    global int* parents, global int* tallies) {
    local int own_pixels[kPlaces];
    local int own_parents[kPlaces];
    local int own_tallies[kPlaces];
    const Tile tile = {own_pixels, own_parents, own_tallies};
    const int left = get_group_id(0) * kPatchTile;
    const int top = get_group_id(1) * kPatchTile;
    const int columns = min((int)kPatchTile, size.x - left);
    const int rows = min((int)kPatchTile, size.y - top);
    for (int y = 0; y < rows; ++y) {
        for (int x = local_index(); x < kPatchTile; x += GROUP_SIZE) {
            tile.pixels[y * kPitch + x] = x < columns ? ROW(smoothed, top + y)[left + x] : -1;
        }
    }
    local_barrier();
    for (int y = local_index(); y < rows; y += GROUP_SIZE) {
        find_runs(tile, y * kPitch, range);
    }
    local_barrier();
    for (int y = local_index() + 1; y < rows; y += GROUP_SIZE) {
        for (uint links = links_upward(tile, y * kPitch, range); links != 0; links &= links - 1) {
            const int at = y * kPitch + lowest_bit(links);
            unite_runs(tile, at, at - kPitch);
        }
    }
    local_barrier();
    for (int y = local_index(); y < rows; y += GROUP_SIZE) {
        tally_runs(tile, y * kPitch);
    }
    local_barrier();
    for (int y = 0; y < rows; ++y) {
        for (int x = local_index(); x < columns; x += GROUP_SIZE) {
            const uint root = tile.parents[tile.parents[y * kPitch + x]];
            const int tally = tile.tallies[root];
            const int node = node_of(size, left + x, top + y);
            parents[node] =
                tally >= enough ? kStays : node_of(size, left + root % kPitch, top + root / kPitch);
            tallies[node] = root == y * kPitch + x && tally < enough ? tally : kNoTally;
        }
    }
    if (left + top + local_index() == 0) {
        parents[kStays] = kStays;
        tallies[kStays] = enough;
    }
}
