#include "image/distance/transform.hpp"
#include "primitives/batch.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/batch.hpp>

#include <cfloat>

namespace ocellus {

using detail::items;
using detail::reuse_or_allocate;

namespace {

detail::Surface checked_surface(Queue& queue, std::string_view operation, Size size,
                                const DistanceOptions& options) {
    detail::check_options(operation, options);
    const DistanceGeometry& geometry = options.geometry;
    detail::Surface surface(queue, operation, size, geometry);
    detail::require(!options.squared || (geometry.metric != DistanceMetric::Sphere &&
                                         geometry.spacing_x == geometry.spacing_y),
                    operation,
                    "squared distances need a flat or wrapping metric with equal spacings");
    return surface;
}

/// For a mask, or a stack of them, that is not empty.
void measure(Queue& queue, const detail::Surface& surface, const ImageView<std::uint8_t>& mask,
             const DistanceOptions& options, const ImageView<float>& distance,
             const ImageView<std::int32_t>& nearest, const ImageView<std::int64_t>& squared) {
    const auto measure_side = [&](bool interior) {
        detail::TransformTarget target{surface.whole_window(), distance, squared, nearest, {}};
        target.window.interior = interior ? 1 : 0;
        const auto sites = sites_of_mask(queue, surface, mask, options.invert != interior);
        transform(queue, surface, options.method, sites, target);
    };
    measure_side(false);
    if (options.signed_distance) {
        measure_side(true);
    }
    if (options.max_distance < FLT_MAX) {
        detail::Program(queue, "image/distance/cut.cl")
            .launch("cut_distances", items(mask.size()), mask.size(),
                    static_cast<float>(options.max_distance), distance, nearest, squared);
    }
}

} // namespace

Distances distance_transform(Queue& queue, const ImageView<std::uint8_t>& mask,
                             const DistanceOptions& options, Distances reuse) {
    const Size size = mask.size();
    const detail::Surface surface = checked_surface(queue, "distance_transform", size, options);
    reuse_or_allocate(queue, reuse.distance, size);
    reuse_or_allocate(queue, reuse.nearest, options.nearest ? size : Size{});
    reuse_or_allocate(queue, reuse.squared, options.squared ? size : Size{});
    if (!size.empty()) {
        measure(queue, surface, mask, options, reuse.distance, reuse.nearest, reuse.squared);
    }
    return reuse;
}

DistanceBatch batch_distance_transform(Queue& queue,
                                       const std::vector<ImageView<std::uint8_t>>& masks,
                                       const DistanceOptions& options, DistanceBatch reuse) {
    constexpr const char* kName = "batch_distance_transform";
    const std::vector<PictureView> pictures(masks.begin(), masks.end());
    detail::require_uniform(kName, "mask", pictures);
    const Size size = masks.empty() ? Size{} : masks[0].size();
    detail::Surface surface = checked_surface(queue, kName, size, options);
    const auto total = static_cast<int>(masks.size());
    reuse_or_allocate(queue, reuse.distance, size, total);
    reuse_or_allocate(queue, reuse.nearest, size, options.nearest ? total : 0);
    reuse_or_allocate(queue, reuse.squared, size, options.squared ? total : 0);
    const auto run_pass = [&](int first, std::size_t count) {
        const Picture stack = detail::stack_of(queue, pictures, first, count);
        surface.pictures = static_cast<int>(count);
        measure(queue, surface, {stack.memory(), stack.size(), stack.pitch(), stack.offset()},
                options, detail::slices_of(reuse.distance, first, count),
                detail::slices_of(reuse.nearest, first, count),
                detail::slices_of(reuse.squared, first, count));
    };
    const bool is_exact = options.method == DistanceMethod::Exact;
    detail::in_parts(size.empty() ? 0 : masks.size(),
                     is_exact ? detail::pictures_per_pass(size) : 1, run_pass);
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
              {surface.whole_window(), distance, {}, nearest, {}});
    program.launch("look_up_labels", items(size), labels, size, options.unlabeled, nearest, reuse);
    return reuse;
}

} // namespace ocellus
