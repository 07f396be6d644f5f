// The search for rectangles in the picture of an ideal pinhole camera.
#pragma once

#include <ocellus/rectangles.hpp>

namespace ocellus::detail {

/// Sets all but the aspect ratio and the pose. The corners are clockwise from any one. Best first.
/// Waits.
std::vector<Quad> search_quads(Queue& queue, const PictureView& picture,
                               const RectangleOptions& options);

} // namespace ocellus::detail
