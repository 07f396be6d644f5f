#pragma once

#include <ocellus/host_image.hpp>

#include <cstring>

namespace ocellus::scenes {

/// Unlike ==, this holds for NaN, and tells 0 from -0.
template <class T> bool same_bits(const HostImage<T>& a, const HostImage<T>& b) {
    return a.size() == b.size() && std::memcmp(static_cast<const void*>(a.data()), b.data(),
                                               a.size().area() * sizeof(T)) == 0;
}

/// Calls `visit(x, y)` for each pixel, row by row.
template <class Visit> void for_each_pixel(Size size, const Visit& visit) {
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            visit(x, y);
        }
    }
}

} // namespace ocellus::scenes
