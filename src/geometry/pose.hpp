// Rigid poses and rotations.
#pragma once

#include <ocellus/freespace.hpp>

#include <array>
#include <string_view>

namespace ocellus::detail {

/// Refuses a pose that is not finite, or whose matrix is no rotation to the digits that files hold.
void check_pose(std::string_view operation, const Pose& pose);

/// Refuses a matrix that is not a rotation, to the digits that calibration files have.
void require_rotation(std::string_view operation, const std::array<double, 9>& matrix);

} // namespace ocellus::detail
