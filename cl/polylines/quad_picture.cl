// The two stages of the rectangle search that read the whole picture: the first reduces it, and
// the last fits the sides at full resolution.
#define LANES 1
#include "common/picture.h"
#include "polylines/quad_outline.h"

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
#define PEAK_REACH 4
// Profiles at this many places along the edge are added up, against noise.
#define PROFILE_LANES 3

// A station farther than this from a line does not belong to it, in reduced pixels.
#define FIT_TOLERANCE 0.75f
#define FIT_TRIALS 8
// Where paper is not flat, this many stations next to a corner decide where it lies.
#define END_STATIONS 22
#define LEAST_END_INLIERS 10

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

// Moves a point of the reduced picture across `direction` to the middle of the edge there.
INLINE float2 locate_edge(PICTURE(picture), int2 size, int factor, float2 point, float2 direction) {
    const float2 step = max(0.25f * factor, 0.5f) * right_of(direction);
    const float2 center = enlarge(point, factor);
    float3 colors[2 * PROFILE_REACH + 1];
#pragma unroll 1
    for (int at = 0; at <= 2 * PROFILE_REACH; ++at) {
        colors[at] = 0;
        for (int lane = 0; lane < PROFILE_LANES; ++lane) {
            const float2 along = (lane - PROFILE_LANES / 2) * factor * direction;
            colors[at] += interpolate(PASS_IMAGE(picture), size,
                                      center + along + (at - PROFILE_REACH) * step);
        }
    }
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
    const float2 located = center + (moments.y > 0 ? exact_divide(moments.x, moments.y) : 0) * step;
    return (located + 0.5f) * exact_divide(1, factor) - 0.5f;
}

// Stations and fitted lines are held in a side's own frame: x along the chord between its corners
// and y to the right of it. A station without an edge has a negative x.
typedef struct {
    float offset;
    float slope;
    int inliers;
} Fit;

INLINE float residual(Fit fit, float2 station) {
    return station.y - fit.offset - fit.slope * station.x;
}

INLINE float truncated_cost(Fit fit, local const float2* stations, int count) {
    float cost = 0;
#pragma unroll 2
    for (int i = 0; i < count; ++i) {
        const float error = min(fabs(residual(fit, stations[i])), FIT_TOLERANCE);
        cost += stations[i].x >= 0 ? error * error : 0;
    }
    return cost;
}

// Least squares, with weights that fall to zero at `tolerance` from the line so far.
INLINE Fit refit(Fit fit, local const float2* stations, int count, float tolerance) {
    const float middle = stations[count / 2].x;
    const float scale = exact_divide(1, tolerance * tolerance);
    float3 powers = 0; // of x
    float2 products = 0;
    fit.inliers = 0;
#pragma unroll 2
    for (int i = 0; i < count; ++i) {
        const float error = residual(fit, stations[i]);
        const float weight = stations[i].x >= 0 ? max(1 - error * error * scale, 0.0f) : 0;
        const float x = stations[i].x - fabs(middle);
        powers += weight * (float3)(1, x, x * x);
        products += weight * error * (float2)(1, x);
        fit.inliers += weight > 0;
    }
    const float determinant = powers.x * powers.z - powers.y * powers.y;
    if (fit.inliers >= 3 && determinant > 0) {
        const float turn = exact_divide(powers.x * products.y - powers.y * products.x, determinant);
        fit.offset += exact_divide(products.x - turn * powers.y, powers.x) - turn * fabs(middle);
        fit.slope += turn;
    }
    return fit;
}

// Starts from the best of a few lines through two stations, or from the chord.
INLINE Fit fit_line(local const float2* stations, int count) {
    Fit best = {0, 0, 0};
    float least = truncated_cost(best, stations, count);
#pragma unroll 1
    for (int trial = 0; trial < FIT_TRIALS; ++trial) {
        const int first = (2 * trial + 1) * (count - count / 3) / (2 * FIT_TRIALS);
        const float2 a = stations[first];
        const float2 b = stations[first + count / 3];
        if (a.x >= 0 && b.x > a.x) {
            const float slope = exact_divide(b.y - a.y, b.x - a.x);
            const Fit fit = {a.y - slope * a.x, slope, 0};
            const float cost = truncated_cost(fit, stations, count);
            best = cost < least ? fit : best;
            least = min(cost, least);
        }
    }
    best = refit(best, stations, count, 2 * FIT_TOLERANCE);
    best = refit(best, stations, count, FIT_TOLERANCE);
    return refit(best, stations, count, FIT_TOLERANCE);
}

