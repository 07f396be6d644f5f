// Judges traced outlines as pages, and ranks them together with the quads of four lines by what
// lies inside and outside. Lengths are in pixels of the reduced picture.
#pragma once

#include "image/rectangles/outlines.hpp"

namespace ocellus::detail::quads {

struct Page {
    Rim rim;
    float score = 0;
    float confidence = 0;
    /// From 0 to 1: how much of the rim parts paper from something else.
    float separation = 0;
    /// Its corners come from an outline, and are not yet fitted at full resolution.
    bool is_traced = false;
    /// Of a quad of lines: no side runs on past a corner, so it is no part of a larger sheet.
    bool stands_alone = false;
};

/// The outlines, of kRays points each, that have four sides and look like a page.
std::vector<Page> traced_pages(const std::vector<TracedPoint>& outlines, const PaperMap& map,
                               float min_side);

/// Both kinds in one list, best first, without repeats and parts. `lined` is best first too.
std::vector<Page> rank_pages(std::vector<Page> lined, std::vector<Page> traced,
                             const PaperMap& map);

} // namespace ocellus::detail::quads
