// Refinement on a GPU. average_regions finds the centres, with a group for each superpixel.
// move_borders does all the sweeps of a round on a tile in local memory. The tile's margin is as
// wide as a change can travel in one round, so no group needs another's moves.

#include "common/collectives.h"
#include "image/superpixels/box.h"
#include "image/superpixels/refine/refine.h"

// Also clears the bounds, for move_borders.
GROUP_KERNEL void average_regions(IMAGE(const int, colors), IMAGE(const int, geometry),
                                  IMAGE(const int, labels), int height, global int4* bounds,
                                  Weights weights, global Center* centers) {
    local int totals[kSumFields];
    SKIP_PICTURES(colors, own_picture(), height);
    SKIP_PICTURES(labels, own_picture(), height);
    bounds += own_picture() * get_num_groups(0);
    centers += own_picture() * get_num_groups(0);
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int label = get_group_id(0);
    const Samples samples = samples_in(box_of(bounds, label));
    for (int field = local_index(); field < kSumFields; field += GROUP_SIZE) {
        totals[field] = 0;
    }
    full_barrier();
    const int4 grid = (int4)(0, 0, samples.count);
    Sums sums = {{0}};
    for (uint y = first_row_in(grid, 1); y < (uint)grid.w; y += kBoxRows) {
        for (uint x = first_column_in(grid); x < (uint)grid.z; x += kBoxColumns) {
            const int2 at = samples.first + (int2)(x, y) * samples.step;
            Sums pixel = {{0}};
            add_pixel(&pixel, color_at(pixels, at.x, at.y), geometry_at(pixels, at.x, at.y),
                      (int2)(x, y));
            const int inside = -(ROW(labels, at.y)[at.x] == label);
#pragma unroll
            for (int i = 0; i < kSumFields; ++i) {
                sums.field[i] += pixel.field[i] & inside;
            }
        }
    }
    group_add_to(totals, sums.field, kSumFields);
    if (local_index() == 0) {
        for (int field = 0; field < kSumFields; ++field) {
            sums.field[field] = totals[field];
        }
        centers[label] = center_of_samples(&sums, samples, weights);
        bounds[label] = INT_MAX;
    }
}

enum {
    // A half sweep carries a change one row and two columns far.
    kMarginX = 2 * kHalfSweepsPerRound,
    kMarginY = kHalfSweepsPerRound,
    kTileWidth = kGpuRefinedSide + 2 * kMarginX,
    kTileHeight = kGpuRefinedSide + 2 * kMarginY,
    // A step moves the same pixel of each block of two by two, so four steps are a sweep.
    kBlockColumns = kTileWidth / 2,
    kTileBlocks = kBlockColumns * kTileHeight / 2,
    kSteps = 2 * kHalfSweepsPerRound,
};

typedef struct {
    int labels[kTileHeight * kTileWidth]; // kNoSuperpixel beyond the picture
    uchar last_change[kTileBlocks];       // the step that last moved a pixel in or beside a block
    ushort movers[kTileBlocks];           // places among the labels
    int mover_counts[kSteps];
} Tile;

INLINE int2 position_of(uint place) {
    return (int2)(place % kTileWidth, place / kTileWidth);
}

// Left, up, right and down.
INLINE int4 sides_of(local const int* at) {
    return (int4)(at[-1], at[-kTileWidth], at[1], at[kTileWidth]);
}

// Those that follow the sides, clockwise.
INLINE int4 corners_of(local const int* at) {
    return (int4)(at[-kTileWidth - 1], at[-kTileWidth + 1], at[kTileWidth + 1], at[kTileWidth - 1]);
}

// Whether the pixels of `label` among the `sides` stay joined without the one between them, by way
// of the `corners` that follow each. False too for a label's last pixel.
INLINE bool can_leave(int label, int4 sides, int4 corners) {
    const int4 touches = sides == label;
    const int4 ends_arc = touches & ~((corners == label) & touches.yzwx);
    return ends_arc.x + ends_arc.y + ends_arc.z + ends_arc.w == -1;
}

INLINE float cost_of_label(int label, Features features, float2 position, int4 sides,
                           global const Center* centers, Weights weights) {
    const Center center = centers[label];
    const float2 offset = position - center.position;
    const int4 differs = sides != label;
    const int border = -(differs.x + differs.y + differs.z + differs.w);
    return fma((float)border, weights.border,
               feature_distance(features, center.features, weights) + exact_dot2(offset, offset));
}

// The label that suits the pixel best, of its own and those at its sides.
INLINE int choose_label(PackedPixels pixels, local const int* at, int2 pixel,
                        global const Center* centers, Weights weights) {
    const int label = *at;
    const int4 sides = sides_of(at);
    if (!can_leave(label, sides, corners_of(at))) {
        return label;
    }
    const Features features = pixel_features(color_at(pixels, pixel.x, pixel.y),
                                             geometry_at(pixels, pixel.x, pixel.y), weights);
    const float2 position = convert_float2(pixel);
    int best = label;
    float least = cost_of_label(label, features, position, sides, centers, weights);
    // Each foreign label once, in ascending order; as unsigned, kNoSuperpixel is the last.
    uint4 others = as_uint4(sides | (sides == label));
    for (;;) {
        const int other = min(min(others.x, others.y), min(others.z, others.w));
        if (other == kNoSuperpixel) {
            break;
        }
        others |= as_uint4(sides == other);
        const float cost = cost_of_label(other, features, position, sides, centers, weights);
        best = cost < least ? other : best;
        least = fmin(cost, least);
    }
    return best;
}

