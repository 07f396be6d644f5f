// From segments to hypotheses: continue each segment to a line, find the corners at which it may
// turn right into another, and follow four turns back to the start.
#include "common/atomics.h"
#include "polylines/quad_lines.h"

// An edge continues a segment if it has this share of its contrast; texture mostly has less.
#define LEAST_CONTRAST_SHARE 0.15f
// This much always counts, as the background changes along a side.
#define AMPLE_CONTRAST 0.04f
// A sheet's border outweighs the frame that is printed within it.
#define THIN_LINE_WEIGHT 0.7f
#define FLANK_SAMPLES 8
// Corners lie between 30 and 150 degrees.
#define LEAST_CORNER_SINE 0.5f
// How far past a corner an edge is looked for.
#define OVERSHOOT_LENGTH 12.0f
// These are loose, since a side that bends leaves its line.
#define LEAST_SIDE_SUPPORT 0.25f
#define LEAST_TOTAL_SUPPORT 0.5f

kernel void map_gradients(global const float4* points, int count, int2 size,
                          global short2* gradients) {
    if (item_index() < count) {
        const float4 point = points[item_index()];
        gradients[map_index(size, nearest_pixel(size, point.xy))] =
            convert_short2_sat(point.zw * MAP_CONTRAST);
    }
}

// How far a point in the picture can move along `direction` before it leaves.
INLINE float distance_to_border(float2 point, float2 direction, int2 size) {
    const float2 room =
        max(direction > 0 ? convert_float2(size - 2) - point : point - 1, (float2)0);
    const float2 speed = max(fabs(direction), (float2)0x1p-20f);
    // A segment along the border may lie a little outside.
    return min(exact_divide(room.x + 0.5f, speed.x), exact_divide(room.y + 0.5f, speed.y));
}

INLINE float weigh_segment(EdgeMap map, float2 from, float2 to, float contrast) {
    const float2 direction = unit(to - from);
    float3 difference = 0;
    for (int i = 0; i < FLANK_SAMPLES; ++i) {
        difference += flank_difference(
            map, from + (i + 0.5f) * (1.0f / FLANK_SAMPLES) * (to - from), direction);
    }
    return exceeds(difference, REGION_STEP_SHARE * FLANK_SAMPLES * contrast) ? 1 : THIN_LINE_WEIGHT;
}

INLINE Line extend_segment(EdgeMap map, global const float* segment, float longest_span) {
    const int2 size = map.size;
    const float2 from = vload2(0, segment);
    const float2 to = vload2(1, segment);
    const float2 direction = unit(to - from);
    const float2 middle = 0.5f * (from + to);
    const float reach = 0.5f * length_of(to - from);
    const float behind = distance_to_border(middle, -direction, size);
    const float span = min(behind + distance_to_border(middle, direction, size), longest_span);
    const float2 origin = middle - behind * direction;
    return (Line){origin.x,
                  origin.y,
                  direction.x,
                  direction.y,
                  behind - reach,
                  behind + reach,
                  span,
                  min(LEAST_CONTRAST_SHARE * segment[4], AMPLE_CONTRAST),
                  weigh_segment(map, from, to, segment[4])};
}

// One group for each segment, of five floats.
GROUP_KERNEL void profile_lines(global const float* segments, global const short2* gradients,
                                global const uchar4* colors, int2 size, int words,
                                global Line* lines, global uint2* profiles) {
    local uint bits[kMostProfileWords];
    const int index = get_group_id(0);
    const EdgeMap map = {gradients, colors, size};
    const Line line = extend_segment(map, segments + 5 * index, words * kProfileWordLength - 1);
    for (int word = local_index(); word < words; word += GROUP_SIZE) {
        bits[word] = 0;
    }
    local_barrier();

    const float2 direction = (float2)(line.direction_x, line.direction_y);
    for (int at = local_index(); at < line.span; at += GROUP_SIZE) {
        const float2 point = (float2)(line.origin_x, line.origin_y) + (at + 0.5f) * direction;
        const Probe probe = {point, direction, line.least_contrast};
        const int slack = slack_for(line.to - line.from + 2 * max(line.from - at, at - line.to));
        if (has_edge(map, probe, slack)) {
            atomic_or(bits + at / kProfileWordLength, 1u << at % kProfileWordLength);
        }
    }
    local_barrier();

    if (local_index() == 0) {
        lines[index] = line;
        uint before = 0;
        for (int word = 0; word < words; ++word) {
            profiles[index * words + word] = (uint2)(bits[word], before);
            before += popcount(bits[word]);
        }
    }
}

