// The stages of the rectangle search that read the whole picture. The first reduces it, with a
// work-group for a stretch of each reduced row. The last fit the sides at full resolution, with a
// work-group for each side, whose work-items share its stations.
#define LANES 1
#include "common/picture.h"
#include "image/rectangles/fit.h"
#include "image/rectangles/paper/snap.h"

// Averages blocks of `factor` by `factor` pixels; those at the far borders may be smaller. A group
// takes a stretch of one row of blocks, and sums its columns first.
GROUP_KERNEL void reduce_picture(PICTURE(picture), int2 size, int factor, int2 reduced_size,
                                 global uchar4* reduced) {
    local int columns[kStripWidth * PICTURE_CHANNELS];
    const int first_block = get_group_id(0) * (kStripWidth / factor);
    const int blocks = min(kStripWidth / factor, reduced_size.x - first_block);
    const int2 corner = (int2)(first_block, get_group_id(1)) * factor;
    const int2 extent = min(size - corner, (int2)(blocks * factor, factor));
    for (int y = 0; y < extent.y; ++y) {
        global const Channel* row =
            ROW(picture, corner.y + y) + (size_t)corner.x * PICTURE_CHANNELS;
        for (int i = local_index(); i < extent.x * PICTURE_CHANNELS; i += GROUP_SIZE) {
            columns[i] = (y > 0 ? columns[i] : 0) + channel_to_16_bits(row[i]);
        }
    }
    local_barrier();

    for (int block = local_index(); block < blocks; block += GROUP_SIZE) {
        const int width = min(factor, extent.x - block * factor);
        float4 sum = 0;
        for (int x = block * factor; x < block * factor + width; ++x) {
            local const int* column = columns + x * PICTURE_CHANNELS;
            sum += convert_float4(
                (int4)(column[kRedChannel], column[kGreenChannel], column[kBlueChannel], 0));
        }
        const float4 mean = sum * exact_divide(1, 257.0f * width * extent.y);
        reduced[get_group_id(1) * reduced_size.x + first_block + block] =
            convert_uchar4(convert_int4(mean + 0.5f));
    }
}

enum {
    // The colour across an edge is sampled this many steps either way. A step is a quarter of a
    // reduced
    // pixel, and at least half a pixel.
    kProfileReach = 8,
    kProfileLength = 2 * kProfileReach + 1,
    // The steepest place is sought, and the slope averaged, this many steps either way.
    kPeakReach = 4,
    // Profiles at this many places along the edge are added up, against noise.
    kParallelProfiles = 3,
};

INLINE float3 interpolate(PICTURE(picture), int2 size, float2 point) {
    const float2 inside = clamp(point, (float2)0, convert_float2(size - 1));
    const int2 low = min(convert_int2(inside), size - 1);
    const int2 high = min(low + 1, size - 1);
    const float2 share = inside - convert_float2(low);
    global const Channel* upper = ROW(picture, low.y);
    global const Channel* lower = ROW(picture, high.y);
    const float3 left = convert_float3(read_rgb16(upper, low.x)) * (1 - share.y) +
                        convert_float3(read_rgb16(lower, low.x)) * share.y;
    const float3 right = convert_float3(read_rgb16(upper, high.x)) * (1 - share.y) +
                         convert_float3(read_rgb16(lower, high.x)) * share.y;
    return left * (1 - share.x) + right * share.x;
}

INLINE float2 enlarge(float2 point, int factor) {
    return (point + 0.5f) * factor - 0.5f;
}

// Where a station has found its edge, in the whole picture.
typedef struct {
    float2 center;
    float2 direction;
    int has_edge;
} StationEdge;

INLINE StationEdge find_station_edge(EdgeMap map, int factor, Course course, int station) {
    Probes probe = probe_stations(course, station);
    probe.is_wide = true;
    const FoundEdges edge = find_edge(map, probe);
    return (StationEdge){enlarge(edge.pixel, factor), probe.direction,
                         edge.contrast != 0 && is_in_view(map, probe.point)};
}

INLINE float2 profile_step(StationEdge found, int factor) {
    return max(0.25f * factor, 0.5f) * right_of(found.direction);
}

INLINE float3 sample_profile(PICTURE(picture), int2 size, int factor, StationEdge found, int at) {
    const float2 across = (at - kProfileReach) * profile_step(found, factor);
    float3 sum = 0;
#pragma unroll
    for (int parallel = 0; parallel < kParallelProfiles; ++parallel) {
        const float2 along = (parallel - kParallelProfiles / 2) * factor * found.direction;
        sum += interpolate(PASS_IMAGE(picture), size, found.center + along + across);
    }
    return sum;
}

