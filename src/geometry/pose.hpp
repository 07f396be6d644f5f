// Rigid poses.
#pragma once

#include <ocellus/freespace.hpp>

#include <string_view>

namespace ocellus::detail {

/// Refuses a pose that is not finite, or whose matrix is no rotation to the digits that files hold.
void check_pose(std::string_view operation, const Pose& pose);

} // namespace ocellus::detail
