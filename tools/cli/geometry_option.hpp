// The options that `distance` and `seams` share.
#pragma once

#include "cli/options.hpp"

#include <ocellus/distance.hpp>

namespace ocellus::cli {

struct GeometryOption {
    void declare(Options& options) {
        options.add("--wrap", wrap, "The left edge joins the right").excludes("--sphere");
        options.add("--sphere", sphere,
                    "The canvas is equirectangular: measure along great circles, in radians");
        options.add("--canvas", canvas, "The whole canvas, when the input is a crop of it")
            .range(1);
        options.add("--origin", origin, "The crop's top-left pixel on it; else it is in the middle")
            .range(0)
            .needs("--canvas");
        options.choice("--method", method,
                       {{"exact", DistanceMethod::Exact}, {"flood", DistanceMethod::JumpFlooding}},
                       "How distances are found; jump flooding is slower and approximate");
    }

    DistanceMetric metric() const {
        if (sphere) {
            return DistanceMetric::Sphere;
        }
        return wrap ? DistanceMetric::Wrap : DistanceMetric::Flat;
    }

    bool wrap = false;
    bool sphere = false;
    std::optional<Size> canvas;
    std::optional<std::array<int, 2>> origin;
    DistanceMethod method = DistanceMethod::Exact;
};

} // namespace ocellus::cli
