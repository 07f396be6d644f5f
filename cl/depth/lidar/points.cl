// Judges the points of a sweep against the ground. place_points takes them into the ground frame
// and finds the surface's patches. Once that is grown, mark_points records ground and obstacles in
// the beams and the map's cells, and label_points decides what needed all those records.
//
// A group takes a share of the points, and a work-item LANES of them at a time.

#include "cloud/octree/points.h"
#include "depth/freespace/results.h"
#include "depth/ground/results.h"
#include "depth/ground/surface.h"
#include "depth/lidar/beams.h"

// What is kept of each point, in arrays of `padded` elements. A point that takes no part has a ring
// of kRings, and one outside the map a cell of -1. A mark replaces the height.
enum { kRingField, kTurnField, kHeightField, kCellField };

typedef struct {
    Floats x, y, z;
} Points;

INLINE Points load_points(PointSource source, int first) {
#if LANES == 8
    const PointLayout layout = source.layout;
    if (!source.selection &&
        layout.first + first + LANES <= min(layout.width, layout.first + layout.count)) {
        global const int* xs = (global const int*)point_address(source, first);
        const int8 at = LANE_NUMBERS8 * (int)layout.stride;
        const Points in_a_row = {as_float8(gather(xs, at)), as_float8(gather(xs + 1, at)),
                                 as_float8(gather(xs + 2, at))};
        return in_a_row;
    }
#endif
    float x[LANES], y[LANES], z[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const float3 point = load_point(source, min((uint)(first + lane), source.layout.count - 1));
        x[lane] = point.x;
        y[lane] = point.y;
        z[lane] = point.z;
    }
    const Points points = {load_private_floats(x), load_private_floats(y), load_private_floats(z)};
    return points;
}

INLINE Floats along_axis(global const float* axis, Points points) {
    return axis[0] * points.x + axis[1] * points.y + axis[2] * points.z;
}

INLINE Ints cell_at(Floats x, Floats y, struct SweepSettings settings) {
    const Floats column = x * settings.cells_per_metre + 0.5f * settings.width;
    const Floats row = 0.5f * settings.height - y * settings.cells_per_metre;
    const Ints inside = (column >= 0.0f) & (column < (float)settings.width) & (row >= 0.0f) &
                        (row < (float)settings.height);
    return inside ? to_ints(inside ? row : 0.0f) * settings.width + to_ints(inside ? column : 0.0f)
                  : (Ints)(-1);
}

INLINE global Floats* field_at(global float* fields, int field, size_t padded, int first) {
    return (global Floats*)(fields + field * padded + first);
}

INLINE void offer_to_patches(Floats ring, Floats turns, Floats height, global int* patches) {
    const Ints place = to_ints((ring + 0.5f) * (float)kOffsetSteps);
    const Ints sector = to_ints(turns * (float)kMaxSectors + 0.5f) & (kMaxSectors - 1);
    const Ints index = at_most(place >> kOffsetBits, kRings - 1) * kMaxSectors + sector;
    const Ints steps = to_ints(height * kHeightSteps);
    const Ints inside = place < kRings * kOffsetSteps;
    int indices[LANES], keys[LANES], tops[LANES];
    store_private_ints(index, indices);
    store_private_ints(inside ? patch_key(place, steps, true) : (Ints)(0), keys);
    store_private_ints(inside ? top_key(steps) : (Ints)(0), tops);
    // Consecutive points mostly share a patch, and then meet here without an atomic.
    int2 best = 0;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        best = (int2)(max(best.x, keys[lane]), max(best.y, tops[lane]));
        if (lane == LANES - 1 || indices[min(lane + 1, LANES - 1)] != indices[lane]) {
            keep_greatest(patches + 2 * indices[lane], best.x);
            keep_greatest(patches + 2 * indices[lane] + 1, best.y);
            best = 0;
        }
    }
}

GROUP_KERNEL void place_points(IMAGE(const float, pixels), BUFFER(const int, selection),
                               PointLayout layout, global const Ground* ground,
                               struct SweepSettings settings, uint padded, global float* fields,
                               BUFFER(int, patches)) {
    const PointSource source = {PASS_IMAGE(pixels), PASS_BUFFER(selection), layout};
    const int start = get_group_id(0) * settings.share;
    const int end = min(start + settings.share, settings.points);
    const float least_square =
        has_frame(ground) ? settings.min_range * settings.min_range : INFINITY;
    for (int first = start + group_lane(); first < end; first += kGroupLanes) {
        const Points points = load_points(source, first);
        const Floats x = along_axis(ground->forward, points);
        const Floats y = along_axis(ground->left, points);
        const Floats height = along_axis(ground->up, points) + ground->camera.height;
        const Floats ring = square_root(square_root(x * x + y * y)) * settings.rings_per_root;
        const Ints counts = (points.x * points.x + points.y * points.y > least_square) &
                            (ring < (float)kRings) & (fabs(height) < kGreatestHeight);
        const Floats kept_ring = counts ? ring : (float)kRings;
        const Floats turns = counts ? bearing_in_turns(x, y) : 0.0f;
        const Floats kept_height = counts ? height : 0.0f;
        *field_at(fields, kRingField, padded, first) = kept_ring;
        *field_at(fields, kTurnField, padded, first) = turns;
        *field_at(fields, kHeightField, padded, first) = kept_height;
        *(global Ints*)field_at(fields, kCellField, padded, first) = cell_at(x, y, settings);
        offer_to_patches(kept_ring, turns, kept_height, ELEMENTS(patches));
    }
}

