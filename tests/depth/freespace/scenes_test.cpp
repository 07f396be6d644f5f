// Scenes whose truth is known.

#include "catch.hpp"
#include "scenes/freespace.hpp"
#include "scenes/image_checks.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

/// A rig, and the range at which it is tested.
struct Trial {
    Rig rig;
    double range;

    double tolerance() const { return std::max(rig.options.cell_size, rig.disparity_step(range)); }
    int column_of(Vec3 point) const {
        return static_cast<int>(std::lround(pixel_of(rig.viewpoint, point)[0]));
    }
    int row_of(Vec3 point) const {
        return static_cast<int>(std::lround(pixel_of(rig.viewpoint, point)[1]));
    }
    /// The car has a stereo camera and the robot a depth camera.
    HostFreeSpace observe(const Scene& scene, unsigned seed = 1) const {
        return range > 5 ? test::observe(queue(), noisy_disparity(scene, rig, seed), rig)
                         : test::observe(queue(), noisy_depth(scene, rig, seed), rig);
    }
};

Trial on_road(double pitch = 0, double roll = 0) {
    return {car_rig(pitch, roll), 10};
}

Trial indoors(double pitch = 0, double roll = 0) {
    return {robot_rig(pitch, roll), 1.5};
}

std::vector<Trial> tilted_trials() {
    return {on_road(), on_road(5, 5),   on_road(5, -5),   on_road(-5, 5), on_road(-5, -5),
            indoors(), indoors(30, 10), indoors(30, -10), indoors(0, 10), indoors(15, -10)};
}

/// How far a point is outside a box's footprint.
double outside(const Scene::Box& box, Vec3 point) {
    return std::max(std::abs(point.x - box.center.x) - box.size.x / 2,
                    std::abs(point.y - box.center.y) - box.size.y / 2);
}

/// Checks the column of the middle of `box`'s front, and the map there and behind.
void check_found(const Trial& trial, const HostFreeSpace& seen, const Scene::Box& box) {
    const Vec3 front{box.center.x - box.size.x / 2, box.center.y, 0};
    const Stixel& stixel = seen.stixels.at(trial.column_of(front));
    REQUIRE(stixel.ending == StixelEnding::Obstacle);
    CHECK(stixel.x == Approx(front.x).margin(trial.tolerance()));
    CHECK(stixel.y == Approx(front.y).margin(trial.tolerance()));
    const std::vector<Vec3> occupied = seen.cells_with(kOccupied);
    CHECK(std::any_of(occupied.begin(), occupied.end(), [&](Vec3 cell) {
        return std::max(std::abs(cell.x - front.x), std::abs(cell.y - front.y)) <=
               trial.tolerance();
    }));
    const bool sees_approach = trial.row_of(front * 0.8) < seen.mask.height();
    CHECK(seen.state_at(0.8 * front.x, 0.8 * front.y) == (sees_approach ? kFree : kUnknown));
    CHECK(seen.state_at(1.4 * front.x, 1.4 * front.y) == kUnknown);
}

/// A bar across the way, with its front at `range` and its lower edge at `height`.
Scene bar_scene(double range, double height) {
    Scene scene = floor_scene();
    const double thickness = range / 100;
    scene.boxes.push_back(
        {{range + thickness / 2, 0, height + thickness / 2}, {thickness, 0.4 * range, thickness}});
    return scene;
}

/// Removes the measurements of the ground between two ranges.
void cut_band(HostImage<float>& depth, const Trial& trial, double near, double far) {
    std::fill(depth.row(trial.row_of({far, 0, 0})), depth.row(trial.row_of({near, 0, 0})), 0.0F);
}

} // namespace

TEST_CASE("a 0.3 m box and a 10 cm pole are found within a cell or a disparity step") {
    unsigned seed = 0;
    for (const Trial& trial : tilted_trials()) {
        CAPTURE(trial.range, trial.rig.viewpoint.pitch, trial.rig.viewpoint.roll);
        const double range = trial.range + 0.013 * ++seed; // anywhere within a cell
        const Scene::Box box{{range + 0.15, 0.21 * range, 0.15}, {0.3, 0.3, 0.3}};
        const Scene::Box pole{{range + 0.05, -0.17 * range, 1}, {0.1, 0.1, 2}};
        Scene scene = floor_scene();
        scene.boxes = {box};
        scene.poles = {{{pole.center.x, pole.center.y, 0}, 0.05, pole.size.z}};
        const HostFreeSpace seen = trial.observe(scene, seed);
        check_found(trial, seen, box);
        check_found(trial, seen, pole);
        for (const Vec3 cell : seen.cells_with(kOccupied)) {
            CHECK(std::min(outside(box, cell), outside(pole, cell)) < 2 * trial.tolerance());
        }
    }
}

TEST_CASE("an empty floor has no obstacle") {
    unsigned seed = 20;
    for (const Trial& trial : tilted_trials()) {
        CAPTURE(trial.range, trial.rig.viewpoint.pitch, trial.rig.viewpoint.roll);
        const HostFreeSpace seen = trial.observe(floor_scene(), ++seed);
        CHECK(seen.columns_ending(StixelEnding::Open) == seen.mask.width());
        CHECK(seen.cells_with(kOccupied).empty());
        CHECK(seen.state_at(trial.range, 0.2 * trial.range) == kFree);
        CHECK(seen.state_at(0.1 * trial.range, 0) == kUnknown); // under the bottom row
    }
}

