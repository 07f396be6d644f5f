#include "catch.hpp"

#include <ocellus/camera.hpp>

#include <cmath>

using namespace ocellus;

namespace {

const Intrinsics kStandard = {
    500,
    510,
    320,
    240,
    {-0.3, 0.1, 0.002, -0.001, 0.02, 0.01, 0.02, 0.003, 0.001, -0.002, 0.003, 0.001}};

Intrinsics fisheye() {
    Intrinsics camera = {300, 305, 320, 240, {-0.02, 0.01, 0, 0, -0.003, 0.0005}};
    camera.distortion.model = LensModel::Fisheye;
    return camera;
}

} // namespace

TEST_CASE("projection agrees with OpenCV's projectPoints and fisheye::projectPoints") {
    CHECK(project(kStandard, 0.9, -0.6, 2)[0] == Approx(525.7637991).epsilon(1e-9));
    CHECK(project(kStandard, 0.9, -0.6, 2)[1] == Approx(100.8119470).epsilon(1e-9));
    CHECK(project(fisheye(), 1.9, -1.6, 2)[0] == Approx(522.6643674).epsilon(1e-9));
    CHECK(project(fisheye(), 1.9, -1.6, 2)[1] == Approx(66.4908574).epsilon(1e-9));
}

TEST_CASE("a pixel's ray projects back to the pixel") {
    const Intrinsics camera = GENERATE(Intrinsics{500, 510, 320, 240}, kStandard, fisheye());
    for (int v = 0; v <= 480; v += 60) {
        for (int u = 0; u <= 640; u += 80) {
            const auto [x, y] = pixel_ray(camera, u, v);
            const auto [back_u, back_v] = project(camera, 3 * x, 3 * y, 3);
            CHECK(std::hypot(back_u - u, back_v - v) < 1e-8);
        }
    }
}

TEST_CASE("a pixel that the lens model cannot reach has no ray") {
    CHECK(std::isnan(pixel_ray(fisheye(), 900, 240)[0]));
    // r - r^3 / 2 never exceeds 0.544.
    const Intrinsics folding = {100, 100, 0, 0, {-0.5}};
    CHECK(pixel_ray(folding, 50, 0)[0] == Approx((std::sqrt(5) - 1) / 2));
    for (int u = 55; u < 300; ++u) {
        REQUIRE(std::isnan(pixel_ray(folding, u, 0)[0]));
    }
}

TEST_CASE("Q gives the same pair at any scale and with either sign of baseline") {
    const double scale = GENERATE(1.0, -84.0);
    const double sign = GENERATE(1.0, -1.0);
    std::array<double, 16> q = {1, 0, 0, -643, 0, 1, 0,           -358,
                                0, 0, 0, 699,  0, 0, sign / 0.12, sign * 6 / 0.12};
    for (double& value : q) {
        value *= scale;
    }
    const StereoCamera stereo = stereo_from_reprojection(q);
    CHECK(stereo.left.fx == Approx(699));
    CHECK(stereo.left.cx == Approx(643));
    CHECK(stereo.left.cy == Approx(358));
    CHECK(stereo.baseline == Approx(0.12));
    CHECK(stereo.disparity_offset == Approx(6));

    q[10] = 1;
    CHECK_THROWS_WITH(stereo_from_reprojection(q), mentions("not a reprojection matrix"));
}

TEST_CASE("invalid intrinsics are refused by name") {
    CHECK_THROWS_WITH(validate(Intrinsics{}), mentions("fx"));
    CHECK_THROWS_WITH(validate({1, -1, 0, 0}), mentions("fy"));
    CHECK_THROWS_WITH(validate({1, 1, 0, NAN}), mentions("cy"));
    CHECK_THROWS_WITH(validate({1, 1, 0, 0, {INFINITY}}), mentions("distortion"));
}
