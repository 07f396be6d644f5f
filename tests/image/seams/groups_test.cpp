#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr LayerGroups kGroups{0x80000010, 0x0f};

/// Two groups of two ellipses each, and a layer of neither group.
struct Scene {
    explicit Scene(Size canvas) : size(canvas), coverage(canvas, 0) {
        const int w = size.width;
        const int h = size.height;
        paint(31, {w / 8, 0, w / 2, h});
        paint(4, {w / 3, h / 4, w / 3, h / 2});
        paint(0, {w / 2, h / 5, w / 2, h / 2});
        paint(3, {0, h / 2, w / 3, h / 3});
        paint(9, {0, 0, w, h / 2});
    }

    void paint(int layer, Rect box) const {
        const HostLayer ellipse = ellipse_layer(box);
        for_each_pixel(size, [&](int x, int y) {
            coverage(x, y) |= ellipse.covers(size, x, y) ? 1U << layer : 0;
        });
    }

    /// 255 where `holds(from covers, to covers)`.
    template <class Holds> Mask where(const Holds& holds) const {
        Mask mask(size);
        std::transform(coverage.begin(), coverage.end(), mask.begin(), [&](std::uint32_t bits) {
            return holds((bits & kGroups.from) != 0, (bits & kGroups.to) != 0) ? 255 : 0;
        });
        return mask;
    }

    template <class Operation, class Options>
    Mask run(const Operation& operation, const Options& options) const {
        return queue().download(operation(queue(), upload_padded(queue(), coverage), kGroups,
                                          options, padded_image<std::uint8_t>(queue(), size)));
    }

    Size size;
    HostImage<std::uint32_t> coverage;
};

/// The greatest difference between a mask and `expected(x, y)`, which is in 0..1.
template <class Expected> double worst_error(const Mask& mask, const Expected& expected) {
    double worst = 0;
    for_each_pixel(mask.size(), [&](int x, int y) {
        worst = std::max(worst, std::abs(mask(x, y) - 255.0 * expected(x, y)));
    });
    return worst;
}

/// Half a level, and what the floats lose.
constexpr double kRounding = 0.51;

void check_hard_mask(const Scene& scene, DistanceMetric metric, bool clip) {
    VoronoiMaskOptions options;
    options.geometry = geometry_of(metric);
    options.clip = clip;
    const Mask from = scene.where([](bool a, bool) { return a; });
    const BruteForce nearest(scene.where([](bool a, bool b) { return a == b; }), options.geometry);
    CHECK(worst_error(scene.run(voronoi_mask, options), [&](int x, int y) {
              return from.data()[nearest(x, y).index] != 0 && (!clip || from(x, y) != 0) ? 1 : 0;
          }) == 0);
}

void check_feather_and_ramp(const Scene& scene, const FeatherOptions& options) {
    CAPTURE(options.geometry.metric, options.feather);
    const TrueSeams truth({{scene.where([](bool a, bool) { return a; })},
                           {scene.where([](bool, bool b) { return b; })}},
                          scene.size, options.geometry);
    const double share = options.feather / 100;
    const double width = options.width.value_or(share * share * truth.greatest_distance());
    const double power = options.power.value_or(5 - 3 * share);
    CHECK(worst_error(scene.run(feather_mask, options), [&](int x, int y) {
              return TrueSeams::weights(truth.depths(x, y), width, power)[0];
          }) < kRounding);

    const BruteForce nearest(scene.where([](bool a, bool b) { return !a || b; }), options.geometry);
    CHECK(worst_error(scene.run(distance_ramp, options), [&](int x, int y) {
              const double distance = nearest(x, y).distance;
              return distance == 0 ? 0 : std::pow(std::min(distance / width, 1.0), power);
          }) < kRounding);
}

} // namespace

TEST_CASE("tiny masks of two groups follow their formulas", "[small]") {
    const Scene scene({16, 8});
    check_hard_mask(scene, DistanceMetric::Flat, false);
    check_feather_and_ramp(scene, {});
}

