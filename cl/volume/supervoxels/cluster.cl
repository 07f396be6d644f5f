// SLIC in three dimensions and any number of channels. A voxel joins the nearest centre among those
// of its own cell and the 26 around it. The centres move on a few hundred samples of each cell,
// which a group takes; only the last assignment sees every voxel. A work-item takes LANES at once.

#include "common/atomics.h"
#include "common/collectives.h"
#include "volume/supervoxels/values.h"

enum {
    kNeighbors = 27,
    kOwnSlot = kNeighbors / 2,
};

// The range of the values that count, and how many voxels do. A group takes `rows` rows.
GROUP_KERNEL void survey_values(VOLUME(const Value, values), VOLUME(const uchar, mask), Grid grid,
                                int rows, global struct Survey* survey) {
    local uint scratch[kGroupScratch];
    Floats least = INFINITY;
    Floats greatest = -INFINITY;
    uint included = 0;
    const int first = get_group_id(0) * rows;
    for (int row = first; row - first < min(rows, grid.y.length * grid.z.length - first); ++row) {
        const int y = row % grid.y.length;
        const int z = row / grid.y.length;
        for (int x = group_lane(); x < grid.x.length; x += kGroupLanes) {
            Floats voxel[kHeldChannels];
            const Ints counts =
                load_values(grid, VOXELS(values, y, z), mask ? VOXELS(mask, y, z) : 0, x, voxel);
            included += count_lanes(counts & (x + LANE_NUMBERS < grid.x.length));
            for (int channel = 0; channel < channels_of(grid); ++channel) {
                least = counts ? LOWER(voxel[channel], least) : least;
                greatest = counts ? HIGHER(voxel[channel], greatest) : greatest;
            }
        }
    }
    uint low = 0;
    uint high = 0;
    for (int lane = 0; lane < LANES; ++lane) {
        low = max(low, ~ordered_key(as_float(lane_of(float_bits(least), lane))));
        high = max(high, ordered_key(as_float(lane_of(float_bits(greatest), lane))));
    }
    low = group_reduce_max(low, scratch);
    high = group_reduce_max(high, scratch);
    included = group_reduce_add(included, scratch);
    if (local_index() == 0) {
        atomic_max(&survey->inverted_least, low);
        atomic_max(&survey->greatest, high);
        atomic_add(&survey->included, included);
    }
}

// The levels of each cell's samples, by cell, then channel, then sample. `offsets` holds their
// places in a cell: all the x, then the y, then the z. A group takes a cell.
GROUP_KERNEL void take_samples(VOLUME(const Value, values), VOLUME(const uchar, mask), Grid grid,
                               global const int* offsets, global float* samples) {
    const int3 cell = cell_at(grid, get_group_id(0));
    const int3 corner = cell_corner(grid, cell);
    const int3 end = cell_corner(grid, cell + 1);
    global float* levels = samples + get_group_id(0) * channels_of(grid) * grid.samples;
    for (int sample = local_index(); sample < grid.samples; sample += GROUP_SIZE) {
        const int3 wanted = corner + (int3)(offsets[sample], offsets[grid.samples + sample],
                                            offsets[2 * grid.samples + sample]);
        const int3 at = min(wanted, end - 1);
        global const Value* voxel = VOXELS(values, at.y, at.z) + at.x * channels_of(grid);
        bool counts = (wanted.x == at.x) & (wanted.y == at.y) & (wanted.z == at.z) &
                      (!mask || VOXELS(mask, at.y, at.z)[at.x] != 0);
        for (int channel = 0; channel < channels_of(grid); ++channel) {
            const float value = voxel[channel];
            counts &= fabs(value) < INFINITY;
            levels[channel * grid.samples + sample] = LEVEL_OF(grid, value);
        }
        levels[sample] = counts ? levels[sample] : kLeftOut;
    }
}

// Voxels of one cell, scaled as centres are.
typedef struct {
    Floats x, y, z;
    Floats channels[kHeldChannels];
} Voxels;

