#pragma once

// Pictures whose outlines are known, and the check that polylines keep their promise.

#include "scenes/random.hpp"

#include <ocellus/polylines.hpp>

#include <vector>

namespace ocellus::scenes {

using Polygon = std::vector<Float2>;

/// `corners` corners around `center`, none sharper than 55 degrees or flatter than 155, and about
/// a third of them reflex when there are more than five.
Polygon random_polygon(Random& random, Float2 center, double radius, int corners);

/// Paints with exact anti-aliasing along the rows and sixteen steps down them.
void paint_polygon(const HostView<Rgb8>& picture, const Polygon& polygon, Rgb8 color);

/// Adds Gaussian noise to each channel.
void add_noise(const HostView<Rgb8>& picture, Random& random, double sigma);

/// Every channel of every pixel uniformly random.
HostImage<Rgb8> noise_picture(Random& random, Size size);

/// A dark band that winds out from the centre as far as the picture allows, stretched to its shape,
/// with `pitch` pixels from turn to turn along the shorter side. Its outline is one closed curve.
HostImage<Rgb8> spiral_picture(Size size, double pitch);

/// A Polylines result on the host.
struct HostPolylines {
    HostPolylines(Queue& queue, const Polylines& result);

    Polygon polyline(std::size_t index) const;

    /// The greatest distance from a chain's point to the side that owns it. Throws if the lists do
    /// not fit together so that every point has one owner.
    double worst_deviation() const;

    std::vector<EdgePoint> points;
    std::vector<Path> chains;
    std::vector<Float2> vertices;
    std::vector<Path> paths;
    std::vector<std::int32_t> vertex_points;
};

double distance_to_side(Float2 point, Float2 from, Float2 to);

} // namespace ocellus::scenes