TEST_CASE("the hard mask gives each pixel to the group of its nearest site") {
    check_hard_mask(Scene({97, 61}), GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap),
                    GENERATE(false, true));
}

TEST_CASE("all three masks follow their formulas at random sizes") {
    Random random(73);
    for (int round = 0; round < 8; ++round) {
        const Scene scene({random.integer(8, 130), random.integer(6, 70)});
        CAPTURE(scene.size.width, scene.size.height);
        FeatherOptions options;
        options.geometry =
            geometry_of(random.chance(0.5) ? DistanceMetric::Flat : DistanceMetric::Wrap);
        options.feather = random.uniform(20, 100);
        check_hard_mask(scene, options.geometry.metric, random.chance(0.5));
        check_feather_and_ramp(scene, options);
    }
}

TEST_CASE("the hard mask on the sphere follows the nearer group") {
    const Scene scene({96, 48});
    VoronoiMaskOptions options;
    options.geometry = geometry_of(DistanceMetric::Sphere);
    const Mask mask = scene.run(voronoi_mask, options);
    const BruteForce from(scene.where([](bool a, bool b) { return !a || b; }), options.geometry);
    const BruteForce to(scene.where([](bool a, bool b) { return a || !b; }), options.geometry);
    int wrong = 0;
    for_each_pixel(scene.size, [&](int x, int y) {
        const double lead = to(x, y).distance - from(x, y).distance;
        wrong += std::abs(lead) > kArcTolerance && (lead > 0) != (mask(x, y) == 255) ? 1 : 0;
    });
    CHECK(wrong == 0);
}

TEST_CASE("the feather mask and the ramp follow their formulas") {
    FeatherOptions options;
    options.geometry =
        geometry_of(GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere));
    const Scene scene({90, 45});
    for (const double feather : {15, 50, 100}) {
        options.feather = feather;
        check_feather_and_ramp(scene, options);
    }
    options.width = options.geometry.metric == DistanceMetric::Sphere ? 0.4 : 6;
    options.power = 0.5;
    check_feather_and_ramp(scene, options);
    options.width = HUGE_VAL;
    options.power = 11;
    check_feather_and_ramp(scene, options);
}

TEST_CASE("a feather of zero gives hard edges") {
    FeatherOptions options;
    options.feather = 0;
    check_feather_and_ramp(Scene({90, 45}), options);
}

TEST_CASE("groups with no sites give defined masks") {
    const auto coverage = queue().upload(HostImage<std::uint32_t>({3, 2}, 3));
    using Bytes = std::vector<std::uint8_t>;
    CHECK(pixels_of(queue(), voronoi_mask(queue(), coverage, {})) == Bytes(6, 0));
    CHECK(pixels_of(queue(), feather_mask(queue(), coverage, {})) == Bytes(6, 128));
    CHECK(pixels_of(queue(), distance_ramp(queue(), coverage, {})) == Bytes(6, 255));
    CHECK(pixels_of(queue(), distance_ramp(queue(), coverage, {1, 0})) == Bytes(6, 0));
    CHECK(feather_mask(queue(), {}, {}).empty());
}

TEST_CASE("groups and transitions that make no sense are refused") {
    const auto coverage = queue().upload(HostImage<std::uint32_t>({3, 2}, 3));
    CHECK_THROWS_WITH(voronoi_mask(queue(), coverage, {3, 2}), mentions("share a layer"));
    CHECK_THROWS_WITH(voronoi_mask(queue(), coverage, {0, 2}), mentions("no layer"));
    FeatherOptions options;
    options.power = 0;
    CHECK_THROWS_WITH(feather_mask(queue(), coverage, {}, options), mentions("power"));
    options.width = -1;
    CHECK_THROWS_WITH(distance_ramp(queue(), coverage, {}, options), mentions("width"));
}
