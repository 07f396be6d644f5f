#pragma once

#include "depth/ground/ground.hpp"

namespace ocellus::detail::freespace {

/// A frame that is to be fused. Its map also frees the ground that it sees behind obstacles, which
/// other frames may reach.
struct Fused {
    std::optional<Expectation> expected; ///< Where its ground is sought.
};

/// `free_space` of a depth frame.
FreeSpace frame_space(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                      FreeSpaceOptions options, std::optional<Fused> fused, FreeSpace reuse);

} // namespace ocellus::detail::freespace
