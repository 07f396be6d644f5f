#pragma once

// Masks for distance transforms, and their true distances. A mask is 0 at a site.

#include <ocellus/distance.hpp>

#include <vector>

namespace ocellus::scenes {

using Mask = HostImage<std::uint8_t>;

struct Pixel {
    int x = 0;
    int y = 0;
};

Mask random_sites(Size size, double density, std::uint64_t seed);
Mask mask_of(Size size, const std::vector<Pixel>& sites);
Mask diagonal_sites(Size size);
/// A thin circle that nearly fills the image.
Mask circle_sites(Size size);
/// The sites are the background around smooth shapes of about `scale` pixels.
Mask blob_sites(Size size, double scale, std::uint64_t seed);

/// The distance between two pixels of an image of `size`, in double precision.
double true_distance(const DistanceGeometry& geometry, Size size, Pixel a, Pixel b);

struct NearestSite {
    double distance; ///< Infinite if there is none.
    int index;       ///< y * width + x, the lowest of equals; or -1.
};

/// Finds the nearest site by trying them all.
class BruteForce {
public:
    BruteForce(const Mask& mask, const DistanceGeometry& geometry);
    NearestSite operator()(int x, int y) const;

private:
    Size size_;
    DistanceGeometry geometry_;
    std::vector<Pixel> sites_;
    /// On the sphere: three numbers for each site.
    std::vector<double> unit_vectors_;
};

/// The flat squared distance of every pixel in linear time (Meijster, Roerdink and Hesselink,
/// 2000), for images too large for BruteForce. The mask has at least one site.
HostImage<std::int64_t> squared_distances(const Mask& mask);

} // namespace ocellus::scenes
