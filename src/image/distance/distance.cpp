#include "image/distance/transform.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/distance.hpp>

#include <cfloat>

namespace ocellus {

using detail::items;
using detail::reuse_or_allocate;

Distances distance_transform(Queue& queue, const ImageView<std::uint8_t>& mask,
                             const DistanceOptions& options, Distances reuse) {
    constexpr const char* kName = "distance_transform";
    detail::check_options(kName, options);
    const DistanceGeometry& geometry = options.geometry;
    const Size size = mask.size();
    const detail::Surface surface(queue, kName, size, geometry);
    detail::require(!options.squared || (geometry.metric != DistanceMetric::Sphere &&
                                         geometry.spacing_x == geometry.spacing_y),
                    kName, "squared distances need a flat or wrapping metric with equal spacings");

    reuse_or_allocate(queue, reuse.distance, size);
    reuse_or_allocate(queue, reuse.nearest, options.nearest ? size : Size{});
    reuse_or_allocate(queue, reuse.squared, options.squared ? size : Size{});
    if (size.empty()) {
        return reuse;
    }
    const auto measure = [&](bool interior) {
        const detail::TransformTarget target{{0, 0, size.width, size.height, interior ? 1 : 0},
                                             reuse.distance,
                                             reuse.squared,
                                             reuse.nearest,
                                             {}};
        const auto sites = sites_of_mask(queue, surface, mask, options.invert != interior);
        transform(queue, surface, options.method, sites, target);
    };
    measure(false);
    if (options.signed_distance) {
        measure(true);
    }
    if (options.max_distance < FLT_MAX) {
        detail::Program(queue, "image/distance/cut.cl")
            .launch("cut_distances", items(size), size, static_cast<float>(options.max_distance),
                    reuse.distance, reuse.nearest, reuse.squared);
    }
    return reuse;
}

Image<std::int32_t> voronoi_labels(Queue& queue, const ImageView<std::int32_t>& labels,
                                   const VoronoiOptions& options, Image<std::int32_t> reuse) {
    constexpr const char* kName = "voronoi_labels";
    detail::check_options(kName, options);
    const Size size = labels.size();
    const detail::Surface surface(queue, kName, size, options.geometry);
    reuse_or_allocate(queue, reuse, size);
    if (size.empty()) {
        return reuse;
    }
    const detail::Program program(queue, "image/distance/labels.cl");
    const auto mask = queue.image<std::uint8_t>(size);
    program.launch("mark_unlabeled", items(size), labels, size, options.unlabeled, mask);
    const auto distance = queue.image<float>(size);
    const auto nearest = queue.image<std::int32_t>(size);
    transform(queue, surface, options.method, sites_of_mask(queue, surface, mask),
              {{0, 0, size.width, size.height, 0}, distance, {}, nearest, {}});
    program.launch("look_up_labels", items(size), labels, size, options.unlabeled, nearest, reuse);
    return reuse;
}

} // namespace ocellus
