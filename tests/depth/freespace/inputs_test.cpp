// Encodings, sizes, layouts, options and limits.

#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"
#include "support/pictures.hpp"

#include <ocellus/error.hpp>

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

template <class T>
HostFreeSpace observe_as(const HostImage<T>& map, const DepthEncoding& encoding, const Rig& rig) {
    const auto image = queue().upload(map);
    return {queue(), free_space(queue(), {image, encoding}, rig.viewpoint.camera, rig.options)};
}

/// Runs with every input and output a region of a larger image.
HostFreeSpace observe_padded(Queue& queue, const HostImage<float>& depth, const Rig& rig,
                             const HostFreeSpace& sizes) {
    FreeSpace reuse;
    reuse.mask = padded_image<std::uint8_t>(queue, depth.size());
    reuse.free = padded_image<std::uint8_t>(queue, depth.size());
    reuse.evidence = padded_image<ObstacleEvidence>(queue, sizes.evidence.size());
    reuse.polar = padded_image<std::uint8_t>(queue, sizes.polar.size());
    reuse.map = padded_image<std::uint8_t>(queue, sizes.map.size());
    const auto image = upload_padded(queue, depth);
    free_space(queue, image, rig.viewpoint.camera, rig.options, reuse);
    const FreeSpace result = free_space(queue, image, rig.viewpoint.camera, rig.options, reuse);
    CHECK(result.map.memory() == reuse.map.memory());
    return {queue, result};
}

Scene crate_scene() {
    Scene scene = floor_scene();
    scene.boxes.push_back({{1.3, 0.3, 0.2}, {0.3, 0.6, 0.4}});
    scene.pits.push_back({{1.2, -0.4, -0.1}, {0.8, 0.5, 0.3}});
    return scene;
}

} // namespace

TEST_CASE("a tiny frame goes through every stage", "[small]") {
    Rig rig = robot_rig(15, 3, {27, 21});
    rig.viewpoint.camera.distortion.k1 = GENERATE(0.0, -0.1);
    rig.options.max_range = 1.6;
    rig.options.half_width = 0.6;
    rig.options.cell_size = 0.2;
    rig.options.min_obstacle_pixels = 8;
    HostImage<float> depth = render(crate_scene(), rig.viewpoint).depth;
    depth(11, 13) = depth(12, 15) = 0;
    const HostFreeSpace seen = observe(queue(), depth, rig);
    CHECK(seen.ground.camera.height == Approx(0.3).epsilon(0.02));
    CHECK(seen.state_at(1.15, 0.25) == kOccupied);
    CHECK(seen.state_at(0.7, 0.1) == kFree);
}

TEST_CASE("a tiny disparity map shows its crate and its pit", "[small]") {
    Rig rig = robot_rig(15, 0, {35, 27});
    rig.baseline = 0.3;
    rig.options.max_range = 1.6;
    rig.options.half_width = 0.6;
    rig.options.cell_size = 0.2;
    rig.options.min_obstacle_pixels = 8;
    rig.options.disparity_noise = 0.04;
    const auto disparity = to_disparity(render(crate_scene(), rig.viewpoint).depth, rig.stereo());
    const HostFreeSpace seen = observe(queue(), to_16_bit(disparity, 256), rig);
    CHECK(seen.state_at(1.15, 0.25) == kOccupied);
    CHECK(seen.state_at(1.1, -0.3) != kFree);
}

TEST_CASE("shapes, offsets and pitches do not change the result, at any size") {
    Random random(5);
    for (unsigned trial = 0; trial < 16; ++trial) {
        const std::array<Size, 4> odd{{{1, 1}, {1, 57}, {61, 1}, {7, 9}}};
        const Size size =
            trial < odd.size() ? odd[trial] : Size{random.integer(9, 200), random.integer(9, 150)};
        Rig rig = robot_rig(random.uniform(0, 35), random.uniform(-10, 10), size);
        rig.viewpoint.camera.distortion.k1 = trial % 5 == 0 ? -0.1 : 0;
        rig.options.cell_size = random.uniform(0.01, 0.2);
        rig.options.method = trial % 3 == 0 ? BoundaryMethod::Threshold : BoundaryMethod::Viterbi;
        if (trial % 2 == 1) {
            rig.options.camera_height = rig.viewpoint.position.z;
            rig.options.pitch = rig.viewpoint.pitch;
            rig.options.roll = rig.viewpoint.roll;
        }
        CAPTURE(trial, size.width, size.height);
        const HostImage<float> depth = noisy_depth(crate_scene(), rig, trial);
        const HostFreeSpace seen = observe(queue(Tuning::Cpu), depth, rig);
        CHECK(seen.same_as(observe(queue(Tuning::Gpu), depth, rig)));
        CHECK(seen.same_as(observe_padded(queue(), depth, rig, seen)));
    }
}

