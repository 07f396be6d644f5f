#pragma once

// Seams that run where the layers agree.

#include "image/seams/seams.hpp"

namespace ocellus::detail {

/// Moves the seams between `owners`. `boxes` are the layers' own, on the device.
void move_seams(Queue& queue, const LayerSet& layers, const Buffer<LayerBox>& boxes,
                const LayerColors& colors, const DistanceGeometry& geometry,
                const ImageView<std::uint16_t>& owners);

/// How far a layer's weight reaches beyond what it owns, in the metric's unit.
float content_reach(const Surface& surface, const SeamOptions& options);

} // namespace ocellus::detail
