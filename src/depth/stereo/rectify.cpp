// Resamples a raw pair. The host works out where a lattice of rectified pixels lies in the raw
// pictures, once for each rectification, and the device interpolates between those nodes.

#include "depth/stereo/stages.hpp"
#include "geometry/camera.hpp"
#include "geometry/pose.hpp"
#include "primitives/pictures.hpp"

#include <limits>

namespace ocellus {
namespace detail {
namespace {

Size lattice_size(Size size) {
    return {size.width / kNodeSpacing + 2, size.height / kNodeSpacing + 2};
}

/// Where the raw picture shows a rectified pixel; NaN behind the raw camera.
Float2 raw_place(const Rectification::Side& side, const Intrinsics& rectified, int u, int v) {
    const double x = (u - rectified.cx) / rectified.fx;
    const double y = (v - rectified.cy) / rectified.fy;
    const auto turned_back = [&](std::size_t axis) {
        return side.rotation[axis] * x + side.rotation[3 + axis] * y + side.rotation[6 + axis];
    };
    if (turned_back(2) <= 0 && side.raw.distortion.model != LensModel::Fisheye) {
        return {std::numeric_limits<float>::quiet_NaN(), 0};
    }
    const auto [column, row] = project(side.raw, turned_back(0), turned_back(1), turned_back(2));
    return {static_cast<float>(column), static_cast<float>(row)};
}

Buffer<Float2> lattice(Queue& queue, const Rectification::Side& side, const Intrinsics& rectified,
                       Size size) {
    std::string key = "rectify_pair" + camera_key(side.raw, size) + camera_key(rectified, size);
    key.append(reinterpret_cast<const char*>(side.rotation.data()), sizeof(side.rotation));
    return table(queue, key, [&] {
        const Size nodes = lattice_size(size);
        std::vector<Float2> places;
        places.reserve(nodes.area());
        for (int row = 0; row < nodes.height; ++row) {
            for (int column = 0; column < nodes.width; ++column) {
                places.push_back(
                    raw_place(side, rectified, column * kNodeSpacing, row * kNodeSpacing));
            }
        }
        return places;
    });
}

Buffer<Float2> left_lattice(Queue& queue, const Rectification& rectification) {
    return lattice(queue, rectification.left, rectification.camera.left, rectification.size);
}

Buffer<Float2> right_lattice(Queue& queue, const Rectification& rectification) {
    Intrinsics rectified = rectification.camera.left;
    rectified.cx += rectification.camera.disparity_offset;
    return lattice(queue, rectification.right, rectified, rectification.size);
}

Program program_for(Queue& queue, const PictureView& picture) {
    return {queue, "depth/stereo/rectify.cl", picture_defines(picture.format())};
}

void resample(Queue& queue, const PictureView& raw, const Buffer<Float2>& nodes, Size size,
              Picture& rectified) {
    reuse_or_allocate(queue, rectified, raw.format(), size);
    program_for(queue, raw)
        .launch("resample_raw", items(size), raw, raw.size(), nodes, lattice_size(size).width,
                rectified, size);
}

void check_rectification(const Rectification& rectification) {
    for (const Rectification::Side& side : {rectification.left, rectification.right}) {
        validate(side.raw);
        require_rotation("rectify_pair", side.rotation);
    }
    validate(rectification.camera.left);
    require(!is_distorted(rectification.camera.left), "rectify_pair",
            "the rectified camera must have no distortion");
    checked_area(rectification.size);
    check_pair_sizes("rectify_pair", rectification.size, rectification.size);
}

} // namespace
} // namespace detail

RectifiedPair rectify_pair(Queue& queue, const PictureView& left, const PictureView& right,
                           const Rectification& rectification, RectifiedPair reuse) {
    detail::check_pair_sizes("rectify_pair", left.size(), right.size());
    detail::check_rectification(rectification);
    detail::resample(queue, left, detail::left_lattice(queue, rectification), rectification.size,
                     reuse.left);
    detail::resample(queue, right, detail::right_lattice(queue, rectification), rectification.size,
                     reuse.right);
    reuse.rectification = rectification;
    reuse.raw_size = left.size();
    return reuse;
}

Image<float> stereo(Queue& queue, const RectifiedPair& pair, const StereoOptions& options,
                    Image<float> reuse) {
    const Size size = pair.rectification.size;
    detail::require_same_size("stereo", "the pair", pair.left.size(), "its rectification", size);
    reuse = stereo(queue, pair.left, pair.right, options, std::move(reuse));
    if (!size.empty()) {
        detail::program_for(queue, pair.left)
            .launch("clear_unseen", detail::items(size), pair.raw_size,
                    detail::left_lattice(queue, pair.rectification),
                    detail::right_lattice(queue, pair.rectification),
                    detail::lattice_size(size).width, reuse, size);
    }
    return reuse;
}

} // namespace ocellus