TEST_CASE("a stixel has its obstacle's foot, top and height, however the picture leans") {
    const Trial trial = GENERATE(on_road(3, -5), indoors(5, 10));
    const double height = 0.2 * trial.range; // for the car, up to the clearance
    const Vec3 foot{trial.range, 0.1 * trial.range, 0};
    Scene scene = floor_scene();
    scene.poles = {{foot + Vec3{0.06, 0, 0}, 0.06, height}};
    const HostFreeSpace seen = trial.observe(scene);
    const int column = trial.column_of(foot);
    const Stixel& stixel = seen.stixels.at(column);
    CHECK(stixel.foot_row == Approx(trial.row_of(foot)).margin(2));
    CHECK(stixel.top_row == Approx(trial.row_of(foot + Vec3{0, 0, height})).margin(3));
    CHECK(stixel.height == Approx(height).epsilon(0.04));
    CHECK(stixel.far_row == Approx(stixel.foot_row).margin(4));
    for (int row = 0; row < seen.free.height(); ++row) {
        CHECK((seen.free(column, row) == 255) == (row >= stixel.far_row && row <= stixel.near_row));
    }
}

TEST_CASE("the mask and the evidence agree with the scene, pixel by pixel") {
    const Rig rig = car_rig(4, 3);
    const Rendering truth = render(street_scene(), rig.viewpoint);
    const HostFreeSpace seen = observe(queue(), truth.depth, rig);
    const auto r = pose_of(rig.viewpoint).rotation;
    int wrong = 0;
    long blocking = 0;
    for_each_pixel(rig.viewpoint.size, [&](int u, int v) {
        const auto [x, y] = pixel_ray(rig.viewpoint.camera, u, v);
        const Vec3 point = Vec3{x, y, 1} * truth.depth(u, v);
        const double range = dot({r[0], r[1], r[2]}, point);
        const double height = rig.viewpoint.position.z + dot({r[6], r[7], r[8]}, point);
        if (point.z == 0 || range > 60 || height > 2.05) {
            wrong += seen.mask(u, v) != kUnknown ? 1 : 0;
        } else if (range < 25 && (height < 0.17 || (height > 0.23 && height < 1.95))) {
            wrong += seen.mask(u, v) != (height < 0.2 ? kFree : kOccupied) ? 1 : 0;
        }
        blocking += seen.mask(u, v) == kOccupied ? 1 : 0;
    });
    CHECK(wrong < 200); // of 465,750: corners, whose neighbours disagree with them
    long counted = 0;
    for (const ObstacleEvidence& cell : seen.evidence) {
        counted += cell.standing + cell.hanging;
    }
    CHECK(counted <= blocking);
    CHECK(counted > 0.97 * blocking); // the rest stand on ground that is out of view
}

TEST_CASE("an overhang blocks below the clearance and not above it") {
    const Trial trial = GENERATE(on_road(), indoors());
    const double clearance = trial.rig.options.clearance;
    const int column = trial.column_of({trial.range, 0, 0});

    const HostFreeSpace low = trial.observe(bar_scene(trial.range + 0.02, 0.6 * clearance));
    REQUIRE(low.stixels.at(column).ending == StixelEnding::Obstacle);
    CHECK(low.stixels.at(column).x == Approx(trial.range).margin(trial.tolerance()));
    CHECK(low.state_at(1.3 * trial.range, 0) == kUnknown);
    CHECK(low.free(column, trial.row_of({1.2 * trial.range, 0, 0})) == 0);

    const HostFreeSpace high = trial.observe(bar_scene(trial.range, 1.1 * clearance));
    CHECK(high.cells_with(kOccupied).empty());
    CHECK(high.state_at(1.3 * trial.range, 0) == kFree);
}

TEST_CASE("under a car's body the picture shows the ground, and the map stops at the body") {
    const Trial trial = on_road();
    Scene scene = floor_scene();
    scene.boxes.push_back({{12.1, 0, 0.9}, {4, 2, 1}});
    const HostFreeSpace seen =
        observe(queue(), render(scene, trial.rig.viewpoint).depth, trial.rig);
    const Stixel& stixel = seen.stixels.at(trial.column_of({10, 0, 0}));
    CHECK(stixel.far_row == Approx(trial.row_of({10.1, 0, 0.4})).margin(1));
    CHECK(stixel.x == Approx(10.1).margin(0.02));
    CHECK(stixel.free_range <= stixel.x);
    CHECK(seen.state_at(10.1, 0) == kOccupied);
    CHECK(seen.state_at(11, 0) == kUnknown);
}