INLINE void move_pixel(int place, int label, int step, local Tile* tile) {
    const int2 first = (position_of(place) - 1) >> 1;
    local uchar* block = tile->last_change + first.y * kBlockColumns + first.x;
    block[0] = block[1] = block[kBlockColumns] = block[kBlockColumns + 1] = step;
    tile->labels[place] = label;
}

INLINE void load_tile(IMAGE(const int, labels), int2 size, int2 corner, local Tile* tile) {
#pragma unroll 4
    for (uint place = local_index(); place < kTileWidth * kTileHeight; place += GROUP_SIZE) {
        const int2 pixel = corner + position_of(place);
        const bool exists = ((uint)pixel.x < (uint)size.x) & ((uint)pixel.y < (uint)size.y);
        tile->labels[place] = exists ? ROW(labels, pixel.y)[pixel.x] : kNoSuperpixel;
    }
    for (int block = local_index(); block < kTileBlocks; block += GROUP_SIZE) {
        tile->last_change[block] = 0;
    }
    for (int step = local_index(); step < kSteps; step += GROUP_SIZE) {
        tile->mover_counts[step] = 0;
    }
}

// A pixel can move only on a border, and after the first sweep only if its surroundings have
// changed since its last turn. Those few are listed and shared out again. With each step less of
// the margin can still reach the tile.
INLINE void list_movers(int step, local Tile* tile) {
    const int2 stale = (int2)(step, step / 2);
    const int2 end = (int2)(kTileWidth, kTileHeight) - 1 - stale;
    for (uint block = local_index(); block < kTileBlocks; block += GROUP_SIZE) {
        const int2 at = 2 * (int2)(block % kBlockColumns, block / kBlockColumns) + (stale & 1);
        if ((tile->last_change[block] + 4 > step) & (at.x > stale.x) & (at.y > stale.y) &
            (at.x < end.x) & (at.y < end.y)) {
            const int place = at.y * kTileWidth + at.x;
            const int label = tile->labels[place];
            const int4 differences = sides_of(tile->labels + place) ^ label;
            if ((differences.x | differences.y | differences.z | differences.w) != 0 &&
                label != kNoSuperpixel) {
                tile->movers[atomic_inc(tile->mover_counts + step)] = place;
            }
        }
    }
}

// Only a pixel in a corner of its superpixel can set a bound. The margin is out of date by now, so
// the tile's edge counts as a border.
INLINE void store_tile(local const Tile* tile, int2 size, int2 corner, IMAGE(int, labels),
                       global int* bounds) {
    for (uint i = local_index(); i < kGpuRefinedSide * kGpuRefinedSide; i += GROUP_SIZE) {
        const int2 own = (int2)(i % kGpuRefinedSide, i / kGpuRefinedSide);
        const int2 pixel = corner + own;
        local const int* at = tile->labels + (own.y + kMarginY) * kTileWidth + own.x + kMarginX;
        const int4 differs = (sides_of(at) != *at) | (int4)(own == 0, own == kGpuRefinedSide - 1);
        if (pixel.x < size.x && pixel.y < size.y) {
            ROW(labels, pixel.y)[pixel.x] = *at;
            if (*at != kNoSuperpixel && ((differs.x & differs.y) | (differs.z & differs.w))) {
                lower_bounds(bounds, *at, bounds_of_run(pixel.x, pixel.x + 1, pixel.y));
            }
        }
    }
}

// Writes the labels after a round, and their bounds. Each picture has `most` centres and bounds.
GROUP_KERNEL void move_borders(IMAGE(const int, colors), IMAGE(const int, geometry),
                               IMAGE(const int, labels), int2 size, uint most,
                               global const Center* centers, Weights weights, IMAGE(int, moved),
                               global int* bounds) {
    local Tile tile;
    SKIP_PICTURES(colors, own_picture(), size.y);
    SKIP_PICTURES(labels, own_picture(), size.y);
    SKIP_PICTURES(moved, own_picture(), size.y);
    centers += own_picture() * most;
    bounds += own_picture() * most * 4;
    const PackedPixels pixels = {PASS_IMAGE(colors), PASS_IMAGE(geometry)};
    const int2 corner = (int2)(get_group_id(1), get_group_id(0)) * kGpuRefinedSide;
    const int2 origin = corner - (int2)(kMarginX, kMarginY);
    load_tile(PASS_IMAGE(labels), size, origin, &tile);
    local_barrier();
#pragma unroll 1
    for (int step = 0; step < kSteps; ++step) {
        list_movers(step, &tile);
        local_barrier();
        for (int i = local_index(); i < tile.mover_counts[step]; i += GROUP_SIZE) {
            const int place = tile.movers[i];
            const int label = choose_label(pixels, tile.labels + place, origin + position_of(place),
                                           centers, weights);
            if (label != tile.labels[place]) {
                move_pixel(place, label, step, &tile);
            }
        }
        local_barrier();
    }
    store_tile(&tile, size, corner, PASS_IMAGE(moved), bounds);
}
