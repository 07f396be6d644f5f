// One pass of the radix sort, GPU shape: count each tile's digits, scan the counts digit by digit,
// then sort each tile in local memory and write its runs out. The host defines Key.
#include "common/group.h"
#include "primitives/sort.h"

#define DIGITS (1 << SORT_GPU_DIGIT_BITS)
#define KEYS_PER_ITEM (SORT_TILE / GROUP_SIZE)
#define DIGITS_PER_ITEM (DIGITS / GROUP_SIZE)
// A crew ranks consecutive keys, and has at most as many members as a mask has bits.
#define CREW_SIZE (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
#define CREWS (GROUP_SIZE / CREW_SIZE)

#if WARP_SIZE
#define crew_barrier warp_barrier
#define UNROLLED _Pragma("unroll")
#else
#define crew_barrier local_barrier
#define UNROLLED
#endif

INLINE uint digit_of(Key key, int shift, uint mask) {
    return (uint)(key >> shift) & mask;
}

GROUP_KERNEL void count_digits(global const Key* keys, uint count, int shift, uint mask,
                               global uint* counts) {
    local uint seen[DIGITS];
    for (int digit = local_index(); digit < DIGITS; digit += GROUP_SIZE) {
        seen[digit] = 0;
    }
    const uint first = get_group_id(0) * SORT_TILE + local_index();
    Key own[KEYS_PER_ITEM];
    for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        own[i] = keys[min(first + i * GROUP_SIZE, count - 1)];
    }
    local_barrier();
    for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        if (first + i * GROUP_SIZE < count) {
            atomic_inc(seen + digit_of(own[i], shift, mask));
        }
    }
    local_barrier();
    for (int digit = local_index(); digit < DIGITS; digit += GROUP_SIZE) {
        counts[digit * get_num_groups(0) + get_group_id(0)] = seen[digit];
    }
}

// A group turns one digit's counts into the number in all earlier tiles.
GROUP_KERNEL void scan_digit_counts(global uint* counts, uint tiles, global uint* totals) {
    local uint scratch[GROUP_SCRATCH];
    const uint share = CEIL_DIV(tiles, GROUP_SIZE);
    const uint begin = min(local_index() * share, tiles);
    const uint end = min(begin + share, tiles);
    global uint* row = counts + get_group_id(0) * tiles;
    uint sum = 0;
    for (uint tile = begin; tile < end; ++tile) {
        sum += row[tile];
    }
    uint total;
    uint earlier = group_exclusive_sum(sum, scratch, &total);
    for (uint tile = begin; tile < end; ++tile) {
        const uint own = row[tile];
        row[tile] = earlier;
        earlier += own;
    }
    if (local_index() == 0) {
        totals[get_group_id(0)] = total;
    }
}

// How many of the crew's keys before this one have the same digit. Each member sets its bit in the
// digit's mask; `seen` counts the crew's earlier turns.
INLINE uint rank_in_crew(uint digit, local uint* masks, local ushort* seen) {
    const uint own_bit = 1u << (local_index() % CREW_SIZE);
    atomic_or(masks + digit, own_bit);
    crew_barrier();
    const uint peers = masks[digit];
    const uint rank = seen[digit] + popcount(peers & (own_bit - 1));
    crew_barrier();
    if ((peers >> 1) < own_bit) {
        masks[digit] = 0;
        seen[digit] = rank + 1;
    }
    crew_barrier();
    return rank;
}

// Turns `seen` into the place in the sorted tile of each crew's first key with each digit, and sets
// `tile_to_output` to what takes a digit's keys from there to their place in the output.
INLINE void place_digits(local ushort* seen, global const uint* counts, global const uint* totals,
                         uint mask, local uint* tile_to_output, local uint* scratch) {
    const int first = local_index() * DIGITS_PER_ITEM;
    uint in_tile = 0;
    uint in_all = 0;
    for (int digit = first; digit < first + DIGITS_PER_ITEM; ++digit) {
        // The first tile needs no scanned counts, so a single tile needs no scan.
        const uint tile = get_group_id(0);
        tile_to_output[digit] = in_all + (tile > 0 ? counts[digit * get_num_groups(0) + tile] : 0);
        in_all += digit <= mask ? totals[digit] : 0;
        for (int crew = 0; crew < CREWS; ++crew) {
            in_tile += seen[crew * DIGITS + digit];
        }
    }
    uint unused;
    uint place = group_exclusive_sum(in_tile, scratch, &unused);
    const uint lower_digits = group_exclusive_sum(in_all, scratch, &unused);
    for (int digit = first; digit < first + DIGITS_PER_ITEM; ++digit) {
        tile_to_output[digit] += lower_digits - place;
        for (int crew = 0; crew < CREWS; ++crew) {
            const uint own = seen[crew * DIGITS + digit];
            seen[crew * DIGITS + digit] = place;
            place += own;
        }
    }
    local_barrier();
}

GROUP_KERNEL void move_pairs(global const Key* keys, global const uint* values, uint count,
                             int shift, uint mask, global const uint* counts,
                             global const uint* totals, global Key* moved_keys,
                             global uint* moved_values) {
    local Key tile_keys[SORT_TILE];
    local uint tile_values[SORT_TILE]; // holds the crews' masks until the keys are ranked
    local ushort seen[CREWS * DIGITS];
    local uint tile_to_output[DIGITS];
    local uint scratch[GROUP_SCRATCH];

    const int crew = local_index() / CREW_SIZE;
    const uint tile_start = get_group_id(0) * SORT_TILE;
    const uint first = tile_start + crew * (SORT_TILE / CREWS) + local_index() % CREW_SIZE;
    Key own_keys[KEYS_PER_ITEM];
    uint own_values[KEYS_PER_ITEM];
    UNROLLED for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        // Padding has the highest digit and comes last, so it stays behind the tile's real keys.
        const uint source = first + i * CREW_SIZE;
        own_keys[i] = source < count ? keys[source] : ~(Key)0;
        own_values[i] = values && source < count ? values[source] : source;
    }
    for (int i = local_index(); i < CREWS * DIGITS; i += GROUP_SIZE) {
        tile_values[i] = 0;
        seen[i] = 0;
    }
    local_barrier();

    uint ranks[KEYS_PER_ITEM];
    UNROLLED for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        ranks[i] = rank_in_crew(digit_of(own_keys[i], shift, mask), tile_values + crew * DIGITS,
                                seen + crew * DIGITS);
    }
    local_barrier();
    place_digits(seen, counts, totals, mask, tile_to_output, scratch);
    UNROLLED for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        const uint place = seen[crew * DIGITS + digit_of(own_keys[i], shift, mask)] + ranks[i];
        tile_keys[place] = own_keys[i];
        tile_values[place] = own_values[i];
    }
    local_barrier();

    UNROLLED for (int i = 0; i < KEYS_PER_ITEM; ++i) {
        const uint place = i * GROUP_SIZE + local_index();
        if (tile_start + place < count) {
            const Key key = tile_keys[place];
            const uint target = tile_to_output[digit_of(key, shift, mask)] + place;
            moved_keys[target] = key;
            moved_values[target] = tile_values[place];
        }
    }
}
