#pragma once

#include "depth/freespace/settings.hpp"

namespace ocellus::detail::freespace {

/// What a kernel needs to turn rays into pixels.
struct Lens {
    Lens(Queue& queue, const Intrinsics& camera, Size size);

    Projection projection{};
    Buffer<Float2> shifts; ///< From the ideal pixel to the real one; none for a pinhole.
    double greatest_ray = 0;
};

} // namespace ocellus::detail::freespace
