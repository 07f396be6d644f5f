// Proposes quads: finds the corners at which each track may turn right into another, and follows
// four turns back to the start. A work-group takes one track. Its lanes share the other segments in
// the first kernel, and the routes from the track in the second.
#include "common/atomics.h"
#include "image/rectangles/lines.h"

// Corners lie between 30 and 150 degrees.
constant float kLeastCornerSine = 0.5f;
// How far past a corner an edge is sought.
constant float kOvershootLength = 12.0f;
// These are loose, since a side that bends leaves its line.
constant float kLeastSideSupport = 0.25f;
constant float kLeastTotalSupport = 0.5f;

// Keeps the `count` greatest keys in falling order, whichever order they arrive in.
INLINE void keep_best(local int* best, int count, Ints keys) {
    for (uint lanes = lane_bits(keys > shared_read_local(best + count - 1)); lanes != 0;
         lanes &= lanes - 1) {
        int key = lane_of(keys, lowest_bit(lanes));
        for (int place = 0; place < count && key > 0; ++place) {
            key = min(key, fetch_max_local(best + place, key));
        }
    }
}

// What it costs to continue a segment over the stretch that leads to a corner; negative if the
// stretch is too bare.
INLINE Floats gap_cost(Lines lines, Tracks track, Floats from, Floats to) {
    const Stretch gap = stretch_between(mark_at(lines, track, from), mark_at(lines, track, to));
    const Floats bare = gap.missing + 0.5f * gap.unseen;
    return bare > 2 * track.length + 0.6f * gap.supported ? (Floats)(-1)
                                                          : bare + 0.25f * gap.supported;
}

// How good a corner `a` makes by turning right into `b`, from 1 to 2047; 0 if it makes none.
INLINE Ints rate_turns(Lines lines, Tracks a, Tracks b, float min_side) {
    const Points at = crossing(a, b);
    const Ints is_ahead = (crosses(a.direction, b.direction) >= kLeastCornerSine) &
                          (at.x >= 0.4f * min_side) & (b.length - at.y >= 0.4f * min_side);
    if (lane_bits(is_ahead) == 0) {
        return 0;
    }
    const Floats cost_a = gap_cost(lines, a, a.length, at.x);
    const Floats cost_b = gap_cost(lines, b, at.y, 0);
    const Floats overshoot = above_zero(a.length - at.x) + above_zero(at.y);
    const Floats length = b.length - above_zero(at.y);
    const Floats rating = divide(2046 * length, length + min_side + cost_a + cost_b + overshoot);
    const Ints is_corner = is_ahead & (cost_a >= 0) & (cost_b >= 0);
    return to_ints(is_corner ? rating : (Floats)(-1)) + 1;
}

// The segment's track that `a` may turn right into.
INLINE Tracks tracks_to_the_right(global const Track* tracks, Tracks a, Ints segment) {
    const Points direction = load_tracks(tracks, 2 * segment).direction;
    return load_tracks(tracks, 2 * segment + ((crosses(a.direction, direction) < 0) & 1));
}

// One group for each track from `first` on. Lists the tracks that it turns into, best first, then
// -1.
GROUP_KERNEL void find_turns(int first, global const Track* tracks, global const int* profiles,
                             int words, int segments, float min_side, global int* turns) {
    local int best[kTurnsPerLine];
    for (int place = local_index(); place < kTurnsPerLine; place += GROUP_SIZE) {
        best[place] = 0;
    }
    local_barrier();

    const Lines lines = {tracks, profiles, words};
    const int id = first + get_group_id(0);
    const Tracks a = load_tracks(tracks, id);
    for (int segment = group_lane(); segment < segments; segment += kGroupLanes) {
        const Ints exists = segment + LANE_NUMBERS < segments;
        const Tracks b =
            tracks_to_the_right(tracks, a, exists ? segment + LANE_NUMBERS : (Ints)(0));
        const Ints ratings = rate_turns(lines, a, b, min_side);
        keep_best(best, kTurnsPerLine,
                  (exists & (ratings > 0)) ? ratings << kLineIdBits | b.id : (Ints)(0));
    }
    local_barrier();

    for (int place = local_index(); place < kTurnsPerLine; place += GROUP_SIZE) {
        turns[id * kTurnsPerLine + place] =
            best[place] > 0 ? best[place] & ((1 << kLineIdBits) - 1) : -1;
    }
}

