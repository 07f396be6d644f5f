// Sorts up to 32 candidates in registers, by a bitonic network. A key is a distance with the
// candidate's place in its lowest bits. Rank r lies in lane r / 4 of vector r % 4, so that most
// steps compare whole vectors.
#pragma once

#include "cloud/search/cpu/leaf.h"

enum { kNetworkKeys = 32 };

INLINE void order_vectors(int8* low, int8* high) {
    const int8 least = LOWER(*low, *high);
    *high = HIGHER(*low, *high);
    *low = least;
}

// Lane n gets lane n ^ `mask`.
INLINE int8 swap_lanes(int8 keys, int mask) {
    return mask == 1   ? keys.s10325476
           : mask == 2 ? keys.s23016745
           : mask == 3 ? keys.s32107654
                       : keys.s76543210;
}

// Of each pair, the lanes whose number has `bit` get the greater.
INLINE int8 order_lanes(int8 own, int8 other, int bit) {
    return (LANE_NUMBERS8 & bit) != 0 ? HIGHER(own, other) : LOWER(own, other);
}

// Merges sorted runs of `lanes` lanes in pairs.
INLINE void merge_runs(int8* keys, int lanes) {
    int8 mirrored[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        mirrored[i] = swap_lanes(keys[3 - i], 2 * lanes - 1);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        keys[i] = order_lanes(keys[i], mirrored[i], lanes);
        if (lanes > 2) {
            keys[i] = order_lanes(keys[i], swap_lanes(keys[i], 2), 2);
        }
        if (lanes > 1) {
            keys[i] = order_lanes(keys[i], swap_lanes(keys[i], 1), 1);
        }
    }
    order_vectors(keys, keys + 2);
    order_vectors(keys + 1, keys + 3);
    order_vectors(keys, keys + 1);
    order_vectors(keys + 2, keys + 3);
}

// Fills a list of more than 8 up to kNetworkKeys, with distances that come last and do not tie.
INLINE void pad_for_network(Candidates* list, int size) {
#pragma unroll
    for (int first = 0; first < kNetworkKeys - 8; first += 8) {
        const int8 beyond = kInfiniteRange + kNetworkKeys * (LANE_NUMBERS8 + first + 1);
        store_private_int8(beyond, list->distances + size + first);
    }
}

// Leaves in `places` those of the `wanted` nearest of a padded list, in their order.
INLINE void order_by_network(const Candidates* list, int wanted, int* places) {
    int8 keys[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int8 place = LANE_NUMBERS8 + 8 * i;
        const int8 distances = load_private_int8(list->distances + 8 * i);
        keys[i] = (distances & -kNetworkKeys) | place;
    }
    order_vectors(keys, keys + 1);
    order_vectors(keys + 2, keys + 3);
    order_vectors(keys, keys + 2);
    order_vectors(keys + 1, keys + 3);
    order_vectors(keys + 1, keys + 2);
    merge_runs(keys, 1);
    merge_runs(keys, 2);
    merge_runs(keys, 4);

    const int8 a = keys[0], b = keys[1], c = keys[2], d = keys[3];
    const int8 ranked[4] = {(int8)(a.s0, b.s0, c.s0, d.s0, a.s1, b.s1, c.s1, d.s1),
                            (int8)(a.s2, b.s2, c.s2, d.s2, a.s3, b.s3, c.s3, d.s3),
                            (int8)(a.s4, b.s4, c.s4, d.s4, a.s5, b.s5, c.s5, d.s5),
                            (int8)(a.s6, b.s6, c.s6, d.s6, a.s7, b.s7, c.s7, d.s7)};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        store_private_int8(ranked[i] & (kNetworkKeys - 1), places + 8 * i);
    }

    // Only distances that differ in their lowest bits, or not at all, can still be out of order.
    const int8 within = LOWER(a ^ b, b ^ c);
    const int8 across = LOWER(c ^ d, d ^ a.s12345670);
    if (lane_bits8(LOWER(within, across) < kNetworkKeys) == 0) {
        return;
    }
    uint ties = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int8 before =
            (int8)(i > 0 ? ranked[i - 1].s7 : INT_MAX, ranked[i].s012, ranked[i].s3456);
        ties |= lane_bits8((ranked[i] ^ before) < kNetworkKeys) << 8 * i;
    }
    // Beyond the wanted ranks, only a tie with the last of them matters.
    const uint unwanted = (uint)((ulong)UINT_MAX << wanted);
    const uint ends = ~ties & unwanted;
    for (ties &= (ends & -ends) - 1; ties != 0; ties &= ties - 1) {
        const int rank = lowest_bit(ties);
        const int place = places[rank];
        int to = rank;
        for (; to > 0 && candidate_at(list, places[to - 1]) > candidate_at(list, place); --to) {
            places[to] = places[to - 1];
        }
        places[to] = place;
    }
}