TEST_CASE("both shapes give the same street") {
    const Rig rig = car_rig(2, -1);
    const auto disparity = noisy_disparity(street_scene(), rig);
    const HostFreeSpace seen = observe(queue(Tuning::Gpu), disparity, rig);
    CHECK(seen.columns_ending(StixelEnding::Obstacle) > 600);
    CHECK(seen.same_as(observe(queue(Tuning::Cpu), disparity, rig)));
}

TEST_CASE("an empty map has no depth") {
    const Size size = GENERATE(Size{0, 0}, Size{5, 0}, Size{0, 5});
    const HostFreeSpace seen = observe(queue(), HostImage<float>(size), car_rig());
    CHECK(seen.ground.status == GroundStatus::NoDepth);
    CHECK(seen.stixels.empty());
    CHECK(seen.cells_with(kUnknown).size() == seen.extent.size.area());
}

TEST_CASE("the same disparity in any encoding gives the same geometry") {
    Rig rig = car_rig();
    rig.viewpoint.size = GENERATE(Size{1242, 375}, Size{333, 1101});
    rig.viewpoint.camera.cx = rig.viewpoint.size.width / 2.0;
    Scene scene = floor_scene();
    scene.boxes.push_back({{10.2, 0, 1}, {1, 2, 2}});
    const HostImage<float> exact = to_disparity(render(scene, rig.viewpoint).depth, rig.stereo());
    const auto whole = converted<float>(exact, [](float d) { return d < 255 ? std::round(d) : 0; });
    const DepthEncoding plain = DepthEncoding::disparity(rig.stereo());

    const HostFreeSpace seen = observe_as(whole, plain, rig);
    CHECK(seen.stixels[rig.viewpoint.size.width / 2].x == Approx(9.7).margin(0.15));
    CHECK(seen.stixels[10].ending == StixelEnding::Open);
    CHECK(seen.same_as(
        observe_as(converted<std::uint8_t>(whole, [](float d) { return d; }), plain, rig)));
    CHECK(seen.same_as(observe_as(to_16_bit(whole, 256), plain, rig)));
    const auto cityscapes =
        converted<std::uint16_t>(whole, [](float d) { return d > 0 ? 256 * d + 1 : 0; });
    const HostFreeSpace shifted =
        observe_as(cityscapes, DepthEncoding::cityscapes(rig.stereo()), rig);
    for (std::size_t column = 0; column < seen.stixels.size(); ++column) {
        REQUIRE(shifted.stixels[column].x == Approx(seen.stixels[column].x).margin(0.02));
    }
}

TEST_CASE("stored disparities of 0, 1 and 257 are neither cut to 8 bits nor divided by") {
    Rig rig = car_rig(0, 0, {3, 1});
    rig.viewpoint.camera = {10, 10, 1, -1};
    rig.baseline = 1;
    HostImage<std::uint16_t> stored({3, 1});
    stored(0, 0) = 0;
    stored(1, 0) = 1;   // KITTI: 2560 m away and 256 m down. Cityscapes: at infinity.
    stored(2, 0) = 257; // 10 m away and 1 m down in both.
    rig.options.plain_rule = PlainObstacleRule{1.01, 1};
    const auto mask_of = [&](const DepthEncoding& encoding) {
        const HostImage<std::uint8_t> mask = observe_as(stored, encoding, rig).mask;
        return std::vector<std::uint8_t>(mask.begin(), mask.end());
    };
    CHECK(mask_of(DepthEncoding::disparity(rig.stereo())) ==
          std::vector<std::uint8_t>{kUnknown, kFree, kOccupied});
    CHECK(mask_of(DepthEncoding::cityscapes(rig.stereo())) ==
          std::vector<std::uint8_t>{kUnknown, kUnknown, kOccupied});
}

TEST_CASE("the plain rule follows its formula at sizes that divide by nothing") {
    Random random(6);
    const Size size = GENERATE(Size{1, 1}, Size{17, 3}, Size{131, 67}, Size{641, 359});
    Rig rig = robot_rig(0, 0, size);
    const PlainObstacleRule rule{random.uniform(0.3, 0.7), size.height == 1 ? 1 : 0.38};
    rig.options.plain_rule = rule;
    HostImage<std::uint16_t> depth(size);
    std::generate(depth.begin(), depth.end(), [&] {
        return random.chance(0.1) ? 65535 * random.integer(0, 1) : random.integer(300, 9000);
    });
    const HostFreeSpace seen = observe_as(depth, DepthEncoding::depth(), rig);
    const Intrinsics& camera = rig.viewpoint.camera;
    int wrong = 0;
    for_each_pixel(size, [&](int u, int v) {
        const double y = (v - camera.cy) * depth(u, v) / 1000 / camera.fy;
        const bool counts = v >= size.height - std::lround(rule.bottom_share * size.height) &&
                            depth(u, v) != 0 && depth(u, v) != 65535;
        const std::uint8_t judged = y <= rule.threshold ? kOccupied : kFree;
        const bool too_close_for_floats = std::abs(y - rule.threshold) < 1e-6;
        wrong += seen.mask(u, v) != (counts ? judged : kUnknown) && !too_close_for_floats ? 1 : 0;
    });
    CHECK(wrong == 0);
}

