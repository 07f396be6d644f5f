#pragma once

#include "image/distance/surface.hpp"
#include "image/seams/layer_box.h"

#include <ocellus/seams.hpp>

namespace ocellus::detail {

/// The places and the coverage of a panorama's layers, checked and on the device.
struct LayerSet {
    /// `operation` names the caller in errors.
    LayerSet(Queue& queue, std::string_view operation, const std::vector<PanoramaLayer>& layers,
             Size canvas, const DistanceGeometry& geometry);

    Surface surface;
    std::vector<LayerBox> boxes;
    /// The length of a buffer with one element for each pixel of each layer.
    std::size_t pixels = 0;
    /// One bit for each pixel of each layer.
    Buffer<std::uint32_t> coverage;
};

/// The layer's own part of a buffer of LayerSet::pixels elements.
template <class T> Image<T> part_of(const Buffer<T>& all, const LayerBox& box) {
    const Size size{box.width, box.height};
    const std::size_t offset = std::size_t{box.first_block} * kPixelsPerBlock * sizeof(T);
    return Image<T>(size.empty() ? ImageView<T>(nullptr, size)
                                 : ImageView<T>(all.memory(), size, 0, offset),
                    all.owner());
}

Seams find_seams(Queue& queue, std::string_view operation, const LayerSet& layers,
                 const SeamOptions& options, Seams reuse);

} // namespace ocellus::detail
