#pragma once

#include "image/distance/surface.hpp"

namespace ocellus::detail {

/// The transition that a `feather` of 0 to 100 stands for.
struct Transition {
    Transition(const Surface& surface, double feather)
        : greatest_depth(static_cast<float>(surface.greatest_distance)) {
        const double share = feather / 100;
        width = static_cast<float>(share * share * surface.greatest_distance);
        power = static_cast<float>(5 - 3 * share);
    }

    float greatest_depth;
    float width;
    float power;
};

} // namespace ocellus::detail
