// Ground that bends, has gaps, or is not the largest plane in view.

#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr double kWall = 4;
constexpr int kAhead = 212; // the column in the middle of small_rig's picture

/// A small depth camera, 0.3 m up.
Rig small_rig(double pitch = 15, double roll = 0) {
    Rig rig = robot_rig(pitch, roll, {424, 240});
    rig.viewpoint.camera = {215, 215, 211.5, 119.5};
    return rig;
}

Scene hall(double wall = kWall) {
    Scene scene = floor_scene();
    scene.planes.push_back({{wall, 0, 0}, {-1, 0, 0}});
    return scene;
}

HostImage<float> depth_of(const Scene& scene, const Rig& rig) {
    return add_noise(render(scene, rig.viewpoint).depth, SensorNoise{0.002}, 1);
}

HostFreeSpace look(const Scene& scene, const Rig& rig = small_rig()) {
    return observe(queue(), depth_of(scene, rig), rig);
}

Scene with_ramp(Scene scene, double start, double slope) {
    scene.planes.push_back({{start, 0, 0}, {-slope, 0, 1}});
    return scene;
}

/// How many columns have that ending between the two ranges.
int ending_within(const HostFreeSpace& seen, StixelEnding ending, double near, double far) {
    return static_cast<int>(std::count_if(seen.stixels.begin(), seen.stixels.end(), [&](auto& s) {
        return s.ending == ending && s.x > near && s.x < far;
    }));
}

} // namespace

TEST_CASE("a ramp is free to the wall, and a slope steeper than the limit blocks") {
    Rig rig = small_rig();
    const HostFreeSpace ramp = look(with_ramp(hall(), 1.2, 1.0 / 12));
    CHECK(ending_within(ramp, StixelEnding::Obstacle, 3.9, 4.1) > 400);
    CHECK(ending_within(ramp, StixelEnding::Obstacle, 0, 3.9) == 0);
    for (double x = 0.5; x < 3.9; x += 0.05) {
        REQUIRE(ramp.state_at(x, 0.1) == kFree);
    }
    CHECK(ramp.ground.camera.height == Approx(0.3).margin(0.005));
    CHECK(ramp.ground.camera.pitch == Approx(15).margin(0.3));
    CHECK(ramp.stixels[kAhead].foot_row ==
          Approx(pixel_of(rig.viewpoint, {4, 0, 2.8 / 12})[1]).margin(2));

    const Scene steep = with_ramp(hall(), 1.2, 1.0 / 3);
    CHECK(ending_within(look(steep), StixelEnding::Obstacle, 1.2, 1.55) == 424);
    rig.options.max_slope = 22;
    CHECK(look(steep, rig).stixels[kAhead].x == Approx(kWall).margin(0.1));
}

TEST_CASE("a box on a ramp is judged against the ramp") {
    Scene scene = with_ramp(hall(), 1, 1.0 / 12);
    scene.boxes.push_back({{2.1, 0, 1.0 / 12}, {0.2, 0.3, 0.2}});
    const Stixel box = look(scene).stixels[kAhead];
    CHECK(box.x == Approx(2).margin(0.05));
    CHECK(box.height == Approx(0.1).margin(0.02));
}

TEST_CASE("a road that climbs a hill is free") {
    const Rig rig = car_rig(0, 0, {621, 187});
    const HostFreeSpace seen =
        observe(queue(), noisy_disparity(with_ramp(floor_scene(), 15, 0.08), rig), rig);
    CHECK(seen.ground.camera.height == Approx(1.65).margin(0.03));
    CHECK(ending_within(seen, StixelEnding::Obstacle, 0, 35) == 0);
    CHECK(seen.state_at(28, 0.1) == kFree);
}

TEST_CASE("a step is no slope, however long its top") {
    const double range = GENERATE(1.0, 1.73, 2.5);
    CAPTURE(range);
    Scene up = hall();
    up.boxes.push_back({{range + 2, 0, 0}, {4, 20, 0.12}});
    CHECK(ending_within(look(up), StixelEnding::Obstacle, range - 0.1, range + 0.15) > 360);
    Scene down = hall();
    down.pits.push_back({{range + 2, 0, 0}, {4, 20, 0.2}});
    CHECK(ending_within(look(down), StixelEnding::Drop, range - 0.15, range + 0.1) > 400);
}

TEST_CASE("the ground is what the vehicle stands on, though a bank fills more of the view") {
    Scene scene = hall();
    scene.planes.push_back({{0, -0.15, 0}, {0, 0.35, 1}});
    Rig rig = small_rig();
    rig.viewpoint.camera.cx = 100;
    const HostFreeSpace seen = look(scene, rig);
    CHECK(seen.ground.camera.height == Approx(0.3).margin(0.01));
    CHECK(seen.ground.camera.roll == Approx(0).margin(1));
    CHECK(seen.state_at(2, 0.2) == kFree);
    CHECK(seen.state_at(2, -1.2) != kFree);
}

