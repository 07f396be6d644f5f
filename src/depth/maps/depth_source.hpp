// The host's side of cl/depth/maps/depth.h and cl/depth/maps/depth_tile.h.
#pragma once

#include "runtime/program.hpp"
#include <ocellus/depth.hpp>

namespace ocellus::detail {

#include "depth/maps/depth_format.h"

inline bool is_disparity(const DepthEncoding& encoding) {
    return encoding.kind == DepthEncoding::Kind::Disparity;
}

/// The three launch arguments, in this order, from which a kernel reads a depth map.
struct DepthSource {
    /// Throws InvalidArgument for invalid intrinsics. The ray table of a distorting lens is made on
    /// first use and stays with the queue.
    DepthSource(Queue& queue, const DepthView& depth, const Intrinsics& camera);

    DeviceRows pixels;
    Buffer<Float2> rays;
    DepthFormat format{};
};

/// A program of window operations on tiles of a depth map, in the queue's shape.
struct DepthTiles {
    static constexpr int kMaxRadius = 7;

    DepthTiles(Queue& queue, std::string_view path, Size size, Defines defines = {});

    Range tiles;
    Program program;
};

/// depth_to_normals with valid `options`, and in the same launch depth_to_points unless `points` is
/// a default view.
void write_cloud(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                 const DepthNormalOptions& options, const ImageView<Float3>& points,
                 const ImageView<Float3>& normals);

} // namespace ocellus::detail
