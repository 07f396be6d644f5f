// A sweep along y or z: envelope.h finds each position's least cost. A work-item takes one segment
// of its lines, and halves it by anchors, depth first, down to tiles. The segments of a strip are
// neighbours, so that they share a cache and their ends.
//
// With labels, or a sign, a voxel's sites are all the voxels of another kind. The envelope need not
// know that: a position beyond the nearest border on the line costs more than that border does.

#include "common/vectors/prefetch.h"
#include "volume/edt/borders.h"
#include "volume/edt/envelope.h"

typedef struct Sweep Sweep;

// Enough for one segment of 2^20 positions.
enum { kMostLevels = 18 };

// The rows of a volume that hold a work-item's lines.
typedef struct {
    global int* first; // of position 0
    int stride;
} Rows;

INLINE Rows rows_of(VOLUME(int, volume), Lines lines, Place place) {
    const int2 first = row_at(lines, place, 0);
    const int2 second = row_at(lines, place, 1);
    global int* row = VOXELS(volume, first.x, first.y);
    const Rows rows = {row, VOXELS(volume, second.x, second.y) - row};
    return rows;
}

// Lets the nearer border compete at each position. Where it wins, the source is ~its position.
INLINE void try_borders(Tile* tile, Word word, int start, float weight) {
#pragma unroll kUnrolling
    for (int i = 0; i < TILE; ++i) {
        const Floats here = (float)(start + i);
        const Borders borders = borders_around(word, (Ints)(start + i));
        const Floats border = nearer_border(borders, here);
        const Floats cost = cost_of_steps(border - here, weight);
#if NEAREST
        const Floats source = to_floats(tile->sources[i]);
        const Ints wins_tie =
            (border < here) | (source <= borders.before) | (source >= borders.after);
        const Ints wins = (cost < tile->costs[i]) | ((cost == tile->costs[i]) & wins_tie);
        tile->sources[i] = wins ? ~border_position(border) : tile->sources[i];
#endif
        tile->costs[i] = cheaper(cost, tile->costs[i]);
    }
}

// The sites, numbered within the slice or, along z, the volume. `earlier` holds those that the step
// before found.
INLINE void store_sites(Sweep sweep, Place place, int start, const Tile* tile, Rows earlier,
                        Rows sites) {
    const int width = sweep.lines.width;
    const Ints x = min(place.x + LANE_NUMBERS, (Ints)(width - 1));
    const Ints own = x + (sweep.lines.along_z ? sweep.first_index + place.other * width : 0);
#pragma unroll kUnrolling
    for (int i = 0; i < TILE; ++i) {
        const Ints source = tile->sources[NEAREST ? i : 0];
        const Ints position = source < 0 ? ~source : source;
        const Ints found = gather_lanes(earlier.first, position * earlier.stride + x);
        const Ints site = position * sweep.index_step + (source < 0 ? own : found);
        if (start + i < sweep.lines.length) {
            store_row(tile->costs[i] <= sweep.scale.max_cost ? site : (Ints)(-1),
                      sites.first + (start + i) * sites.stride, place.x, width);
        }
    }
}

INLINE void turn_into_distances(Tile* tile, struct Scale scale, Word word, int start) {
    const Ints negatives = word.marks & -scale.is_signed;
#pragma unroll kUnrolling
    for (int i = 0; i < TILE; ++i) {
        const Floats distance = fmin(roots(tile->costs[i]) * scale.unit, scale.max_distance);
        tile->costs[i] = (negatives & site_bit((Ints)(start + i))) != 0 ? -distance : distance;
    }
}

INLINE void store_values(Lines lines, Place place, int start, const Tile* tile, Rows values) {
    global int* row = values.first + start * values.stride + place.x;
    const int count = place.x < lines.width ? lines.length - start : 0;
#pragma unroll kUnrolling
    for (int i = 0; i < TILE; ++i, row += values.stride) {
        if (i < count) {
            store_row(float_bits(tile->costs[i]), row, 0, max(lines.width - place.x, 1));
        }
    }
}

