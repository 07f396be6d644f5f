#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "support/device.hpp"

namespace ocellus::test {
namespace {

constexpr Size kCarFrame{621, 188};
constexpr Size kRobotFrame{320, 240};

std::optional<FreeSpacePreset> preset_for(const Scene& scene, const Rig& rig,
                                          const FreeSpaceOptions& known = {}) {
    const auto depth = queue().upload(render(scene, rig.viewpoint).depth);
    return choose_preset(queue(), depth, rig.viewpoint.camera, known);
}

TEST_CASE("a car's view chooses the road preset, and a robot's the indoor one") {
    CHECK(preset_for(street_scene(), car_rig(0, 0, kCarFrame)) == FreeSpacePreset::Road);
    CHECK(preset_for(floor_scene(), robot_rig(10, 0, kRobotFrame)) == FreeSpacePreset::Indoor);
}

TEST_CASE("a high camera that sees only near ground is indoors, unless no robot is so tall") {
    Scene yard = floor_scene();
    yard.planes.push_back({{7, 0, 0}, {-1, 0, 0}});
    Rig rig = robot_rig(18, 0, kRobotFrame);
    rig.viewpoint.position.z = 1.2;
    CHECK(preset_for(yard, rig) == FreeSpacePreset::Indoor);
    rig.viewpoint.position.z = 3;
    CHECK(preset_for(yard, rig) == FreeSpacePreset::Road);
}

TEST_CASE("no preset suits a view without ground, unless the camera's stance is known") {
    Scene wall;
    wall.planes.push_back({{2, 0, 0}, {-1, 0, 0}});
    const Rig rig = robot_rig(0, 0, kRobotFrame);
    CHECK(!preset_for(wall, rig));

    FreeSpaceOptions known;
    known.camera_height = 0.3;
    known.pitch = known.roll = 0;
    CHECK(preset_for(wall, rig, known) == FreeSpacePreset::Indoor);
}

} // namespace
} // namespace ocellus::test
