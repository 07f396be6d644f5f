// What rectification needs of a rig beyond ocellus/stereo.hpp.
#pragma once

#include <array>
#include <string_view>

namespace ocellus::detail {

/// Refuses a matrix that is not a rotation, to the digits that calibration files have.
void require_rotation(std::string_view operation, const std::array<double, 9>& matrix);

} // namespace ocellus::detail
