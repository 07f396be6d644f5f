// Launches the build that cl/cloud/octree/build.cl describes.
#include "cloud/octree/body.hpp"
#include "geometry/interval.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::detail {
namespace {

using std::int32_t;
using std::uint32_t;
using std::uint8_t;

constexpr std::string_view kProgram = "cloud/octree/build.cl";

/// Each group of the program loops over one share of a list.
uint32_t share_count(const Queue& queue, std::size_t count) {
    const std::size_t least_share = tuned(queue, tuning_table::kLeastPointsPerShare);
    const std::size_t most = tuned_for_all_units(queue, tuning_table::kSharesPerUnit);
    return static_cast<uint32_t>(std::clamp<std::size_t>(ceil_div(count, least_share), 1, most));
}

/// The first `count` points of the tree's order: each at the caller's index, or else at its place.
Buffer<Float3> restore_points(Queue& queue, const OctreeBody& tree, uint32_t count, bool by_index) {
    auto points = queue.buffer<Float3>(count);
    if (count > 0) {
        Program(queue, kProgram)
            .launch("restore_points", groups(share_count(queue, count)), tree.planes,
                    tree.plane_size, count, by_index, points);
    }
    return points;
}

// The leaves and nodes that have no parent yet, with the depth of the gap before each.
struct Level {
    Level(Queue& queue, uint32_t capacity)
        : children(queue.buffer<OctreeChild>(capacity)), gaps(queue.buffer<uint8_t>(capacity)) {}

    Buffer<OctreeChild> children;
    Buffer<uint8_t> gaps;
};

class Builder {
public:
    Builder(Queue& queue, const PointsView& points)
        : queue_(queue), program_(queue, kProgram), points_(points), tree_{queue.context()} {
        tree_.size = points_.layout.count;
    }

    OctreeBody build() {
        if (tree_.size == 0) {
            return tree_;
        }
        sort_points();
        for (int grid = 1; find_leaves(); ++grid) {
            const Level leaves = bound_leaves();
            const Buffer<OctreeNode> nodes = merge_levels(leaves);
            tally_ = read_value(queue_, device_tally_);
            if (tally_.crowded_points == 0 || grid == kOctreeMaxGrids) {
                keep(nodes);
                break;
            }
            refine_crowded(leaves, grid);
        }
        return tree_;
    }

private:
    Range shares(std::size_t count) const { return groups(share_count(queue_, count)); }

    void sort_points() {
        tree_.bounds = bound_points(queue_, points_);
        // The bit above the code sends non-finite points to the end.
        const auto sorted =
            sort_pairs(queue_, morton_codes(queue_, tree_, points_), {}, {0, kOctreeCodeBits + 1});
        tree_.plane_size = round_up(tree_.size, kOctreePadding) + kOctreePadding;
        tree_.planes = queue_.buffer<float>(std::size_t{4} * tree_.plane_size);
        gaps_ = queue_.buffer<uint8_t>(tree_.size);
        starts_ = queue_.buffer<uint8_t>(tree_.size);
        program_.launch("gather_points", shares(tree_.size), points_.rows, points_.selection,
                        points_.layout, sorted.keys, sorted.values, tree_.planes, tree_.plane_size,
                        gaps_);
    }

    // False if no point is finite.
    bool find_leaves() {
        device_tally_ = zeros<OctreeTally>(queue_, 1);
        group_counts_ = queue_.buffer<uint32_t>(share_count(queue_, tree_.size));
        program_.launch("mark_leaves", shares(tree_.size), gaps_, tree_.bounds, starts_,
                        group_counts_, device_tally_);
        tally_ = read_value(queue_, device_tally_);
        tree_.finite_size = static_cast<uint32_t>(tally_.finite_points);
        leaf_count_ = static_cast<uint32_t>(tally_.leaves);
        return leaf_count_ > 0;
    }

    Level bound_leaves() {
        const auto first_points = queue_.buffer<int32_t>(leaf_count_);
        program_.launch("list_leaves", shares(tree_.size), starts_, tree_.finite_size,
                        group_counts_, first_points);
        Level leaves(queue_, leaf_count_);
        const auto long_leaves = queue_.buffer<int32_t>(tree_.size / kOctreeCrowdedPoints + 1);
        crowded_counts_ = queue_.buffer<uint32_t>(leaf_count_);
        program_.launch("bound_leaves", shares(leaf_count_), tree_.planes, tree_.plane_size, gaps_,
                        first_points, device_tally_, leaves.children, leaves.gaps, long_leaves,
                        crowded_counts_);
        program_.launch("bound_long_leaves", shares(leaf_count_), tree_.planes, tree_.plane_size,
                        long_leaves, device_tally_, leaves.children, crowded_counts_);
        return leaves;
    }

