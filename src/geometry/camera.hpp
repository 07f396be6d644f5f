// What the operations need of a camera beyond ocellus/camera.hpp.
#pragma once

#include <ocellus/camera.hpp>
#include <ocellus/types.hpp>

#include <string>

namespace ocellus::detail {

/// Bytes that differ for any two cameras or sizes, to name a table that is made from them.
std::string camera_key(const Intrinsics& camera, Size size);

} // namespace ocellus::detail
