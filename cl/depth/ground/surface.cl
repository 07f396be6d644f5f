// Grows the ground's surface outward from the vehicle, ring by ring. A patch joins it if the ground
// can get there from the last patch of its sector, and from the patches beside it, without being
// steeper than the limit. Where none joins, the surface runs on as its neighbours do.
//
// One group does it all, and its work-items share out the sectors.

#include "common/collectives.h"
#include "depth/ground/results.h"
#include "depth/ground/surface.h"

// Where a sector's ground was last seen.
typedef struct {
    float height;
    float slope; // outward
    float gap;   // from there to the ring in hand
    float slack; // what is left of max_step, which a stretch that is too steep uses up
    // Once a patch has been refused, those behind it at its level are the same obstacle's top, or
    // the same drop's bottom, however long the gap grows.
    float ceiling, floor;
} Front;

typedef struct {
    float range;
    float width;        // from the ring before
    float sector_width; // across
    float reach;        // over a longer gap, ground that is not seen is not taken to slope
    float noise;
    float doubt_rate; // of a height, for each metre of gap
} Ring;

// How many sectors to each side a patch is compared with, for a step and for a slope.
enum { kStepSectors = 2, kSlopeSectors = 8 };

INLINE Ring ring_at(int index, float sensor_height, struct SurfaceSettings settings) {
    const float unit = exact_divide(1, settings.rings_per_root * settings.rings_per_root);
    const float range = index * index * unit;
    const float width = max(2 * index - 1, 0) * unit;
    const float sector_width = range * settings.sector_angle;
    const float between_rays = exact_divide(range * range * settings.ray_angle, sensor_height);
    const Ring ring = {range,
                       width,
                       sector_width,
                       max(1.5f * width, min(between_rays, sensor_height)),
                       settings.roughness + settings.noise * range * sensor_height,
                       exact_divide(2, max(sector_width + width, unit))};
    return ring;
}

// -1 beyond a camera's first and last.
INLINE int sector_beside(int sector, int offset, struct SurfaceSettings settings) {
    const int other = settings.is_lidar ? (sector + offset) & (kMaxSectors - 1) : sector + offset;
    return other < settings.sectors ? max(other, -1) : -1;
}

// A matcher's false patches lie too low, so there the ground bends down by only this share of the
// slope at a time.
constant float kMatchedCrest = 0.25f;

// By how much the way from the front to a height `run` farther out stays within the slope.
INLINE float slope_margin(Front front, float height, float run, Ring ring,
                          struct SurfaceSettings settings) {
    const float change = height - front.height;
    const float bend = (change < 0 && settings.is_matched ? kMatchedCrest : 1) *
                       settings.max_slope * min(run, ring.reach);
    const float onward = max(change > 0 ? front.slope : -front.slope, 0.0f) * run;
    return min(bend + onward, settings.max_slope * run) - fabs(change);
}

INLINE float run_to(Front front, int key, Ring ring) {
    return max(front.gap + offset_of_key(key) * ring.width, 0.0f);
}

// Halfway up whatever stands in the patch, so that its foot may join and its top does not.
INLINE float ceiling_in(Front front, int2 patch, Ring ring, struct SurfaceSettings settings) {
    const float top = height_of_top(patch.y);
    const float slope = min(front.slope + 0.5f * settings.max_slope, settings.max_slope);
    const float reached = front.height + slope * max(front.gap - 0.5f * ring.width, 0.0f);
    const float standing = top - min(height_of_key(patch.x, settings.is_lidar), reached);
    const float level = settings.max_slope * ring.width + settings.max_step + 2 * ring.noise;
    return standing > level ? top - 0.5f * standing : INFINITY;
}

// The patch's height if its own sector leads there; else NaN.
INLINE float offer(Front front, int2 patch, Ring ring, struct SurfaceSettings settings) {
    const int key = patch.x;
    const float height = height_of_key(key, settings.is_lidar);
    const float run = run_to(front, key, ring);
    const float margin = slope_margin(front, height, run, ring, settings);
    const float ceiling = min(front.ceiling, ceiling_in(front, patch, ring, settings));
    const bool is_reached = key != 0 && margin + front.slack + ring.noise >= 0 &&
                            height >= front.floor && height <= ceiling;
    return is_reached ? height : NAN;
}

// The offer of another sector; or the sector's own, if that has none.
INLINE float offer_beside(local const float* offers, int sector, int offset,
                          struct SurfaceSettings settings) {
    const int other = sector_beside(sector, offset, settings);
    const float beside = offers[other >= 0 ? other : sector];
    return isnan(beside) ? offers[sector] : beside;
}

// Of two patches that are too steep side by side, the one farther from the plane gives way.
INLINE bool gives_way(local const float* offers, int sector, int offset, Ring ring,
                      struct SurfaceSettings settings) {
    const float height = offers[sector];
    const float beside = offer_beside(offers, sector, offset, settings);
    const float apart = (offset < 0 ? -offset : offset) * ring.sector_width + 0.5f * ring.width;
    const float allowed = settings.max_slope * apart + settings.max_step + ring.noise;
    return fabs(height - beside) > allowed && fabs(height) > fabs(beside);
}

// Narrow sectors would climb any bank in small steps, so a patch that leans is also compared with
// distant ones. A ramp with a sheer side does not lean.
INLINE bool suits_neighbors(local const float* offers, int sector, Ring ring,
                            struct SurfaceSettings settings) {
    const float lean =
        offer_beside(offers, sector, 1, settings) - offer_beside(offers, sector, -1, settings);
    const bool leans = fabs(lean) > settings.max_slope * ring.sector_width;
    return !(gives_way(offers, sector, -kStepSectors, ring, settings) |
             gives_way(offers, sector, kStepSectors, ring, settings) |
             (leans & (gives_way(offers, sector, -kSlopeSectors, ring, settings) |
                       gives_way(offers, sector, kSlopeSectors, ring, settings))));
}

