// Each superpixel's size, centre and colour, and with depth its surface, in time linear in the
// pixels. A task reads a tile row by row, as a CPU's memory likes it. The sum over a run of one
// label is a difference of two running sums. The host defines HAS_DEPTH.

#include "common/picture_lanes.h"
#include "depth/maps/point_lanes.h"
#include "image/superpixels/measure/regions.h"

enum { kFields = kRegionFields + (HAS_DEPTH ? kSurfaceFields : 0) };

// Over this many pixels a sum of bytes fits 16 bits, and one of fixed-point fractions 32.
enum { kStretchPixels = 128 };

// The running sums. A point in fixed point does not fit a lane, so its whole metres go apart.
enum {
    kRedAndBlue,
    kGreenAlone,
    kCounts, // of points, and above that of normals
    kMetres,
    kFractions = kMetres + 3,
    kNormals = kFractions + 3,
    kTermCount = kNormals + 3
};
enum { kTerms = HAS_DEPTH ? kTermCount : kCounts };

// Pixel i's running sum, itself included, is element kLeadIn + i + 1, which aligns the vectors.
enum { kLeadIn = 7 };
typedef int RunningSum[kLeadIn + 1 + kStretchPixels];

// The sums of the labels that the tile has met, in a hash table that is never quite full.
enum { kCacheSlots = 128, kMaxCachedLabels = 96 };

typedef struct {
    int count;
    int labels[kCacheSlots];
    long sums[kCacheSlots][kFields];
} SumCache;

INLINE void flush_cache(local SumCache* cache, global long* sums) {
    for (int slot = 0; slot < kCacheSlots; ++slot) {
        for (int field = 0; field < kFields && cache->labels[slot] != kNoSuperpixel; ++field) {
            wide_add(sums + (size_t)cache->labels[slot] * kFields + field,
                     cache->sums[slot][field]);
        }
        cache->labels[slot] = kNoSuperpixel;
    }
    cache->count = 0;
}

INLINE local long* sums_of_label(local SumCache* cache, int label, global long* sums) {
    int slot = label & (kCacheSlots - 1);
    while (cache->labels[slot] != label) {
        if (cache->labels[slot] != kNoSuperpixel) {
            slot = (slot + 1) & (kCacheSlots - 1);
        } else if (cache->count == kMaxCachedLabels) {
            flush_cache(cache, sums);
            slot = label & (kCacheSlots - 1);
        } else {
            cache->labels[slot] = label;
            ++cache->count;
            for (int field = 0; field < kFields; ++field) {
                cache->sums[slot][field] = 0;
            }
        }
    }
    return cache->sums[slot];
}

// Continues a running sum with the pixels from `i` on. It may wrap, which differences undo.
INLINE void extend_sum(local int* running, int i, int8 values) {
    const uint8 sums = prefix_sum_lanes(as_uint8(values));
    store_local_int8(as_int8(sums + (uint)running[kLeadIn + i]), running + kLeadIn + i + 1);
}

INLINE int sum_between(local const int* running, int start, int end) {
    return (uint)running[kLeadIn + end] - (uint)running[kLeadIn + start];
}

INLINE void extend_color_sums(local RunningSum* running, int i, RgbLanes rgb) {
    extend_sum(running[kRedAndBlue], i, rgb.red | rgb.blue << 16);
    extend_sum(running[kGreenAlone], i, rgb.green);
}

INLINE void extend_axis_sums(local RunningSum* running, int i, int axis, float8 point,
                             float8 normal, int8 counts) {
    const int8 metres = convert_int8(point);
    const int8 fractions = convert_int8((point - convert_float8(metres)) * kFixedOne);
    extend_sum(running[kMetres + axis], i, metres & counts);
    extend_sum(running[kFractions + axis], i, fractions & counts);
    extend_sum(running[kNormals + axis], i, convert_int8(normal * kFixedOne) & counts);
}

INLINE int8 pass_gates(global const SuperpixelSurface* gates, int8 labels, Vectors normal) {
    int owners[8];
    float triples[24];
    vstore8(max(labels, (int8)0), 0, owners);
    for (int lane = 0; lane < 8; ++lane) {
        vstore3(vload3(0, &gates[owners[lane]].normal_x), lane, triples);
    }
    const Vectors gate = vectors_of(triples);
    return (length_bound(gate) < FLT_MIN) |
           (fma(normal.z, gate.z, fma(normal.y, gate.y, normal.x * gate.x)) > kGateCosine);
}

// The lanes' counterpart of add_surface.
INLINE void extend_surface_sums(local RunningSum* running, int i, Vectors point, Vectors normal,
                                int8 labels, global const SuperpixelSurface* gates) {
    const int8 counts = (point.z > 0) & (gates ? pass_gates(gates, labels, normal) : (int8)-1);
    extend_sum(running[kCounts], i, counts & (1 | ((length_bound(normal) >= FLT_MIN) & 1 << 16)));
    extend_axis_sums(running, i, 0, point.x, normal.x, counts);
    extend_axis_sums(running, i, 1, point.y, normal.y, counts);
    extend_axis_sums(running, i, 2, point.z, normal.z, counts);
}

