#pragma once

#include "image/distance/space.h"
#include "runtime/operation.hpp"

#include <ocellus/distance.hpp>

namespace ocellus::detail {

/// The words that a strip of `height` rows takes in a plane: whole tiles, and some padding.
int strip_pitch(int height);

/// The squares with that `side`, on a grid over the canvas, that a box meets. They may run over the
/// right edge, as the box does.
Rect cells_of(Rect box, Size canvas, int side);

/// An image's size and DistanceGeometry, checked and in the form that the kernels take.
struct Surface {
    /// `operation` names the caller in errors.
    Surface(Queue& queue, std::string_view operation, Size size, const DistanceGeometry& geometry);

    Size size() const { return {space.width, space.height}; }
    Window whole_window() const { return {0, 0, space.width, space.height, 0}; }
    /// Whether the left edge joins the right.
    bool closed() const { return space.period == space.width; }
    /// The length of a plane that holds one word for each row of each strip.
    std::size_t plane_words() const {
        return static_cast<std::size_t>(space.strips) * static_cast<std::size_t>(space.strip_pitch);
    }

    Space space{};
    int cost = COST_NARROW;
    /// The sphere's sines and cosines.
    Buffer<float> tables;
    /// Pi, or the image's diagonal.
    double greatest_distance = 0;
    /// With more than one, masks, planes and targets are stacks. Only the exact search of whole
    /// images takes those.
    int pictures = 1;
};

} // namespace ocellus::detail
