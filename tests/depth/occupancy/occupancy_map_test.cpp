#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

/// A frame whose map is `states`, of 1 m cells, from a level camera 1 m up.
FreeSpace frame_of(const HostImage<std::uint8_t>& states,
                   GroundStatus status = GroundStatus::Found) {
    FreeSpace frame;
    frame.ground = queue().upload(
        std::vector<Ground>{{status, {1, 0, 0}, {1, 0, 0}, 1, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}});
    frame.map = upload_padded(queue(), states);
    frame.extent = {states.size(), 1, 0, -states.height() / 2.0};
    return frame;
}

Pose level_pose(double x, double y, double yaw) {
    Viewpoint viewpoint;
    viewpoint.position = {x, y, 1};
    viewpoint.yaw = yaw;
    return pose_of(viewpoint);
}

double logit(double probability) {
    return std::log(probability / (1 - probability));
}

} // namespace

TEST_CASE("log odds add up and stop at their bounds", "[small]") {
    HostImage<std::uint8_t> states({3, 2}, kUnknown);
    states(0, 0) = kFree;     // 0.5 m ahead and to the left
    states(2, 0) = kOccupied; // 2.5 m ahead
    const FreeSpace frame = frame_of(states);
    const OccupancyOptions options;
    OccupancyMap map(queue(), {{7, 6}, 1, -3, -2});
    for (int frames = 1; frames <= 6; ++frames) {
        map.integrate(queue(), frame, level_pose(1, 0, 90));
        const HostImage<float> odds = queue().download(map.log_odds(queue()));
        const double hit = std::min(frames * logit(options.hit), logit(options.max_probability));
        const double miss = std::max(frames * logit(options.miss), logit(options.min_probability));
        CHECK(odds(3, 1) == Approx(hit).margin(0.005));
        CHECK(odds(3, 3) == Approx(miss).margin(0.005));
        CHECK(std::count(odds.begin(), odds.end(), 0.0F) == 40);
    }
    const auto seen =
        queue().download(map.states(queue(), padded_image<std::uint8_t>(queue(), {7, 6})));
    CHECK(state_at(seen, map.extent(), 0.5, 2.5) == kOccupied);
    CHECK(state_at(seen, map.extent(), 0.5, 0.5) == kFree);
    CHECK(state_at(seen, map.extent(), 1.5, 0.5) == kUnknown);
}

TEST_CASE("a frame lands cell for cell on a map of any size, and is cut at its edges") {
    Random random(7);
    for (int round = 0; round < 12; ++round) {
        HostImage<std::uint8_t> states({random.integer(1, 70), 2 * random.integer(1, 30)});
        std::generate(states.begin(), states.end(), [&] {
            return std::array{kOccupied, kUnknown, kFree}[random.integer(0, 2)];
        });
        const Size size{random.integer(1, 90), random.integer(1, 70)};
        // The map's column and row of the frame's first cell.
        const int left = random.integer(1 - states.width(), size.width - 1);
        const int top = random.integer(1 - states.height(), size.height - 1);
        OccupancyMap map(queue(), {size, 1, 0, 0});
        map.integrate(queue(), frame_of(states),
                      level_pose(left, size.height - top - states.height() / 2.0, 0));

        HostImage<std::uint8_t> expected(size);
        for_each_pixel(size, [&](int x, int y) {
            const bool seen =
                x >= left && x < left + states.width() && y >= top && y < top + states.height();
            expected(x, y) = seen ? states(x - left, y - top) : kUnknown;
        });
        CHECK(same_bits(
            queue().download(map.states(queue(), padded_image<std::uint8_t>(queue(), size))),
            expected));
    }
}

TEST_CASE("one occupied cell is never lost, whatever the heading and the cell size") {
    HostImage<std::uint8_t> states({20, 20}, kFree);
    states(12, 4) = kOccupied; // at (12.5, 5.5)
    const FreeSpace frame = frame_of(states);
    const double cell = GENERATE(0.4, 1.0, 3.0);
    const double east = 388096; // floats would step by 3 cm here, and by 25 cm at `north`
    const double north = 3948996;
    const auto side = static_cast<int>(60 / cell);
    for (double yaw = 0; yaw < 360; yaw += 23) {
        OccupancyMap map(queue(), {{side, side}, cell, east - 30, north - 30});
        map.integrate(queue(), frame, level_pose(east + 0.3, north, yaw));
        const double turn = yaw * std::acos(-1.0) / 180;
        const double x = east + 0.3 + 12.5 * std::cos(turn) - 5.5 * std::sin(turn);
        const double y = north + 12.5 * std::sin(turn) + 5.5 * std::cos(turn);
        const auto occupied =
            cells_with(queue().download(map.states(queue())), map.extent(), kOccupied);
        CHECK_FALSE(occupied.empty());
        for (const Vec3 place : occupied) {
            CHECK(std::hypot(place.x - x, place.y - y) < 0.71 * (1 + cell));
        }
    }
}