    // The host only estimates how the levels shrink, so it need not wait for each. If it is wrong,
    // the single group at the end has more to do.
    Buffer<OctreeNode> merge_levels(Level level) {
        constexpr uint32_t kUsualChildren = 5;
        constexpr uint32_t kSingleGroupEntries = 512;
        auto nodes = queue_.buffer<OctreeNode>(leaf_count_);
        Buffer<uint32_t> count(device_tally_.memory(), 1); // its first counter: the leaves
        uint32_t expected = leaf_count_;
        do {
            const Level next(queue_, leaf_count_);
            const auto next_count = queue_.buffer<uint32_t>(1);
            program_.launch("mark_level", shares(expected), level.gaps, count, starts_,
                            group_counts_);
            program_.launch("merge_level", shares(expected), level.children, level.gaps, count,
                            starts_, group_counts_, next.children, next.gaps, next_count, nodes,
                            device_tally_);
            level = next;
            count = next_count;
            expected /= kUsualChildren;
        } while (expected > kSingleGroupEntries);
        const Level spare(queue_, leaf_count_);
        program_.launch("merge_to_root", groups(1), level.children, level.gaps, count, starts_,
                        spare.children, spare.gaps, nodes, device_tally_);
        return nodes;
    }

    // Sorts the points of each crowded leaf again, in a grid around that leaf alone.
    void refine_crowded(const Level& leaves, int grid) {
        const auto count = static_cast<uint32_t>(tally_.crowded_points);
        const auto offsets = queue_.buffer<uint32_t>(leaf_count_ + 1);
        exclusive_scan(queue_, crowded_counts_, offsets.view());
        const auto codes = queue_.buffer<std::uint64_t>(count);
        const auto indices = queue_.buffer<uint32_t>(count);
        program_.launch("encode_crowded", shares(count), tree_.planes, tree_.plane_size,
                        leaves.children, offsets, leaf_count_, codes, indices);
        const auto sorted =
            sort_pairs(queue_, codes, indices, {0, kOctreeCodeBits + bits_for(leaf_count_)});
        program_.launch("gather_crowded", shares(count), points_.rows, points_.selection,
                        points_.layout, sorted.keys, sorted.values, count, leaves.children, offsets,
                        grid, tree_.planes, tree_.plane_size, gaps_);
    }

    void keep(const Buffer<OctreeNode>& nodes) {
        tree_.nodes = queue_.buffer<OctreeNode>(static_cast<std::size_t>(tally_.nodes));
        queue_.copy(nodes.slice(0, tree_.nodes.size()), tree_.nodes.view());
        tree_.crowded = tally_.crowded_points > 0;
        tree_.root = tally_.root;
        std::uint64_t depth_sum = 0;
        std::memcpy(&depth_sum, &tally_.depth_sum, sizeof(depth_sum));
        tree_.leaf_depth = static_cast<int>((depth_sum + leaf_count_ / 2) / leaf_count_);
    }

    Queue& queue_;
    Program program_;
    PointSource points_;
    OctreeBody tree_;
    Buffer<uint8_t> gaps_;
    Buffer<uint8_t> starts_;
    Buffer<uint32_t> group_counts_;
    Buffer<uint32_t> crowded_counts_;
    Buffer<OctreeTally> device_tally_;
    OctreeTally tally_{};
    uint32_t leaf_count_ = 0;
};

} // namespace

OctreeBody build_octree(Queue& queue, const PointsView& points) {
    OctreeBody tree = Builder(queue, points).build();
    queue.finish(); // other queues may search it from now on
    return tree;
}

Buffer<OctreeBounds> bound_points(Queue& queue, const PointSource& points) {
    auto bounds = zeros<OctreeBounds>(queue, 1);
    Program(queue, kProgram)
        .launch("bound_points", groups(share_count(queue, points.layout.count)), points.rows,
                points.selection, points.layout, bounds);
    return bounds;
}

PointBounds read_bounds(Queue& queue, const Buffer<OctreeBounds>& bounds) {
    const OctreeBounds keys = read_value(queue, bounds);
    PointBounds box{{}, {}, keys.finite_points};
    for (std::size_t axis = 0; axis < box.low.size(); ++axis) {
        const Interval side = interval_of_keys(keys.inverted_low[axis], keys.high[axis]);
        box.low[axis] = side.low;
        box.high[axis] = side.high;
    }
    return box;
}

Buffer<Float3> points_by_place(Queue& queue, const OctreeBody& tree) {
    return restore_points(queue, tree, tree.finite_size, false);
}

Buffer<uint32_t> morton_codes(Queue& queue, const OctreeBody& tree, const PointSource& points) {
    auto codes = queue.buffer<uint32_t>(points.layout.count);
    Program(queue, kProgram)
        .launch("encode_points", groups(share_count(queue, codes.size())), points.rows,
                points.selection, points.layout, tree.bounds, codes);
    return codes;
}

} // namespace ocellus::detail

namespace ocellus {

Buffer<Float3> Octree::points(Queue& queue) const {
    detail::require_same_context("Octree::points", queue, *this);
    return detail::restore_points(queue, *body_, body_->size, true);
}

} // namespace ocellus