// Adds the pixels from `start` to before `end` of the stretch that begins at `first`.
INLINE void add_run(local long* sums, local const RunningSum* running, int start, int end,
                    int2 first) {
    const long count = end - start;
    const uint red_and_blue = sum_between(running[kRedAndBlue], start, end);
    sums[kCount] += count;
    sums[kX] += count * (2L * first.x + start + end - 1) >> 1;
    sums[kY] += count * first.y;
    sums[kRed] += red_and_blue & 0xffff;
    sums[kGreen] += sum_between(running[kGreenAlone], start, end);
    sums[kBlue] += red_and_blue >> 16;
#if HAS_DEPTH
    local long* surface = sums + kRegionFields;
    const int counts = sum_between(running[kCounts], start, end);
    surface[kPointCount] += counts & 0xffff;
    surface[kNormalCount] += counts >> 16;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        surface[kPointSum + axis] +=
            sum_between(running[kMetres + axis], start, end) * (long)kFixedOne +
            sum_between(running[kFractions + axis], start, end);
        surface[kNormalSum + axis] += sum_between(running[kNormals + axis], start, end);
    }
#endif
}

// Fills in the running sums of `length` pixels from (left, y), and the `ends` of their runs.
// Returns how many runs there are.
INLINE int read_stretch(PICTURE(picture), Cloud cloud, IMAGE(const int, labels), int2 size,
                        global const SuperpixelSurface* gates, int left, int y, int length,
                        local RunningSum* running, local int* ends) {
    const int right = left + length;
    const int ahead = min(y + 2, size.y - 1);
    int runs = 0;
    for (int i = 0; i < length; i += 8) {
        const int x = left + i;
        prefetch_for_reading(ROW(labels, ahead) + x);
        prefetch_for_reading(ROW(picture, ahead) + (size_t)x * PICTURE_CHANNELS);
        const int8 own = load_lanes(ROW(labels, y), x, 1, size.x);
        const int8 next = load_lanes(ROW(labels, y), min(x + 1, size.x - 1), 1, size.x);
        const uint last = lane_bits8((own != next) & (LANE_NUMBERS8 < right - 1 - x));
        store_local_int8(pack_lanes(i + 1 + LANE_NUMBERS8, last), ends + runs);
        runs += popcount(last);
        extend_color_sums(running, i, read_rgb8_lanes(ROW(picture, y), x, size.x));
#if HAS_DEPTH
        extend_surface_sums(running, i, valid_points(load_vectors(ROW(cloud.points, y), x, size.x)),
                            valid_normals(load_vectors(ROW(cloud.normals, y), x, size.x)), own,
                            gates);
#endif
    }
    ends[runs] = length;
    return runs + 1;
}

// Adds the tiles from `first_row` on to each label's `sums`, with positions from the picture's
// corner. With `gates`, a surface takes only the pixels whose normal is within 60 degrees of its
// gate. Each picture has `most` labels.
GROUP_KERNEL void sum_regions(PICTURE(picture), IMAGE(const float, points),
                              IMAGE(const float, normals), IMAGE(const int, labels), int2 size,
                              global const SuperpixelSurface* gates, int2 tile, int first_row,
                              uint most, global long* sums) {
    local SumCache cache;
    local RunningSum running[kTerms];
    local int ends[kStretchPixels + 8];
    SKIP_PICTURES(picture, own_picture(), size.y);
    SKIP_PICTURES(labels, own_picture(), size.y);
    sums += own_picture() * most * kFields;
    const Cloud cloud = {PASS_IMAGE(points), PASS_IMAGE(normals)};
    cache.count = 0;
    for (int slot = 0; slot < kCacheSlots; ++slot) {
        cache.labels[slot] = kNoSuperpixel;
    }
    for (int term = 0; term < kTerms; ++term) {
        running[term][kLeadIn] = 0;
    }
    const int2 corner = (int2)(get_group_id(0), get_group_id(1)) * tile + (int2)(0, first_row);
    const int2 end = corner + min(tile, size - corner);
    for (int y = corner.y; y < end.y; ++y) {
        for (int left = corner.x; left < end.x; left += kStretchPixels) {
            const int runs =
                read_stretch(PASS_IMAGE(picture), cloud, PASS_IMAGE(labels), size, gates, left, y,
                             min(kStretchPixels, end.x - left), running, ends);
            for (int run = 0, start = 0; run < runs; start = ends[run++]) {
                const int label = ROW(labels, y)[left + start];
                if (label != kNoSuperpixel) {
                    add_run(sums_of_label(&cache, label, sums), running, start, ends[run],
                            (int2)(left, y));
                }
            }
        }
    }
    flush_cache(&cache, sums);
}

// `were_gated` sums change only the surfaces that some pixel passed.
GROUP_KERNEL void finish_regions(global const long* sums, global const int4* bounds, uint count,
                                 uint batch, int were_gated, global Superpixel* regions,
                                 global SuperpixelSurface* surfaces) {
    const uint first = get_group_id(0) * batch;
    for (uint label = first; label < min(first + batch, count); ++label) {
        long own[kFields];
        for (int field = 0; field < kFields; ++field) {
            own[field] = sums[(size_t)label * kFields + field];
        }
        const int4 box = box_of(bounds, label);
        own[kX] -= own[kCount] * box.x;
        own[kY] -= own[kCount] * box.y;
        regions[label] = region_record(own, box);
#if HAS_DEPTH
        Surface surface = surface_of(own + kRegionFields);
        if (!were_gated || surface.points > 0) {
            surface.points = were_gated ? surfaces[label].points : surface.points;
            surfaces[label] = surface_record(surface);
        }
#endif
    }
}