TEST_CASE("frames that cannot be placed change nothing") {
    const HostImage<std::uint8_t> states({4, 4}, kFree);
    OccupancyMap map(queue(), {{10, 10}, 1, -5, -5});
    map.integrate(queue(), frame_of(states, GroundStatus::NotFound), level_pose(0, 0, 0));
    map.integrate(queue(), frame_of(states), Pose{}); // looking straight up
    map.integrate(queue(), frame_of(states), level_pose(1e12, 0, 0));
    CHECK(pixels_of(queue(), map.states(queue())) == std::vector<std::uint8_t>(100, kUnknown));
}

TEST_CASE("a walk around a crate maps all its sides, and forgets a thing that has gone") {
    Scene scene = floor_scene();
    scene.boxes.push_back({{0.5, -0.25, 0.2}, {0.63, 0.43, 0.4}});
    std::vector<Rig> walk;
    std::vector<Pose> path;
    for (int step = 0; step < 12; ++step) {
        Rig rig = robot_rig(15, 0, {320, 240});
        const double turn = step * std::acos(-1.0) / 6;
        rig.viewpoint.position = {0.5 - 1.6 * std::cos(turn), -0.25 - 1.6 * std::sin(turn), 0.3};
        rig.viewpoint.yaw = 30.0 * step;
        walk.push_back(rig);
        path.push_back(pose_of(rig.viewpoint));
    }
    const MapExtent extent = extent_covering(path, walk[0].options);
    const auto fused = [&](Queue& queue) {
        OccupancyMap map(queue, extent);
        for (unsigned step = 0; step < walk.size(); ++step) {
            Scene now = scene;
            now.poles.assign(step == 0 ? 1 : 0, {{-0.2, 0.05, 0}, 0.05, 1});
            const Rig& rig = walk[step];
            const auto depth = queue.upload(noisy_depth(now, rig, step));
            map.integrate(queue, free_space(queue, depth, rig.viewpoint.camera, rig.options),
                          path[step]);
        }
        return queue.download(map.states(queue));
    };
    const HostImage<std::uint8_t> states = fused(queue(Tuning::Cpu));
    CHECK(same_bits(states, fused(queue(Tuning::Gpu))));
    CHECK(state_at(states, extent, 0.185, -0.25) == kOccupied);
    CHECK(state_at(states, extent, 0.815, -0.25) == kOccupied);
    CHECK(state_at(states, extent, 0.5, -0.465) == kOccupied);
    CHECK(state_at(states, extent, 0.5, -0.035) == kOccupied);
    CHECK(state_at(states, extent, 0.5, -0.25) == kUnknown);
    CHECK(state_at(states, extent, 0.5, 0.4) == kFree);
    for (const Vec3 cell : cells_with(states, extent, kOccupied)) {
        CHECK(std::abs(cell.x - 0.5) < 0.315 + 0.13);
        CHECK(std::abs(cell.y + 0.25) < 0.215 + 0.13);
    }
}

TEST_CASE("bad maps and poses are refused by name") {
    const MapExtent extent{{4, 4}, 1, 0, 0};
    CHECK_THROWS_WITH(OccupancyMap(queue(), {{4, 4}, 0, 0, 0}), mentions("cell_size"));
    CHECK_THROWS_WITH(OccupancyMap(queue(), extent, {0.3}), mentions("hit"));
    CHECK_THROWS_WITH(extent_covering({}, {}), mentions("no poses"));
    CHECK_THROWS_WITH(extent_covering({level_pose(0, 0, 0), level_pose(9e3, 9e3, 0)}, {}),
                      mentions("2^28"));
    OccupancyMap map(queue(), extent);
    Pose mirrored;
    mirrored.rotation[0] = -1;
    const FreeSpace frame = frame_of(HostImage<std::uint8_t>({2, 2}, kFree));
    CHECK_THROWS_WITH(map.integrate(queue(), frame, mirrored), mentions("not a rotation"));
    CHECK_THROWS_WITH(map.integrate(queue(), FreeSpace{}, Pose{}), mentions("free_space"));
}
