#include "scenes/freespace.hpp"
#include "bench/inputs.hpp"
#include "scenes/image_checks.hpp"

#include <ocellus/io/calibration.hpp>

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#endif

#include <cmath>

namespace ocellus::bench {
namespace {

/// One frame of a drive. The right picture is there only if the peer is to run.
struct Frame {
    HostImage<std::uint16_t> disparity;
    StereoCamera stereo;
    HostImage<Bgr8> left, right;
};

HostImage<Bgr8> picture_of(const scenes::Viewpoint& viewpoint) {
    return to_bgr(scenes::render(scenes::street_scene(), viewpoint).color);
}

Frame road_frame(Row& row) {
    if (const auto file = row.data_file("road/disparity/um_000003.png")) {
        const std::filesystem::path road = file->parent_path().parent_path();
        Frame frame{read_values(*file), {}, {}, {}};
        frame.stereo =
            io::read_calibration(road / "camera/um_000003.yaml").stereo(frame.disparity.size());
#ifdef OCELLUS_HAS_OPENCV
        if (row.wants_cpu_peers()) {
            frame.left = read_color(row.data_file("road/left/um_000003.jpg").value());
            frame.right = read_color(row.data_file("road/right/um_000003.jpg").value());
        }
#endif
        return frame;
    }
    const scenes::Rig rig = scenes::car_rig();
    scenes::Viewpoint right = rig.viewpoint;
    right.position.y -= rig.baseline;
    return {scenes::noisy_disparity(scenes::street_scene(), rig), rig.stereo(),
            picture_of(rig.viewpoint), picture_of(right)};
}

/// The step before ours, with the settings that made the data set's disparities.
void time_stereo_matching([[maybe_unused]] Row& row, [[maybe_unused]] const Frame& frame) {
#ifdef OCELLUS_HAS_OPENCV
    if (!row.wants_cpu_peers()) {
        return;
    }
    const auto grey = [](const HostImage<Bgr8>& picture) {
        cv::Mat result;
        cv::cvtColor(cv::Mat(picture.height(), picture.width(), CV_8UC3, picture.data()), result,
                     cv::COLOR_BGR2GRAY);
        return result;
    };
    const cv::Mat left = grey(frame.left);
    const cv::Mat right = grey(frame.right);
    const auto matcher = cv::StereoSGBM::create(0, 128, 5, 200, 800, 1, 0, 10, 100, 2);
    cv::Mat disparity;
    row.peer("OpenCV StereoSGBM", [&] { matcher->compute(left, right, disparity); });
#endif
}

/// Measures each pixel's height on the host, over the ground that was found.
void check_free_area(Row& row, const scenes::HostFreeSpace& seen, const Frame& frame) {
    const Intrinsics& camera = frame.stereo.left;
    const double height = seen.ground.camera.height;
    int free = 0;
    int free_but_raised = 0;
    scenes::for_each_pixel(frame.disparity.size(), [&](int u, int v) {
        if (seen.free(u, v) == kFree && frame.disparity(u, v) > 0) {
            const auto [x, y] = pixel_ray(camera, u, v);
            const double depth = camera.fx * frame.stereo.baseline * 256 / frame.disparity(u, v);
            ++free;
            free_but_raised +=
                height + depth * dot(scenes::to_vec3(seen.ground.up), {x, y, 1}) > 0.5 ? 1 : 0;
        }
    });
    row.check(seen.ground.status == GroundStatus::Found && std::abs(height - 1.64) < 0.05,
              "the camera is found about 1.64 m up");
    row.check(free > 50000 && free_but_raised < free / 30, "the free area is large and flat");
    row.check(seen.state_at(8, 0) == kFree && seen.columns_ending(StixelEnding::Obstacle) > 300,
              "the lane is free, and obstacles line it");
}

void time_road(Row& row) {
    Queue& queue = row.queue();
    const Frame frame = road_frame(row);
    const DepthEncoding encoding = DepthEncoding::disparity(frame.stereo);
    const auto disparity = queue.upload(frame.disparity);
    FreeSpace result;
    row.resident([&] { result = free_space(queue, {disparity, encoding}, frame.stereo.left); });
    const scenes::HostFreeSpace seen(queue, result);
    check_free_area(row, seen, frame);
    row.moves(disparity.size().area() * (sizeof(std::uint16_t) + 2) +
              result.polar.size().area() * (sizeof(ObstacleEvidence) + 1) +
              result.map.size().area());

    // What a planner takes back.
    std::vector<Stixel> stixels(seen.stixels.size());
    row.host([&] {
        queue.upload(frame.disparity, disparity);
        result = free_space(queue, {disparity, encoding}, frame.stereo.left);
        queue.download(result.stixels, stixels.data());
        queue.download(result.map, seen.map);
    });
    time_stereo_matching(row, frame);
}

void time_indoors(Row& row) {
    Queue& queue = row.queue();
    const scenes::Rig rig = scenes::robot_rig(15, 2);
    const auto host_depth = scenes::to_16_bit(scenes::noisy_depth(scenes::room_scene(), rig), 1000);
    const auto depth = queue.upload(host_depth);
    const Pose pose = scenes::pose_of(rig.viewpoint);
    OccupancyMap map(queue, extent_covering({pose}, rig.options));
    const auto add_frame = [&] {
        map.integrate(queue, free_space(queue, depth, rig.viewpoint.camera, rig.options), pose);
    };
    row.resident(add_frame);
    const HostImage<std::uint8_t> states = queue.download(map.states(queue));
    row.check(scenes::state_at(states, map.extent(), 0.7, 0) == kFree &&
                  scenes::cells_with(states, map.extent(), kOccupied).size() > 50,
              "the floor ahead is free, and the room's walls are mapped");
    row.moves(depth.size().area() * (sizeof(std::uint16_t) + 2));
    row.host([&] {
        queue.upload(host_depth, depth);
        add_frame();
        queue.download(map.states(queue), states);
    });
}

/// A KITTI sweep, or one of as many points from a street.
std::vector<Float3> road_sweep(Row& row) {
    const auto file = row.data_file("clouds/velodyne/000001.bin");
    if (!file) {
        return scenes::sweep_of(scenes::street_scene(), {{0, 0, 1.73}, 64, 1900, -24.8, 2}).points;
    }
    return read_points(*file);
}

void time_lidar(Row& row) {
    Queue& queue = row.queue();
    const std::vector<Float3> points = road_sweep(row);
    const auto cloud = queue.upload(points);
    FreeSpace result;
    row.resident([&] { result = free_space(queue, cloud.view()); });

    const Ground ground = queue.download(result.ground).at(0);
    std::vector<std::uint8_t> labels = queue.download(result.labels);
    const HostImage<std::uint8_t> map = queue.download(result.map);
    std::size_t near = 0;
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const scenes::Vec3 point = scenes::to_vec3(points[i]);
        const double height = ground.camera.height + dot(scenes::to_vec3(ground.up), point);
        if (std::hypot(point.x, point.y) < 10 && (std::abs(height) < 0.03 || height > 0.6)) {
            ++near;
            wrong += (labels[i] == kFree) != (height < 0.03) ? 1 : 0;
        }
    }
    row.check(ground.status == GroundStatus::Found && std::abs(ground.camera.height - 1.73) < 0.08,
              "the lidar is found about 1.73 m up");
    row.check(near > 20000 && wrong < near / 50,
              "the road nearby is ground, and what is high is not");
    row.check(scenes::state_at(map, result.extent, 8, 0) == kFree &&
                  scenes::state_at(map, result.extent, -8, 0) == kFree &&
                  scenes::cells_with(map, result.extent, kOccupied).size() > 300,
              "the lane is free ahead and behind, and obstacles line it");
    row.moves(points.size() * (sizeof(Float3) + 1) + map.size().area());
    row.host([&] {
        queue.upload(points.data(), cloud);
        result = free_space(queue, cloud.view());
        queue.download(result.labels, labels.data());
        queue.download(result.map, map);
    });
}

void freespace_workloads(Bench& bench) {
    bench.row("freespace", "", time_road);
    bench.row("freespace", "indoor-fused", time_indoors);
    bench.row("ground-lidar", "", time_lidar);
}

const Registration kRegistered(freespace_workloads);

} // namespace
} // namespace ocellus::bench