enum {
    // A route is three turns from a track, by their places in the lists, in four bits each.
    kTurnBits = 4,
    kRouteBits = 3 * kTurnBits,
    kMostRoutes = kTurnsPerLine * kTurnsPerLine * kTurnsPerLine,
};

typedef struct {
    Ints ids[4];
} Routes;

INLINE Routes follow_routes(global const int* turns, int first, Ints routes) {
    Routes followed = {{(Ints)(first)}};
#pragma unroll
    for (int side = 1; side < 4; ++side) {
        const Ints turn = routes >> (3 - side) * kTurnBits & ((1 << kTurnBits) - 1);
        followed.ids[side] = gather(turns, followed.ids[side - 1] * kTurnsPerLine + turn);
    }
    return followed;
}

// Whether a track exists and is longer than track `first`. A quad is thus met once, from its
// shortest segment, and a long line can serve any number of quads.
INLINE bool may_follow(global const Track* tracks, int first, int id) {
    const float length = tracks[max(id, 0)].length;
    const float shortest = tracks[first].length;
    return (id >= 0) & ((length > shortest) | ((length == shortest) & (id > first)));
}

INLINE float2 direction_of(global const Track* track) {
    return (float2)(track->direction_x, track->direction_y);
}

// Appends the routes from `first` that begin with two given turns and can turn back into it.
INLINE void list_routes(global const Track* tracks, global const int* turns, int first,
                        int first_turn, int second_turn, local ushort* routes, local int* count) {
    const int second = turns[first * kTurnsPerLine + first_turn];
    const int third = turns[max(second, 0) * kTurnsPerLine + second_turn];
    const bool second_follows = may_follow(tracks, first, second);
    const bool third_follows = may_follow(tracks, first, third);
    if (!(second_follows & third_follows)) {
        return;
    }
    uint closing = 0;
#pragma unroll
    for (int turn = 0; turn < kTurnsPerLine; ++turn) {
        const int fourth = turns[third * kTurnsPerLine + turn];
        const float sine =
            cross2(direction_of(tracks + max(fourth, 0)), direction_of(tracks + first));
        closing |= (may_follow(tracks, first, fourth) & (sine >= kLeastCornerSine)) << turn;
    }
    for (int place = fetch_add_local(count, popcount(closing)); closing != 0;
         closing &= closing - 1) {
        routes[place++] =
            (first_turn << kTurnBits | second_turn) << kTurnBits | lowest_bit(closing);
    }
}

// What the profiles say of the sides of quads.
typedef struct {
    Ints is_sound; // every side is long enough and has some support
    Floats supported;
    Floats missing;
    Floats explained; // supported, by the tracks' weights
    Floats overshoot; // supported beyond the corners
} Outlines;

INLINE void add_side(Outlines* total, Lines lines, Tracks track, Floats from, Floats to,
                     float min_side) {
    const Mark start = mark_at(lines, track, from);
    const Mark end = mark_at(lines, track, to);
    const Stretch own = stretch_between(start, end);
    total->is_sound &= (to - from >= min_side) & (own.supported >= kLeastSideSupport * (to - from));
    total->supported += own.supported;
    total->missing += own.missing + 0.25f * own.unseen;
    total->explained += own.supported * track.weight;
    total->overshoot +=
        stretch_between(mark_at(lines, track, from - kOvershootLength), start).supported +
        stretch_between(end, mark_at(lines, track, to + kOvershootLength)).supported;
}

// A key sorts by rating and carries its route. It is 0 for a quad that takes no part.
INLINE Ints quad_keys(Ints is_worthy, Floats rating, Ints routes) {
    return is_worthy ? to_ints(16 * rating) << kRouteBits | routes : (Ints)(0);
}

