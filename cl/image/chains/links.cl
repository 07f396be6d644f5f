// Turns the edge pixels of the runs into a list of points, each linked to its neighbours along the
// edge. Every point wishes for a neighbour on either side, mutual wishes become links, and ends
// that face each other across a small gap are bridged.
//
// In all kernels but the first a work-item takes kItemPoints points, LANES at a time, and the lists
// that it writes have room for a whole last vector.

#include "common/plane_lanes.h"
#include "image/chains/constants.h"

enum { kItemPoints = LANES == 1 ? 1 : kCpuItemPoints };

// The work-item's share of `count` points runs from item_begin() up to item_end(count).
INLINE int item_begin(void) {
    return item_index() * kItemPoints;
}

INLINE int item_end(int count) {
    return min(item_begin() + kItemPoints, count);
}

// Unpacks the crossings of gradient.h. `sharers` work-items share each row of a tile, which is
// `tile_runs` runs long. `starts` holds the number of points before each run, and their total.
// Also clears the mask after the last run's, which points_near loads.
kernel void list_points(global const uint* starts, global const int2* crossings, int2 size,
                        uint tile_runs, uint sharers, global const int* threshold,
                        global int2* masks, global float4* points, global int2* pixels,
                        global uchar* strong) {
    const uint runs_per_row = CEIL_DIV((uint)size.x, kRunLength);
    const uint tiles_per_row = CEIL_DIV(runs_per_row, tile_runs);
    const uint y = item_index() / sharers / tiles_per_row;
    const uint run = item_index() / sharers % tiles_per_row * tile_runs;
    if (y >= size.y) {
        return;
    }
    if (item_index() == 0) {
        masks[size.y * runs_per_row] = 0;
    }
    const uint first = starts[y * runs_per_row + run];
    const uint end = starts[y * runs_per_row + min(run + tile_runs, runs_per_row)];
    const int strong_gradient = kHysteresis * *threshold;
    global const int2* row = crossings + (size_t)y * size.x + run * kRunLength;
    for (uint point = first + item_index() % sharers; point < end; point += sharers) {
#if LANES == 8
        prefetch_for_reading(row + (y + 1 < size.y ? size.x : 0) + (point - first));
#endif
        const int2 words = row[point - first];
        const int4 fields = (int4)(words.y, words.y << 8, words.x, words.x << 16) >>
                            (int4)(24, 24, 16, 16); // the offset, then the gradient
        const int2 pixel = (int2)(run * kRunLength + (words.y & 0xffff), y);
        const float4 units = (float4)((float2)(1.0f / kSubpixels), (float2)(1.0f / kFullGradient));
        points[point] = convert_float4((int4)(pixel, 0, 0)) + convert_float4(fields) * units;
        pixels[point] = pixel;
        strong[point] =
            fields.z * fields.z + fields.w * fields.w >= strong_gradient * strong_gradient;
    }
}

// The listed points, and the runs by which they are found.
typedef struct {
    global const float4* points;
    global const int2* pixels;
    int count;
    global const int* masks; // two words for each run, and two to spare
    global const int* starts;
    int2 size;
} PointList;

// Consecutive points.
typedef struct {
    Ints first;
    Ints count;
} Neighbors;

// The points in row `y` within `reach` columns of `x`.
INLINE Neighbors points_near(PointList list, Ints x, Ints y, int reach) {
    const Ints is_inside = (y >= 0) & (y < list.size.y);
    const Ints left = x > reach ? x - reach : (Ints)(0);
    const Ints columns = x - left + 1 + at_most(list.size.x - 1 - x, reach);
    const Ints run = (is_inside ? y : (Ints)(0)) * (int)CEIL_DIV((uint)list.size.x, kRunLength) +
                     to_signed(to_unsigned(left) / kRunLength);
    const FourWords masks = gather_scaled(list.masks, 2, run);
    const Ints in_high_word = (left & 32) != 0;
    const Ints bit = left & 31;
    const Ints own = in_high_word ? masks.words[1] : masks.words[0];
    const Ints next =
        bit + columns > 32 ? (in_high_word ? masks.words[2] : masks.words[1]) : (Ints)(0);
    const Ints near = to_signed(to_unsigned(own) >> to_unsigned(bit)) | next << (32 - bit);
    const Ints before = count_bits(own & ~((Ints)(-1) << bit)) +
                        count_bits(in_high_word ? masks.words[0] : (Ints)(0));
    return (Neighbors){gather(list.starts, run) + before,
                       is_inside ? count_bits(near & ~((Ints)(-1) << columns)) : (Ints)(0)};
}

typedef struct {
    Points position;
    Points gradient;
} EdgePoints;

INLINE EdgePoints load_edge_points(PointList list, Ints index) {
    const FourWords it =
        gather_vectors((global const int4*)list.points, at_most(index, list.count - 1));
    return (EdgePoints){{bits_to_floats(it.words[0]), bits_to_floats(it.words[1])},
                        {bits_to_floats(it.words[2]), bits_to_floats(it.words[3])}};
}

