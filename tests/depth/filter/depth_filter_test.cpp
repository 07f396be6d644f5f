#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/plane_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

const Intrinsics kCamera = {500, 500, 10, 10};

HostImage<float> filtered(const HostImage<Rgb8>& color, const HostImage<float>& depth,
                          const DepthFilterOptions& options = {}, Queue& on = queue()) {
    return on.download(filter_depth(on, upload_padded(on, color), upload_padded(on, depth), kCamera,
                                    options, padded_image<float>(on, depth.size())));
}

// The formula of docs/planes.md.
double reference_filter(const HostImage<Rgb8>& color, const HostImage<float>& depth, int x, int y,
                        const DepthFilterOptions& options) {
    const auto term = [](double difference, double sigma) {
        return difference * difference / (2 * sigma * sigma);
    };
    double sum = 0;
    double total = 0;
    for (int v = std::max(0, y - options.radius);
         v <= std::min(depth.height() - 1, y + options.radius); ++v) {
        for (int u = std::max(0, x - options.radius);
             u <= std::min(depth.width() - 1, x + options.radius); ++u) {
            if (depth(u, v) == 0) {
                continue;
            }
            const Rgb8 a = color(u, v);
            const Rgb8 b = color(x, y);
            const double exponent =
                term(std::hypot(u - x, v - y), options.space_sigma) +
                term(std::hypot(a.r - b.r, a.g - b.g, a.b - b.b), options.color_sigma) +
                term(1.0 / depth(u, v) - 1.0 / depth(x, y), 3 * options.depth_noise);
            const double weight = std::pow(std::max(0.0, 1 - exponent / 8), 8);
            sum += weight / depth(u, v);
            total += weight;
        }
    }
    return total / sum;
}

} // namespace

TEST_CASE("the depth filter follows its formula, with the same bits in both shapes") {
    Random random(3);
    for (int trial = 0; trial < 8; ++trial) {
        const Rendering truth =
            render(room_scene(), room_viewpoint({random.integer(1, 90), random.integer(1, 60)}));
        const auto color = add_noise(truth.color, 8, trial);
        const auto depth = add_noise(truth.depth, kinect_noise(), trial);
        DepthFilterOptions options = {1 + trial % 7, 3, 25, 0.003F};
        const auto result = filtered(color, depth, options);
        int wrong = 0;
        for_each_pixel(depth.size(), [&](int x, int y) {
            const double expected =
                depth(x, y) > 0 ? reference_filter(color, depth, x, y, options) : 0;
            wrong += std::abs(result(x, y) - expected) <= 1e-5 * expected ? 0 : 1;
        });
        CHECK(wrong == 0);
        options.fill_holes = trial % 2 == 0;
        CHECK(same_bits(filtered(color, depth, options, queue(Tuning::Gpu)),
                        filtered(color, depth, options, queue(Tuning::Cpu))));
    }
}

TEST_CASE("the depth filter at least halves Kinect noise") {
    const Rendering truth = render(room_scene(), room_viewpoint({320, 240}));
    const auto depth = add_noise(truth.depth, kinect_noise(), 1);
    CHECK(error_on_planes(truth, filtered(truth.color, depth)) < error_on_planes(truth, depth) / 2);
}

TEST_CASE("a hole on an edge is filled from the side of its colour, never from both", "[small]") {
    HostImage<Rgb8> color({12, 6});
    HostImage<float> whole(color.size());
    HostImage<float> holed(color.size());
    for_each_pixel(color.size(), [&](int x, int y) {
        color(x, y) = x < 6 ? Rgb8{100, 100, 100} : Rgb8{120, 120, 120};
        whole(x, y) = x < 6 ? 1 : 4;
        holed(x, y) = x == 5 || x == 4 ? 0 : whole(x, y);
    });
    CHECK(same_bits(filtered(color, holed), holed));
    DepthFilterOptions options;
    options.fill_holes = true;
    CHECK(same_bits(filtered(color, holed, options), whole));
}

TEST_CASE("invalid filter options and inputs are refused by name") {
    const HostImage<Rgb8> color({4, 4}, Rgb8{});
    const HostImage<float> depth({4, 4}, 1);
    CHECK_THROWS_WITH(filtered(color, HostImage<float>({5, 4}, 1)), mentions("5x4"));
    CHECK_THROWS_WITH(filtered(color, depth, {0}), mentions("radius"));
    CHECK_THROWS_WITH(filtered(color, depth, {1, 0}), mentions("space_sigma"));
    CHECK_THROWS_WITH(filtered(color, depth, {1, 1, NAN}), mentions("color_sigma"));
    CHECK_THROWS_WITH(filtered(color, depth, {1, 1, 1, 0}), mentions("depth_noise"));
}
