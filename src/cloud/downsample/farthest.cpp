// Launches the farthest-point sampling that cl/cloud/downsample/farthest.h describes.
#include "cloud/downsample/buckets.h"
#include "cloud/downsample/methods.hpp"
#include "cloud/octree/body.hpp"
#include "primitives/sort.hpp"

namespace ocellus::detail {
namespace {

using std::uint32_t;

// A bucket is whole steps of the kernel that reads it.
uint32_t bucket_size_for(const Queue& queue, const Program& program, uint32_t cloud_size) {
    constexpr int kCpuStep = 8;
    const int most = on_cpu(queue) ? int{kCpuBuckets} : program.group_size();
    const int crew = program.sub_group_size() > 0 ? program.sub_group_size()
                                                  : std::min<int>(most, kMostInPlainCrew);
    const int step = on_cpu(queue) ? kCpuStep : kCrewLoads * crew;
    // A CPU tests the buckets one after the other, so they should not far outnumber their points.
    const auto balanced = static_cast<uint32_t>(on_cpu(queue) ? std::sqrt(cloud_size) / 2 : 0) + 1;
    return round_up(std::max(ceil_div(cloud_size, static_cast<uint32_t>(most)), balanced),
                    static_cast<uint32_t>(step));
}

// The n-th sample changes about one point in n. A launch gets a bounded share of that work.
int samples_in_launch(int first, uint32_t cloud_size) {
    constexpr double kPointsPerLaunch = 1 << 22;
    constexpr double kMostSamples = 8192;
    return static_cast<int>(
        std::clamp(kPointsPerLaunch * (first + 1) / cloud_size, 1.0, kMostSamples));
}

Buffer<uint32_t> places_by_cloud(Queue& queue, const Program& program, const OctreeBody& tree,
                                 uint32_t clouds) {
    if (clouds == 1) {
        return {};
    }
    const auto numbers = queue.buffer<uint32_t>(tree.size);
    program.launch("number_clouds", items(tree.size), tree.planes, tree.plane_size, tree.size,
                   tree.size / clouds, numbers);
    return sort_pairs(queue, numbers, {}, {0, bits_for(clouds)}).values;
}

} // namespace

void sample_farthest(Queue& queue, const PointsView& view, const DownsampleOptions& options,
                     Downsampled& result) {
    const OctreeBody tree = build_octree(queue, view);
    const auto clouds = static_cast<uint32_t>(options.clouds);
    const uint32_t cloud_size = tree.size / clouds;
    const int count =
        std::min(options.farthest, static_cast<int>(clouds == 1 ? tree.finite_size : cloud_size));
    reuse_or_allocate(queue, result.indices, std::size_t{clouds} * static_cast<uint32_t>(count));
    reuse_or_allocate(queue, result.points, result.indices.size());
    if (count == 0) {
        return;
    }
    const Program program(queue, "cloud/downsample/farthest_*.cl");
    const uint32_t bucket_size = bucket_size_for(queue, program, cloud_size);
    const uint32_t padded_size = round_up(cloud_size, bucket_size);
    const std::size_t padded_total = std::size_t{clouds} * padded_size;
    require(padded_total <= INT32_MAX, kDownsample, "there are too many clouds");
    const auto planes = queue.buffer<float>(4 * padded_total);
    const auto gaps = queue.buffer<std::int32_t>(padded_total);
    program.launch("fill_buckets", items(padded_total), tree.planes, tree.plane_size,
                   places_by_cloud(queue, program, tree, clouds), clouds, cloud_size, padded_size,
                   planes, gaps);

    const PointSource points(view);
    for (int first = 0, end = 0; first < count; first = end) {
        end = first + std::min(samples_in_launch(first, cloud_size), count - first);
        program.launch("pick_samples", groups_or_tasks(queue, clouds), points.rows,
                       points.selection, points.layout, cloud_size, planes, gaps, padded_size,
                       static_cast<int>(bucket_size), first, end, count, result.indices,
                       result.points);
    }
}

} // namespace ocellus::detail
