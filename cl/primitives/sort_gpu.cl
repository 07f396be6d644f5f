// One pass of the radix sort, GPU shape: count each tile's digits, scan the counts digit by digit,
// then sort each tile in local memory and write it out. A group takes a tile. The host defines Key.

#include "common/collectives.h"
#include "primitives/sort.h"

enum {
    kDigits = 1 << kSortGpuDigitBits,
    kKeysPerItem = kSortTile / GROUP_SIZE,
    kDigitsPerItem = kDigits / GROUP_SIZE,
};

// A slice of the group ranks consecutive keys. It has at most as many work-items as a mask has
// bits.
enum { kSliceLength = GROUP_SIZE < 32 ? GROUP_SIZE : 32, kSlices = GROUP_SIZE / kSliceLength };

INLINE void slice_barrier(void) {
    if (SUB_GROUP_SIZE >= kSliceLength) {
        subgroup_barrier();
    } else {
        local_barrier();
    }
}

// Unrolling keeps a work-item's keys in registers. Without sub-groups it would copy barriers.
#if SUB_GROUP_SIZE
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif

INLINE uint digit_of(Key key, int shift, uint mask) {
    return (uint)(key >> shift) & mask;
}

GROUP_KERNEL void count_digits(global const Key* keys, uint count, int shift, uint mask,
                               global uint* counts) {
    local uint seen[kDigits];
    for (int digit = local_index(); digit < kDigits; digit += GROUP_SIZE) {
        seen[digit] = 0;
    }
    const uint first = get_group_id(0) * kSortTile + local_index();
    Key own[kKeysPerItem];
    for (int i = 0; i < kKeysPerItem; ++i) {
        own[i] = keys[min(first + i * GROUP_SIZE, count - 1)];
    }
    local_barrier();
    for (int i = 0; i < kKeysPerItem; ++i) {
        if (first + i * GROUP_SIZE < count) {
            atomic_inc(seen + digit_of(own[i], shift, mask));
        }
    }
    local_barrier();
    for (int digit = local_index(); digit < kDigits; digit += GROUP_SIZE) {
        counts[digit * get_num_groups(0) + get_group_id(0)] = seen[digit];
    }
}

// A group turns one digit's counts into the number in all earlier tiles.
GROUP_KERNEL void scan_digit_counts(global uint* counts, uint tiles, global uint* totals) {
    local uint scratch[kGroupScratch];
    const uint share = CEIL_DIV(tiles, GROUP_SIZE);
    const uint begin = min(local_index() * share, tiles);
    const uint end = min(begin + share, tiles);
    global uint* row = counts + get_group_id(0) * tiles;
    uint sum = 0;
    for (uint tile = begin; tile < end; ++tile) {
        sum += row[tile];
    }
    uint total;
    uint earlier = group_scan_exclusive_add(sum, scratch, &total);
    for (uint tile = begin; tile < end; ++tile) {
        const uint own = row[tile];
        row[tile] = earlier;
        earlier += own;
    }
    if (local_index() == 0) {
        totals[get_group_id(0)] = total;
    }
}

// How many of the slice's keys before this one have the same digit. Each work-item sets its bit in
// the digit's mask; `seen` counts the slice's earlier turns.
INLINE uint rank_in_slice(uint digit, local uint* masks, local ushort* seen) {
    const uint own_bit = 1u << (local_index() % kSliceLength);
    atomic_or(masks + digit, own_bit);
    slice_barrier();
    const uint peers = masks[digit];
    const uint rank = seen[digit] + popcount(peers & (own_bit - 1));
    slice_barrier();
    if ((peers >> 1) < own_bit) {
        masks[digit] = 0;
        seen[digit] = rank + 1;
    }
    slice_barrier();
    return rank;
}

// Turns `seen` into the place in the sorted tile of each slice's first key with each digit, and
// sets `tile_to_output` to what takes a digit's keys from there to their place in the output.
INLINE void place_digits(local ushort* seen, global const uint* counts, global const uint* totals,
                         uint mask, local uint* tile_to_output, local uint* scratch) {
    const int first = local_index() * kDigitsPerItem;
    uint in_tile = 0;
    uint in_all = 0;
    for (int digit = first; digit < first + kDigitsPerItem; ++digit) {
        // The first tile needs no scanned counts, so a single tile needs no scan.
        const uint tile = get_group_id(0);
        tile_to_output[digit] = in_all + (tile > 0 ? counts[digit * get_num_groups(0) + tile] : 0);
        in_all += digit <= mask ? totals[digit] : 0;
        for (int slice = 0; slice < kSlices; ++slice) {
            in_tile += seen[slice * kDigits + digit];
        }
    }
    uint unused;
    uint place = group_scan_exclusive_add(in_tile, scratch, &unused);
    const uint lower_digits = group_scan_exclusive_add(in_all, scratch, &unused);
    for (int digit = first; digit < first + kDigitsPerItem; ++digit) {
        tile_to_output[digit] += lower_digits - place;
        for (int slice = 0; slice < kSlices; ++slice) {
            const uint own = seen[slice * kDigits + digit];
            seen[slice * kDigits + digit] = place;
            place += own;
        }
    }
    local_barrier();
}

GROUP_KERNEL void move_pairs(global const Key* keys, global const uint* values, uint count,
                             int shift, uint mask, global const uint* counts,
                             global const uint* totals, global Key* moved_keys,
                             global uint* moved_values) {
    local Key tile_keys[kSortTile];
    local uint tile_values[kSortTile]; // holds the slices' masks until the keys are ranked
    local ushort seen[kSlices * kDigits];
    local uint tile_to_output[kDigits];
    local uint scratch[kGroupScratch];

    const int slice = local_index() / kSliceLength;
    const uint tile_start = get_group_id(0) * kSortTile;
    const uint first = tile_start + slice * (kSortTile / kSlices) + local_index() % kSliceLength;
    Key own_keys[kKeysPerItem];
    uint own_values[kKeysPerItem];
    UNROLLED for (int i = 0; i < kKeysPerItem; ++i) {
        // Padding has the highest digit and comes last, so it stays behind the tile's real keys.
        const uint source = first + i * kSliceLength;
        own_keys[i] = source < count ? keys[source] : ~(Key)0;
        own_values[i] = values && source < count ? values[source] : source;
    }
    for (int i = local_index(); i < kSlices * kDigits; i += GROUP_SIZE) {
        tile_values[i] = 0;
        seen[i] = 0;
    }
    local_barrier();

    uint ranks[kKeysPerItem];
    UNROLLED for (int i = 0; i < kKeysPerItem; ++i) {
        ranks[i] = rank_in_slice(digit_of(own_keys[i], shift, mask), tile_values + slice * kDigits,
                                 seen + slice * kDigits);
    }
    local_barrier();
    place_digits(seen, counts, totals, mask, tile_to_output, scratch);
    UNROLLED for (int i = 0; i < kKeysPerItem; ++i) {
        const uint place = seen[slice * kDigits + digit_of(own_keys[i], shift, mask)] + ranks[i];
        tile_keys[place] = own_keys[i];
        tile_values[place] = own_values[i];
    }
    local_barrier();

    UNROLLED for (int i = 0; i < kKeysPerItem; ++i) {
        const uint place = i * GROUP_SIZE + local_index();
        if (tile_start + place < count) {
            const Key key = tile_keys[place];
            const uint target = tile_to_output[digit_of(key, shift, mask)] + place;
            moved_keys[target] = key;
            moved_values[target] = tile_values[place];
        }
    }
}
