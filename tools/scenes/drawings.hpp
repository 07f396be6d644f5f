#pragma once

// Binary line drawings whose chains are known.

#include <ocellus/host_image.hpp>

#include <cstdint>

namespace ocellus::scenes {

/// One line, a pixel wide, that winds inward along the borders with `pitch` pixels from turn to
/// turn. A pitch of 2 is the densest that keeps the turns apart.
HostImage<std::uint8_t> spiral_drawing(Size size, int pitch);

} // namespace ocellus::scenes