TEST_CASE("the plain rule feeds the grids") {
    Rig rig = robot_rig(0, 0, {320, 240});
    rig.options.plain_rule = PlainObstacleRule{0.25, 0.5};
    const HostFreeSpace seen = observe(queue(), render(crate_scene(), rig.viewpoint).depth, rig);
    CHECK(seen.stixels.at(100).x == Approx(1.15).margin(0.05));
    CHECK(seen.state_at(0.9, 0.2) == kFree);
}

TEST_CASE("evidence stops counting before it overflows") {
    Rig rig = car_rig();
    rig.viewpoint.size = {1, 70000};
    rig.viewpoint.camera = {1e6, 1e6, 0, 0};
    rig.options.camera_height = 1.65;
    rig.options.pitch = rig.options.roll = 0;
    const HostFreeSpace seen = observe(queue(), HostImage<float>({1, 70000}, 10.1F), rig);
    CHECK(seen.evidence(0, 50).hanging == 32768);
    CHECK(seen.evidence(0, 50).standing == 0);
}

TEST_CASE("device memory is at most 16 bytes a pixel beside the grids") {
    const Rig rig = car_rig();
    const auto disparity = queue().upload(noisy_disparity(street_scene(), rig));
    const std::size_t before = queue().memory_use().in_use;
    queue().reset_peak_memory();
    const FreeSpace result = free_space(
        queue(), {disparity, DepthEncoding::disparity(rig.stereo())}, rig.viewpoint.camera);
    const std::size_t grids =
        result.polar.size().area() * (1 + sizeof(ObstacleEvidence)) + result.map.size().area();
    CHECK(queue().memory_use().peak - before - grids <= 16 * disparity.size().area());
}

TEST_CASE("a fine grid of a large map is drawn in several launches, and a longer side is refused") {
    Rig rig = robot_rig(15, 0, {1400, 1000});
    rig.options.max_range = 2;
    rig.options.half_width = 0.1;
    rig.options.cell_size = 0.001;
    Queue counting = counting_queue();
    const HostFreeSpace seen = observe(counting, render(floor_scene(), rig.viewpoint).depth, rig);
    CHECK(launches(counting, "freespace/draw_columns") == 2);
    CHECK(seen.state_at(0.8, 0) == kFree);
    CHECK(seen.state_at(1.9, 0) == kFree);
    CHECK(seen.free(700, 999) == kFree);
    for (const Size size : {Size{131073, 1}, {1, 131073}}) {
        CHECK_THROWS_WITH(observe(queue(), HostImage<float>(size), rig), mentions("131072"));
    }
}

TEST_CASE("bad options are refused by name") {
    const auto depth = queue().upload(HostImage<float>({4, 4}, 1));
    const Intrinsics camera{5, 5, 2, 2};
    const auto refused = [&](const std::string& name, const auto& change) {
        FreeSpaceOptions options;
        change(options);
        CHECK_THROWS_WITH(free_space(queue(), depth, camera, options), mentions(name));
    };
    refused("cell_size", [](auto& o) { o.cell_size = 0; });
    refused("max_range", [](auto& o) { o.max_range = std::nan(""); });
    refused("max_range / cell_size", [](auto& o) { o.cell_size = 0.02; });
    refused("half_width / cell_size", [](auto& o) { o.half_width = 2000; });
    refused("clearance", [](auto& o) { o.clearance = 0.1; });
    refused("camera_height", [](auto& o) { o.camera_height = -1; });
    refused("pitch", [](auto& o) { o.pitch = 90; });
    refused("roll", [](auto& o) { o.roll = 200; });
    refused("bottom_share", [](auto& o) { o.plain_rule = PlainObstacleRule{0.6, 2}; });
    CHECK_THROWS_WITH(free_space(queue(), depth, Intrinsics{}), mentions("fx"));
    CHECK_THROWS_WITH(
        free_space(queue(), {depth, DepthEncoding::disparity({camera, 0, 0})}, camera),
        mentions("baseline"));
}
