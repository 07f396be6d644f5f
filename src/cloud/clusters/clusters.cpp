// Launches the clustering that cl/cloud/clusters/clusters.cl describes.
#include "cloud/search/neighborhoods.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/clusters.hpp>

namespace ocellus {
namespace detail {
namespace {

using std::int32_t;
using std::uint32_t;

/// For each set, at the place of its root.
struct Tally {
    Buffer<int32_t> least_indices;
    Buffer<int32_t> sizes;
};

class Clusterer {
public:
    Clusterer(Queue& queue, const OctreeBody& tree, const ClusterOptions& options)
        : queue_(queue), program_(queue, "cloud/clusters/clusters.cl"), tree_(tree),
          options_(options), count_(static_cast<int>(tree.finite_size)) {}

    /// Returns the number of clusters.
    int label(const Buffer<int32_t>& labels) {
        Buffer<int32_t> roots = join_cores();
        if (options_.min_points > 1) {
            roots = with_borders(roots);
        }
        return number(roots, labels);
    }

private:
    Range points() const { return items(tree_.finite_size); }

    // For each place, the root of its core point's set, or -1.
    Buffer<int32_t> join_cores() {
        // A few scouts join most of what belongs together. The rest then have little to look at.
        constexpr int kPointsPerScout = 16;
        const auto cores = mark_dense(queue_, tree_, options_.radius, options_.min_points);
        const auto parents = queue_.buffer<int32_t>(tree_.finite_size);
        auto roots = queue_.buffer<int32_t>(tree_.finite_size);
        program_.launch("link_in_order", points(), tree_.planes, tree_.plane_size, count_, cores,
                        options_.radius, parents);
        program_.launch("find_roots", points(), count_, cores, parents, roots);
        for (const int stride : {kPointsPerScout, 1}) {
            launch_walks(queue_, program_, "join_neighbors", tree_,
                         static_cast<std::size_t>(ceil_div(count_, stride)), stride,
                         options_.radius, roots, shared_roots(roots), parents);
            program_.launch("find_roots", points(), count_, cores, parents, roots);
        }
        return roots;
    }

    // Each launch carries the roots one level up. Too few would only cost time.
    Buffer<int32_t> shared_roots(const Buffer<int32_t>& roots) {
        const std::size_t nodes = tree_.nodes.size();
        auto of_slots = queue_.buffer<int32_t>(nodes * kOctreeChildren);
        program_.launch("share_leaf_roots", items(of_slots.size()), tree_.nodes,
                        static_cast<uint32_t>(nodes), roots, of_slots);
        for (int level = bits_for(nodes) / 2 + 1; level > 0; --level) {
            const auto above = queue_.buffer<int32_t>(of_slots.size());
            program_.launch("share_node_roots", items(of_slots.size()), tree_.nodes,
                            static_cast<uint32_t>(nodes), of_slots, above);
            of_slots = above;
        }
        return of_slots;
    }

    Tally tally(const Buffer<int32_t>& roots) {
        constexpr int kPointsPerItem = 16;
        Tally sets{queue_.buffer<int32_t>(roots.size()), zeros<int32_t>(queue_, roots.size())};
        queue_.fill(sets.least_indices, INT32_MAX);
        program_.launch("tally_sets", items(ceil_div(roots.size(), kPointsPerItem)), tree_.planes,
                        tree_.plane_size, count_, kPointsPerItem, roots, sets.least_indices,
                        sets.sizes);
        return sets;
    }

    Buffer<int32_t> with_borders(const Buffer<int32_t>& roots) {
        auto all_roots = queue_.buffer<int32_t>(roots.size());
        launch_walks(queue_, program_, "attach_borders", tree_, roots.size(), options_.radius,
                     roots, tally(roots).least_indices, all_roots);
        return all_roots;
    }

    // A cluster's number is how many clusters start at a lower index.
    int number(const Buffer<int32_t>& roots, const Buffer<int32_t>& labels) {
        const Tally sets = tally(roots);
        const auto numbers = zeros<uint32_t>(queue_, tree_.size);
        program_.launch("mark_first_members", points(), count_, sets.least_indices, sets.sizes,
                        options_.min_size, numbers);
        const auto total = exclusive_scan(queue_, numbers, numbers.view());
        program_.launch("write_labels", items(tree_.size), tree_.planes, tree_.plane_size,
                        static_cast<int>(tree_.size), count_, roots, sets.least_indices, sets.sizes,
                        options_.min_size, numbers, labels);
        return static_cast<int>(read_value(queue_, total));
    }

    Queue& queue_;
    Program program_;
    const OctreeBody& tree_;
    ClusterOptions options_;
    int count_;
};

} // namespace
} // namespace detail

OptionTable option_table(ClusterOptions& options) {
    return {
        OptionInfo("radius", &options.radius, "Points this near are neighbours").range(0, 1e15),
        OptionInfo("min_points", &options.min_points,
                   "The neighbours of a core point, itself counted; 1 gives connected clusters")
            .range(1, kMaxPoints),
        OptionInfo("min_size", &options.min_size, "A cluster with fewer points is noise")
            .range(1, kMaxPoints),
    };
}

Clusters clusters(Queue& queue, const Octree& tree, const ClusterOptions& options, Clusters reuse) {
    constexpr std::string_view kName = "clusters";
    detail::require_same_context(kName, queue, tree);
    detail::check_options(kName, options);
    detail::require_positive(kName, "radius", options.radius);
    detail::reuse_or_allocate(queue, reuse.labels, tree.size());
    if (tree.finite_size() == 0) {
        queue.fill(reuse.labels, -1);
        return {reuse.labels, 0};
    }
    return {reuse.labels, detail::Clusterer(queue, tree.body(), options).label(reuse.labels)};
}

} // namespace ocellus
