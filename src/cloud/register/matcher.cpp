#include "cloud/register/matcher.hpp"

#include "cloud/octree/host_points.hpp"

#include <ocellus/downsample.hpp>

namespace ocellus::detail {
namespace {

using std::uint32_t;

constexpr std::string_view kSums = "cloud/register/sums.cl";

std::vector<Coordinates> sample_finite(Queue& queue, const PointsView& view, std::size_t most) {
    const PointSource points(view);
    const std::size_t stride = ceil_div(view.size(), most);
    const auto sample = queue.buffer<Float3>(ceil_div(view.size(), stride));
    Program(queue, kSums)
        .launch("sample_points", items(sample.size()), points.rows, points.selection, points.layout,
                static_cast<uint32_t>(sample.size()), static_cast<uint32_t>(stride), sample);
    std::vector<Coordinates> finite;
    for (const auto& [x, y, z] : queue.download(sample)) {
        if (is_finite({x, y, z})) {
            finite.push_back({x, y, z});
        }
    }
    return finite;
}

Octree thinned_tree(Queue& queue, const PointsView& points, double voxel) {
    DownsampleOptions thinning;
    thinning.voxel = voxel;
    return voxel > 0 ? Octree(queue, downsample(queue, points, thinning).points)
                     : Octree(queue, points);
}

} // namespace

Bulk measure_bulk(Queue& queue, const PointsView& points) {
    constexpr std::size_t kSampleSize = 509; // a prime, so that it keeps no step with a scan's rows
    constexpr std::size_t kLeastSample = 32;
    if (points.size() == 0) {
        return {};
    }
    std::vector<Coordinates> sample = sample_finite(queue, points, kSampleSize);
    if (sample.size() < kLeastSample) {
        sample = sample_finite(queue, points, points.size());
    }
    Bulk bulk{median_of(sample)};
    std::vector<double> squares;
    for (const Coordinates& point : sample) {
        const auto squared = [&](std::size_t axis) {
            return (point[axis] - bulk.middle[axis]) * (point[axis] - bulk.middle[axis]);
        };
        // The middle itself may be a pile of holes.
        if (const double square = squared(0) + squared(1) + squared(2); square > 0) {
            squares.push_back(square);
        }
    }
    if (!squares.empty()) {
        const auto median = squares.begin() + static_cast<std::ptrdiff_t>(squares.size() / 2);
        std::nth_element(squares.begin(), median, squares.end());
        bulk.spread = std::sqrt(*median);
    }
    return bulk;
}

Scan::Scan(Queue& queue, const PointsView& points, double voxel)
    : tree(thinned_tree(queue, points, voxel)) {
    constexpr int kPlanePoints = 10;
    CloudNormalOptions planes;
    planes.k = kPlanePoints;
    planes.orient = Orient::Up; // their sides do not matter, and this one needs no wait
    normals = cloud_normals(queue, tree, planes).normals;
}

Matcher::Matcher(Queue& queue, const Scan& source, const Scan& target)
    : queue_(queue), source_(source), target_(target), targets_(target.tree.points(queue)),
      matches_(queue.buffer<std::int32_t>(source.tree.finite_size())) {
    queue.fill(matches_, -1);
}

template <class... Rest>
void Matcher::match_and_sum(std::string_view kernel, const IcpStep& step,
                            const Rest&... rest) const {
    const OctreeBody& source = source_.tree.body();
    const uint32_t count = ceil_div(source.finite_size, static_cast<uint32_t>(step.stride));
    launch_walks(queue_, Program(queue_, "cloud/register/match_*.cl"), "match_points",
                 target_.tree.body(), count, targets_, source.planes, source.plane_size, step,
                 matches_);
    Program(queue_, kSums)
        .launch(kernel, summing_groups(queue_, count), source.planes, source.plane_size, count,
                source_.normals, targets_, target_.normals, matches_, step, rest...);
}

std::vector<double> Matcher::read_sums(const Buffer<std::int64_t>& sums) const {
    std::vector<double> values;
    for (const std::int64_t sum : queue_.download(sums)) {
        values.push_back(std::ldexp(static_cast<double>(sum), -kIcpFractionBits));
    }
    return values;
}

std::vector<double> Matcher::equations(const IcpStep& step, RegisterMethod method) const {
    const auto sums = zeros<std::int64_t>(queue_, kIcpSums);
    match_and_sum("sum_equations", step, method, sums);
    return read_sums(sums);
}

std::vector<double> Matcher::fit(const IcpStep& step) const {
    const auto sums = zeros<std::int64_t>(queue_, kFitSums);
    match_and_sum("sum_fit", step, sums);
    return read_sums(sums);
}

} // namespace ocellus::detail
