#include "cloud/checks.hpp"
#include "scenes/cloud_oracles.hpp"
#include "scenes/random.hpp"
#include "scenes/street.hpp"

#include <ocellus/registration.hpp>

namespace ocellus::test {
namespace {

constexpr int kStepsPerTurn = 400;

RegisterOptions thinned(double voxel, RegisterMethod method = RegisterMethod::Gicp) {
    RegisterOptions options;
    options.voxel = voxel;
    options.method = method;
    return options;
}

void check_close(const Alignment& result, const Pose& truth, double degrees, double distance) {
    CAPTURE(result.reason, result.iterations);
    CHECK(result.converged);
    CHECK(pose_error(result.transform, truth).degrees < degrees);
    CHECK(pose_error(result.transform, truth).distance < distance);
}

// Random points, each put on a surface by `place`, with noise.
template <class Place> Points surface(std::uint64_t seed, const Place& place) {
    Random random(seed);
    Points points(4000);
    for (Float3& point : points) {
        const double u = random.uniform(-1, 1);
        const double v = random.uniform(-1, 1);
        const auto [x, y, z] = place(u, v, random.normal(0.003));
        point = {float(x), float(y), float(z)};
    }
    return points;
}

TEST_CASE("a cloud is laid back on its own copy", "[small]") {
    Points target = make_cloud(CloudKind::Uniform, 60, 1);
    Points source;
    for (const Float3 point : target) {
        source.push_back({point.x - 0.02F, point.y, point.z + 0.01F});
    }
    source[5].y = target[9].x = NAN;
    const Alignment result = register_clouds(queue(), source, target);
    check_close(result, {Pose().rotation, {0.02, 0, -0.01}}, 0.05, 1e-3);
    CHECK(result.fitness == Approx(58.0 / 59));
    CHECK(result.rmse < 1e-3);
}

TEST_CASE("each method finds how a lidar moved down a street") {
    const Pose truth = street_pose(1.2, 0.2, 4);
    const Points target = sweep_street(1, {}, kStepsPerTurn);
    const Points source = sweep_street(1, truth, kStepsPerTurn);
    const auto run = [&](RegisterMethod method) {
        return register_clouds(queue(), source, target, thinned(0.25, method));
    };
    check_close(run(RegisterMethod::Gicp), truth, 0.05, 0.01);
    check_close(run(RegisterMethod::Plane), truth, 0.1, 0.03);
    // The rings on the road draw points toward no motion at all.
    check_close(run(RegisterMethod::Point), truth, 0.5, 0.3);
    check_close(register_clouds(queue(), source, target), truth, 0.05, 0.01);
}

TEST_CASE("an initial pose brings a far turn within reach") {
    const Pose truth = street_pose(6, -1, 120);
    RegisterOptions options = thinned(0.25);
    const Points target = sweep_street(2, {}, kStepsPerTurn);
    const Points source = sweep_street(2, truth, kStepsPerTurn);
    CHECK_FALSE(register_clouds(queue(), source, target, options).converged);
    options.initial = street_pose(5.5, -0.7, 115);
    check_close(register_clouds(queue(), source, target, options), truth, 0.05, 0.015);
}

TEST_CASE("the result is the same in both shapes, and at survey coordinates") {
    const Points target = sweep_street(3, {}, kStepsPerTurn);
    const Points source = sweep_street(3, street_pose(0.8, 0, -2), kStepsPerTurn);
    const auto run = [&](Queue& on, const std::array<double, 3>& shift) {
        const Alignment found = register_clouds(on, to_doubles(source, shift),
                                                to_doubles(target, shift), thinned(0.25));
        const Pose there{Pose().rotation, shift};
        const Pose back{Pose().rotation, {-shift[0], -shift[1], -shift[2]}};
        return compose(back, compose(found.transform, there));
    };
    const Pose home = run(queue(Tuning::Cpu), {});
    CHECK(run(queue(Tuning::Gpu), {}).rotation == home.rotation);
    const PoseError error = pose_error(run(queue(), {665187, 5648349, 241}), home);
    CHECK(error.degrees < 1e-3);
    CHECK(error.distance < 1e-4);
}

TEST_CASE("clouds that do not pin the transform down come back with the reason") {
    const auto reason = [](const Points& source, const Points& target,
                           const RegisterOptions& options = {}) {
        const Alignment result = register_clouds(queue(), source, target, options);
        CHECK_FALSE(result.converged);
        return result.reason;
    };
    const auto plane = [](double u, double v, double noise) { return std::array{u, v, noise}; };
    const auto above = [](double u, double v, double noise) { return std::array{u, v, 5 + noise}; };
    const auto pipe = [](double u, double v, double noise) {
        return std::array{u, (0.5 + noise) * std::cos(3.2 * v), (0.3 + noise) * std::sin(3.2 * v)};
    };
    const auto method = GENERATE(RegisterMethod::Gicp, RegisterMethod::Point);
    CHECK_THAT(reason(surface(1, plane), surface(2, plane), thinned(0, method)), mentions("slide"));
    CHECK_THAT(reason(surface(1, pipe), surface(2, pipe), thinned(0, method)), mentions("slide"));
    CHECK_THAT(reason(surface(1, plane), surface(2, above)), mentions("do not overlap"));
    CHECK_THAT(
        reason(make_cloud(CloudKind::Uniform, 3000, 1), make_cloud(CloudKind::Uniform, 3000, 2)),
        mentions("do not agree"));
    CHECK_THAT(reason({}, surface(1, plane)), mentions("source has too few"));
    CHECK_THAT(reason(surface(1, plane), {{NAN, 0, 0}}), mentions("target has too few"));
    RegisterOptions hurried = thinned(0.25, method);
    hurried.max_iterations = 2;
    CHECK_THAT(reason(sweep_street(1, street_pose(0.1, 0, 0), kStepsPerTurn),
                      sweep_street(1, {}, kStepsPerTurn), hurried),
               mentions("max_iterations"));
}

TEST_CASE("register_clouds refuses bad options by name") {
    const Points points = make_cloud(CloudKind::Uniform, 10, 1);
    CHECK_THROWS_WITH(register_clouds(queue(), points, points, thinned(-1)), mentions("voxel"));
    RegisterOptions scaled;
    scaled.initial.rotation[0] = 2;
    CHECK_THROWS_WITH(register_clouds(queue(), points, points, scaled), mentions("rotation"));
}

} // namespace
} // namespace ocellus::test