INLINE Floats squared_distance(Grid grid, const Voxels* voxels, global const float* centers,
                               int cluster) {
#if MANY || LANES > 1
    global const float* center = centers + (size_t)cluster * (3 + channels_of(grid));
    const float4 first = (float4)(center[0], center[1], center[2], center[3]);
#else
    const float4 first = ((global const float4*)centers)[cluster];
#endif
    const Floats x = voxels->x - first.x;
    const Floats y = voxels->y - first.y;
    const Floats z = voxels->z - first.z;
    const Floats value = voxels->channels[0] - first.w;
    Floats sum = fma(value, value, fma(x, x, fma(y, y, z * z)));
#if MANY
    for (int channel = 1; channel < grid.channels; ++channel) {
        const Floats difference = voxels->channels[channel] - center[3 + channel];
        sum = fma(difference, difference, sum);
    }
#endif
    return sum;
}

// The nearest centre's cluster or, `as_slot`, its place among the kNeighbors around `cell`. Ties go
// to the first. Where no centre is in reach, it is the cell's own.
INLINE Ints nearest_center(Grid grid, int3 cell, const Voxels* voxels, global const float* centers,
                           bool as_slot) {
    Floats least = INFINITY;
    Ints nearest = as_slot ? kOwnSlot : cell_number(grid, cell);
    for (int z = max(cell.z - 1, 0); z <= min(cell.z + 1, grid.z.cells - 1); ++z) {
        for (int y = max(cell.y - 1, 0); y <= min(cell.y + 1, grid.y.cells - 1); ++y) {
            const int row = cell_number(grid, (int3)(0, y, z));
#pragma unroll
            for (int step = -1; step <= 1; ++step) {
                // At the grid's side the cell's own column comes twice, which changes nothing.
                const int x = clamp(cell.x + step, 0, grid.x.cells - 1);
                const int slot = kOwnSlot + 9 * (z - cell.z) + 3 * (y - cell.y) + x - cell.x;
                const Floats distance = squared_distance(grid, voxels, centers, row + x);
                nearest = distance < least ? (Ints)(as_slot ? slot : row + x) : nearest;
                least = LOWER(distance, least);
            }
        }
    }
    return nearest;
}

// Adds a cell's samples to the sums of their nearest centres or, without any, of the cell's own
// cluster. A group takes a cell, and sums in local memory first.
GROUP_KERNEL void sum_members(Grid grid, int first_cell, global const int* offsets,
                              global const float* samples, global const float* centers,
                              global long* sums) {
    local int own[kNeighbors * (kPlaceSums + kHeldChannels)];
    const int per_cluster = kPlaceSums + channels_of(grid);
    for (int i = local_index(); i < kNeighbors * per_cluster; i += GROUP_SIZE) {
        own[i] = 0;
    }
    const int number = first_cell + get_group_id(0);
    const int3 cell = cell_at(grid, number);
    const int3 corner = cell_corner(grid, cell);
    global const float* levels = samples + (size_t)number * channels_of(grid) * grid.samples;
    local_barrier();

    for (int first = group_lane(); first < grid.samples; first += kGroupLanes) {
        Voxels voxels;
        voxels.x = to_floats(corner.x + load_ints(offsets, first, INT_MAX)) * grid.x.step;
        voxels.y =
            to_floats(corner.y + load_ints(offsets + grid.samples, first, INT_MAX)) * grid.y.step;
        voxels.z = to_floats(corner.z + load_ints(offsets + 2 * grid.samples, first, INT_MAX)) *
                   grid.z.step;
        for (int channel = 0; channel < channels_of(grid); ++channel) {
            voxels.channels[channel] =
                load_floats(levels + channel * grid.samples, first, INT_MAX) * grid.level_step;
        }
        int slots[LANES];
        store_private_ints(
            centers ? nearest_center(grid, cell, &voxels, centers, true) : (Ints)kOwnSlot, slots);
        for (int sample = first; sample < first + LANES; ++sample) {
            if (levels[sample] == kLeftOut) {
                continue;
            }
            local int* to = own + slots[sample - first] * per_cluster;
            fetch_add_local(to, 1);
            for (int axis = 0; axis < 3; ++axis) {
                fetch_add_local(to + 1 + axis, offsets[axis * grid.samples + sample]);
            }
            for (int channel = 0; channel < channels_of(grid); ++channel) {
                fetch_add_local(to + kPlaceSums + channel, levels[channel * grid.samples + sample]);
            }
        }
    }
    local_barrier();

    for (int slot = local_index(); slot < kNeighbors; slot += GROUP_SIZE) {
        local const int* from = own + slot * per_cluster;
        const long members = from[0];
        if (members == 0) {
            continue;
        }
        const int3 target = cell + (int3)(slot % 3, slot / 3 % 3, slot / 9) - 1;
        global long* to = sums + (size_t)cell_number(grid, target) * per_cluster;
        wide_add(to, members);
        wide_add(to + 1, from[1] + members * corner.x);
        wide_add(to + 2, from[2] + members * corner.y);
        wide_add(to + 3, from[3] + members * corner.z);
        for (int i = kPlaceSums; i < per_cluster; ++i) {
            wide_add(to + i, from[i]);
        }
    }
}

