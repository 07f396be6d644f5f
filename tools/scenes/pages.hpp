#pragma once

// Photographs of pages as people take them: bent, torn, held, in shadow, and cut off by the frame.

#include "scenes/polygons.hpp"
#include "scenes/sheets.hpp"

namespace ocellus::scenes {

enum class Mishap { None, Fold, Curl, Tear, Shadow, Fingers, WhiteDesk, CutOff, Grid };

struct PagePhoto {
    HostImage<Rgb8> picture;
    Intrinsics camera;
    /// Of what is visible; with Mishap::Grid, those of a printed grid that fills most of the view.
    Corners corners{};
    /// Points along the edge of the whole page.
    Polygon edge;
    /// Of the page when it lies flat.
    double aspect_ratio = 1;
};

/// A printed page on a cluttered desk, with noise. Its first line of print is at 12% of its height,
/// within margins of 12% of its width. Mishap::CutOff leaves its bottom outside the picture.
PagePhoto photograph_page(std::uint64_t seed, Mishap mishap, Size size = {640, 640});

} // namespace ocellus::scenes
