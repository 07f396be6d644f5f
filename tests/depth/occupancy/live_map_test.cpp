// A map that follows the floor and the robot.

#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr Size kSize{160, 120};

/// Adds the view, in a world whose floor lies at `floor_z`.
Ground add(OccupancyMap& map, const Scene& scene, const Rig& rig, double floor_z = 0) {
    Pose pose = pose_of(rig.viewpoint);
    pose.translation[2] += floor_z;
    const auto depth = queue().upload(render(scene, rig.viewpoint).depth);
    return queue()
        .download(map.observe(queue(), depth, rig.viewpoint.camera, pose, rig.options).ground)
        .at(0);
}

std::uint8_t state(const OccupancyMap& map, double x, double y) {
    return state_at(queue().download(map.states(queue())), map.extent(), x, y);
}

} // namespace

TEST_CASE("a table that fills the view is not the floor, wherever the world's floor lies") {
    const double floor_z = GENERATE(0.0, -7.0);
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.3, 0, 0.72}, {1.2, 2, 0.06}});
    Rig rig = robot_rig(35, 0, kSize);
    rig.options.clearance = 1.2;
    OccupancyMap map(queue(), {{160, 160}, 0.05, -2, -4});

    rig.viewpoint.position = {0, 0, 1.3};
    const Ground first = add(map, scene, rig, floor_z);
    CHECK(first.status == GroundStatus::Found);
    CHECK(first.camera.height == Approx(1.3).margin(0.02));

    rig.viewpoint.position = {0.6, 0, 1.1};
    rig.viewpoint.pitch = 50;
    const Ground second = add(map, scene, rig, floor_z);
    CHECK(second.status == GroundStatus::Assumed);
    CHECK(second.camera.height == Approx(1.1).margin(0.02));
    CHECK(second.camera.pitch == Approx(50).margin(0.1));
    CHECK(map.floor().value().point[2] == Approx(floor_z).margin(0.02));
    CHECK(state(map, 1.2, 0) == kOccupied);
    CHECK(state(map, 4.8, 0) == kFree);
}

TEST_CASE("ground seen behind an obstacle is fused, alike in both shapes") {
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.1, 0, 0.05}, {0.2, 4, 0.1}});
    const Rig rig = robot_rig(15, 4, kSize);
    const auto map_on = [&](Queue& on) {
        OccupancyMap map(on, {{60, 40}, 0.05, 0, -1});
        const auto depth =
            on.upload(add_noise(render(scene, rig.viewpoint).depth, SensorNoise{0.002}, 1));
        map.observe(on, depth, rig.viewpoint.camera, pose_of(rig.viewpoint), rig.options);
        return on.download(map.states(on));
    };
    const HostImage<std::uint8_t> states = map_on(queue(Tuning::Cpu));
    CHECK(state_at(states, {{60, 40}, 0.05, 0, -1}, 2.3, 0) == kFree);
    CHECK(state_at(states, {{60, 40}, 0.05, 0, -1}, 1.5, 0) == kUnknown);
    CHECK(same_bits(states, map_on(queue(Tuning::Gpu))));
}

TEST_CASE("the floor follows a robot that has climbed") {
    const Rig rig = robot_rig(15, 0, kSize);
    OccupancyMap map(queue(), {{8, 8}, 0.05, 0, 0});
    for (const double floor_z : {0.0, 0.25, 0.5}) {
        CHECK(add(map, floor_scene(), rig, floor_z).status == GroundStatus::Found);
        CHECK(map.floor().value().point[2] == Approx(floor_z).margin(0.01));
    }
}

TEST_CASE("an obstacle that has moved away clears") {
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.62, 0, 0.15}, {0.2, 0.4, 0.3}});
    const Rig rig = robot_rig(15, 0, kSize);
    OccupancyMap map(queue(), {{60, 40}, 0.05, 0, -1});
    for (int frame = 0; frame < 12; ++frame) {
        add(map, scene, rig);
    }
    CHECK(state(map, 1.52, 0) == kOccupied);
    for (int frame = 0; frame < 9; ++frame) {
        add(map, floor_scene(), rig);
    }
    CHECK(cells_with(queue().download(map.states(queue())), map.extent(), kOccupied).empty());
}

TEST_CASE("a map with a yaw holds things where they are in the world") {
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.62, 0.4, 0.15}, {0.2, 0.3, 0.3}});
    OccupancyMap map(queue(), {{60, 60}, 0.05, 3, -1, std::acos(0.0)});
    add(map, scene, robot_rig(15, 0, kSize));
    // Its own x is the world's y, and its y the world's -x.
    const auto states = queue().download(map.states(queue()));
    const MapExtent own{{60, 60}, 0.05, 0, 0};
    CHECK(state_at(states, own, 0.4 + 1, 3 - 1.52) == kOccupied);
    CHECK(state_at(states, own, -0.4 + 1, 3 - 1.52) == kFree);
}

TEST_CASE("a map rolls and grows by whole cells, and keeps its evidence in place", "[small]") {
    HostImage<float> odds({4, 3}, 0);
    odds(3, 0) = 1;    // at (3.5, 2.5)
    odds(0, 2) = -100; // at (0.5, 0.5), and beyond the bound
    odds(1, 1) = NAN;
    OccupancyMap map(queue(), {{4, 3}, 1, 0, 0});
    map.set_log_odds(queue(), upload_padded(queue(), odds));
    CHECK(state(map, 1.5, 1.5) == kUnknown);

    map.cover(queue(), {{2, 2}, 0.5, -1.5, 3.2});
    CHECK(map.extent().size == Size{6, 5});
    CHECK(state(map, 3.5, 2.5) == kOccupied);
    CHECK(queue().download(map.log_odds(queue()))(2, 4) ==
          Approx(std::log(0.12 / 0.88)).margin(0.002));

    Pose pose;
    pose.translation = {4.1, 3.9, 0};
    map.center_on(queue(), pose, Size{4, 4});
    CHECK((map.extent().origin_x == 2 && map.extent().origin_y == 2));
    CHECK(state(map, 3.5, 2.5) == kOccupied);
    pose.translation = {1, 1, 0};
    map.center_on(queue(), pose);
    CHECK(state(map, 0.5, 0.5) == kUnknown);
    CHECK_THROWS_WITH(map.cover(queue(), {{1, 1}, 1, 1e6, 1e6}), mentions("2^28"));
}

TEST_CASE("a rolling window takes no more memory as the robot drives on") {
    OccupancyMap map(queue(), {{200, 200}, 0.05, 0, 0});
    Pose pose;
    const std::size_t before = queue().memory_use().in_use;
    for (int step = 0; step < 50; ++step) {
        pose.translation[0] = 1e4 * step * step;
        map.center_on(queue(), pose);
    }
    CHECK(queue().memory_use().in_use == before);
    CHECK(map.extent().origin_x == Approx(pose.translation[0] - 5).margin(0.05));
}