// A mark holds a point's class, its beam, its bin, and the bin in which its ray passes the level of
// the ground. A raised point is ground unless an obstacle shares its cell, whose foot it then is.
enum { kNeither, kLevel, kRaised, kObstacle, kBeneath };
enum { kClassShift = 26, kBeamShift = 16, kBeamBits = 1023, kCrossingShift = 8 };
constant float kRaisedShare = 0.2f;

INLINE Ints marks_of(Floats ring, Floats turns, Floats height, float sensor_height,
                     global const float2* surface, struct SweepSettings settings) {
    const Floats lift = WIDE(surface_height)(surface, turns * (float)kMaxSectors, ring);
    const Floats rise = height - lift;
    Ints classes = rise > kRaisedShare * settings.min_height ? (Ints)(kRaised) : (Ints)(kLevel);
    classes = rise > settings.min_height ? (Ints)(kObstacle) : classes;
    classes = rise < -settings.min_drop ? (Ints)(kBeneath) : classes;
    classes = ((rise < settings.clearance) & (ring < (float)kRings)) ? classes : (Ints)(kNeither);
    const Floats bin = ring * (float)kBinsPerRing;
    Ints crossing = 0;
    if (lane_bits(classes == kBeneath) != 0) {
        const Ints passes = (classes == kBeneath) & (lift < sensor_height);
        const Floats share = passes ? divide(sensor_height - lift, sensor_height - height) : 1.0f;
        crossing = at_most(to_ints(bin * square_root(share)), kBins - 1);
    }
    return classes << kClassShift | beam_at(turns) << kBeamShift | crossing << kCrossingShift |
           at_most(to_ints(bin), kBins - 1);
}

INLINE void record_mark(int mark, int cell, global int* seen, global int* counts) {
    const int class = mark >> kClassShift;
    if (class == kNeither || class == kBeneath) {
        return;
    }
    const int mask = class == kObstacle ? kBlockedMask : kGroundMask;
    set_bin(seen + ((mark >> kBeamShift & kBeamBits) * kSeenMasks + mask) * kMaskWords,
            mark & (kBins - 1));
    if (class == kObstacle && cell >= 0 && shared_read(counts + cell) < kSureCount) {
        atomic_inc(counts + cell);
    }
}

GROUP_KERNEL void mark_points(global const Ground* ground, global const float2* surface,
                              struct SweepSettings settings, uint padded, global float* fields,
                              BUFFER(int, seen), BUFFER(int, counts)) {
    const int start = get_group_id(0) * settings.share;
    const int end = min(start + settings.share, settings.points);
    global const int* cells = (global const int*)field_at(fields, kCellField, padded, 0);
    for (int first = start + group_lane(); first < end; first += kGroupLanes) {
        global Floats* heights = field_at(fields, kHeightField, padded, first);
        const Ints marks = marks_of(*field_at(fields, kRingField, padded, first),
                                    *field_at(fields, kTurnField, padded, first), *heights,
                                    ground->camera.height, surface, settings);
        *heights = bits_to_floats(marks);
        int lanes[LANES];
        store_private_ints(marks, lanes);
        for (int lane = 0; lane < min(end - first, LANES); ++lane) {
            record_mark(lanes[lane], cells[first + lane], ELEMENTS(seen), ELEMENTS(counts));
        }
    }
}

// A point beneath ground that is itself in view is a reflection.
INLINE bool shows_drop(global const int* seen, int beam, int crossing, int bin) {
    uint ground = 0;
    for (int word = crossing >> 5; word <= bin >> 5; ++word) {
        ground |= with_neighbors(seen, beam, kGroundMask, word) &
                  bins_between(crossing + 2, bin - 1, word);
    }
    return ground == 0;
}

// `nearest` keeps for each beam the greatest of kRings minus the ring of an obstacle, as bits.
INLINE int label_of(int mark, int cell, float ring, struct SweepSettings settings,
                    global const int* counts, global int* seen, global int* nearest) {
    const int class = mark >> kClassShift;
    const int beam = mark >> kBeamShift & kBeamBits;
    if (class == kRaised) {
        return cell >= 0 && counts[cell] > 0 ? kOccupied : kFree;
    }
    if (class == kObstacle) {
        const int nearness = as_int(kRings - ring);
        if (nearness > shared_read(nearest + beam) &&
            (cell < 0 || is_supported(counts, cell, settings))) {
            atomic_max(nearest + beam, nearness);
        }
        return kOccupied;
    }
    const int crossing = mark >> kCrossingShift & (kBins - 1);
    if (class == kBeneath && shows_drop(seen, beam, crossing, mark & (kBins - 1))) {
        set_bin(seen + mask_at(beam, kDropMask, kSeenMasks), crossing);
        return kOccupied;
    }
    return class == kLevel ? kFree : kUnknown;
}

GROUP_KERNEL void label_points(struct SweepSettings settings, uint padded,
                               global const float* fields, BUFFER(const int, counts),
                               BUFFER(int, seen), BUFFER(int, nearest), BUFFER(uchar, labels)) {
    const int start = get_group_id(0) * settings.share;
    const int end = min(start + settings.share, settings.points);
    global const int* marks = (global const int*)fields + kHeightField * (size_t)padded;
    global const int* cells = (global const int*)fields + kCellField * (size_t)padded;
    for (int i = start + local_index(); i < end; i += GROUP_SIZE) {
        const int label = label_of(marks[i], cells[i], fields[kRingField * (size_t)padded + i],
                                   settings, ELEMENTS(counts), ELEMENTS(seen), ELEMENTS(nearest));
        ELEMENTS(labels)[i] = label;
    }
}
