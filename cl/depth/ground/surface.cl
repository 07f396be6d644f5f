// Grows the ground's surface outward from the vehicle, ring by ring. A patch joins it if the ground
// can get there from the last patch of its sector, and from the patches beside it, without being
// steeper than the limit. Where none joins, the surface runs on as its neighbours do.
//
// One group does it all, and its work-items share out the sectors.

#include "common/collectives.h"
#include "depth/ground/neighbors.h"
#include "depth/ground/results.h"

// A bank is kept this many deviations below its limit.
constant float kBankSigmas = 1.5f;

enum { kMendedRings = 3 };

INLINE void set_node(global float2* surface, int sector, int ring, float height) {
    global float2* node = surface + ring * kMaxSectors + sector;
    *node = height;
    if (ring > 0) {
        ((global float*)(node - kMaxSectors))[1] = height;
    }
}

// The rings before the first patch are the sensor's blind zone.
INLINE int first_ring(global const int2* patches, struct SurfaceSettings settings,
                      local int* word) {
    const int count = kRings * settings.sectors;
    int first = count;
#pragma unroll 8
    for (int i = local_index(); i < count; i += GROUP_SIZE) {
        first = min(first, patches[i].x != 0 ? i : count);
    }
    return min(group_reduce_min_int(first, word) / settings.sectors, kRings - 1);
}

// One group. `patches` holds one for each sector, ring after ring.
GROUP_KERNEL void grow_surface(global const Ground* ground, BUFFER(const int2, patches),
                               struct SurfaceSettings settings, global float2* surface) {
    enum { kTurns = CEIL_DIV(kMaxSectors, GROUP_SIZE) };
    local float offers[kMaxSectors];
    local float4 estimates[kMaxSectors];
    local Ring rings[kRings];
    local int word;
    const float sensor_height = has_frame(ground) ? ground->camera.height : 1;
    const int turns = CEIL_DIV(settings.sectors - local_index(), GROUP_SIZE);
    global const int2* own_patches = ELEMENTS(patches) + local_index();
    for (int index = local_index(); index < kRings; index += GROUP_SIZE) {
        rings[index] = ring_at(index, sensor_height, settings);
    }
    const int first = first_ring(ELEMENTS(patches), settings, &word);
    local_barrier();

    Front fronts[kTurns];
    int2 keys[kTurns], next_keys[kTurns];
    int unseen[kTurns]; // rings in a row
    bool is_seen[kTurns];
    for (int i = 0; i < kTurns && i < turns; ++i) {
        const Front start = {
            0, 0, rings[first].range - rings[first].width, settings.max_step, INFINITY, -INFINITY};
        fronts[i] = start;
        next_keys[i] = own_patches[first * settings.sectors + i * GROUP_SIZE];
        unseen[i] = first;
        for (int index = 0; index < first; ++index) {
            surface[index * kMaxSectors + local_index() + i * GROUP_SIZE] = 0;
        }
    }
    float lane = 0;
    for (int index = first; index < kRings; ++index) {
        const Ring ring = rings[index];
        for (int i = 0; i < kTurns && i < turns; ++i) {
            // Keys are read a ring ahead, to hide the wait for memory.
            keys[i] = next_keys[i];
            next_keys[i] =
                own_patches[min(index + 1, kRings - 1) * settings.sectors + i * GROUP_SIZE];
            fronts[i].gap += ring.width;
            offers[local_index() + i * GROUP_SIZE] = offer(fronts[i], keys[i], ring, settings);
        }
        local_barrier();
        lane = lane_height(offers, lane, settings);
        const float bank = lane + max(settings.max_bank - kBankSigmas * ring.noise, 0.0f);
        for (int i = 0; i < kTurns && i < turns; ++i) {
            const int sector = local_index() + i * GROUP_SIZE;
            is_seen[i] = offers[sector] <= bank && suits_neighbors(offers, sector, ring, settings);
            if (is_seen[i]) {
                fronts[i] = accepted(fronts[i], keys[i], ring, bank, sensor_height, settings);
            } else if (keys[i].x != 0) {
                fronts[i] = refused(fronts[i], keys[i].x, ring, settings);
            }
            estimates[sector] = estimate_of(fronts[i], ring);
        }
        local_barrier();
        for (int i = 0; i < kTurns && i < turns; ++i) {
            const int sector = local_index() + i * GROUP_SIZE;
            const float4 blend = blended(estimates, sector, ring, settings);
            if (!is_seen[i]) {
                fronts[i] = led_by_neighbors(fronts[i], blend, ring, settings);
            }
            // The nodes just passed were a guess. Written outward, each mends the one before.
            for (int back = is_seen[i] ? min(unseen[i], (int)kMendedRings) : 0; back > 0; --back) {
                set_node(surface, sector, index - back, blend.x - blend.w * back * ring.width);
            }
            unseen[i] = is_seen[i] ? 0 : unseen[i] + 1;
            set_node(surface, sector, index, blend.x);
        }
    }
}
