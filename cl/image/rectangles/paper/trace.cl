// Traces a closed outline around each seed in the paper map. Rays leave the seed, each place on a
// ray is rated as the paper's edge, and dynamic programming finds the best way round through one
// place on each. Unlike a flood it does not leak through a gap, and unlike a line it follows folds,
// curls and tears. A work-group takes a seed. Its lanes share the rays, and then the radii.
#include "image/rectangles/lines.h"
#include "image/rectangles/paper/snap.h"

enum {
    kRadii = 128,
    // From one ray to the next the outline moves by this many radii at most: 75 degrees off square.
    kStride = 8,
    // The way round begins this many rays early and ends as many late, so that its ends meet.
    kLap = 16,
    kTableRows = kRays + kLap,
    kTablePitch = kRadii + 4, // keeps neighbouring rays in different banks
    kFullRating = 64,
    kMoveBits = 5,
    kPlacesAhead = LANES == 1 ? 4 : 1,
};

// The first radius as a share of the map's longer side, and each one's ratio to the last.
constant float kFirstRadius = 1.0f / 24;
constant float kRadiusGrowth = 1.023f;
// In the map's units.
constant float kFaintestEdge = 5.0f;

// What an outline seeks.
typedef struct {
    float half_step; // a step of colour that earns half the full rating
    float border;    // the rating of the picture's border
    float greed;     // for each place on the way that is like the paper
    float fussiness; // the weight of tint in that likeness
    int stiffness;   // the cost of moving by one radius, against kFullRating
} Temper;

constant Temper kTemperTable[kTempers] = {
    {22, 0.6f, 0.01f, 2, 2}, // crosses folds and shadows for as long as there is paper
    {5, 0.35f, 0, 2, 3},     // stops at faint edges, as on a white desk
    {7, 0.7f, 0.02f, 6, 3},  // follows the paper's tint past what lies on it
};

typedef struct {
    global const int* cells;
    int2 size;
} PaperMap;

INLINE Ints paper_at(PaperMap map, Points points) {
    const IntPairs at = nearest_pixels(map.size, points);
    return gather(map.cells, at.y * map.size.x + at.x);
}

INLINE Floats byte_step(Ints from, Ints to, int shift) {
    return to_floats((from >> shift & 255) - (to >> shift & 255));
}

INLINE Floats tint_step(Ints a, Ints b) {
    return fabs(byte_step(a, b, 8)) + fabs(byte_step(a, b, 16));
}

// Of a positive number, by Newton's method. A GPU's exact division has a branch, which would keep
// the places of a ray from overlapping.
INLINE Floats inverse_of(Floats value) {
    Floats inverse = bits_to_floats(0x7ef311c7 - float_bits(value));
#pragma unroll
    for (int step = 0; step < 3; ++step) {
        inverse *= 2 - value * inverse;
    }
    return inverse;
}

// From 0 to 1. What is lighter than the seed is paper too, for the seed may lie in a shadow.
INLINE Floats likeness(Ints color, int paper, Temper temper) {
    const Floats darker = above_zero(byte_step(paper, color, 0) - 13);
    const Floats apart = darker + temper.fussiness * above_zero(tint_step(paper, color) - 3.5f);
    return 700 * inverse_of(700 + apart * apart);
}

// Paper is seldom darker than what lies around it.
INLINE Floats step_between(Ints inside, Ints outside) {
    const Floats lighter = byte_step(inside, outside, 0);
    return (lighter > 0 ? lighter : -0.3f * lighter) + tint_step(inside, outside);
}

// From 0 to 1.
INLINE Floats rate_step(Ints inside, Ints outside, Temper temper) {
    const Floats step = step_between(inside, outside);
    return step * step * inverse_of(step * step + temper.half_step * temper.half_step);
}

// The lightest of nine cells, since a seed may lie on a picture or a headline.
INLINE int paper_around(PaperMap map, float2 seed) {
    int paper = 0;
#pragma unroll
    for (int i = 0; i < 9; ++i) {
        const float2 at = seed + 4 * (float2)(i % 3 - 1, i / 3 - 1);
        const int color = first_lane(paper_at(map, broadcast_point(at)));
        paper = (color & 255) > (paper & 255) ? color : paper;
    }
    return paper;
}

INLINE Floats room_along(Floats heading, float from, int size) {
    const Floats room = heading > 0 ? (Floats)(size - 0.5f - from) : (Floats)(from + 0.5f);
    return divide(room, fabs(heading) + 0x1p-20f);
}

