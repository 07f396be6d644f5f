#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <limits>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr Size kHalfVga{320, 240};

bool is_all(const HostImage<std::uint8_t>& image, std::uint8_t value) {
    return std::all_of(image.begin(), image.end(), [&](std::uint8_t v) { return v == value; });
}

void check_claims_nothing(const HostFreeSpace& seen) {
    CHECK_FALSE(seen.ground.has_frame());
    CHECK(is_all(seen.mask, kUnknown));
    CHECK(is_all(seen.free, 0));
    CHECK(is_all(seen.polar, kUnknown));
    CHECK(is_all(seen.map, kUnknown));
    CHECK(seen.columns_ending(StixelEnding::Unknown) == seen.mask.width());
}

} // namespace

TEST_CASE("height, pitch and roll are estimated among clutter") {
    Random random(3);
    for (unsigned trial = 0; trial < 10; ++trial) {
        const bool indoors = trial % 2 == 0;
        Rig rig = indoors ? robot_rig(random.uniform(-5, 40), random.uniform(-12, 12), kHalfVga)
                          : car_rig(random.uniform(-5, 8), random.uniform(-6, 6), {621, 187});
        rig.viewpoint.position.z *= random.uniform(0.7, 1.5);
        const Scene scene = indoors ? room_scene() : street_scene();
        const Ground ground = observe(queue(), noisy_disparity(scene, rig, trial), rig).ground;
        CAPTURE(trial, describe(ground));
        REQUIRE(ground.status == GroundStatus::Found);
        CHECK(ground.camera.height == Approx(rig.viewpoint.position.z).epsilon(0.02));
        CHECK(ground.camera.pitch == Approx(rig.viewpoint.pitch).margin(0.5));
        CHECK(ground.camera.roll == Approx(rig.viewpoint.roll).margin(0.5));

        // The rows of the camera's rotation are the world's axes in the camera frame.
        const auto r = pose_of(rig.viewpoint).rotation;
        CHECK(degrees_between(to_vec3(ground.forward), {r[0], r[1], r[2]}) < 0.5);
        CHECK(degrees_between(to_vec3(ground.left), {r[3], r[4], r[5]}) < 0.5);
        CHECK(degrees_between(to_vec3(ground.up), {r[6], r[7], r[8]}) < 0.5);
    }
}

TEST_CASE("with no ground in view nothing is free") {
    const bool indoors = GENERATE(true, false);
    const Rig rig = indoors ? robot_rig(5, 0, kHalfVga) : car_rig(0, 0, {621, 187});
    const double far = indoors ? 1 : 8;
    Scene scene;
    HostImage<float> depth;
    SECTION("a wall") {
        scene.planes = {{{far, 0, 0}, {-1, 0, 0}}};
        depth = noisy_depth(scene, rig);
    }
    SECTION("a corner") {
        scene.planes = {{{far, 0, 0}, {-0.8, 0.6, 0}}, {{far, 0, 0}, {-0.6, -0.8, 0}}};
        depth = noisy_depth(scene, rig);
    }
    SECTION("a ceiling") {
        scene.planes = {{{0, 0, 2 * rig.viewpoint.position.z}, {0, 0, -1}}};
        depth = noisy_depth(scene, rig);
    }
    SECTION("noise") {
        Random random(4);
        depth = HostImage<float>(rig.viewpoint.size);
        std::generate(depth.begin(), depth.end(),
                      [&] { return static_cast<float>(far / random.uniform(0.2, 2)); });
    }
    const HostFreeSpace seen = observe(queue(), depth, rig);
    CHECK(seen.ground.status == GroundStatus::NotFound);
    CHECK_THAT(describe(seen.ground), mentions("no ground in view"));
    check_claims_nothing(seen);
}

TEST_CASE("a map without measurements is unknown") {
    const float value = GENERATE(0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN(),
                                 std::numeric_limits<float>::infinity());
    Rig rig = robot_rig(0, 0, {9, 5});
    rig.options.cell_size = 1;
    const HostFreeSpace seen = observe(queue(), HostImage<float>({9, 5}, value), rig);
    CHECK(seen.ground.status == GroundStatus::NoDepth);
    check_claims_nothing(seen);
}

TEST_CASE("a scale that makes the depths absurd is named") {
    const Rig rig = car_rig(0, 0, {621, 187});
    const HostImage<float> depth = noisy_depth(street_scene(), rig);
    const auto metres = queue().upload(depth);
    const auto kitti = queue().upload(to_16_bit(to_disparity(depth, rig.stereo()), 256));
    for (const DepthView& view : {DepthView(metres, DepthEncoding::depth(1000)),
                                  DepthView(metres, DepthEncoding::depth(0.001)),
                                  DepthView(kitti, DepthEncoding::disparity(rig.stereo(), 1))}) {
        const HostFreeSpace seen(queue(), free_space(queue(), view, rig.viewpoint.camera));
        CHECK(seen.ground.status == GroundStatus::AbsurdDepth);
        CHECK_THAT(describe(seen.ground), mentions("scale"));
        check_claims_nothing(seen);
    }
}

TEST_CASE("what the caller gives is used, and checked against the ground in view") {
    Rig rig = robot_rig(20, 4, kHalfVga);
    const HostImage<float> depth = noisy_depth(floor_scene(), rig);
    SECTION("a right value") {
        rig.options.camera_height = 0.305;
        const Ground ground = observe(queue(), depth, rig).ground;
        CHECK(ground.status == GroundStatus::Found);
        CHECK(ground.camera.height == 0.305F);
        CHECK(ground.camera.pitch == Approx(20).margin(0.2));
    }
    SECTION("pitch or roll off by 3 degrees") {
        const double error = GENERATE(-3, 3);
        const bool in_pitch = GENERATE(true, false);
        rig.options.pitch = 20 + (in_pitch ? error : 0);
        rig.options.roll = 4 + (in_pitch ? 0 : error);
        const Ground ground = observe(queue(), depth, rig).ground;
        CHECK(ground.status == GroundStatus::Contradicted);
        CHECK(ground.camera.pitch == Approx(*rig.options.pitch));
        CHECK(ground.camera.roll == Approx(*rig.options.roll));
        CHECK(ground.measured.pitch == Approx(20).margin(0.2));
        CHECK(ground.measured.roll == Approx(4).margin(0.2));
    }
    SECTION("a whole stance, facing a wall") {
        rig.options.camera_height = 0.3;
        rig.options.pitch = 20;
        rig.options.roll = 4;
        Scene scene = floor_scene();
        scene.planes.push_back({{0.22, 0, 0}, {-1, 0, 0}});
        const HostFreeSpace seen = observe(queue(), render(scene, rig.viewpoint).depth, rig);
        CHECK(seen.ground.status == GroundStatus::Assumed);
        CHECK(seen.state_at(0.22, 0.01) == kOccupied);
        CHECK(seen.cells_with(kFree).empty());
        CHECK(is_all(seen.free, 0));
    }
}
