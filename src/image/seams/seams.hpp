#pragma once

#include "image/seams/layer_set.hpp"

namespace ocellus::detail {

/// What content seams compare: the pictures that a LayerSet was made of, each times its gain.
struct LayerColors {
    const std::vector<PanoramaLayer>& layers;
    const std::vector<Rgb32f>& gains;
};

inline std::vector<Rgb32f> unit_gains(std::size_t count) {
    return std::vector<Rgb32f>(count, {1, 1, 1});
}

Seams find_seams(Queue& queue, std::string_view operation, const LayerSet& layers,
                 const LayerColors& colors, const SeamOptions& options, Seams reuse);

/// surface_options, with the method that only seams have.
OptionTable seam_surface_options(DistanceGeometry& geometry, DistanceMethod& method);

} // namespace ocellus::detail
