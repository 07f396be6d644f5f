#include "self_test/rehearsals.hpp"

#include "self_test/scenes.hpp"

#include <ocellus/binding.hpp>
#include <ocellus/blender.hpp>
#include <ocellus/ocellus.hpp>
#include <ocellus/stitch.hpp>

namespace ocellus::self_test {
namespace {

/// Large enough for the stages that small inputs skip.
constexpr Trial kTrial{{640, 520}, 1};

/// The card in grey, in Python's order of colours, and in OpenCV's.
std::array<Picture, 3> cards(Queue& queue) {
    const HostImage<Rgb8> card = card_picture(kTrial);
    return {
        queue.upload(paint<std::uint8_t>(kTrial, [&](int x, int y, int) { return card(x, y).r; })),
        queue.upload(card),
        queue.upload({ChannelType::Uint8, ChannelOrder::Bgr}, card.data(), card.size())};
}

/// `inside` on the card, and 0 around it.
template <class T> Image<T> card_mask(Queue& queue, T inside) {
    return queue.upload(paint<T>(kTrial, [&](int x, int y, int) {
        return holds(card_in(kTrial.size), x, y) ? inside : T{};
    }));
}

template <class T> Volume<T> stripes(Queue& queue) {
    constexpr Size3 kSize{40, 40, 40};
    std::vector<T> voxels(kSize.voxels());
    for (std::size_t i = 0; i < voxels.size(); ++i) {
        voxels[i] = static_cast<T>(i / 1000 % 3);
    }
    return upload_volume(queue, voxels.data(), kSize);
}

void rehearse_distances(Queue& queue) {
    const auto mask = card_mask<std::uint8_t>(queue, 255);
    DistanceOptions options;
    distance_transform(queue, mask, options);
    batch_distance_transform(queue, {mask, mask});
    options.signed_distance = true;
    options.max_distance = 20;
    distance_transform(queue, mask, options);
    options = {};
    options.geometry.metric = DistanceMetric::Sphere;
    distance_transform(queue, mask, options);
    options = {};
    options.method = DistanceMethod::JumpFlooding;
    distance_transform(queue, mask, options);
    voronoi_labels(queue, card_mask<std::int32_t>(queue, 1));
}

/// What Python adds to a call: SciPy's types, and pictures with their channels first.
void rehearse_conversions(Queue& queue) {
    constexpr Size kSize{64, 64};
    const auto distances = queue.upload(std::vector<float>(kSize.area(), 1));
    const auto indices = queue.upload(std::vector<std::int32_t>(kSize.area()));
    for (const bool are_roots : {false, true}) {
        detail::widen_distances(queue, distances, are_roots);
    }
    detail::widen_integers(queue, indices, 0);
    detail::widen_neighbors(queue, distances, indices, 2, 0);
    detail::split_indices(queue, indices, kSize, 2);
    const auto planes = queue.upload(std::vector<std::uint8_t>(3 * kSize.area()));
    detail::switch_layout(queue, planes, {kSize.area(), 3, 1, true});
}

void rehearse_panoramas(Queue& queue) {
    const Size size = kTrial.size;
    const std::vector<Rect> boxes{{0, 0, size.width, size.height},
                                  {size.width / 2, 0, size.width, size.height}};
    const Size canvas{boxes[1].x + size.width, size.height};
    const auto pixels = paint<Rgba8>(kTrial, [](int, int, int noise) {
        return Rgba8{static_cast<std::uint8_t>(100 + noise % 9), 100, 100, 255};
    });
    for (const ChannelOrder order : {ChannelOrder::Rgba, ChannelOrder::Bgra}) {
        Picture layer = queue.upload({ChannelType::Uint8, order}, pixels.data(), size);
        for (const BlendMethod method : {BlendMethod::Feather, BlendMethod::Multiband}) {
            BlendOptions options;
            options.blend = method;
            options.gain = true;
            Blender(queue, {{layer}, {layer, boxes[1].x}}, canvas, options)
                .blend(queue, {layer, layer});
        }
        StitchOptions options;
        options.seam_pixels = 1 << 16; // as if the canvas were large
        const LayerLoader load = [&](std::size_t) { return layer; };
        stitch(queue, boxes, load, canvas, options);
    }
    const auto coverage = queue.upload(paint<std::uint32_t>(kTrial, [&](int x, int, int) {
        return (x < size.width * 2 / 3 ? 1U : 0U) | (x > size.width / 3 ? 2U : 0U);
    }));
    voronoi_mask(queue, coverage, {});
    feather_mask(queue, coverage, {});
}

} // namespace

void rehearse_superpixels(Queue& queue) {
    const auto depth = queue.upload(floor_depth(kTrial));
    const Intrinsics camera = level_camera(kTrial.size);
    const auto pictures = cards(queue);
    for (const Picture& picture : pictures) {
        superpixel_graph(queue, superpixels(queue, picture));
        superpixels(queue, picture, depth, camera);
        filter_depth(queue, picture, depth, camera);
        planes(queue, picture, depth, camera);
    }
    SuperpixelOptions options;
    options.refine = true;
    superpixels(queue, pictures[1], options);
    batch_superpixels(queue, {pictures[1], pictures[1]}, options);
    superpixels(queue, pictures[1], depth, camera, options);
    options = {};
    options.metric = SuperpixelMetric::Nasp;
    superpixels(queue, pictures[1], depth, camera, options);
    planes(queue, depth, camera);
    depth_to_meters(queue, depth, camera);
    depth_to_points(queue, depth, camera);
    depth_to_normals(queue, depth, camera);
    fit_range(queue, depth);
}

void rehearse_free_space(Queue& queue) {
    const auto depth = queue.upload(floor_depth(kTrial));
    const Intrinsics camera = level_camera(kTrial.size);
    const FreeSpaceOptions indoor = FreeSpaceOptions::indoor();
    choose_preset(queue, depth, camera);
    free_space(queue, depth, camera, FreeSpaceOptions::road());
    FreeSpaceOptions masked = indoor;
    const auto mask = card_mask<std::uint8_t>(queue, 255);
    masked.mask = mask;
    free_space(queue, depth, camera, masked);
    OccupancyMap map(queue, extent_covering({Pose{}}, indoor));
    map.integrate(queue, free_space(queue, depth, camera, indoor), {});
    map.states(queue);
    choose_preset(queue, queue.upload(floor_sweep(kTrial)).view());
}

void rehearse_polylines(Queue& queue) {
    for (const Picture& picture : cards(queue)) {
        segments(queue, polylines(queue, picture));
        for (const Quad& quad : rectangles(queue, picture)) {
            rectify(queue, picture, quad);
        }
        polylines(queue, trace_drawing(queue, binarize_drawing(queue, picture)));
    }
}

void rehearse_octree(Queue& queue) {
    const auto points = queue.upload(floor_sweep(kTrial));
    const Octree tree(queue, points);
    for (const int k : {1, 8, 16, 32, 64, 128}) {
        k_nearest(queue, tree, points, {k});
    }
    // Only many queries are put in order first.
    std::vector<Float3> many(std::size_t{1} << 18);
    std::minstd_rand random(kTrial.seed);
    const auto coordinate = [&] { return static_cast<float>(random() / 256 % 1000); };
    std::generate(many.begin(), many.end(), [&] {
        return Float3{coordinate(), coordinate(), coordinate()};
    });
    const auto dense = queue.upload(many);
    k_nearest(queue, Octree(queue, dense), dense);
    RadiusOptions within;
    within.radius = 0.1F;
    radius_search(queue, tree, points, within);
    CloudNormalOptions options;
    options.orient = Orient::Consistent;
    cloud_normals(queue, tree, options);
}

void rehearse_voronoi(Queue& queue) {
    rehearse_distances(queue);
    rehearse_conversions(queue);
    rehearse_panoramas(queue);
}

void rehearse_stereo(Queue& queue) {
    const Intrinsics camera = level_camera(kTrial.size);
    StereoRig rig{camera, camera};
    rig.translation = {-0.1, 0, 0};
    for (const Picture& picture : cards(queue)) {
        check_pair(queue, picture, picture);
        stereo(queue, picture, picture);
        stereo(queue, rectify_pair(queue, picture, picture, rectification_of(rig, kTrial.size)));
    }
}

void rehearse_volumes(Queue& queue) {
    const auto mask = stripes<std::uint8_t>(queue);
    volume_distances(queue, mask);
    VolumeDistanceOptions options;
    options.signed_distance = true;
    volume_distances(queue, mask, options);
    label_distances(queue, stripes<std::int32_t>(queue));
    supervoxels(queue, stripes<std::uint16_t>(queue));
    supervoxels(queue, stripes<std::int16_t>(queue));
    supervoxels(queue, stripes<float>(queue));
}

void rehearse_clouds(Queue& queue) {
    const std::vector<Float3> points = floor_sweep(kTrial);
    const Octree tree(queue, points);
    outliers(queue, tree);
    OutlierOptions sparse;
    sparse.radius = 0.1F;
    outliers(queue, tree, sparse);
    clusters(queue, tree, {0.1F});
    for (const auto method : {RegisterMethod::Gicp, RegisterMethod::Plane, RegisterMethod::Point}) {
        RegisterOptions options;
        options.method = method;
        register_clouds(queue, points, points, options);
    }
}

} // namespace ocellus::self_test
