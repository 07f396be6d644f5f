#pragma once

// Stable radix sort of unsigned keys, each with a 32-bit value.

#include "runtime/operation.hpp"

#include <cstdint>

namespace ocellus::detail {

/// The bits of a key that decide its order: from `begin` up to, but without, `end`. Time grows with
/// their number, in steps of 8 bits on a GPU and 11 on a CPU.
struct BitRange {
    int begin = 0;
    int end = 0;
};

template <class Key> struct SortedPairs {
    Buffer<Key> keys;
    Buffer<std::uint32_t> values;
};

/// Sorts fewer than 2^31 pairs into new buffers, by ascending key; equal keys keep their order.
/// `Key` is std::uint32_t or std::uint64_t. Empty `values` stand for 0, 1, 2 and so on, so that the
/// result is the permutation. Does not wait.
template <class Key>
SortedPairs<Key> sort_pairs(Queue& queue, const Buffer<Key>& keys,
                            const Buffer<std::uint32_t>& values = {},
                            BitRange bits = {0, 8 * sizeof(Key)});

} // namespace ocellus::detail