// A centre moves to the mean of its members, and stays if it has none. It clears the sums.
kernel void move_centers(Grid grid, uint clusters, int is_first, global long* sums,
                         global float* centers) {
    const uint cluster = item_index();
    if (cluster >= clusters) {
        return;
    }
    const int fields = 3 + channels_of(grid);
    global long* from = sums + (size_t)cluster * (1 + fields);
    global float* center = centers + (size_t)cluster * fields;
    const float members = from[0];
    from[0] = 0;
    for (int i = 0; i < fields; ++i) {
        const float step = i == 0   ? grid.x.step
                           : i == 1 ? grid.y.step
                           : i == 2 ? grid.z.step
                                    : grid.level_step;
        const float mean = exact_divide((float)from[1 + i], fmax(members, 1.0f)) * step;
        from[1 + i] = 0;
        if (members > 0 || is_first) {
            center[i] = members > 0 ? mean : INFINITY;
        }
    }
}

// Every voxel's cluster. A group takes a row of `clusters`, which has one of kLeftOut between each
// two slices. A block is up to LANES columns of one cell: its first column, and that cell.
GROUP_KERNEL void assign_voxels(VOLUME(const Value, values), VOLUME(const uchar, mask), Grid grid,
                                int first_row, global const int2* blocks, int block_count,
                                global const float* centers, IMAGE(int, clusters)) {
    const int row = first_row + get_group_id(0);
    const int z = row / (grid.y.length + 1);
    const int y = row % (grid.y.length + 1);
    const int cell_y = cell_of(grid.y, y);
    const int cell_z = cell_of(grid.z, z);
    // A lone work-item's vector spills into the next block, which it then writes again.
    for (int block = local_index(); block < block_count; block += GROUP_SIZE) {
        const int x = blocks[block].x;
        Ints cluster = kLeftOut;
        if (y < grid.y.length) {
            Voxels voxels;
            const Ints counts = load_values(grid, VOXELS(values, y, z),
                                            mask ? VOXELS(mask, y, z) : 0, x, voxels.channels);
            for (int channel = 0; channel < channels_of(grid); ++channel) {
                voxels.channels[channel] =
                    LEVEL_OF(grid, voxels.channels[channel]) * grid.level_step;
            }
            voxels.x = to_floats(x + LANE_NUMBERS) * grid.x.step;
            voxels.y = y * grid.y.step;
            voxels.z = z * grid.z.step;
            const int3 cell = (int3)(blocks[block].y, cell_y, cell_z);
            const Ints nearest = nearest_center(grid, cell, &voxels, centers, false);
            cluster = counts ? nearest : cluster;
        }
        store_floats(bits_to_floats(cluster), (global float*)ROW(clusters, row), x, grid.x.length);
    }
}