// Keeps the `count` greatest keys in falling order, whichever order they arrive in.
INLINE void keep_best(volatile local int* best, int count, int key) {
    if (key > shared_read_local(best + count - 1)) {
        for (int place = 0; place < count && key > 0; ++place) {
            key = min(key, atomic_max(best + place, key));
        }
    }
}

// What it costs to continue a segment over the stretch that leads to a corner; negative if the
// stretch is too bare.
INLINE float gap_cost(Lines lines, Track track, float from, float to) {
    const Stretch gap = measure_stretch(lines, track, from, to);
    const float bare = gap.missing + 0.5f * gap.unseen;
    return bare > 2 * track.length + 0.6f * gap.supported ? -1 : bare + 0.25f * gap.supported;
}

// How good a corner `a` makes by turning right into `b`, from 1 to 2047; 0 if it makes none.
INLINE int rate_turn(Lines lines, Track a, Track b, float min_side) {
    if (cross2(a.direction, b.direction) < LEAST_CORNER_SINE) {
        return 0;
    }
    const float2 at = crossing(a, b);
    if (at.x < 0.4f * min_side || b.length - at.y < 0.4f * min_side) {
        return 0;
    }
    const float cost_a = gap_cost(lines, a, a.length, at.x);
    const float cost_b = cost_a < 0 ? -1 : gap_cost(lines, b, at.y, 0);
    if (cost_b < 0) {
        return 0;
    }
    const float overshoot = max(a.length - at.x, 0.0f) + max(at.y, 0.0f);
    const float length = b.length - max(at.y, 0.0f);
    return 1 + (int)exact_divide(2046 * length, length + min_side + cost_a + cost_b + overshoot);
}

// One group for each directed line from `first` on. Lists the lines that it turns into, best first,
// then -1.
GROUP_KERNEL void find_turns(global const Line* all_lines, global const uint2* profiles, int words,
                             int first, int count, float min_side, global int* turns) {
    local int best[kTurnsPerLine];
    for (int place = local_index(); place < kTurnsPerLine; place += GROUP_SIZE) {
        best[place] = 0;
    }
    local_barrier();

    const Lines lines = {all_lines, profiles, words};
    const int id = 2 * (first + get_group_id(0)) + get_group_id(1);
    const Track a = make_track(all_lines, id);
    for (int line = local_index(); line < count; line += GROUP_SIZE) {
        const float2 direction = (float2)(all_lines[line].direction_x, all_lines[line].direction_y);
        const int other = 2 * line + (cross2(a.direction, direction) < 0);
        const int rating = rate_turn(lines, a, make_track(all_lines, other), min_side);
        if (rating > 0) {
            keep_best(best, kTurnsPerLine, rating << kLineIdBits | other);
        }
    }
    local_barrier();

    for (int place = local_index(); place < kTurnsPerLine; place += GROUP_SIZE) {
        turns[id * kTurnsPerLine + place] =
            best[place] > 0 ? best[place] & ((1 << kLineIdBits) - 1) : -1;
    }
}

#define ROUTES (kTurnsPerLine * kTurnsPerLine * kTurnsPerLine)
#define ROUTE_BITS 11

// The line that `id` turns into, if it is longer than line `first`, else -1. A quad is thus met
// once, from its shortest segment, and a long line can serve any number of quads.
INLINE int take_turn(global const Line* lines, global const int* turns, int first, int id,
                     int turn) {
    const int next = id < 0 ? -1 : turns[id * kTurnsPerLine + turn];
    if (next < 0) {
        return -1;
    }
    const float length = lines[next / 2].to - lines[next / 2].from;
    const float shortest = lines[first / 2].to - lines[first / 2].from;
    return length > shortest || (length == shortest && next > first) ? next : -1;
}

