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

    /// For depths that fall from `reach` to 0 across the transition.
    static Transition within(float reach) {
        Transition transition;
        transition.greatest_depth = reach;
        transition.width = 2 * reach;
        transition.power = 2;
        return transition;
    }

    float greatest_depth = 0;
    float width = 0;
    float power = 0;

private:
    Transition() = default;
};

} // namespace ocellus::detail
