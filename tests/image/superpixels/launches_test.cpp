// Work that grows with the input is cut into launches, so that none trips a display's watchdog.

#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/plane_checks.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

using namespace ocellus;
using namespace ocellus::test;

namespace {

constexpr Rgb8 kColor{10, 20, 30};
/// Just over what one launch takes.
constexpr Size kLarge{2100, 2100};

SuperpixelOptions of_size(int size) {
    SuperpixelOptions options;
    options.size = size;
    options.iterations = 1;
    return options;
}

/// A wall 2 m ahead, with depth in squares of `side` that lie `gap` apart.
struct Wall {
    Wall(Queue& queue, Size size, int side, int gap)
        : color(queue.upload(HostImage<Rgb8>(size, kColor))), camera{1.0 * size.width,
                                                                     1.0 * size.width,
                                                                     size.width / 2.0,
                                                                     size.height / 2.0} {
        const HostImage<float> meters(size);
        for_each_pixel(size, [&](int x, int y) {
            meters(x, y) = x % (side + gap) < side && y % (side + gap) < side ? 2 : 0;
        });
        depth = queue.upload(meters);
    }

    Image<Rgb8> color;
    Image<float> depth;
    Intrinsics camera;
};

} // namespace

TEST_CASE("one huge superpixel is measured in several launches") {
    Queue queue = counting_queue(Tuning::Cpu);
    const auto picture = queue.upload(HostImage<Rgb8>(kLarge, kColor));
    const auto regions = queue.download(superpixels(queue, picture, of_size(32768)).regions);
    CHECK(launches(queue, "superpixels/sum_regions") == 2);
    REQUIRE(regions.size() == 1);
    CHECK(regions[0].pixels == kLarge.width * kLarge.height);
    CHECK(regions[0].center.y == Approx((kLarge.height - 1) / 2.0));
    CHECK(regions[0].color.b == Approx(kColor.b));
}

TEST_CASE("a GPU measures by boxes, unless one is huge") {
    Queue queue = counting_queue(Tuning::Gpu);
    const auto [side, by_rows] = GENERATE(std::pair{100, 0U}, std::pair{1030, 1U});
    const auto picture = queue.upload(HostImage<Rgb8>({side, side}, kColor));
    const auto regions = queue.download(superpixels(queue, picture, of_size(side)).regions);
    CHECK(launches(queue, "superpixels/sum_regions") == by_rows);
    REQUIRE(regions.size() == 1);
    CHECK(regions[0].pixels == side * side);
}

TEST_CASE("the NASP update of a large picture takes several launches") {
    Queue queue = counting_queue(Tuning::Cpu);
    const Wall wall(queue, kLarge, kLarge.width, 0);
    SuperpixelOptions options = of_size(420);
    options.metric = SuperpixelMetric::Nasp;
    const Superpixels found = superpixels(queue, wall.color, wall.depth, wall.camera, options);
    CHECK(launches(queue, "superpixels/move_centers") == 2);
    CHECK(found.count() == 25);
}

TEST_CASE("large and overlapping boxes are walked in several launches, to the same planes") {
    Queue queue = counting_queue();
    const Size size{320, 240};
    const Wall wall(queue, size, 100, 5);
    Superpixels parts = superpixels(queue, wall.color, wall.depth, wall.camera, of_size(24));
    const auto find = [&] {
        return HostPlanes(
            queue, planes_from_superpixels(queue, parts, wall.color, wall.depth, wall.camera));
    };
    const HostPlanes expected = find();
    CHECK(launches(queue, "superpixels/sum_planes") == 1);
    REQUIRE(expected.planes.size() == 1);

    std::vector<Superpixel> regions = queue.download(parts.regions);
    for (Superpixel& region : regions) {
        region.box = {0, 0, size.width, size.height};
    }
    parts.regions = queue.upload(regions);
    const HostPlanes found = find();
    CHECK(launches(queue, "superpixels/sum_planes") == 2);
    CHECK(same_bits(found.labels, expected.labels));
    CHECK(same_bits(found.depth, expected.depth));
}

TEST_CASE("very many superpixels merge over several launches") {
    Queue queue = counting_queue();
    const Size size{1000, 1000};
    const Wall wall(queue, size, size.width, 0);
    SuperpixelOptions options = of_size(4);
    options.compactness = 1e4;
    const Superpixels parts = superpixels(queue, wall.color, options);
    const auto found = queue.download(
        planes_from_superpixels(queue, parts, wall.color, wall.depth, wall.camera).planes);
    CHECK(launches(queue, "superpixels/merge_superpixels") > 1);
    REQUIRE(found.size() == 1);
    CHECK(found[0].pixels == size.width * size.height);
}

TEST_CASE("very many parts of one plane merge over several launches") {
    Queue queue = counting_queue();
    const Wall wall(queue, {640, 480}, 13, 3);
    SuperpixelOptions division = of_size(16);
    division.skip_missing_depth = true;
    PlaneOptions options;
    options.min_share = 5e-4F;
    options.max_bend = 90;
    const Superpixels parts = superpixels(queue, wall.color, wall.depth, wall.camera, division);
    const auto found = queue.download(
        planes_from_superpixels(queue, parts, wall.color, wall.depth, wall.camera, options).planes);
    CHECK(launches(queue, "superpixels/merge_coplanar") > 1);
    REQUIRE(found.size() == 1);
    CHECK(found[0].pixels == 40 * 30 * 13 * 13);
}

TEST_CASE("a row too long for one work-group is refused") {
    CHECK_THROWS_WITH(superpixels(queue(), queue().image<Rgb8>({(1 << 20) + 1, 1})),
                      mentions("width"));
}
