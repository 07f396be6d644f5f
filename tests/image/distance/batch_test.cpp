#include "catch.hpp"
#include "scenes/distances.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

#include <ocellus/batch.hpp>

#include <cmath>

using namespace ocellus;

TEST_CASE("a batch of masks equals the single calls, in one set of launches") {
    Queue queue = test::counting_queue();
    // The last is tall enough for two levels of anchors in either shape.
    const Size size = GENERATE(Size{1, 1}, Size{70, 37}, Size{40, 4200});
    DistanceOptions options;
    const auto [metric, with_sites] =
        GENERATE(std::pair{DistanceMetric::Flat, false}, std::pair{DistanceMetric::Flat, true},
                 std::pair{DistanceMetric::Sphere, true});
    options.geometry.metric = metric;
    options.method = size.height == 37 && metric == DistanceMetric::Sphere
                         ? DistanceMethod::JumpFlooding
                         : DistanceMethod::Exact;
    options.nearest = options.signed_distance = with_sites;
    options.squared = options.nearest && metric == DistanceMetric::Flat;
    options.max_distance = options.nearest ? 30 : HUGE_VAL;
    std::vector<Image<std::uint8_t>> masks;
    for (const double density : {0.002, 0.0, 0.3, 0.0001, 1.0}) {
        masks.push_back(test::upload_padded(queue, scenes::random_sites(size, density, 1)));
    }
    const DistanceBatch batch =
        batch_distance_transform(queue, {masks.begin(), masks.end()}, options);
    const std::size_t sides = options.signed_distance ? 2 : 1;
    CHECK(test::launches(queue, "voronoi/solve_tiles") ==
          (options.method == DistanceMethod::Exact ? sides : 0));
    for (int i = 0; i < batch.distance.size().depth; ++i) {
        const Distances single = distance_transform(queue, masks[i], options);
        const auto same = [&](const auto& stack, const auto& own) {
            return own.empty()
                       ? stack.empty()
                       : test::pixels_of(queue, stack.slice(i)) == test::pixels_of(queue, own);
        };
        CAPTURE(size.height, i);
        CHECK(same(batch.distance, single.distance));
        CHECK(same(batch.nearest, single.nearest));
        CHECK(same(batch.squared, single.squared));
    }
}

TEST_CASE("a batch of distances reuses its result, and refuses ragged masks", "[small]") {
    Queue& queue = test::queue();
    const auto left = queue.upload(scenes::mask_of({5, 1}, {{0, 0}}));
    const auto right = queue.upload(scenes::mask_of({5, 1}, {{4, 0}}));
    const DistanceBatch first = batch_distance_transform(queue, {right, right});
    batch_distance_transform(queue, {left, right}, {}, first);
    CHECK(download_volume(queue, first.distance) ==
          std::vector<float>{0, 1, 2, 3, 4, 4, 3, 2, 1, 0});
    CHECK_THROWS_WITH(batch_distance_transform(queue, {left, right.region({0, 0, 4, 1})}),
                      mentions("ragged: mask 1 is 4x1, and mask 0 is 5x1"));
}
