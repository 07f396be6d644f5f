// Thinning, cleaning, clustering and aligning clouds; lidar, and live maps.

#include <ocellus/clusters.hpp>
#include <ocellus/downsample.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/outliers.hpp>
#include <ocellus/registration.hpp>

#include "../../cpp/check.hpp"
#include "../../cpp/scenes.hpp"

namespace released {
using namespace ocellus;

using Points = std::vector<Float3>;
using Numbers = std::vector<std::int32_t>;

/// Three faces of a unit cube.
Points corner(float shift = 0) {
    Points points;
    for (int i = 1; i <= 20; ++i) {
        for (int j = 1; j <= 20; ++j) {
            const float u = 0.05F * i;
            const float v = 0.05F * j;
            points.insert(points.end(), {{u + shift, v, 0}, {u + shift, 0, v}, {shift, u, v}});
        }
    }
    return points;
}

void defaults() {
    for (const auto& o : DefaultAnd<DownsampleOptions>({0, 0, 1})) {
        CHECK(o.voxel == 0 && o.farthest == 0 && o.clouds == 1);
    }
    for (const auto& o : DefaultAnd<OutlierOptions>({20, 2, 0, 2})) {
        CHECK(o.k == 20 && o.sigma == 2 && o.radius == 0 && o.min_neighbors == 2);
    }
    for (const auto& o : DefaultAnd<ClusterOptions>({0, 1, 1})) {
        CHECK(o.radius == 0 && o.min_points == 1 && o.min_size == 1);
    }
    for (const auto& o : DefaultAnd<RegisterOptions>({RegisterMethod::Gicp, {}, 0, 100, Pose{}})) {
        CHECK(o.method == RegisterMethod::Gicp && !o.voxel && o.max_distance == 0);
        CHECK(o.max_iterations == 100 && o.initial.rotation[0] == 1);
    }
    const FreeSpaceOptions o;
    CHECK(o.max_slope == 10 && o.max_bank == 0.25 && o.min_range == 0 && o.mask.empty());
    CHECK(CloudNormalOptions().orient == Orient::Auto && MapExtent().yaw == 0);
}

void three_points(Queue& queue) {
    const Points points{{0.25F, 0, 0}, {0.75F, 0, 0}, {9, 0, 0}};
    const Downsampled means = downsample(queue, HostPoints(points), {1.0}, {});
    CHECK(queue.download(means.voxels) == Numbers{0, 0, 1});
    CHECK(about(queue.download(means.points)[0].x + means.origin[0], 0.5));
    CHECK(queue.download(downsample(queue, queue.upload(points), {0, 2}).indices) == Numbers{0, 2});

    const Octree tree(queue, points);
    const Outliers stray = outliers(queue, tree, {20, 2, 1, 1}, {});
    CHECK(queue.download(stray.inliers) == Numbers{0, 1} && stray.points.size() == 2);
    CHECK(queue.download(stray.mask)[2] == 1);
    const Clusters found = clusters(queue, tree, {1, 2}, {});
    CHECK(found.count == 1 && queue.download(found.labels) == Numbers{0, 0, -1});
    const ClusterSummary first = summarize_clusters(points, {0, 0, -1}).at(0);
    CHECK(first.size == 2 && first.center[0] == 0.5 && first.low[0] == 0.25);
    CHECK(first.high[0] == 0.75);
}

void surfaces(Queue& queue) {
    const Points source = corner();
    const Points target = corner(0.01F);
    for (const auto method : {RegisterMethod::Gicp, RegisterMethod::Plane, RegisterMethod::Point}) {
        const Alignment found = register_clouds(queue, source, target, {method});
        CHECK(found.converged && found.reason.empty() && found.iterations > 0);
        CHECK(found.fitness > 0.9 && found.rmse < 0.005);
        CHECK(about(compose(found.transform, found.transform).translation[0], 0.02, 0.002));
    }
    CHECK(register_clouds(queue, queue.upload(source), queue.upload(target)).converged);

    const Octree tree(queue, Points{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}, {1, 1, 2}});
    for (const Orient orient : {Orient::Viewpoint, Orient::Up, Orient::Consistent}) {
        CloudNormalOptions options;
        options.orient = orient;
        const float z = queue.download(cloud_normals(queue, tree, options).normals)[0].z;
        CHECK(about(z, orient == Orient::Viewpoint ? -1 : 1));
    }
}

void sweeps(Queue& queue) {
    Points points;
    for (int ring = 0; ring < 40; ++ring) {
        for (int step = 0; step < 360; ++step) {
            const float range = 3 + 0.4F * ring;
            const float turn = 0.0174533F * step;
            points.push_back({range * std::cos(turn), range * std::sin(turn), -1.7F});
        }
    }
    const auto cloud = queue.upload(points);
    const FreeSpace found = free_space(queue, cloud, {}, {});
    CHECK(queue.download(found.labels)[0] == kFree && found.quarter_turns == 0);
    CHECK(found.scan.size() == kScanBeams && std::isinf(queue.download(found.scan)[360]));
    CHECK(choose_preset(queue, cloud, {}) == FreeSpacePreset::Road);
}

void live_maps(Queue& queue) {
    const auto frame = queue.upload(room_depth());
    const DepthView depth(frame);
    CHECK(choose_preset(queue, depth, kCamera) == FreeSpacePreset::Indoor);
    const Pose pose{{0, -kSin, kCos, -1, 0, 0, 0, -kCos, -kSin}, {0, 0, 0.6}};
    OccupancyMap map(queue, MapExtent{{20, 20}, 0.1, 5, 5, 0});
    map.center_on(queue, pose, Size{80, 80});
    CHECK(about(map.extent().origin_x, -4, 0.1) && !map.floor());
    map.observe(queue, depth, kCamera, pose, FreeSpaceOptions::indoor(), {});
    const Floor floor = map.floor().value_or(Floor{});
    CHECK(about(floor.camera_height, 0.6, 0.02) && about(floor.up[2], 1, 0.01));
    CHECK(about(floor.point[2], 0, 0.02));

    OccupancyMap resumed(queue, map.extent());
    resumed.set_log_odds(queue, map.log_odds(queue));
    resumed.set_floor(floor);
    CHECK(queue.download(resumed.states(queue))(60, 40) == kFree);
    resumed.cover(queue, MapExtent{{10, 10}, 0.1, 9, 0});
    CHECK(resumed.extent().size.width >= 139);
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::defaults();
    released::three_points(queue);
    released::surfaces(queue);
    released::sweeps(queue);
    released::live_maps(queue);
    return released::exit_status();
}