INLINE Front accepted(Front front, int2 patch, Ring ring, float bank, float sensor_height,
                      struct SurfaceSettings settings) {
    const int key = patch.x;
    const float height = height_of_key(key, settings.is_lidar);
    const float run = run_to(front, key, ring);
    const float margin = slope_margin(front, height, run, ring, settings);
    // The slope follows over about the sensor's height.
    const float surprise = height - front.height - front.slope * run;
    const float slope = front.slope + exact_divide(surprise, run + sensor_height);
    // A matcher's lowest point is often too low. Where nothing stands, the ground is in the middle.
    const float ceiling = ceiling_in(front, patch, ring, settings);
    const float middle = min(0.5f * (height + height_of_top(patch.y)), bank);
    const Front next = {settings.is_matched && ceiling == INFINITY ? middle : height,
                        clamp(slope, -settings.max_slope, settings.max_slope),
                        -offset_of_key(key) * ring.width,
                        min(front.slack + margin, settings.max_step),
                        ceiling,
                        -INFINITY};
    return next;
}

INLINE Front refused(Front front, int key, Ring ring, struct SurfaceSettings settings) {
    const float change = height_of_key(key, settings.is_lidar) - front.height;
    const float limit = max(0.5f * fabs(change), settings.max_step + ring.noise);
    front.ceiling = change > 0 ? min(front.ceiling, front.height + limit) : front.ceiling;
    front.floor = change < 0 ? max(front.floor, front.height - limit) : front.floor;
    return front;
}

// A sector's height at the ring, how much it is doubted, its gap and its slope.
INLINE float4 estimate_of(Front front, Ring ring) {
    const float doubt = 1 + max(front.gap, 0.0f) * ring.doubt_rate;
    return (float4)(front.height + front.slope * min(front.gap, ring.reach), doubt * doubt,
                    front.gap, front.slope);
}

constant float kNeighborTrust = 0.25f;

// The sector's estimate, drawn toward those of the two beside it. A bump in one sector of a camera
// is a small obstacle's foot or a false match, so there it also stays between them.
INLINE float4 blended(local const float4* estimates, int sector, Ring ring,
                      struct SurfaceSettings settings) {
    const int before = sector_beside(sector, -1, settings);
    const int after = sector_beside(sector, 1, settings);
    const float4 left = estimates[before >= 0 ? before : sector];
    const float4 right = estimates[after >= 0 ? after : sector];
    float4 own = estimates[sector];
    if (!settings.is_lidar) {
        own.x = clamp(own.x, min(left.x, right.x), max(left.x, right.x));
    }
    // Each counts by the inverse of its doubt.
    const float3 trust =
        (float3)(left.y * right.y, (float2)(right.y, left.y) * (own.y * kNeighborTrust));
    const float2 mean = (own.xw * trust.x + left.xw * trust.y + right.xw * trust.z) *
                        exact_divide(1, trust.x + trust.y + trust.z);
    const float gap = min(own.z, max(min(left.z, right.z), 0.0f) + ring.sector_width);
    return (float4)(mean.x, own.y, gap, mean.y);
}

// Where a lidar's neighbouring sectors have got to a level, this one may follow them there.
INLINE Front led_by_neighbors(Front front, float4 blend, Ring ring,
                              struct SurfaceSettings settings) {
    if (settings.is_lidar && blend.z < front.gap) {
        const float leeway =
            settings.max_step + ring.noise + settings.max_slope * ring.sector_width;
        front.ceiling = max(front.ceiling, blend.x + leeway);
        front.floor = min(front.floor, blend.x - leeway);
    }
    front.gap = blend.z;
    front.slope = blend.w;
    front.height = blend.x - blend.w * min(blend.z, ring.reach);
    return front;
}

// The height of the ground straight ahead, or of the plane if that is higher. Where the middle
// sectors offer none, it stays as it was.
INLINE float lane_height(local const float* offers, float before, struct SurfaceSettings settings) {
    local const float* middle = offers + settings.sectors / 2;
    const float highest = fmax(fmax(middle[-1], middle[0]), middle[1]);
    return isnan(highest) ? before : max(highest, 0.0f);
}

// A bank is kept this many deviations below its limit.
constant float kBankSigmas = 1.5f;

enum { kMendedRings = 3 };

// `nodes` are one sector's.
INLINE void set_node(global float* nodes, int ring, float height) {
    nodes[2 * ring] = nodes[2 * ring + 1] = height;
    if (ring > 0) {
        nodes[2 * ring - 1] = height;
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
                               struct SurfaceSettings settings, global float* surface) {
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
    for (int i = local_index(); i < settings.sectors * kRings; i += GROUP_SIZE) {
        vstore2((float2)(0), i, surface);
    }
    full_barrier();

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
            global float* nodes = surface + 2 * sector * kRings;
            // The nodes just passed were a guess. Written outward, each mends the one before.
            for (int back = is_seen[i] ? min(unseen[i], (int)kMendedRings) : 0; back > 0; --back) {
                set_node(nodes, index - back, blend.x - blend.w * back * ring.width);
            }
            unseen[i] = is_seen[i] ? 0 : unseen[i] + 1;
            set_node(nodes, index, blend.x);
        }
    }
}
