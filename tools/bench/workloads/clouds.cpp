// Thinning, cleaning, clustering and registration. Each time includes the trees that it needs.
#include "bench/inputs.hpp"
#include "scenes/cloud_oracles.hpp"
#include "scenes/street.hpp"

#include <ocellus/clusters.hpp>
#include <ocellus/downsample.hpp>
#include <ocellus/outliers.hpp>
#include <ocellus/registration.hpp>

#include <algorithm>
#include <numeric>

namespace ocellus::bench {
namespace {

using scenes::Points;

constexpr std::size_t kMillion = 1'000'000;
constexpr int kStepsPerTurn = 1920; // about 120,000 points

Points lidar_sweep(Row& row) {
    const auto file = row.data_file("clouds/velodyne/000001.bin");
    return file ? read_points(*file) : scenes::sweep_street(1, {}, kStepsPerTurn);
}

// Copies of a sweep, three by three and clear of each other.
Points tiled(const Points& sweep, std::size_t count) {
    constexpr float kPitch = 200;
    Points points;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t tile = i / sweep.size();
        const std::size_t tile_row = tile / 3;
        const auto [x, y, z] = sweep[i % sweep.size()];
        points.push_back({x + kPitch * static_cast<float>(tile % 3),
                          y + kPitch * static_cast<float>(tile_row), z});
    }
    return points;
}

void time_voxels(Row& row) {
    Queue& queue = row.queue();
    const Points cloud = tiled(lidar_sweep(row), kMillion);
    const auto points = queue.upload(cloud);
    const DownsampleOptions options{0.2};
    Downsampled result;
    row.resident([&] { result = downsample(queue, points, options, result); });
    row.check(queue.download(result.voxels) ==
                  scenes::plain_voxel_means(scenes::to_doubles(cloud), options.voxel).voxels,
              "every point lies in the voxel that doubles give");
    row.note(std::to_string(result.points.size()) + " voxels");
    row.moves((cloud.size() + result.points.size()) * sizeof(Float3) + cloud.size() * 4);
    row.host([&] { queue.download(downsample(queue, cloud, options).points); });
}

void time_farthest(Row& row, const Points& cloud, const DownsampleOptions& options) {
    Queue& queue = row.queue();
    const auto points = queue.upload(cloud);
    Downsampled result;
    row.resident([&] { result = downsample(queue, points, options, result); });
    const auto count = static_cast<std::size_t>(options.farthest);
    const Points last(cloud.end() - static_cast<std::ptrdiff_t>(cloud.size()) / options.clouds,
                      cloud.end());
    row.check(queue.download(result.indices.slice(result.indices.size() - count, count)) ==
                  scenes::plain_farthest(last, count),
              "the last cloud's samples equal brute force");
    row.moves(cloud.size() * sizeof(Float3) + result.indices.size() * (sizeof(Float3) + 4));
    row.host([&] { queue.download(downsample(queue, cloud, options).indices); });
}

void time_outliers(Row& row) {
    constexpr std::size_t kChecked = 16;
    Queue& queue = row.queue();
    const Points cloud = tiled(lidar_sweep(row), kMillion);
    const auto points = queue.upload(cloud);
    const OutlierOptions options;
    Outliers result;
    row.resident([&] { result = outliers(queue, Octree(queue, points), options, result); });

    // Some of each kind, by brute force: every outlier lies farther from its neighbours.
    const std::vector<std::uint8_t> mask = queue.download(result.mask);
    std::array<std::vector<float>, 2> spacings;
    for (std::size_t i = 0; i < cloud.size(); i += 97) {
        if (spacings.at(mask[i]).size() < kChecked) {
            const auto near =
                scenes::brute_force(cloud, cloud[i], static_cast<std::size_t>(options.k) + 1)
                    .distances;
            spacings.at(mask[i]).push_back(std::accumulate(near.begin(), near.end(), 0.0F));
        }
    }
    row.check(!spacings[0].empty() && !spacings[1].empty() &&
                  *std::max_element(spacings[0].begin(), spacings[0].end()) <
                      *std::min_element(spacings[1].begin(), spacings[1].end()),
              "outliers lie farther from their neighbours than inliers do");
    row.note(std::to_string(cloud.size() - result.inliers.size()) + " outliers");
    row.moves(cloud.size() * (sizeof(Float3) + 5));
    row.host([&] { queue.download(outliers(queue, Octree(queue, cloud), options).mask); });
}

void time_clusters(Row& row) {
    Queue& queue = row.queue();
    const Points sweep = lidar_sweep(row);
    const Points cloud = tiled(sweep, kMillion);
    const auto points = queue.upload(cloud);
    const ClusterOptions options{0.5F, 10};
    Clusters result;
    row.resident([&] { result = clusters(queue, Octree(queue, points), options, result); });
    row.check(queue.download(result.labels.slice(0, sweep.size())) ==
                  scenes::plain_dbscan(sweep, options.radius, options.min_points),
              "the first sweep's labels equal plain DBSCAN");
    row.note(std::to_string(result.count) + " clusters");
    row.moves(cloud.size() * (sizeof(Float3) + 4));
    row.host([&] { queue.download(clusters(queue, Octree(queue, cloud), options).labels); });
}

void time_register(Row& row, double voxel) {
    Queue& queue = row.queue();
    const Pose truth = scenes::street_pose(0.9, 0.05, 1);
    const Points target = scenes::sweep_street(1, {}, kStepsPerTurn);
    const Points source = scenes::sweep_street(1, truth, kStepsPerTurn);
    const auto fixed = queue.upload(target);
    const auto moving = queue.upload(source);
    RegisterOptions options;
    options.voxel = voxel;
    options.max_distance = 1;
    Alignment result;
    row.resident([&] { result = register_clouds(queue, moving, fixed, options); });
    const scenes::PoseError error = scenes::pose_error(result.transform, truth);
    row.check(result.converged && error.degrees < 0.05 && error.distance < 0.02,
              "the motion is found to 0.05 degrees and 2 cm");
    row.note(std::to_string(result.iterations) + " steps");
    row.moves((source.size() + target.size()) * sizeof(Float3));
    row.host([&] { register_clouds(queue, source, target, options); });
}

void cloud_workloads(Bench& bench) {
    bench.row("voxels", "", time_voxels);
    bench.row("farthest", "", [](Row& row) {
        time_farthest(row, tiled(lidar_sweep(row), 100'000), {0, 4096});
    });
    bench.row("farthest", "batch", [](Row& row) {
        time_farthest(row,
                      scenes::make_cloud(scenes::CloudKind::Uniform, std::size_t{32} * 16384, 1),
                      {0, 1024, 32});
    });
    bench.row("outliers", "", time_outliers);
    bench.row("clusters", "", time_clusters);
    bench.row("register", "", [](Row& row) { time_register(row, 0); });
    bench.row("register", "voxel 0.25", [](Row& row) { time_register(row, 0.25); });
}

const Registration kRegistered(cloud_workloads);

} // namespace
} // namespace ocellus::bench
