#pragma once

// Pictures from a formula, from another picture, and from the data sets.

#include "scenes/image_checks.hpp"
#include "support/device.hpp"

#include <ocellus/io/array.hpp>

#include <algorithm>

namespace ocellus::test {

/// Calls `pixel_at(x, y)` row by row.
template <class Pixel, class Make> HostImage<Pixel> drawn(Size size, const Make& pixel_at) {
    HostImage<Pixel> image(size);
    scenes::for_each_pixel(size,
                           [&](int x, int y) { image(x, y) = static_cast<Pixel>(pixel_at(x, y)); });
    return image;
}

template <class Pixel, class From, class Convert>
HostImage<Pixel> converted(const HostImage<From>& picture, const Convert& convert) {
    return drawn<Pixel>(picture.size(), [&](int x, int y) { return convert(picture(x, y)); });
}

/// ETH3D's laser-scanned disparity of a playground, infinite in its holes. For [data] tests.
inline HostImage<float> playground_disparity() {
    const io::Array file = io::read_netpbm(data_path("formats/pfm/playground/disp0.pfm"));
    HostImage<float> map({static_cast<int>(file.shape.at(1)), static_cast<int>(file.shape.at(0))});
    std::copy_n(file.data<float>(), map.size().area(), map.begin());
    return map;
}

} // namespace ocellus::test