TEST_CASE("a gap in the floor stops the free space, and a reflection does not") {
    const Rig rig = small_rig();
    Scene scene = hall();
    const double width = GENERATE(0.12, 0.19);
    scene.pits.push_back({{1.2 + width / 2, 0, -1.4}, {width, 20, 3}});
    const HostFreeSpace gap = look(scene);
    CHECK(ending_within(gap, StixelEnding::Drop, 1.12, 1.25) > 400);
    CHECK(gap.state_at(1.3, 0) != kFree);

    // Without its floor, the hall shows the wall where a mirror would.
    Scene mirrored;
    mirrored.planes.push_back(hall().planes.back());
    const HostImage<float> wall = depth_of(mirrored, rig);
    HostImage<float> depth = depth_of(hall(), rig);
    for_each_pixel({20, 10},
                   [&](int x, int y) { depth(200 + x, 120 + y) = wall(200 + x, 120 + y); });
    const HostFreeSpace reflected = observe(queue(), depth, rig);
    CHECK(ending_within(reflected, StixelEnding::Obstacle, 3.9, 4.1) == 424);
    CHECK(reflected.mask(210, 125) == kUnknown);

    // As much across the whole picture is a gap in a thin floor.
    std::copy(wall.row(110), wall.row(117), depth.row(110));
    CHECK(ending_within(observe(queue(), depth, rig), StixelEnding::Drop, 1.12, 1.25) > 400);
}

TEST_CASE("with the height alone, a wall that fills the view is mapped and nothing is free") {
    Rig rig = small_rig();
    rig.options.camera_height = 0.3;
    Scene scene;
    scene.planes.push_back({{0.62, 0, 0}, {-1, 0, 0}});
    const HostFreeSpace seen = look(scene, rig);
    CHECK(seen.ground.status == GroundStatus::Assumed);
    CHECK(seen.ground.camera.pitch == Approx(15).margin(0.5));
    CHECK(seen.state_at(0.62, 0.1) == kOccupied);
    CHECK(seen.cells_with(kFree).empty());
}

TEST_CASE("a camera on its side or upside down sees the same room") {
    const double roll = GENERATE(90.0, -84.0, 180.0);
    Rig rig = small_rig(15, roll);
    rig.viewpoint.camera = {215, 200, 200, 130, {-0.05, 0, 0.01, -0.02}};
    rig.options.roll = roll;
    Scene scene = hall();
    scene.planes.push_back({{0, 0, 1}, {0, 0, -1}});
    scene.boxes.push_back({{1.62, 0.4, 0.15}, {0.2, 0.3, 0.3}});
    const HostFreeSpace seen = look(scene, rig);
    REQUIRE(seen.ground.status == GroundStatus::Found);
    CHECK(seen.ground.measured.height == Approx(0.3).margin(0.003));
    CHECK(seen.ground.camera.roll == Approx(roll));
    const auto r = pose_of(rig.viewpoint).rotation;
    CHECK(degrees_between(to_vec3(seen.ground.up), {r[6], r[7], r[8]}) < 0.3);
    CHECK(degrees_between(to_vec3(seen.ground.left), {r[3], r[4], r[5]}) < 0.3);
    CHECK(seen.state_at(1.52, 0.4) == kOccupied);
    CHECK(seen.state_at(1.52, -0.4) == kFree);
    for (const auto& [point, state] :
         {std::pair{Vec3{1.52, 0.4, 0.15}, kOccupied}, {{1.2, -0.3, 0}, kFree}}) {
        const auto [u, v] = pixel_of(rig.viewpoint, point);
        CHECK(seen.mask(static_cast<int>(u), static_cast<int>(v)) == state);
    }
}

TEST_CASE("a mask hides the robot's own body, also from a turned camera", "[small]") {
    Rig rig = robot_rig(15, 180, {27, 21});
    rig.options.roll = 180;
    rig.options.max_range = 1.6;
    rig.options.half_width = 0.6;
    rig.options.cell_size = 0.2;
    rig.options.min_obstacle_pixels = 8;
    HostImage<float> depth = render(floor_scene(), rig.viewpoint).depth;
    HostImage<std::uint8_t> shown(depth.size(), 1);
    for_each_pixel({11, 4}, [&](int x, int y) {
        depth(8 + x, y) = 0.3F;
        shown(8 + x, y) = 0;
    });
    const auto mask = upload_padded(queue(), shown);
    rig.options.mask = mask.view();
    const HostFreeSpace seen = observe(queue(), depth, rig);
    CHECK(seen.mask(13, 1) == kUnknown);
    CHECK(seen.cells_with(kOccupied).empty());
    CHECK(seen.state_at(0.9, 0.1) == kFree);
    rig.options.mask = mask.view().region({0, 0, 5, 5});
    CHECK_THROWS_WITH(observe(queue(), depth, rig), mentions("mask"));
}

TEST_CASE("a frame's scan has the wall, and nothing where the camera does not look") {
    const Rig rig = small_rig();
    const auto depth = queue().upload(depth_of(hall(2), rig));
    const std::vector<float> scan =
        queue().download(free_space(queue(), depth, rig.viewpoint.camera, rig.options).scan);
    REQUIRE(scan.size() == kScanBeams);
    for (int beam = 0; beam < kScanBeams; ++beam) {
        const double bearing = (2.0 * beam / kScanBeams - 1) * std::acos(-1.0);
        if (std::abs(bearing) < 0.7) {
            REQUIRE(scan[beam] == Approx(2 / std::cos(bearing)).margin(0.05));
        } else if (std::abs(bearing) > 0.85) {
            REQUIRE(std::isnan(scan[beam]));
        }
    }
}