INLINE local const float2* end_stations(local const float2* stations, bool at_end) {
    return at_end ? stations + STATIONS - END_STATIONS : stations;
}

// The line on which one corner of a side lies: that of the whole side, unless the stations next to
// the corner clearly follow another. `fits` holds those of the start, the end and the whole.
INLINE Chord corner_line(Side side, local const float2* stations, local const Fit* fits,
                         bool at_end) {
    local const float2* near = end_stations(stations, at_end);
    const Fit own = fits[at_end];
    const float own_cost = truncated_cost(own, near, END_STATIONS);
    const float whole_cost = truncated_cost(fits[2], near, END_STATIONS);
    // The constant lets the whole side win where both fit to a fraction of a pixel.
    const bool is_bent = own.inliers >= LEAST_END_INLIERS && 2 * own_cost + 0.5f < whole_cost;
    if (!is_bent && 2 * fits[2].inliers < STATIONS) {
        return at_end ? make_chord(side.second_knot, side.end)
                      : make_chord(side.start, side.first_knot);
    }
    const Fit fit = is_bent ? own : fits[2];
    const float2 along = unit(side.end - side.start);
    return (Chord){side.start + fit.offset * right_of(along), along + fit.slope * right_of(along),
                   1};
}

INLINE float2 find_station(PICTURE(picture), int2 size, int factor, EdgeMap map, Side side,
                           int station) {
    const Course course = course_of(side);
    Probes probe = probe_stations(course, station);
    probe.is_wide = true;
    const Sightings edge = find_edge(map, probe);
    if (edge.contrast == 0 || !is_in_view(map, probe.point)) {
        return (float2)(-station_distance(course, station), 0);
    }
    const float2 point =
        locate_edge(PASS_IMAGE(picture), size, factor, edge.pixel, probe.direction);
    const float2 along = unit(side.end - side.start);
    return (float2)(exact_dot2(along, point - side.start), cross2(along, point - side.start));
}

// One group for each quad that is kept, from `first` on.
GROUP_KERNEL void fit_quads(int first, PICTURE(picture), int2 size, int factor,
                            global const int* gradients, int2 reduced_size,
                            global const Candidate* candidates, global const int* kept,
                            global FittedQuad* quads) {
    local float2 stations[4][STATIONS];
    local Fit fits[4][3];
    global const Candidate* candidate = candidates + kept[first + get_group_id(0)];
    const EdgeMap map = {gradients, 0, reduced_size};
    for (int item = local_index(); item < 4 * STATIONS; item += GROUP_SIZE) {
        stations[item / STATIONS][item % STATIONS] =
            find_station(PASS_IMAGE(picture), size, factor, map,
                         side_of(candidate, item / STATIONS), item % STATIONS);
    }
    local_barrier();

    for (int item = local_index(); item < 4 * 3; item += GROUP_SIZE) {
        const int part = item % 3;
        fits[item / 3][part] = fit_line(end_stations(stations[item / 3], part == 1),
                                        part == 2 ? STATIONS : END_STATIONS);
    }
    local_barrier();

    global FittedQuad* quad = quads + first + get_group_id(0);
    for (int side = local_index(); side < 4; side += GROUP_SIZE) {
        const int before = (side + 3) % 4;
        float2 corner = corner_of(candidate, side);
        intersect(corner_line(side_of(candidate, before), stations[before], fits[before], true),
                  corner_line(side_of(candidate, side), stations[side], fits[side], false),
                  &corner);
        vstore2(enlarge(corner, factor), side, quad->corners);
    }
    if (local_index() == 0) {
        quad->score = candidate->score;
        quad->confidence = candidate->confidence;
        quad->slot = candidate->slot;
    }
}