// Three turns from `first`. The last line is -1 if there is no such route.
INLINE Hypothesis follow_route(global const Line* lines, global const int* turns, int first,
                               int route) {
    const int second = take_turn(lines, turns, first, first, route / kTurnsPerLine / kTurnsPerLine);
    const int third = take_turn(lines, turns, first, second, route / kTurnsPerLine % kTurnsPerLine);
    return (Hypothesis){
        {first, second, third, take_turn(lines, turns, first, third, route % kTurnsPerLine)}};
}

// Three ratings, each below 2^16: the edge that a quad explains less what it misses; nearly the
// same without that loss, for bent paper; and how few faults it has, for one card among many.
// All are 0 if it is not worth a closer look.
INLINE float3 rate_quad(Lines lines, Hypothesis quad, float min_side) {
    Track tracks[4];
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        tracks[side] = make_track(lines.lines, quad.lines[side]);
    }
    if (rate_turn(lines, tracks[3], tracks[0], min_side) == 0) {
        return 0;
    }
    Stretch total = {0, 0, 0};
    float overshoot = 0;
    float explained = 0;
#pragma unroll
    for (int side = 0; side < 4; ++side) {
        const Track track = tracks[side];
        const float from = crossing(tracks[(side + 3) % 4], track).y;
        const float to = crossing(track, tracks[(side + 1) % 4]).x;
        const Stretch own = measure_stretch(lines, track, from, to);
        if (to - from < min_side || own.supported < LEAST_SIDE_SUPPORT * (to - from)) {
            return 0;
        }
        explained += own.supported * lines.lines[track.line].weight;
        total.supported += own.supported;
        total.missing += own.missing + 0.25f * own.unseen;
        overshoot += measure_stretch(lines, track, from - OVERSHOOT_LENGTH, from).supported +
                     measure_stretch(lines, track, to, to + OVERSHOOT_LENGTH).supported;
    }
    const float perimeter = total.supported + total.missing;
    if (total.supported < LEAST_TOTAL_SUPPORT * perimeter) {
        return 0;
    }
    // Each line that runs on past a corner costs a twelfth of the merit.
    const float freedom = 1 - overshoot * (1 / (12 * OVERSHOOT_LENGTH));
    const float faults = perimeter - explained + 0.25f * overshoot;
    return (float3)(freedom * (explained - 0.7f * total.missing),
                    freedom * (explained - 0.1f * total.missing), max(4096 - faults, 1.0f));
}

// One group for each directed line. Fills its kQuadsPerLine slots.
GROUP_KERNEL void propose_quads(global const Line* all_lines, global const uint2* profiles,
                                int words, global const int* turns, float min_side,
                                global Hypothesis* hypotheses) {
    local int best[kQuadsPerLine];
    for (int place = local_index(); place < kQuadsPerLine; place += GROUP_SIZE) {
        best[place] = 0;
    }
    local_barrier();

    const Lines lines = {all_lines, profiles, words};
    const int id = 2 * get_group_id(0) + get_group_id(1);
    for (int route = local_index(); route < ROUTES; route += GROUP_SIZE) {
        const Hypothesis quad = follow_route(all_lines, turns, id, route);
        const float3 rating = quad.lines[3] < 0 ? 0 : rate_quad(lines, quad, min_side);
        if (rating.x >= 1) {
            const int3 keys = convert_int3(16 * rating) << ROUTE_BITS | route;
            keep_best(best, 2, keys.x);
            keep_best(best + 2, 2, keys.y);
            keep_best(best + 4, 1, keys.z);
        }
    }
    local_barrier();

    for (int place = local_index(); place < kQuadsPerLine; place += GROUP_SIZE) {
        const int route = best[place] % (1 << ROUTE_BITS);
        bool is_new = best[place] > 0;
        for (int earlier = 0; earlier < place; ++earlier) {
            is_new = is_new && route != best[earlier] % (1 << ROUTE_BITS);
        }
        hypotheses[id * kQuadsPerLine + place] =
            is_new ? follow_route(all_lines, turns, id, route) : (Hypothesis){{-1, -1, -1, -1}};
    }
}