// How far rays go before they leave the map.
INLINE Floats distances_to_border(PaperMap map, float2 seed, Points rays) {
    return min(room_along(rays.x, seed.x, map.size.x), room_along(rays.y, seed.y, map.size.y));
}

typedef struct {
    // Ratings, which the moves then replace. The last rows repeat the first.
    char table[kTableRows][kTablePitch];
    // For each radius, the best sum of ratings on a way to it, shifted by kMoveBits.
    float sums[2][kRadii + 2 * kStride];
    float radii[kRadii];
    int path[kRays];
    float2 seed;
} Tracer;

// The cells on the inside and the outside of a place.
INLINE IntPairs cells_across(PaperMap map, Points seed, Points rays, float radius) {
    return (IntPairs){paper_at(map, advance(seed, radius - 1.5f, rays)),
                      paper_at(map, advance(seed, radius + 1.5f, rays))};
}

INLINE void rate_rays(PaperMap map, global const float2* directions, int first, Temper temper,
                      local Tracer* work) {
    const IntPairs bits = gather_pairs((global const int2*)directions, first + LANE_NUMBERS);
    const Points rays = {bits_to_floats(bits.x), bits_to_floats(bits.y)};
    const Points seed = broadcast_point(work->seed);
    const int paper = paper_around(map, work->seed);
    const Floats room = distances_to_border(map, work->seed, rays) - 1;
    Floats gathered = 0;
    Ints has_left = 0;
    // Each place's cells are read while those before it are rated.
    IntPairs ahead[kPlacesAhead];
#pragma unroll
    for (int i = 0; i < kPlacesAhead; ++i) {
        ahead[i] = cells_across(map, seed, rays, work->radii[i]);
    }
#pragma unroll kPlacesAhead
    for (int place = 0; place < kRadii; ++place) {
        const float radius = work->radii[place];
        const Ints inside = ahead[place % kPlacesAhead].x;
        const Ints outside = ahead[place % kPlacesAhead].y;
        ahead[place % kPlacesAhead] =
            cells_across(map, seed, rays, work->radii[(place + kPlacesAhead) % kRadii]);
        const Floats like = likeness(inside, paper, temper);
        const Ints leaves = radius >= room;
        const Floats step = rate_step(inside, outside, temper);
        gathered += temper.greed * (like - 0.6f);
        const Floats rating = (leaves ? (Floats)(temper.border) : step) * like + gathered;
        const Ints ratings = has_left ? (Ints)(-128) : to_ints(kFullRating * rating);
        has_left = leaves;
#pragma unroll
        for (int lane = 0; lane < LANES; ++lane) {
            work->table[first + lane][place] = lane_of(ratings, lane);
        }
    }
}

#if LANES == 8
INLINE Ints load_entries(local const char* from) {
    return convert_int8(vload8(0, from));
}

INLINE void store_entries(Ints entries, local char* to) {
    vstore8(convert_char8(entries), 0, to);
}
#else
INLINE Ints load_entries(local const char* from) {
    return *from;
}

INLINE void store_entries(Ints entries, local char* to) {
    *to = entries;
}
#endif

// Extends the best ways by one ray, at the radii from `first` on. The early rays keep no moves.
INLINE void advance_ways(int ray, int first, int stiffness, local Tracer* work) {
    local const float* before = work->sums[ray & 1] + first;
    Floats best = load_local_floats(before + kStride) + (float)kStride;
#pragma unroll
    for (int step = 1; step <= kStride; ++step) {
        const int staying = kStride - (stiffness * step << kMoveBits);
        best = max(best, max(load_local_floats(before + kStride - step) + (float)(staying - step),
                             load_local_floats(before + kStride + step) + (float)(staying + step)));
    }
    local char* entries = work->table[ray < 0 ? ray + kRays : ray] + first;
    const Ints moves = to_ints(best) & ((1 << kMoveBits) - 1);
    const Ints sums = to_ints(best) - moves + load_entries(entries) * (1 << kMoveBits);
    store_local_floats(to_floats(sums), work->sums[~ray & 1] + kStride + first);
    if (ray >= 0) {
        store_entries(moves, entries);
    }
}

INLINE void follow_moves_back(local Tracer* work) {
    local const float* sums = work->sums[kTableRows & 1] + kStride;
    int place = 0;
    float best = sums[0];
#pragma unroll 8
    for (int other = 0; other < kRadii; ++other) {
        place = sums[other] > best ? other : place;
        best = max(best, sums[other]);
    }
    for (int ray = kTableRows - 1; ray >= 0; --ray) {
        work->path[ray % kRays] = place;
        place += work->table[ray][place] - kStride;
    }
}