// Into the lines along z, whose padding the last slice fills.
INLINE void store_in_lines(Sweep sweep, Place place, int start, const Tile* tile,
                           global Floats* costs) {
    const Lines next = sweep.next;
    const int z = sweep.first_slice + place.other;
    const Place first = {start * next.across + place.x / STRIP_LANES, place.item, place.x, start};
    const size_t stride = (size_t)next.across * next.pitch * kItemsPerStrip;
    const int count = min(sweep.lines.length - start, TILE);
    global Floats* to = costs + entry_index(first, next.pitch, z);
    for (int past = 1; z == next.length - 1 && z + past < padded_length(next); ++past) {
#pragma unroll 1
        for (int i = 0; i < count; ++i) {
            to[i * stride + past * kItemsPerStrip] = INFINITY;
        }
    }
#pragma unroll kUnrolling
    for (int i = 0; i < TILE; ++i, to += stride) {
        if (i < count) {
            *to = tile->costs[i];
        }
    }
}

// `marks`, `before` and `after` are read only with BORDERS, and the last two only with NEAREST.
GROUP_KERNEL void sweep_lines(Sweep sweep, int first_strip, int end_strip,
                              BUFFER(const Floats, costs), global const float* restrict rises,
                              global const Ints* marks, global const Floats* before,
                              global const Floats* after, global Floats* next_costs,
                              VOLUME(int, values), VOLUME(int, earlier), VOLUME(int, sites)) {
    const Lines lines = sweep.lines;
    const uint number = (uint)get_global_id(0) / kItemsPerStrip;
    const int strip = first_strip + number / (uint)sweep.segments;
    const Place place =
        place_in(lines, min(strip, end_strip - 1), (uint)get_global_id(0) % kItemsPerStrip);
    const Line line = {ELEMENTS(costs) + entry_index(place, lines.pitch, 0),
                       rises + sweep.rises_middle};
    const int span = TILE << sweep.levels;
    const int first = number % (uint)sweep.segments * span;
    const int end = strip < end_strip ? min(first + span, lines.length) : 0;

    for (int j = first + place.item; j < end; j += kItemsPerStrip) {
        prefetch_to_shared_cache(line.costs - place.item + j * kItemsPerStrip);
    }

    const Chunks all = {0, padded_length(lines) / kChunk - 1};
    Chunks left = find_anchor(line, first, all);
    Chunks right = all;
    int level = sweep.levels + 1;
#if GROUP_SIZE * ITEM_LANES > STRIP_LANES
    // The next segment's first anchor is this one's last, if it is in the group.
    local Chunks firsts[GROUP_SIZE];
    firsts[local_index()] = left;
    local_barrier();
    if (local_index() + kItemsPerStrip < GROUP_SIZE && first + span < lines.length) {
        right = firsts[local_index() + kItemsPerStrip];
        --level;
    }
#endif

    // ends[level] is the anchor `TILE << level` positions after the next tile that starts a half.
    Chunks ends[kMostLevels];
    for (int start = first; start < end; start += TILE) {
        if (start > first) {
            left = right;
            level = lowest_bit((start - first) / TILE);
            right = ends[level];
        }
        while (level > 0) {
            ends[--level] = right;
            right = find_anchor(line, start + (TILE << level), between(left, right));
        }
        Tile tile;
        solve_tile(line, start, between(left, right), &tile);
        Word word = {(Ints)0, (Floats)0, (Floats)0};
        if (BORDERS) {
            const size_t at = entry_index(place, lines.words, start / kWord);
            word.marks = marks[at];
            word.before = before[at];
            word.after = after[at];
            try_borders(&tile, word, start, sweep.weight);
        }
        if (NEAREST) {
            store_sites(sweep, place, start, &tile, rows_of(PASS_IMAGE(earlier), lines, place),
                        rows_of(PASS_IMAGE(sites), lines, place));
        }
        if (sweep.writes == kWritesDistances) {
            turn_into_distances(&tile, sweep.scale, word, start);
        }
        if (sweep.writes == kWritesLines) {
            store_in_lines(sweep, place, start, &tile, next_costs);
        } else {
            store_values(lines, place, start, &tile, rows_of(PASS_IMAGE(values), lines, place));
        }
    }
}