// Offers quads for the kQuadsPerLine places by three ratings, each below 2^15: the edge that a quad
// explains less what it misses; nearly the same without that loss, for bent paper; and how few
// faults it has, for one card among many.
INLINE void offer_quads(Outlines it, Ints routes, local int* best) {
    const Floats perimeter = it.supported + it.missing;
    // Each line that runs on past a corner costs a twelfth of the merit.
    const Floats freedom = 1 - it.overshoot * exact_divide(1, 12 * kOvershootLength);
    const Floats merit = freedom * (it.explained - 0.7f * it.missing);
    const Floats faults = perimeter - it.explained + 0.25f * it.overshoot;
    const Ints is_worthy =
        it.is_sound & (it.supported >= kLeastTotalSupport * perimeter) & (merit >= 1);
    const Floats lenient_merit = freedom * (it.explained - 0.1f * it.missing);
    keep_best(best, 2, quad_keys(is_worthy, merit, routes));
    keep_best(best + 2, 2, quad_keys(is_worthy, lenient_merit, routes));
    keep_best(best + 4, 1, quad_keys(is_worthy, max(4096 - faults, 1.0f), routes));
}

INLINE void rate_routes(Lines lines, Routes quads, Ints routes, Ints exists, float min_side,
                        local int* best) {
    Tracks track = load_tracks(lines.tracks, quads.ids[0]);
    const Tracks last = load_tracks(lines.tracks, quads.ids[3]);
    Outlines total = {exists & (rate_turns(lines, last, track, min_side) > 0)};
    Floats from = crossing(last, track).y;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        if (lane_bits(total.is_sound) != 0) {
            const Tracks next = load_tracks(lines.tracks, quads.ids[(side + 1) % 4]);
            const Points corner = crossing(track, next);
            add_side(&total, lines, track, from, corner.x, min_side);
            track = next;
            from = corner.y;
        }
    }
    offer_quads(total, routes, best);
}

// One group for each track from `first` on. Fills its kQuadsPerLine slots.
GROUP_KERNEL void propose_quads(int first, global const Track* tracks, global const int* profiles,
                                int words, global const int* turns, float min_side,
                                global Hypothesis* hypotheses) {
    local int best[kQuadsPerLine];
    local ushort routes[kMostRoutes];
    local int route_count;
    for (int place = local_index(); place < kQuadsPerLine; place += GROUP_SIZE) {
        best[place] = 0;
    }
    if (local_index() == 0) {
        route_count = 0;
    }
    local_barrier();

    const int id = first + get_group_id(0);
    for (int pair = local_index(); pair < kTurnsPerLine * kTurnsPerLine; pair += GROUP_SIZE) {
        list_routes(tracks, turns, id, pair / kTurnsPerLine, pair % kTurnsPerLine, routes,
                    &route_count);
    }
    local_barrier();

    const Lines lines = {tracks, profiles, words};
    for (int place = group_lane(); place < route_count; place += kGroupLanes) {
        const Ints some =
            gather_local_shorts(routes, at_most(place + LANE_NUMBERS, route_count - 1));
        rate_routes(lines, follow_routes(turns, id, some), some, place + LANE_NUMBERS < route_count,
                    min_side, best);
    }
    local_barrier();

    for (int place = local_index(); place < kQuadsPerLine; place += GROUP_SIZE) {
        const int route = best[place] % (1 << kRouteBits);
        bool is_new = best[place] > 0;
        for (int earlier = 0; earlier < place; ++earlier) {
            is_new = is_new && route != best[earlier] % (1 << kRouteBits);
        }
        Hypothesis quad = {{-1, -1, -1, -1}};
        if (is_new) {
            const Routes followed = follow_routes(turns, id, route);
            for (int side = 0; side < 4; ++side) {
                quad.tracks[side] = first_lane(followed.ids[side]);
            }
        }
        hypotheses[id * kQuadsPerLine + place] = quad;
    }
}