// The nearest point so far on one side of another.
typedef struct {
    Ints index;
    Ints distance; // the leading bits of its square, so that the first of two near-equals wins
} Wish;

INLINE void keep_nearer(Wish* wish, Ints is_allowed, Ints index, Ints distance) {
    const Ints wins = is_allowed & (distance < wish->distance);
    wish->index = wins ? index : wish->index;
    wish->distance = wins ? distance : wish->distance;
}

// Neighbours whose gradients differ by more than about 70 degrees lie on different edges.
constant float kMinCosineSquared = 0.1f;
// The last bits of a squared distance, which do not count in a comparison.
enum { kDistanceNoise = 15 };

INLINE void consider_neighbor(PointList list, EdgePoints own, Ints index, Ints exists,
                              Wish sides[2]) {
    const EdgePoints other = load_edge_points(list, index);
    const Points apart = {other.position.x - own.position.x, other.position.y - own.position.y};
    const Floats agreement = dots(other.gradient, own.gradient);
    const Floats magnitude = fma(own.gradient.y, own.gradient.y, own.gradient.x * own.gradient.x);
    const Ints same_edge =
        exists & (agreement * agreement >=
                  kMinCosineSquared * magnitude * dots(other.gradient, other.gradient));
    const Floats ahead = crosses(own.gradient, apart);
    const Ints distance = float_bits(dots(apart, apart)) & ~kDistanceNoise;
    keep_nearer(sides, same_edge & (ahead > 0), index, distance);
    keep_nearer(sides + 1, same_edge & (ahead < 0), index, distance);
}

INLINE void consider_row(PointList list, EdgePoints own, Neighbors row, Wish sides[2]) {
    consider_neighbor(list, own, row.first, row.count > 0, sides);
    consider_neighbor(list, own, row.first + 1, row.count > 1, sides);
    if (lane_bits(row.count > 2) != 0) {
        consider_neighbor(list, own, row.first + 2, row.count > 2, sides);
    }
}

INLINE Ints is_left_of(IntPairs a, IntPairs b) {
    return (a.x + 1 == b.x) & (a.y == b.y);
}

INLINE IntPairs choose_both_sides(PointList list, Ints self) {
    const Ints previous = self > 0 ? self - 1 : self;
    const Ints next = at_most(self + 1, list.count - 1);
    const IntPairs pixel = gather_pairs(list.pixels, self);
    const Neighbors above = points_near(list, pixel.x, pixel.y - 1, 1);
    const Neighbors below = points_near(list, pixel.x, pixel.y + 1, 1);

    const EdgePoints own = load_edge_points(list, self);
    Wish sides[2] = {{(Ints)(-1), (Ints)(INT_MAX)}, {(Ints)(-1), (Ints)(INT_MAX)}};
    consider_row(list, own, above, sides);
    consider_neighbor(list, own, previous, is_left_of(gather_pairs(list.pixels, previous), pixel),
                      sides);
    consider_neighbor(list, own, next, is_left_of(pixel, gather_pairs(list.pixels, next)), sides);
    consider_row(list, own, below, sides);
    return (IntPairs){sides[0].index, sides[1].index};
}

// Each point wishes for the nearest point of the same edge on either side, among its eight
// neighbours. Only mutual wishes become links, so chains cannot branch.
kernel void choose_neighbors(global const float4* points, global const int2* pixels, int count,
                             global const int* masks, global const int* starts, int2 size,
                             global int2* wishes) {
    const PointList list = {points, pixels, count, masks, starts, size};
    const int stop = item_end(count);
    for (int first = item_begin(); first < stop; first += LANES) {
        store_pairs(choose_both_sides(list, at_most(first + LANE_NUMBERS, count - 1)),
                    wishes + first);
    }
}

INLINE Ints link_if_mutual(global const int2* wishes, Ints point, Ints neighbor) {
    const IntPairs back = gather_pairs(wishes, neighbor < 0 ? point : neighbor);
    const Ints is_mutual = (back.x == point) | (back.y == point);
    return is_mutual ? neighbor : (Ints)(-1);
}

// Also finds the ends that may be bridged: `open_sides` is 1 where only the side ahead has no link,
// -1 where only that behind has none, and else 0. Weak ends take no part: they are where an edge
// fades, not where it turns. The kSparePoints after the last are no ends either.
kernel void keep_mutual_links(global const int2* wishes, global const uchar* strong, int count,
                              global int2* links, global Ints* open_sides) {
    const int stop = item_end(count + kSparePoints);
    for (int first = item_begin(); first < stop; first += LANES) {
        const Ints self = at_most(first + LANE_NUMBERS, count - 1);
        const IntPairs wish = gather_pairs(wishes, self);
        const IntPairs link = {link_if_mutual(wishes, self, wish.x),
                               link_if_mutual(wishes, self, wish.y)};
        store_pairs(link, links + first);
        const Ints takes_part = (gather_bytes(strong, self) != 0) & (first + LANE_NUMBERS < count);
        open_sides[first / LANES] =
            takes_part ? ((link.x < 0) & 1) - ((link.y < 0) & 1) : (Ints)(0);
    }
}

