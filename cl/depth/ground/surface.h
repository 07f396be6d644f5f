// The ground's surface, as heights over its plane at the nodes of a polar grid, and the patches
// around those nodes from which it is grown. Sector and ring are coordinates that are whole at a
// node.
#pragma once

#include "common/arithmetic.h"
#include "common/vectors.h"
#include "depth/ground/settings.h"

// A patch is two words. The second is the greatest top_key of its points. The first keeps the point
// that may be ground, as the greatest patch_key; 0 is none. A lidar's is the lowest. A camera's
// false matches lie low too, so its point is the one nearest to the plane.
enum { kOffsetBits = 6, kOffsetSteps = 1 << kOffsetBits, kRankLimit = 1 << 24 };
constant float kHeightSteps = 4096.0f;
constant float kGreatestHeight = 1000.0f;

#ifdef LANES

// `place` is (ring + 0.5) * kOffsetSteps, and `steps` the height in kHeightSteps.
INLINE Ints patch_key(Ints place, Ints steps, bool is_lidar) {
    const Ints rank = is_lidar ? steps + kRankLimit / 2 : (steps < 0 ? 1 - 2 * steps : 2 * steps);
    return (kRankLimit - rank) << kOffsetBits | (place & (kOffsetSteps - 1));
}

INLINE Ints top_key(Ints steps) {
    return steps + kRankLimit;
}

#endif

INLINE float height_of_top(int key) {
    return (key - kRankLimit) * exact_divide(1, kHeightSteps);
}

INLINE float height_of_key(int key, bool is_lidar) {
    const int rank = kRankLimit - (key >> kOffsetBits);
    const int steps = is_lidar ? rank - kRankLimit / 2 : (rank % 2 != 0 ? -(rank / 2) : rank / 2);
    return steps * exact_divide(1, kHeightSteps);
}

// From the patch's node to its point, in rings.
INLINE float offset_of_key(int key) {
    return ((key & (kOffsetSteps - 1)) + 0.5f) * (1.0f / kOffsetSteps) - 0.5f;
}

// A node holds its own height and that of the next ring's, so that a look-up takes two reads. Each
// ring has room for kMaxSectors nodes.
INLINE float surface_height(global const float2* surface, float sector, float ring) {
    const float inside = min(ring, kRings - 1.0f);
    const int2 node = (int2)((int)sector, (int)inside);
    const float2 first = surface[node.y * kMaxSectors + (node.x & (kMaxSectors - 1))];
    const float2 second = surface[node.y * kMaxSectors + ((node.x + 1) & (kMaxSectors - 1))];
    const float2 between = first + (second - first) * (sector - node.x);
    return between.x + (between.y - between.x) * (inside - node.y);
}

INLINE float8 surface_height8(global const float2* surface, float8 sector, float8 ring) {
    const float8 inside = ring < kRings - 1.0f ? ring : kRings - 1.0f;
    const int8 sectors = convert_int8(sector);
    const int8 rings = convert_int8(inside);
    const float16 first =
        gather8_float2(surface, rings * kMaxSectors + (sectors & (kMaxSectors - 1)));
    const float16 second =
        gather8_float2(surface, rings * kMaxSectors + ((sectors + 1) & (kMaxSectors - 1)));
    const float8 part = sector - convert_float8(sectors);
    const float8 inner = first.even + (second.even - first.even) * part;
    const float8 outer = first.odd + (second.odd - first.odd) * part;
    return inner + (outer - inner) * (inside - convert_float8(rings));
}
