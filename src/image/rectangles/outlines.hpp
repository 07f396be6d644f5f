// Finds the four sides in a traced outline. Lengths are in pixels of the reduced picture.
#pragma once

#include "image/rectangles/paper.hpp"
#include "image/rectangles/types.h"

namespace ocellus::detail::quads {

/// Of the most promising outlines, of kRays points each, those that have a page's shape.
std::vector<Rim> rims_of(const std::vector<TracedPoint>& outlines, const PaperMap& map,
                         float min_side);

/// The rim with one side moved out to the picture's border, if it then has a page's shape.
std::optional<Rim> opened(Rim rim, std::size_t side, const PaperMap& map);

} // namespace ocellus::detail::quads
