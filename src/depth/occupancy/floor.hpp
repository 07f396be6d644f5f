// Follows the floor from frame to frame, so that a table that fills the view is not taken for it.
#pragma once

#include <ocellus/freespace.hpp>

namespace ocellus::detail::freespace {

/// `free_space` of a frame at `pose`. Updates `floor` if the frame shows it well. Waits.
FreeSpace space_over_floor(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                           const Pose& pose, const FreeSpaceOptions& options,
                           std::optional<Floor>& floor, FreeSpace reuse);

} // namespace ocellus::detail::freespace