TEST_CASE("a drop blocks at its edge") {
    const Trial trial = GENERATE(on_road(), on_road(4, 3), indoors(20, -5));
    const double range = trial.range;
    Scene scene = floor_scene();
    scene.pits.push_back(
        {{1.25 * range, 0, -0.05 * range}, {0.5 * range, 0.3 * range, 0.11 * range}});
    const HostFreeSpace seen = trial.observe(scene);
    const Stixel& stixel = seen.stixels.at(trial.column_of({range, 0, 0}));
    REQUIRE(stixel.ending == StixelEnding::Drop);
    CHECK(stixel.x == Approx(range).margin(trial.tolerance()));
    CHECK(seen.state_at(stixel.x, 0) == kOccupied);
    CHECK(seen.state_at(0.9 * range, 0) == kFree);
    for (const Vec3 cell : seen.cells_with(kFree)) {
        REQUIRE(outside(scene.pits[0], cell) > -trial.rig.options.cell_size);
    }
    CHECK(seen.state_at(1.8 * range, 0) == kUnknown);
}

TEST_CASE("a floor with a wall beyond the range is free up to the range") {
    const Trial trial = GENERATE(on_road(), indoors(10));
    const FreeSpaceOptions& options = trial.rig.options;
    Scene scene = floor_scene();
    scene.planes.push_back({{1.2 * options.max_range, 0, 0}, {-1, 0, 0}});
    const HostFreeSpace seen =
        observe(queue(), render(scene, trial.rig.viewpoint).depth, trial.rig);
    CHECK(seen.cells_with(kOccupied).empty());
    for (double x = trial.range; x < options.max_range; x += options.cell_size / 2) {
        REQUIRE(seen.state_at(x, 0.3) == kFree);
    }
    CHECK(seen.stixels.at(300).free_range == Approx(options.max_range));
}

TEST_CASE("missing data is unknown, unless it is a short hole in the ground") {
    const Trial trial = on_road();
    HostImage<float> depth = render(floor_scene(), trial.rig.viewpoint).depth;
    cut_band(depth, trial, 8, 8.7);
    cut_band(depth, trial, 12, 13.6);
    cut_band(depth, trial, 20, 1000);
    for (int row = 0; row < depth.height(); ++row) {
        std::fill_n(depth.row(row), 100, 0.0F);
    }
    const HostFreeSpace seen = observe(queue(), depth, trial.rig);
    CHECK(seen.state_at(8.3, 0) == kFree);
    for (const double x : {12.3, 12.9, 13.3, 20.5, 40.0}) {
        CHECK(seen.state_at(x, 0) == kUnknown);
    }
    CHECK(seen.state_at(15, 0) == kFree);
    CHECK(seen.stixels.at(600).free_range == Approx(20).margin(0.4));
    CHECK(seen.free(600, trial.row_of({12.9, 0, 0})) == 255);
    CHECK(seen.free(600, trial.row_of({22, 0, 0})) == 0);
    CHECK(seen.columns_ending(StixelEnding::Unknown) == 100);
    CHECK(seen.free(50, 370) == 0);
}

TEST_CASE("a patch of false matches stops the threshold method but not Viterbi") {
    Trial trial = on_road();
    Scene scene = floor_scene();
    scene.planes.push_back({{20.1, 0, 0}, {-1, 0, 0}});
    HostImage<float> depth = render(scene, trial.rig.viewpoint).depth;
    const int first_row = trial.row_of({10.1, 0, 0.4});
    for_each_pixel({6, 6}, [&](int x, int y) { depth(600 + x, first_row + y) = 10.1F; });
    const HostFreeSpace viterbi = observe(queue(), depth, trial.rig);
    trial.rig.options.method = BoundaryMethod::Threshold;
    const HostFreeSpace threshold = observe(queue(), depth, trial.rig);
    for (int column = 0; column < depth.width(); ++column) {
        const bool in_patch = column >= 600 && column < 606;
        REQUIRE(viterbi.stixels[column].x == Approx(20.1).margin(0.05));
        REQUIRE(threshold.stixels[column].x == Approx(in_patch ? 10.1 : 20.1).margin(0.05));
    }
}

TEST_CASE("a distorting lens gives the same geometry") {
    Trial trial = indoors(20, 5);
    Distortion& lens = trial.rig.viewpoint.camera.distortion;
    lens.model = GENERATE(LensModel::RadialTangential, LensModel::Fisheye);
    lens.k1 = lens.model == LensModel::Fisheye ? -0.02 : -0.25;
    lens.k2 = 0.06;
    Scene scene = floor_scene();
    scene.boxes = {{{1.17, 0.6, 0.15}, {0.3, 0.3, 0.3}}};
    const HostFreeSpace seen =
        observe(queue(), render(scene, trial.rig.viewpoint).depth, trial.rig);
    CHECK(seen.ground.camera.height == Approx(0.3).epsilon(0.005));
    check_found(trial, seen, scene.boxes[0]);
    const Stixel& stixel = seen.stixels.at(trial.column_of({1.02, 0.6, 0}));
    CHECK(stixel.y == Approx(0.6).margin(0.01));
    CHECK(stixel.foot_row == Approx(trial.row_of({1.02, 0.6, 0})).margin(1));
    for (const Vec3 cell : seen.cells_with(kOccupied)) {
        CHECK(outside(scene.boxes[0], cell) < 0.05);
    }
}