// The blur leaves no maximum at the tip of a sharp corner: a gap of up to this many pixels.
constant float kMaxBridge = 2.9f;

enum {
    kBridgeReach = 2, // in whole pixels
    kWindowSide = 2 * kBridgeReach + 1,
};

// The other ends in the window around an end.
typedef struct {
    Ints firsts[kWindowSide]; // the first point of each row
    Ints ends;                // bit kWindowSide * row + i for point i of a row
} Window;

INLINE Window ends_around(PointList list, global const int* open_sides, Ints end) {
    const IntPairs pixel = gather_pairs(list.pixels, end);
    Window window;
    window.ends = 0;
#if LANES == 1
#pragma unroll
#else
#pragma unroll 1 // five copies in vectors take POCL seconds to compile
#endif
    for (int row = 0; row < kWindowSide; ++row) {
        const Neighbors near =
            points_near(list, pixel.x, pixel.y + row - kBridgeReach, kBridgeReach);
        const FourWords sides = gather_four(open_sides, near.first);
        const Ints last_side = gather(open_sides, near.first + 4);
        window.firsts[row] = near.first;
#pragma unroll
        for (int i = 0; i < kWindowSide; ++i) {
            const Ints counts = (near.count > i) & (near.first + i != end);
            const Ints side = counts ? (i < 4 ? sides.words[i % 4] : last_side) : (Ints)(0);
            window.ends |= (side & 1) << (kWindowSide * row + i);
        }
    }
    return window;
}

// The point of the lowest bit of `window.ends`.
INLINE Ints first_end_in(Window window) {
    const Ints bit = count_bits(~window.ends & (window.ends - 1));
    Ints point = window.firsts[0] + bit;
#pragma unroll
    for (int row = 1; row < kWindowSide; ++row) {
        point = bit >= kWindowSide * row ? window.firsts[row] + bit - kWindowSide * row : point;
    }
    return point;
}

// The nearest other end, if it or this one faces the other with its open side, or -1.
INLINE Ints nearest_ends(PointList list, global const int* open_sides, Ints end) {
    const EdgePoints own = load_edge_points(list, end);
    const Floats own_side = to_floats(gather(open_sides, end));
    Wish nearest = {(Ints)(-1), float_bits((Floats)(kMaxBridge * kMaxBridge))};
    for (Window window = ends_around(list, open_sides, end); lane_bits(window.ends != 0) != 0;
         window.ends &= window.ends - 1) {
        const Ints index = window.ends != 0 ? first_end_in(window) : end;
        const EdgePoints other = load_edge_points(list, index);
        const Points apart = {other.position.x - own.position.x, other.position.y - own.position.y};
        const Ints own_faces = crosses(own.gradient, apart) * own_side > 0;
        const Ints other_faces =
            crosses(other.gradient, apart) * to_floats(gather(open_sides, index)) < 0;
        keep_nearer(&nearest, own_faces | other_faces, index,
                    float_bits(fma(apart.y, apart.y, apart.x * apart.x)));
    }
    return nearest.index;
}

// Links the ends that are each other's nearest. The earlier of the two does it for both.
kernel void bridge_ends(global const float4* points, global const int2* pixels, int count,
                        global const int* masks, global const int* starts, int2 size,
                        global const int* open_sides, global int* links) {
    const PointList list = {points, pixels, count, masks, starts, size};
    int ends[kItemPoints + LANES - 1];
    int found = 0;
    const int stop = item_end(count);
    for (int first = item_begin(); first < stop; first += LANES) {
        const Ints is_end = ((global const Ints*)open_sides)[first / LANES] != 0;
        found = append_lanes(ends, found, first + LANE_NUMBERS, is_end);
    }
    int others[kItemPoints + LANES - 1];
    int pairs = 0;
    for (int first = 0; first < found; first += LANES) {
        const Ints end = listed_lanes(ends, first, found);
        const Ints other = nearest_ends(list, open_sides, end);
        const Ints is_pair = (other > end) & (first + LANE_NUMBERS < found);
        append_lanes(others, pairs, other, is_pair);
        pairs = append_lanes(ends, pairs, end, is_pair);
    }
    for (int first = 0; first < pairs; first += LANES) {
        const Ints end = listed_lanes(ends, first, pairs);
        const Ints other = listed_lanes(others, first, pairs);
        for (uint lanes = lane_bits(nearest_ends(list, open_sides, other) == end); lanes != 0;
             lanes &= lanes - 1) {
            const int2 pair =
                (int2)(lane_of(end, lowest_bit(lanes)), lane_of(other, lowest_bit(lanes)));
            links[2 * pair.x + (open_sides[pair.x] < 0)] = pair.y;
            links[2 * pair.y + (open_sides[pair.y] < 0)] = pair.x;
        }
    }
}
