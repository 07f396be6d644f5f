// The search for rectangles in the picture of an ideal pinhole camera.
#pragma once

#include <ocellus/rectangles.hpp>

namespace ocellus::detail {

/// Sets the corners, clockwise from any one, the score and the confidence. Best first. Waits.
std::vector<Quad> search_quads(Queue& queue, const PictureView& picture,
                               const RectangleOptions& options);

} // namespace ocellus::detail
