#pragma once

// Shorthands for the tests of edges, polylines and segments.

#include "scenes/image_checks.hpp"
#include "scenes/polygons.hpp"
#include "support/device.hpp"

namespace ocellus::test {

constexpr Rgb8 kPaper{200, 190, 170};
constexpr Rgb8 kInk{60, 90, 110};

inline Polygon box(float left, float top, float right, float bottom) {
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

inline HostImage<Rgb8> picture_of(Size size, const Polygon& polygon, Rgb8 ink = kInk,
                                  Rgb8 paper = kPaper) {
    HostImage<Rgb8> picture(size, paper);
    paint_polygon(picture, polygon, ink);
    return picture;
}

template <class Pixel>
HostPolylines polylines_of(const HostImage<Pixel>& picture, const PolylineOptions& options = {}) {
    return {queue(), polylines(queue(), queue().upload(picture), options)};
}

inline double length(const Segment& segment) {
    return std::hypot(segment.x2 - segment.x1, segment.y2 - segment.y1);
}

/// The greatest distance from one of `corners` to the nearest of `vertices`.
inline double worst_corner(const Polygon& corners, const Polygon& vertices) {
    double worst = 0;
    for (const Float2 corner : corners) {
        double nearest = HUGE_VAL;
        for (const Float2 vertex : vertices) {
            nearest =
                std::min<double>(nearest, std::hypot(vertex.x - corner.x, vertex.y - corner.y));
        }
        worst = std::max(worst, nearest);
    }
    return worst;
}

template <class T> bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(static_cast<const void*>(a.data()),
                                                             b.data(), a.size() * sizeof(T)) == 0);
}

inline bool same_bits(const HostPolylines& a, const HostPolylines& b) {
    return same_bits(a.points, b.points) && same_bits(a.chains, b.chains) &&
           same_bits(a.vertices, b.vertices) && same_bits(a.paths, b.paths) &&
           same_bits(a.vertex_points, b.vertex_points);
}

} // namespace ocellus::test
