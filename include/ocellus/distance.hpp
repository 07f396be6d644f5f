#pragma once

#include <ocellus/option_table.hpp>
#include <ocellus/queue.hpp>

#include <cstdint>
#include <limits>

namespace ocellus {

enum class DistanceMetric {
    Flat,   ///< Euclidean, in units of the pixel spacing.
    Wrap,   ///< As Flat, with the left edge joined to the right.
    Sphere, ///< Along great circles of an equirectangular canvas, in radians.
};

/// The surface that an image's pixels lie on. It has at most 2^24 columns and 2^20 rows.
struct DistanceGeometry {
    DistanceMetric metric = DistanceMetric::Flat;
    /// Flat and Wrap: the distance between the centres of neighbouring columns, and of rows.
    double spacing_x = 1;
    double spacing_y = 1;
    /// Sphere: the whole canvas of 360 by 180 degrees, when the image is a region of it. Row y of
    /// the canvas lies at latitude (y + 0.5 - height / 2) * pi / height.
    Size canvas;
    /// Sphere: the row of the canvas where the region starts. Its column changes no distance.
    int first_row = 0;
};

enum class DistanceMethod {
    Exact,
    /// Slower, and now and then it finds a site that is not the nearest. For comparisons.
    JumpFlooding,
    /// Only for SeamOptions: the exact seams are then moved to where the layers agree.
    Content,
};

struct DistanceOptions {
    DistanceGeometry geometry;
    DistanceMethod method = DistanceMethod::Exact;
    /// The sites are the pixels that are not zero.
    bool invert = false;
    /// A site is measured to the nearest pixel that is no site, and its distance is negative.
    bool signed_distance = false;
    /// Also fill Distances::nearest.
    bool nearest = false;
    /// Also fill Distances::squared. It needs a flat or wrapping metric with equal spacings.
    bool squared = false;
    /// Longer distances are cut to this, and have no nearest site and no square.
    double max_distance = std::numeric_limits<double>::infinity();
};
OCELLUS_API OptionTable option_table(DistanceOptions& options);

struct Distances {
    /// Infinite if there is no site. With a spacing of 1 it is the true distance, correctly
    /// rounded.
    Image<float> distance;
    /// The site as y * width + x, or -1. Among equally near sites it is the lowest.
    Image<std::int32_t> nearest;
    /// The squared distance in pixels, or -1 if there is no site. It has no other sign.
    Image<std::int64_t> squared;
};

/// The distance from each pixel to the nearest site. The sites are the zero pixels of `mask`, as
/// in SciPy and OpenCV. An empty mask gives empty images. Does not wait.
OCELLUS_API Distances distance_transform(Queue& queue, const ImageView<std::uint8_t>& mask,
                                         const DistanceOptions& options = {}, Distances reuse = {});

struct VoronoiOptions {
    DistanceGeometry geometry;
    DistanceMethod method = DistanceMethod::Exact;
    /// The label of the pixels that are no sites.
    std::int32_t unlabeled = 0;
};
OCELLUS_API OptionTable option_table(VoronoiOptions& options);

/// Gives each pixel the label of the nearest labelled pixel; among equally near ones, of the first
/// in reading order. With no labelled pixel, all stay unlabelled. Does not wait.
OCELLUS_API Image<std::int32_t> voronoi_labels(Queue& queue, const ImageView<std::int32_t>& labels,
                                               const VoronoiOptions& options = {},
                                               Image<std::int32_t> reuse = {});

} // namespace ocellus
