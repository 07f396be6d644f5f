#include "depth/maps/depth_source.hpp"
#include "image/superpixels/stages.hpp"
#include "primitives/range.hpp"

namespace ocellus {
namespace {

using namespace detail::clustering;

/// Writes the labels.
Regions segment(Queue& queue, const Inputs& inputs, const SuperpixelOptions& options,
                const ImageView<std::int32_t>& labels) {
    const bool has_gaps =
        !options.mask.empty() || (inputs.has_depth() && options.skip_missing_depth);
    PackedPixels features = pack_features(queue, inputs, options);
    const double share = has_gaps && options.count > 0 ? included_share(queue, features) : 1;
    const Grid grid = make_grid(inputs.size(), options, share);
    const Clusters clusters = cluster(queue, inputs, features, grid, options, labels);
    if (!options.refine) {
        features = {}; // makes room for the runs
    }
    const Regions regions = connect(queue, clusters, has_gaps, labels);
    if (options.refine) {
        refine(queue, features, refinement_weights(grid, options, inputs.has_depth()), labels,
               regions);
    }
    return regions;
}

Superpixels compute(Queue& queue, const Inputs& inputs, const SuperpixelOptions& options,
                    Superpixels result) {
    detail::reuse_or_allocate(queue, result.labels, inputs.picture.size());
    detail::release_unless_shared(result.regions);
    detail::release_unless_shared(result.surfaces);
    if (inputs.picture.empty()) {
        return {result.labels, {}, {}};
    }
    const Records records = run_stages(queue, inputs, options, result.labels);
    const std::size_t count = records.counts[0];
    detail::deliver(queue, records.regions.first(count), result.regions);
    detail::deliver(queue, records.surfaces.first(inputs.has_depth() ? count : 0), result.surfaces);
    return result;
}

} // namespace

Records detail::clustering::run_stages(Queue& queue, Inputs inputs,
                                       const SuperpixelOptions& options,
                                       const ImageView<std::int32_t>& labels) {
    const Picture in_range = fitted(queue, inputs.picture, inputs.pictures);
    inputs.picture = in_range;
    return measure(queue, inputs, options.update, segment(queue, inputs, options, labels), labels);
}

Superpixels superpixels(Queue& queue, const PictureView& picture, const SuperpixelOptions& options,
                        Superpixels reuse) {
    check_request(options, picture.size(), false);
    return compute(queue, {picture, {}, {}}, options, std::move(reuse));
}

Superpixels superpixels(Queue& queue, const PictureView& picture, const DepthView& depth,
                        const Intrinsics& camera, const SuperpixelOptions& options,
                        Superpixels reuse) {
    check_request(options, picture.size(), true);
    detail::require_same_size(kOperation, "picture", picture.size(), "depth", depth.size());
    const Image<Float3> points = queue.image<Float3>(depth.size());
    const Image<Float3> normals = queue.image<Float3>(depth.size());
    detail::write_cloud(queue, depth, camera, {}, points, normals);
    return compute(queue, {picture, points, normals}, options, std::move(reuse));
}

Superpixels superpixels(Queue& queue, const PictureView& picture, const ImageView<Float3>& points,
                        const ImageView<Float3>& normals, const SuperpixelOptions& options,
                        Superpixels reuse) {
    check_request(options, picture.size(), true);
    detail::require_same_size(kOperation, "picture", picture.size(), "points", points.size());
    detail::require_same_size(kOperation, "picture", picture.size(), "normals", normals.size());
    return compute(queue, {picture, points, normals}, options, std::move(reuse));
}

} // namespace ocellus
