#pragma once

// Brute-force statements of what superpixel labels promise, and a picture with known regions.

#include <ocellus/superpixels.hpp>

#include <string>
#include <vector>

namespace ocellus::scenes {

using Labels = HostImage<std::int32_t>;

/// Calls `visit(x, y)` for those of the pixel's four neighbours that lie within `size`.
template <class Visit> void for_each_side(Size size, int x, int y, const Visit& visit) {
    for (const auto& [dx, dy] : {std::pair{-1, 0}, {0, -1}, {1, 0}, {0, 1}}) {
        if (x + dx >= 0 && x + dx < size.width && y + dy >= 0 && y + dy < size.height) {
            visit(x + dx, y + dy);
        }
    }
}

/// The 4-connected regions of equal labels, by flood fill, numbered in raster order. Negative
/// labels are in none, and get -1.
struct Pieces {
    Labels of_pixel;
    std::vector<int> first_pixels; ///< y * width + x
    std::vector<int> sizes;
};
Pieces flood_pieces(const Labels& labels);

/// What is wrong, unless the labels are -1 or 0 to `count` - 1, each of those one region.
std::string label_fault(const Labels& labels, int count);

/// The share of the pixels that lie outside the true region in which most of their label does.
double leak_share(const Labels& labels, const Labels& truth);

/// Irregular tiles about `tile` pixels across, of random colours, with Gaussian noise.
struct Mosaic {
    HostImage<Rgb8> color;
    Labels truth;
};
Mosaic make_mosaic(Size size, int tile, double noise_levels, unsigned seed);

} // namespace ocellus::scenes
