#pragma once

#include "runtime/operation.hpp"

#include <algorithm>

namespace ocellus::detail {

/// A list cut into equal chunks, one for each work-group or task. They are so few that each can
/// add up the results of all those before it, so that a scan needs no third launch.
struct Chunks {
    std::uint32_t count;
    std::uint32_t length; ///< Of all but the last.
    Range range;
};

inline Chunks cut_into_chunks(const Queue& queue, std::size_t size) {
    require_between("primitive", "the length of a list", static_cast<double>(size), 0, INT32_MAX);
    constexpr std::size_t kLengthUnit = 2048;
    const std::size_t single = tuned(queue, tuning_table::kLongestSingleScan);
    const std::size_t most = tuned_for_all_units(queue, tuning_table::kSharesPerUnit);
    const std::size_t length =
        size <= single ? single : round_up(ceil_div(size, most), kLengthUnit);
    const std::size_t count = std::max<std::size_t>(ceil_div(size, length), 1);
    return {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(length),
            groups_or_tasks(queue, count)};
}

} // namespace ocellus::detail