// The middle of the edge in a profile, in steps from the profile's own.
INLINE float locate_edge(local const float3* colors) {
    int peak = kProfileReach;
    float steepest = 0;
    for (int at = kProfileReach - kPeakReach; at <= kProfileReach + kPeakReach; ++at) {
        const float3 change = colors[at + 2] - colors[at - 2];
        const float steepness = exact_dot3(change, change) * (16 - (int)abs(at - kProfileReach));
        peak = steepness > steepest ? at : peak;
        steepest = max(steepness, steepest);
    }
    // The centroid of the slope, where that is above a quarter of the edge's mean slope.
    const float3 change = colors[peak + 2] - colors[peak - 2];
    const float floor_level = exact_dot3(change, change) * (1.0f / 16);
    float2 moments = 0;
    for (int at = peak - kPeakReach; at < peak + kPeakReach; ++at) {
        const float weight =
            max(exact_dot3(colors[at + 1] - colors[at], change) - floor_level, 0.0f);
        moments += weight * (float2)(at + 0.5f - kProfileReach, 1);
    }
    return moments.y > 0 ? exact_divide(moments.x, moments.y) : 0;
}

// In the side's frame, as fit.h describes it.
INLINE float2 place_station(Side side, int factor, StationEdge found, local const float3* colors) {
    const float2 located = found.center + locate_edge(colors) * profile_step(found, factor);
    const float2 point = (located + 0.5f) * exact_divide(1, factor) - 0.5f - side.start;
    const float2 along = unit(side.end - side.start);
    return (float2)(exact_dot2(along, point), cross2(along, point));
}

// One group for each side of each quad that is kept, from quad `first` on.
GROUP_KERNEL void fit_quad_sides(int first, PICTURE(picture), int2 size, int factor,
                                 global const int* gradients, int2 reduced_size,
                                 global const Candidate* candidates, global const int* kept,
                                 global FittedQuad* quads) {
    local StationEdge edges[kStations];
    local float3 colors[kStations][kProfileLength];
    local SideFit work;
    global const Candidate* candidate = candidates + kept[first + get_group_id(0)];
    const int index = get_group_id(1);
    const Side side = side_of(candidate, index);
    const Course course = course_of(side);
    const EdgeMap map = {gradients, 0, reduced_size};
    for (int station = local_index(); station < kStations; station += GROUP_SIZE) {
        edges[station] = find_station_edge(map, factor, course, station);
    }
    local_barrier();
    for (int item = local_index(); item < kStations * kProfileLength; item += GROUP_SIZE) {
        const int station = item / kProfileLength;
        if (edges[station].has_edge) {
            colors[station][item % kProfileLength] = sample_profile(
                PASS_IMAGE(picture), size, factor, edges[station], item % kProfileLength);
        }
    }
    local_barrier();
    for (int station = local_index(); station < kStations; station += GROUP_SIZE) {
        work.stations[station] = edges[station].has_edge
                                     ? place_station(side, factor, edges[station], colors[station])
                                     : (float2)(-station_distance(course, station), 0);
    }
    local_barrier();
    fit_parts(&work);

    global FittedQuad* quad = quads + first + get_group_id(0);
    for (int end = local_index(); end < 2; end += GROUP_SIZE) {
        const Chord line = corner_line(side, &work, end);
        const float2 point = enlarge(line.from, factor);
        quad->sides[index][end] =
            (CornerLine){point.x, point.y, line.direction.x, line.direction.y};
    }
    if (local_index() == 0) {
        vstore4((float4)(side.first_knot, side.second_knot), index, quad->knots);
    }
    if (local_index() == 0 && index == 0) {
        quad->score = candidate->score;
        quad->confidence = candidate->confidence;
        quad->free_ends = candidate->free_ends;
        quad->slot = candidate->slot;
    }
}

// One group for each side of an outline. `stations` holds each one's place in the reduced picture
// and the side's direction there. Writes where the edge crosses it, in reduced pixels.
GROUP_KERNEL void locate_outline(PICTURE(picture), int2 size, int factor,
                                 global const uchar4* reduced, int2 reduced_size,
                                 global const float4* stations, global float2* located) {
    local StationEdge edges[kStations];
    local float3 colors[kStations][kProfileLength];
    const int first = get_group_id(0) * kStations;
    for (int station = local_index(); station < kStations; station += GROUP_SIZE) {
        const float4 given = stations[first + station];
        const float2 near = snap_to_edge(reduced, reduced_size, given.xy, -right_of(given.zw), 3);
        edges[station] = (StationEdge){enlarge(near, factor), given.zw, true};
    }
    local_barrier();
    for (int item = local_index(); item < kStations * kProfileLength; item += GROUP_SIZE) {
        colors[item / kProfileLength][item % kProfileLength] = sample_profile(
            PASS_IMAGE(picture), size, factor, edges[item / kProfileLength], item % kProfileLength);
    }
    local_barrier();
    for (int station = local_index(); station < kStations; station += GROUP_SIZE) {
        const StationEdge found = edges[station];
        const float2 edge =
            found.center + locate_edge(colors[station]) * profile_step(found, factor);
        located[first + station] = (edge + 0.5f) * exact_divide(1, factor) - 0.5f;
    }
}
