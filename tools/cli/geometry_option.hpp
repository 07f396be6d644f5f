// The flags with which `distance` and `seams` describe their canvas.
#pragma once

#include "cli/command.hpp"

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
    }

    DistanceMetric metric() const {
        if (sphere) {
            return DistanceMetric::Sphere;
        }
        return wrap ? DistanceMetric::Wrap : DistanceMetric::Flat;
    }

    bool closed() const { return wrap || sphere; }

    /// Tells the user if the rows of a crop of this size had to be guessed.
    void note_guessed_origin(Size crop) const {
        if (canvas && !origin && crop.height < canvas->height) {
            note("without --origin, the crop is taken to be in the middle of the canvas");
        }
    }

    bool wrap = false;
    bool sphere = false;
    std::optional<Size> canvas;
    std::optional<std::array<int, 2>> origin;
};

} // namespace ocellus::cli
