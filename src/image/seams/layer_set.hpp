#pragma once

#include "image/distance/surface.hpp"
#include "image/seams/layer_box.h"

#include <ocellus/seams.hpp>

namespace ocellus::detail {

/// Refuses a layer that does not lie on the canvas as PanoramaLayer says.
void check_layer_box(std::string_view operation, const Surface& surface, Rect box,
                     std::size_t index);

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

inline Rect rect_of(const LayerBox& box) {
    return {box.x, box.y, box.width, box.height};
}

/// The length of the side of a square with the mean area of the layers that have any.
double mean_side(const std::vector<LayerBox>& boxes);

} // namespace ocellus::detail
