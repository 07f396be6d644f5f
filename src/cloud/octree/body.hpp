#pragma once

// What the octree's sources share.

#include "cloud/octree/layout.h"
#include "runtime/operation.hpp"

#include <ocellus/octree.hpp>

#include <algorithm>

namespace ocellus::detail {

/// The most work in one launch of a search on a GPU: about 100 ms on a small one, well within a
/// display watchdog's patience. A step tests a node's boxes or a block of points. Numbers of
/// queries and entries are for each compute unit.
struct SearchLimits {
    std::uint32_t first_queries = 8192;
    std::int32_t first_steps = 1024;
    /// For the queries that need more than `first_steps`.
    std::uint32_t later_queries = 512;
    std::int32_t later_steps = 16384;
    /// So many of them get `later_steps` in their first launch already.
    std::uint32_t extended_queries = 16;
    std::uint32_t sorted_entries = 1U << 20;
    /// The longest row that one work-group sorts.
    std::uint32_t group_row = 1U << 16;
    /// A GPU serves this many at once, in less time than it takes to sort them.
    std::uint32_t unsorted_queries = 1024;
    /// One work-item fits each normal, so on every device it reads only this many, the nearest.
    std::int32_t plane_points = 1 << 18;
};

inline std::uint32_t per_launch(const Queue& queue, std::uint32_t per_unit) {
    const auto units = static_cast<std::size_t>(tuning(queue).compute_units);
    return static_cast<std::uint32_t>(std::min(per_unit * units, kMaxPoints));
}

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
    /// The grids ran out, so leaves may be of any length.
    bool crowded = false;
    SearchLimits limits{};
};

/// The groups that each add up terms over one share of `count` points.
inline Range summing_groups(const Queue& queue, std::size_t count) {
    const auto share = static_cast<std::size_t>(tuned(queue, tuning_table::kPointsPerSum));
    return groups(ceil_div(count, share));
}

/// A PointsView as the three arguments of a kernel's POINTS parameter.
struct PointSource {
    explicit PointSource(const PointsView& view);

    DeviceRows rows;
    BufferView<std::int32_t> selection;
    OctreePointLayout layout;
};

/// Waits, because the size of the tree depends on the points.
OctreeBody build_octree(Queue& queue, const PointsView& points);

/// The box around the finite points. Does not wait.
Buffer<OctreeBounds> bound_points(Queue& queue, const PointSource& points);

struct PointBounds {
    std::array<double, 3> low;
    std::array<double, 3> high;
    std::uint32_t finite_size;
};

/// Waits.
PointBounds read_bounds(Queue& queue, const Buffer<OctreeBounds>& bounds);

/// The tree's finite points in its own order, in which a point's number is its "place".
Buffer<Float3> points_by_place(Queue& queue, const OctreeBody& tree);

/// Launches a kernel whose work-items each walk the tree, with the tree, the first of `count`
/// walks and the end of them as its leading arguments.
template <class... Rest>
void launch_walks(Queue& queue, const Program& program, std::string_view kernel,
                  const OctreeBody& tree, std::size_t count, const Rest&... rest) {
    const std::size_t most = on_cpu(queue) ? count : per_launch(queue, tree.limits.first_queries);
    in_parts(count, most, [&](int first, std::size_t part) {
        program.launch(kernel, items(part), tree.planes, tree.plane_size, tree.nodes, tree.root,
                       first, first + static_cast<int>(part), rest...);
    });
}

/// The points' Morton codes in the tree's outermost grid.
Buffer<std::uint32_t> morton_codes(Queue& queue, const OctreeBody& tree, const PointSource& points);

/// Refuses a tree that was built in another context than the queue's.
void require_same_context(std::string_view operation, const Queue& queue, const Octree& tree);

} // namespace ocellus::detail
