// The two stages of the rectangle search that read the whole picture: the first reduces it, and
// the last fits the sides at full resolution.
#define LANES 1
#include "common/picture.h"
#include "image/rectangles/fit.h"

// Averages blocks of `factor` by `factor` pixels; those at the far borders may be smaller. A group
// takes a strip of one row of blocks, and sums its columns first.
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
            sum += convert_float4((int4)(READ_RGB((int), column), 0));
        }
        const float4 mean = sum * exact_divide(1, 257.0f * width * extent.y);
        reduced[get_group_id(1) * reduced_size.x + first_block + block] =
            convert_uchar4(convert_int4(mean + 0.5f));
    }
}

// The colour across an edge is sampled this many steps either way. A step is a quarter of a reduced
// pixel, and at least half a pixel.
#define PROFILE_REACH 8
#define PROFILE_LENGTH (2 * PROFILE_REACH + 1)
#define PEAK_REACH 4
// Profiles at this many places along the edge are added up, against noise.
#define PROFILE_LANES 3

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
} Site;

INLINE Site find_site(EdgeMap map, int factor, Course course, int station) {
    Probes probe = probe_stations(course, station);
    probe.is_wide = true;
    const Sightings edge = find_edge(map, probe);
    return (Site){enlarge(edge.pixel, factor), probe.direction,
                  edge.contrast != 0 && is_in_view(map, probe.point)};
}

INLINE float2 profile_step(Site site, int factor) {
    return max(0.25f * factor, 0.5f) * right_of(site.direction);
}

INLINE float3 sample_profile(PICTURE(picture), int2 size, int factor, Site site, int at) {
    const float2 across = (at - PROFILE_REACH) * profile_step(site, factor);
    float3 sum = 0;
#pragma unroll
    for (int lane = 0; lane < PROFILE_LANES; ++lane) {
        const float2 along = (lane - PROFILE_LANES / 2) * factor * site.direction;
        sum += interpolate(PASS_IMAGE(picture), size, site.center + along + across);
    }
    return sum;
}

// The middle of the edge in a profile, in steps from the profile's own.
INLINE float locate_edge(local const float3* colors) {
    int peak = PROFILE_REACH;
    float steepest = 0;
    for (int at = PROFILE_REACH - PEAK_REACH; at <= PROFILE_REACH + PEAK_REACH; ++at) {
        const float3 change = colors[at + 2] - colors[at - 2];
        const float steepness = exact_dot3(change, change) * (16 - (int)abs(at - PROFILE_REACH));
        peak = steepness > steepest ? at : peak;
        steepest = max(steepness, steepest);
    }
    // The centroid of the slope, where that is above a quarter of the edge's mean slope.
    const float3 change = colors[peak + 2] - colors[peak - 2];
    const float floor_level = exact_dot3(change, change) * (1.0f / 16);
    float2 moments = 0;
    for (int at = peak - PEAK_REACH; at < peak + PEAK_REACH; ++at) {
        const float weight =
            max(exact_dot3(colors[at + 1] - colors[at], change) - floor_level, 0.0f);
        moments += weight * (float2)(at + 0.5f - PROFILE_REACH, 1);
    }
    return moments.y > 0 ? exact_divide(moments.x, moments.y) : 0;
}

// In the side's frame, as quad_fit.h describes it.
INLINE float2 place_station(Side side, int factor, Site site, local const float3* colors) {
    const float2 located = site.center + locate_edge(colors) * profile_step(site, factor);
    const float2 point = (located + 0.5f) * exact_divide(1, factor) - 0.5f - side.start;
    const float2 along = unit(side.end - side.start);
    return (float2)(exact_dot2(along, point), cross2(along, point));
}

// One group for each side of each quad that is kept, from quad `first` on.
GROUP_KERNEL void fit_quad_sides(int first, PICTURE(picture), int2 size, int factor,
                                 global const int* gradients, int2 reduced_size,
                                 global const Candidate* candidates, global const int* kept,
                                 global FittedQuad* quads) {
    local Site sites[STATIONS];
    local float3 colors[STATIONS][PROFILE_LENGTH];
    local SideFit work;
    global const Candidate* candidate = candidates + kept[first + get_group_id(0)];
    const int index = get_group_id(1);
    const Side side = side_of(candidate, index);
    const Course course = course_of(side);
    const EdgeMap map = {gradients, 0, reduced_size};
    for (int station = local_index(); station < STATIONS; station += GROUP_SIZE) {
        sites[station] = find_site(map, factor, course, station);
    }
    local_barrier();
    for (int item = local_index(); item < STATIONS * PROFILE_LENGTH; item += GROUP_SIZE) {
        const int station = item / PROFILE_LENGTH;
        if (sites[station].has_edge) {
            colors[station][item % PROFILE_LENGTH] = sample_profile(
                PASS_IMAGE(picture), size, factor, sites[station], item % PROFILE_LENGTH);
        }
    }
    local_barrier();
    for (int station = local_index(); station < STATIONS; station += GROUP_SIZE) {
        work.stations[station] = sites[station].has_edge
                                     ? place_station(side, factor, sites[station], colors[station])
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
    if (local_index() == 0 && index == 0) {
        quad->score = candidate->score;
        quad->confidence = candidate->confidence;
        quad->slot = candidate->slot;
    }
}
