// Continues each segment to a line across the picture, and records where edges follow that line.
// First the edge points are drawn into a map of gradients. Then a work-group takes each line, with
// a lane for each pixel along it.
#include "common/atomics.h"
#include "image/rectangles/lines.h"
#include "image/segments/segment.h"

// An edge continues a segment if it has this share of its contrast; texture mostly has less.
constant float kLeastContrastShare = 0.15f;
// This much always counts, as the background changes along a side.
constant float kAmpleContrast = 0.04f;
// A sheet's border outweighs the frame that is printed within it.
constant float kThinLineWeight = 0.7f;
enum { kFlankSamples = 8 };

// Draws kPointsPerMapper edge points with each group into a cleared map, and clears the counts.
GROUP_KERNEL void map_gradients(global const float4* points, int count, int2 size,
                                global int* gradients, global Counts* counts) {
    const int first = get_group_id(0) * kPointsPerMapper;
    const int end = min(first + kPointsPerMapper, count);
    for (int index = first + local_index(); index < end; index += GROUP_SIZE) {
        const float4 point = points[index];
        const int2 gradient = convert_int2(point.zw * kMapContrast);
        const IntPairs pixel = nearest_pixels(size, broadcast_point(point.xy));
        const int word = gradient.y << 16 | (gradient.x & 0xffff);
        gradients[first_lane(map_index(size, pixel, 0))] = word;
        gradients[first_lane(map_index(size, pixel, -1))] = word;
    }
    if (get_global_id(0) == 0) {
        *counts = (Counts){0, 0};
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

INLINE float weigh_segment(EdgeMap map, global const Segment* segment) {
    const float2 from = (float2)(segment->x1, segment->y1);
    const float2 chord = (float2)(segment->x2, segment->y2) - from;
    int3 sum = 0;
#pragma unroll
    for (int first = 0; first < kFlankSamples; first += LANES) {
        const Floats share = (to_floats(first + LANE_NUMBERS) + 0.5f) * (1.0f / kFlankSamples);
        const Steps steps =
            flank_steps(map, advance(broadcast_point(from), share, broadcast_point(chord)),
                        broadcast_point(unit(chord)));
        for (int lane = 0; lane < LANES; ++lane) {
            sum += (int3)(lane_of(steps.red, lane), lane_of(steps.green, lane),
                          lane_of(steps.blue, lane));
        }
    }
    const Steps total = {(Ints)(sum.x), (Ints)(sum.y), (Ints)(sum.z)};
    const float needed = kRegionStepShare * kFlankSamples * segment->strength;
    return first_lane(exceeds(total, needed)) ? 1 : kThinLineWeight;
}

// A segment, continued both ways to the picture's border.
typedef struct {
    float2 origin; // where it enters the picture
    float2 direction;
    float from, to; // the segment, as distances from the origin
    float span;
    float least_contrast;
} Line;

INLINE Line extend_segment(int2 size, global const Segment* segment, float longest_span) {
    const float2 from = (float2)(segment->x1, segment->y1);
    const float2 to = (float2)(segment->x2, segment->y2);
    const float2 direction = unit(to - from);
    const float2 middle = 0.5f * (from + to);
    const float reach = 0.5f * length_of(to - from);
    const float behind = distance_to_border(middle, -direction, size);
    return (Line){middle - behind * direction,
                  direction,
                  behind - reach,
                  behind + reach,
                  min(behind + distance_to_border(middle, direction, size), longest_span),
                  min(kLeastContrastShare * segment->strength, kAmpleContrast)};
}

// `sense` is 1 along the line and -1 against it.
INLINE Track make_track(Line line, float sense, float weight) {
    const float start_on_line = sense > 0 ? line.from : line.to;
    const float2 start = line.origin + start_on_line * line.direction;
    const float2 direction = sense * line.direction;
    return (Track){start.x,
                   start.y,
                   direction.x,
                   direction.y,
                   line.to - line.from,
                   start_on_line,
                   line.span,
                   weight,
                   sense * line.least_contrast};
}

INLINE Ints is_supported(EdgeMap map, Line line, Floats at) {
    const Points direction = broadcast_point(line.direction);
    const Floats beyond = max(line.from - at, at - line.to);
    const Probes probes = {advance(broadcast_point(line.origin), at + 0.5f, direction), direction,
                           line.least_contrast, line.to - line.from + 2 * beyond >= kLongSide};
    return (at < line.span) & has_edge(map, probes);
}

// One group for each segment from `first` on.
GROUP_KERNEL void profile_lines(int first, global const Segment* segments,
                                global const int* gradients, global const int* colors, int2 size,
                                int words, global Track* tracks, global int* profiles) {
    local int bits[kMostProfileWords];
    const int index = first + get_group_id(0);
    const EdgeMap map = {gradients, colors, size};
    const Line line = extend_segment(size, segments + index, words * kProfileWordLength - 1);
    for (int word = local_index(); word < words; word += GROUP_SIZE) {
        bits[word] = 0;
    }
    local_barrier();

    for (int at = group_lane(); at < line.span; at += kGroupLanes) {
        const uint found = lane_bits(is_supported(map, line, to_floats(at + LANE_NUMBERS)));
        if (found != 0) {
            fetch_or_local(bits + at / kProfileWordLength, found << at % kProfileWordLength);
        }
    }
    local_barrier();

    if (local_index() == 0) {
        int before = 0;
        for (int word = 0; word < words; ++word) {
            profiles[index * words + word] = before << kProfileWordLength | bits[word];
            before += popcount(bits[word]);
        }
    }
    if (local_index() == GROUP_SIZE - 1) {
        const float weight = weigh_segment(map, segments + index);
        tracks[2 * index] = make_track(line, 1, weight);
        tracks[2 * index + 1] = make_track(line, -1, weight);
    }
}