// Sets the path around the seed. The whole group calls it.
INLINE void find_path(PaperMap map, global const float2* directions, Temper temper,
                      local Tracer* work) {
    for (int first = group_lane(); first < kRays; first += kGroupLanes) {
        rate_rays(map, directions, first, temper, work);
    }
    for (int place = local_index(); place < kRadii + 2 * kStride; place += GROUP_SIZE) {
        const bool exists = place >= kStride && place < kRadii + kStride;
        work->sums[0][place] = work->sums[1][place] = exists ? 0 : -0x1p23f;
    }
    local_barrier();
    for (int item = local_index(); item < kLap * kRadii; item += GROUP_SIZE) {
        work->table[kRays + item / kRadii][item % kRadii] =
            work->table[item / kRadii][item % kRadii];
    }
    local_barrier();
    for (int ray = -kLap; ray < kTableRows; ++ray) {
        for (int first = group_lane(); first < kRadii; first += kGroupLanes) {
            advance_ways(ray, first, temper.stiffness, work);
        }
        local_barrier();
    }
    if (local_index() == 0) {
        follow_moves_back(work);
    }
    local_barrier();
}

// The middle of the box around the path.
INLINE float2 path_middle(PaperMap map, global const float2* directions, local const Tracer* work) {
    float2 low = 0;
    float2 high = 0;
#pragma unroll 8
    for (int ray = 0; ray < kRays; ray += 2) {
        const float2 point = work->radii[work->path[ray]] * directions[ray];
        low = min(low, point);
        high = max(high, point);
    }
    const float2 last = convert_float2(map.size - 1);
    return 0.5f * (max(work->seed + low, (float2)(0)) + min(work->seed + high, last));
}

// The seeds are three rows of three, from the middle one on, and the four places between them.
INLINE float2 seed_share(int seed) {
    const int place = (seed + 4) % 9;
    return seed < 9 ? 0.2f + 0.3f * (float2)(place % 3, place / 3)
                    : 0.35f + 0.3f * (float2)((seed - 9) % 2, (seed - 9) / 2);
}

// One group for each seed and temper. Writes kRays points in the reduced picture, clockwise.
GROUP_KERNEL void trace_outlines(global const int* paper, int2 grid, int cell,
                                 global const float2* directions, global const uchar4* colors,
                                 int2 size, global TracedPoint* outlines) {
    local Tracer work;
    const PaperMap map = {paper, grid};
    const Temper temper = kTemperTable[get_group_id(1)];
    if (local_index() == 0) {
        work.seed = seed_share(get_group_id(0)) * convert_float2(grid - 1);
        float radius = kFirstRadius * max(grid.x, grid.y);
        for (int place = 0; place < kRadii; ++place) {
            work.radii[place] = radius;
            radius *= kRadiusGrowth;
        }
    }
    local_barrier();
    // A seed near a side sees that side askew, so the first outline only finds a better seed.
    find_path(map, directions, temper, &work);
    if (local_index() == 0) {
        work.seed = path_middle(map, directions, &work);
    }
    local_barrier();
    find_path(map, directions, temper, &work);

    global TracedPoint* outline = outlines + (get_group_id(0) * kTempers + get_group_id(1)) * kRays;
    for (int ray = local_index(); ray < kRays; ray += GROUP_SIZE) {
        const float2 direction = directions[ray];
        const float room =
            first_float_lane(distances_to_border(map, work.seed, broadcast_point(direction)));
        const float radius = work.radii[work.path[ray]];
        const bool is_on_border = radius >= room - 1;
        const float2 rough =
            (work.seed + (is_on_border ? room : radius) * direction + 0.5f) * cell - 0.5f;
        const float2 snapped = snap_to_edge(colors, size, rough, direction, 2 * cell + 1);
        const float2 point = is_on_border ? rough : snapped;
        const Ints inside = paper_at(map, broadcast_point(work.seed + (radius - 1.5f) * direction));
        const Ints outside =
            paper_at(map, broadcast_point(work.seed + (radius + 1.5f) * direction));
        const bool is_on_edge = first_float_lane(step_between(inside, outside)) >= kFaintestEdge;
        outline[ray] = (TracedPoint){
            point.x, point.y, is_on_border ? kOnBorder : (is_on_edge ? kOnEdge : kOnNothing)};
    }
}
