#include "cloud/outliers/notes.h"
#include "cloud/search/neighborhoods.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/outliers.hpp>

#include <cmath>

namespace ocellus {
namespace detail {
namespace {

using std::uint32_t;

constexpr std::string_view kName = "outliers";

// Each finite point's mean distance to its `k` nearest others, by place.
struct Spacings {
    Buffer<float> means;
    Buffer<std::int32_t> notes;
};

// False if the rows do not fit a GPU's registers, or if some point's search is too long. Waits.
bool measure_in_registers(Queue& queue, const OctreeBody& tree, int k, const Spacings& spacings) {
    constexpr int kCapacityStep = 8; // each capacity is a program to compile
    if (on_cpu(queue) || k >= tuning(queue).most_neighbors_in_registers) {
        return false;
    }
    const Program program(queue, "cloud/outliers/spacing_gpu.cl",
                          {{"CAPACITY", round_up(k + 1, kCapacityStep)}});
    launch_walks(queue, program, "measure_spacings", tree, tree.finite_size,
                 static_cast<int>(tree.finite_size), k, tree.limits.later_steps, spacings.means,
                 spacings.notes);
    return read_value(queue, spacings.notes, kGaveUp) == 0;
}

Spacings measure_spacings(Queue& queue, const Program& program, const OctreeBody& tree, int k) {
    constexpr std::size_t kBatchBytes = 56; // with the tree and the means, under 100 a point
    Spacings spacings{queue.buffer<float>(tree.finite_size),
                      zeros<std::int32_t>(queue, kSpacingNotes)};
    if (measure_in_registers(queue, tree, k, spacings)) {
        return spacings;
    }
    queue.fill(spacings.notes, 0);
    for_each_neighborhood(
        queue, tree, k + 1, kBatchBytes, [&](int first, int count, const Neighbors& rows) {
            program.launch("average_rows", items(static_cast<std::size_t>(count)), rows.distances,
                           k, first, count, spacings.means, spacings.notes);
        });
    return spacings;
}

// The greatest spacing that is no outlier's. Waits.
float spacing_limit(Queue& queue, const Program& program, const Spacings& spacings, float sigma) {
    const auto count = static_cast<uint32_t>(spacings.means.size());
    const auto device_sums = zeros<std::int64_t>(queue, 4);
    program.launch("sum_spacings", summing_groups(queue, count), spacings.means, count,
                   spacings.notes, device_sums);
    const std::vector<std::int64_t> sums = queue.download(device_sums);
    const auto n = static_cast<double>(count);
    const double mean = static_cast<double>(sums[0]) / n;
    const double squares =
        std::ldexp(static_cast<double>(sums[1]), 32) + static_cast<double>(sums[2]);
    const double deviation = std::sqrt(std::max(squares - n * mean * mean, 0.0) / (n - 1));
    // Fixed point cuts off up to one unit, which must not make outliers of equal spacings.
    return static_cast<float>(std::ldexp(mean + sigma * deviation + 1, -static_cast<int>(sums[3])));
}

// Fills the mask, and returns its opposite as words to scan.
Buffer<uint32_t> judge_points(Queue& queue, const Program& program, const OctreeBody& tree,
                              const OutlierOptions& options, const Buffer<std::uint8_t>& mask) {
    Buffer<std::uint8_t> dense;
    Spacings spacings;
    float limit = 0;
    const int k = std::min(options.k, static_cast<int>(tree.finite_size) - 1);
    if (options.radius > 0) {
        dense = mark_dense(queue, tree, options.radius, options.min_neighbors + 1);
    } else if (k > 0) {
        spacings = measure_spacings(queue, program, tree, k);
        limit = spacing_limit(queue, program, spacings, options.sigma);
    }
    auto kept = queue.buffer<uint32_t>(tree.size);
    program.launch("mark_outliers", items(tree.size), tree.planes, tree.plane_size, tree.size,
                   tree.finite_size, dense, spacings.means, limit, mask, kept);
    return kept;
}

} // namespace
} // namespace detail

OptionTable option_table(OutlierOptions& options) {
    return {
        OptionInfo("k", &options.k, "Average the distances to the K nearest other points")
            .range(1, kMaxPoints - 1),
        OptionInfo("sigma", &options.sigma,
                   "Drop the points whose average exceeds the cloud's by so many deviations")
            .range(0, 1e6),
        OptionInfo("radius", &options.radius,
                   "Drop the points with too few others this near instead")
            .range(1e-15, 1e15)
            .or_zero(),
        OptionInfo("min_neighbors", &options.min_neighbors,
                   "How many others must lie within the radius")
            .range(0, kMaxPoints),
    };
}

Outliers outliers(Queue& queue, const Octree& tree, const OutlierOptions& options, Outliers reuse) {
    detail::require_same_context(detail::kName, queue, tree);
    detail::check_options(detail::kName, options);
    detail::reuse_or_allocate(queue, reuse.mask, tree.size());
    if (tree.finite_size() == 0) {
        queue.fill(reuse.mask, 1);
        return {reuse.mask, {}, {}};
    }
    const detail::OctreeBody& body = tree.body();
    const detail::Program program(queue, "cloud/outliers/outliers.cl");
    const auto ranks = detail::judge_points(queue, program, body, options, reuse.mask);
    const std::size_t count =
        detail::read_value(queue, detail::exclusive_scan(queue, ranks, ranks.view()));
    detail::reuse_or_allocate(queue, reuse.inliers, count);
    detail::reuse_or_allocate(queue, reuse.points, count);
    program.launch("gather_inliers", detail::items(body.finite_size), body.planes, body.plane_size,
                   body.finite_size, reuse.mask, ranks, reuse.inliers, reuse.points);
    return reuse;
}

} // namespace ocellus
