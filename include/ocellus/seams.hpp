#pragma once

#include <ocellus/distance.hpp>

#include <optional>
#include <vector>

namespace ocellus {

/// One warped picture of a panorama.
struct PanoramaLayer {
    /// RGBA or BGRA pixels, or a grey mask. It covers where the alpha or the grey is at least half.
    PictureView picture;
    /// The place of its top-left pixel. The layer lies within the canvas, except that it may run
    /// over the right edge of one that goes all the way round.
    int x = 0;
    int y = 0;
};

struct SeamOptions {
    DistanceGeometry geometry;
    /// Content reads the layers' colours; the other two read only what they cover.
    DistanceMethod method = DistanceMethod::Exact;
    /// From 0, a hard seam, to 100, a transition across the whole overlap. That would bring back
    /// the ghosts that content seams avoid, so there 100 is 16 pixels to either side.
    double feather = 100;
    /// The number that stands for a weight of one, from 1 to 65535.
    int weight_total = 65535;
};
OCELLUS_API OptionTable option_table(SeamOptions& options);

/// The owner of a pixel that no layer covers. It is also the most layers that a panorama can have.
constexpr std::uint16_t kNoOwner = 65535;

struct Seams {
    /// For each pixel of the canvas, the covering layer in which it lies deepest. Depth is the
    /// distance to the nearest pixel that the layer lacks and another has. Ties go to the layer
    /// that covers more pixels, then to the earlier one. Content seams start from these owners.
    Image<std::uint16_t> owners;
    /// For each layer, an image of that layer's size. A weight is zero where its layer does not
    /// cover, and those of a covered pixel add up to exactly SeamOptions::weight_total.
    std::vector<Image<std::uint16_t>> weights;
};

/// Shares out a canvas among overlapping layers, whose order matters only at exact ties. Does not
/// wait for its result, though on a CPU its small transfers wait for the queue's earlier work.
OCELLUS_API Seams find_seams(Queue& queue, const std::vector<PanoramaLayer>& layers, Size canvas,
                             const SeamOptions& options = {}, Seams reuse = {});

// The rest works on two groups of layers in a coverage image, whose bit i is set where layer i
// covers. A group's sites are the pixels that it covers and the other does not. None of it waits.

/// The layers of each group, as bits. The two share no layer.
struct LayerGroups {
    std::uint32_t from = 1;
    std::uint32_t to = 2;
};

struct VoronoiMaskOptions {
    DistanceGeometry geometry;
    DistanceMethod method = DistanceMethod::Exact;
    /// Also give 0 wherever `from` does not cover.
    bool clip = false;
};
OCELLUS_API OptionTable option_table(VoronoiMaskOptions& options);

/// 255 where the nearest site belongs to `from`, else 0. Ties go to the site that comes first in
/// reading order.
OCELLUS_API Image<std::uint8_t> voronoi_mask(Queue& queue, const ImageView<std::uint32_t>& coverage,
                                             LayerGroups groups,
                                             const VoronoiMaskOptions& options = {},
                                             Image<std::uint8_t> reuse = {});

struct FeatherOptions {
    DistanceGeometry geometry;
    DistanceMethod method = DistanceMethod::Exact;
    /// From 0 to 100. With s = feather / 100, the width is s^2 times the canvas's greatest distance
    /// (pi, or its diagonal) and the power is 5 - 3 s.
    double feather = 100;
    /// Replaces that width, in the metric's unit. It may be infinite.
    std::optional<double> width;
    /// Replaces that power, from 1/64 to 64.
    std::optional<double> power;
};
OCELLUS_API OptionTable option_table(FeatherOptions& options);

/// The weight of `from` against `to` in 0..255, as find_seams gives it for two layers.
OCELLUS_API Image<std::uint8_t> feather_mask(Queue& queue, const ImageView<std::uint32_t>& coverage,
                                             LayerGroups groups, const FeatherOptions& options = {},
                                             Image<std::uint8_t> reuse = {});

/// round(255 * min(d / width, 1)^power), where d is the distance to the nearest site of `from`.
/// `to` may be empty. With no site it is 255.
OCELLUS_API Image<std::uint8_t>
distance_ramp(Queue& queue, const ImageView<std::uint32_t>& coverage, LayerGroups groups,
              const FeatherOptions& options = {}, Image<std::uint8_t> reuse = {});

} // namespace ocellus
