// What comes before matching: rectification, and the check of a pair.

#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/stereo.hpp"
#include "support/device.hpp"

#include <ocellus/error.hpp>

namespace ocellus::test {
namespace {

using Grey = HostView<std::uint8_t>;

std::string check(const Grey& left, const Grey& right, const StereoOptions& options = {}) {
    return check_pair(queue(), upload_padded(queue(), left), upload_padded(queue(), right),
                      options);
}

/// Two unlike cameras that are turned against each other, 1.5 m before a wall.
std::array<Viewpoint, 2> crooked_viewpoints(LensModel model) {
    const bool is_fisheye = model == LensModel::Fisheye;
    const double focal = is_fisheye ? 130 : 220;
    Viewpoint left{{focal, focal + 1, 123, 77}, {240, 160}, {0, 0, 1}, 1, 1.5, -1};
    Viewpoint right{{focal + 4, focal + 3, 116, 83}, {240, 160}, {0.004, -0.1, 1.003}, -1.5, -1, 2};
    left.camera.distortion = {is_fisheye ? 0.02 : -0.2, 0.03, is_fisheye ? 0 : 0.002};
    right.camera.distortion = {is_fisheye ? -0.01 : -0.17, 0.02};
    left.camera.distortion.model = right.camera.distortion.model = model;
    return {left, right};
}

Vec3 turned(const std::array<double, 9>& m, Vec3 v) {
    return {dot({m[0], m[1], m[2]}, v), dot({m[3], m[4], m[5]}, v), dot({m[6], m[7], m[8]}, v)};
}

Scene wall_scene() {
    Scene wall;
    wall.planes = {{{1.5, 0, 0}, {-1, 0, 0}}};
    return wall;
}

RectifiedPair rectified_wall(const std::array<Viewpoint, 2>& views, const Rectification& how) {
    const Scene wall = wall_scene();
    return rectify_pair(queue(), upload_padded(queue(), textured_picture(wall, views[0])),
                        upload_padded(queue(), textured_picture(wall, views[1])), how);
}

/// How far each pixel with a disparity is from that wall, in metres.
std::vector<double> wall_errors(const RectifiedPair& pair, const Viewpoint& left) {
    StereoOptions options;
    options.max_disparity = 32;
    const HostImage<float> found = queue().download(stereo(queue(), pair, options));
    const Vec3 normal =
        turned(pair.rectification.left.rotation, render(wall_scene(), left).planes.at(0).normal);
    const StereoCamera& camera = pair.rectification.camera;
    std::vector<double> errors;
    for_each_pixel(found.size(), [&](int u, int v) {
        if (!std::isnan(found(u, v))) {
            const auto [x, y] = pixel_ray(camera.left, u, v);
            const double depth = camera.left.fx * camera.baseline / found(u, v);
            errors.push_back(std::abs(dot(normal, {x, y, 1}) * depth + 1.5));
        }
    });
    std::sort(errors.begin(), errors.end());
    return errors;
}

TEST_CASE("a rectification puts a point on one row of both pictures") {
    const auto views =
        crooked_viewpoints(GENERATE(LensModel::RadialTangential, LensModel::Fisheye));
    const StereoRig rig = rig_of(views[0], views[1]);
    const Rectification how = rectification_of(rig, views[0].size);
    const auto [tx, ty, tz] = rig.translation;
    const Vec3 point{0.4, -0.3, 2};
    const Vec3 apart = turned(how.left.rotation, point) -
                       turned(how.right.rotation, turned(rig.rotation, point) + Vec3{tx, ty, tz});
    CHECK(apart.x == Approx(how.camera.baseline));
    CHECK(std::hypot(apart.y, apart.z) < 1e-12);
}

TEST_CASE("a raw pair of either lens gives the wall that it shows") {
    const auto views =
        crooked_viewpoints(GENERATE(LensModel::RadialTangential, LensModel::Fisheye));
    const RectifiedPair pair =
        rectified_wall(views, rectification_of(rig_of(views[0], views[1]), views[0].size));
    for (const Picture& picture : {pair.left, pair.right}) {
        const auto levels = pixels_of(queue(), picture.as<std::uint8_t>().value());
        CHECK(std::count(levels.begin(), levels.end(), 0) == 0); // the view is filled
    }
    CHECK(check_pair(queue(), pair.left, pair.right).empty());
    const std::vector<double> errors = wall_errors(pair, views[0]);
    REQUIRE(errors.size() > 30000);
    CHECK(errors[errors.size() / 2] < 0.04);
    CHECK(errors[errors.size() * 99 / 100] < 0.1);
}

TEST_CASE("the black rim of a wider view has no disparity") {
    const auto views = crooked_viewpoints(LensModel::RadialTangential);
    Rectification how = rectification_of(rig_of(views[0], views[1]), views[0].size);
    how.camera.left.fx = how.camera.left.fy = 150;
    const std::vector<double> errors = wall_errors(rectified_wall(views, how), views[0]);
    REQUIRE(errors.size() > 12000);
    CHECK(errors.back() < 0.15);
}

TEST_CASE("rectified pixels are the raw picture's between its own", "[small]") {
    HostImage<Rgb16> ramps({12, 6});
    for_each_pixel(ramps.size(), [&](int x, int y) {
        ramps(x, y) = {static_cast<std::uint16_t>(1000 * x), static_cast<std::uint16_t>(1000 * y),
                       7};
    });
    const Intrinsics raw{10, 10, 5.5, 2.5};
    const Rectification how{{raw}, {raw}, {{20, 20, 4, 1}, 0.1, 16}, {9, 3}};
    const auto picture = upload_padded(queue(), ramps);
    const RectifiedPair pair = rectify_pair(queue(), picture, picture, how);
    const HostImage<Rgb16> left = queue().download(pair.left.as<Rgb16>().value());
    const HostImage<Rgb16> right = queue().download(pair.right.as<Rgb16>().value());
    for_each_pixel(how.size, [&](int x, int y) {
        CHECK(left(x, y).r == 3500 + 500 * x);
        CHECK(left(x, y).g == 2000 + 500 * y);
        CHECK(right(x, y).b == (x >= 8 ? 7 : 0));
    });
    StereoOptions options;
    options.max_disparity = 4;
    options.speckle_size = 0;
    const auto found = pixels_of(queue(), stereo(queue(), pair, options));
    CHECK(std::all_of(found.begin(), found.end(), [](float value) { return std::isnan(value); }));
}

TEST_CASE("a rig that cannot be rectified is refused") {
    const auto [left, right] = crooked_viewpoints(LensModel::RadialTangential);
    CHECK_THROWS_WITH(rectification_of(rig_of(right, left), left.size), mentions("swapped"));
    CHECK_THROWS_WITH(rectification_of(rig_of(left, left), left.size), mentions("baseline"));
    Viewpoint above = left;
    above.position.z += 0.1;
    CHECK_THROWS_WITH(rectification_of(rig_of(left, above), left.size), mentions("side by side"));
    StereoRig sheared = rig_of(left, right);
    sheared.rotation[1] = 0.5;
    CHECK_THROWS_WITH(rectification_of(sheared, left.size), mentions("rotation"));
}

TEST_CASE("a swapped pair is named", "[small]") {
    const StereoPair pair = board_pair({40, 32}, 3, 3);
    CHECK_THROWS_WITH(check(pair.right, pair.left), mentions("swapped"));
}

TEST_CASE("a pair's faults are told apart") {
    const StereoPair pair = street_pair({414, 170});
    const auto lowered = [&](int rows) {
        return check(pair.left.region({0, rows, 414, 130}), pair.right.region({0, 0, 414, 130}));
    };
    CHECK(lowered(0).empty());
    CHECK(lowered(1).empty());
    CHECK_THROWS_WITH(lowered(5), mentions("about 5 rows"));
    CHECK_THROWS_WITH(lowered(40), mentions("not rectified"));
    CHECK_THROWS_WITH(check(pair.right, pair.left), mentions("swapped"));

    StereoOptions options;
    options.min_disparity = -40;
    CHECK(check(pair.right, pair.left, options).empty());
    options.max_disparity = 4;
    CHECK_THAT(check(pair.left, pair.right, options), mentions("raise max_disparity"));
}

TEST_CASE("a noisy blank pair and a chequerboard have no fault") {
    HostImage<std::uint8_t> left({200, 120});
    HostImage<std::uint8_t> right(left.size());
    Random random(1);
    const int contrast = GENERATE(0, 150);
    for_each_pixel(left.size(), [&](int x, int y) {
        const auto level = [&](int u) {
            return 50 + (u / 9 + y / 9) % 2 * contrast + random.normal(2);
        };
        left(x, y) = static_cast<std::uint8_t>(level(x));
        right(x, y) = static_cast<std::uint8_t>(level(x + 5));
    });
    CHECK(check(left, right).empty());
}

} // namespace
} // namespace ocellus::test
