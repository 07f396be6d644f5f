#pragma once

// What the octree's sources share.

#include "octree/layout.h"
#include "runtime/operation.hpp"

#include <ocellus/octree.hpp>

namespace ocellus::detail {

struct OctreeBody {
    Context context;
    std::array<double, 3> origin{};
    std::uint32_t size = 0;
    std::uint32_t finite_size = 0;
    Buffer<float> planes{}; ///< x, y, z and the caller's index, in Morton order.
    std::uint32_t plane_size = 0;
    Buffer<OctreeNode> nodes{};
    std::int32_t root = 0;
    Buffer<OctreeBounds> bounds{};
    /// How many bits of Morton code tell one leaf from the next, on average.
    int leaf_depth = 0;
};

/// A PointsView as the three arguments of a kernel's POINTS parameter.
struct PointSource {
    explicit PointSource(const PointsView& view);

    DeviceRows rows;
    BufferView<std::int32_t> selection;
    OctreePointLayout layout;
};

/// Waits, because the size of the tree depends on the points.
OctreeBody build_octree(Queue& queue, const PointsView& points);

/// The points' Morton codes in the tree's outermost grid.
Buffer<std::uint32_t> morton_codes(Queue& queue, const OctreeBody& tree, const PointSource& points);

/// Refuses a tree that was built in another context than the queue's.
void require_same_context(std::string_view operation, const Queue& queue, const Octree& tree);

} // namespace ocellus::detail
