#include "catch.hpp"
#include "image/polylines/outlines.hpp"
#include "support/pictures.hpp"

#include <cmath>

namespace ocellus::test {
namespace {

/// What float arithmetic may add to a distance in a picture of a few thousand pixels.
constexpr double kRounding = 1e-3;

/// The polyline of one chain of a drawing.
HostPolylines simplify(const Polygon& chain, bool closed, float tolerance = 1) {
    std::vector<EdgePoint> points;
    for (const Float2 point : chain) {
        points.push_back({point.x, point.y, 0, 0});
    }
    const std::vector<Path> chains{{0, static_cast<int>(chain.size()), closed ? 1 : 0}};
    const Edges given{{1, 1}, queue().upload(points), queue().upload(chains)};
    return {queue(), polylines(queue(), given, {tolerance, {}})};
}

/// Whole-pixel steps from corner to corner.
Polygon walk_through(const Polygon& corners) {
    Polygon chain{corners.front()};
    for (const Float2 to : corners) {
        const Float2 from = chain.back();
        const auto steps =
            static_cast<int>(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)));
        for (int step = 1; step <= steps; ++step) {
            const float share = static_cast<float>(step) / static_cast<float>(steps);
            chain.push_back({std::round(from.x + share * (to.x - from.x)),
                             std::round(from.y + share * (to.y - from.y))});
        }
    }
    return chain;
}

void check_is_polygon(const HostPolylines& found, const Polygon& corners) {
    REQUIRE(found.paths.size() == 1);
    CHECK(found.paths[0].closed == 1);
    CHECK(found.vertices.size() == corners.size());
    CHECK(worst_corner(corners, found.vertices) <= 0.25);
    CHECK(found.worst_deviation() <= 1 + kRounding);
}

TEST_CASE("a black square on white is one closed polyline", "[small]") {
    const Polygon square = box(5.5F, 4.5F, 21.5F, 20.5F);
    check_is_polygon(polylines_of(picture_of({28, 26}, square, {0, 0, 0}, {255, 255, 255})),
                     square);
}

TEST_CASE("the vertices of noisy polygons lie within a quarter of a pixel") {
    Random random(11);
    for (int round = 0; round < 70; ++round) {
        CAPTURE(round);
        const Polygon polygon = random_polygon(random, {100, 100}, 90, 3 + round % 7);
        const auto picture = picture_of({200, 200}, polygon);
        add_noise(picture, random, 4);
        check_is_polygon(polylines_of(picture), polygon);
    }
}

TEST_CASE("the cuts in long sides leave no vertices") {
    const Polygon polygon{{10.3F, 8.1F}, {3010.6F, 30.4F}, {3008.2F, 70.9F}, {8.8F, 52.5F}};
    check_is_polygon(polylines_of(picture_of({3020, 80}, polygon)), polygon);
}

TEST_CASE("every point stays within the tolerance, whatever the picture") {
    const float tolerance = GENERATE(0.0F, 0.3F, 1.0F, 2.5F, 50.0F);
    Random random(12);
    const HostPolylines found =
        polylines_of(noise_picture(random, {300, 200}), {tolerance, {0.02F, 1}});
    CHECK(found.points.size() > 15000);
    CHECK(found.worst_deviation() <= tolerance + kRounding);
}

TEST_CASE("random walks stay within the tolerance, open or closed") {
    Random random(13);
    for (int round = 0; round < 60; ++round) {
        Polygon chain{{0, 0}};
        double heading = 0;
        const double unrest = random.uniform(0, 1) * random.uniform(0, 2);
        for (int left = random.integer(0, 1 << random.integer(1, 12)); left > 0; --left) {
            heading += random.normal(unrest);
            chain.push_back({static_cast<float>(chain.back().x + std::cos(heading)),
                             static_cast<float>(chain.back().y + std::sin(heading))});
        }
        const auto tolerance = static_cast<float>(random.uniform(0.2, 4));
        CAPTURE(round, chain.size(), tolerance);
        CHECK(simplify(chain, random.chance(0.5), tolerance).worst_deviation() <=
              tolerance + kRounding);
    }
}

TEST_CASE("a drawn chain keeps its ends and its corners, and no more") {
    const Polygon corners =
        GENERATE(Polygon{{3, 4}}, Polygon{{3, 4}, {4, 4}}, Polygon{{0, 0}, {4100, 900}},
                 Polygon{{0, 0}, {100, 0}, {40, 0}}, // doubles back along itself
                 Polygon{{0, 0}, {512, 0}, {512, 30}, {600, 118}});
    const HostPolylines found = simplify(walk_through(corners), false);
    CHECK(found.vertices.size() == corners.size());
    CHECK(worst_corner(corners, found.vertices) < 0.01);
}

TEST_CASE("a circle takes fewer sides as the tolerance grows") {
    constexpr double kRadius = 200;
    const double turn = 2 * std::acos(-1.0);
    Polygon circle;
    for (int i = 0; i < 1250; ++i) {
        circle.push_back({static_cast<float>(kRadius * std::cos(turn * i / 1250)),
                          static_cast<float>(kRadius * std::sin(turn * i / 1250))});
    }
    for (const float tolerance : {0.25F, 1.0F, 4.0F}) {
        // Halving a chord that just misses the tolerance doubles the least number of chords.
        const double least_chords = turn / std::sqrt(8 * tolerance / kRadius);
        CHECK(static_cast<double>(simplify(circle, true, tolerance).vertices.size()) <=
              2 * least_chords);
    }
}

TEST_CASE("a spiral that fills a 4K picture is one polyline") {
    const HostPolylines found = polylines_of(spiral_picture({3840, 2160}, 8));
    REQUIRE(found.paths.size() == 1);
    CHECK(found.paths[0].closed == 1);
    CHECK(found.points.size() > 1000000);
    CHECK(found.worst_deviation() <= 1 + kRounding);
}

TEST_CASE("tiny and empty pictures work") {
    HostImage<Rgb8> stroke({21, 7}, kPaper);
    paint_polygon(stroke, box(4.5F, 2.5F, 15.5F, 3.5F), kInk);
    CHECK(!polylines_of(stroke).paths.empty());

    Random random(14);
    for (const Size size : {Size{0, 0}, Size{1, 1}, Size{1, 9}, Size{9, 1}}) {
        const Polylines found =
            polylines(queue(), queue().upload(noise_picture(random, size)), {1, {0.01F, 1}});
        CHECK(HostPolylines(queue(), found).worst_deviation() <= 1);
        CHECK(found.paths.empty() == (size.area() <= 1));
        CHECK(segments(queue(), found).empty());
        CHECK(edge_map(queue(), found.edges).size() == size);
    }
}

TEST_CASE("both shapes, regions and reused results give the same bits") {
    Queue& gpu = queue(Tuning::Gpu);
    Queue& cpu = queue(Tuning::Cpu);
    Random random(15);
    Polylines reused;
    for (int round = 0; round < 16; ++round) {
        const Size size{random.integer(1, round % 2 == 0 ? 1100 : 130), random.integer(1, 140)};
        CAPTURE(round, size.width, size.height);
        const auto picture = round % 4 < 2 ? noise_picture(random, size) : spiral_picture(size, 9);
        add_noise(picture, random, 5);
        const Polylines packed = polylines(gpu, gpu.upload(picture));
        reused = polylines(cpu, upload_padded(cpu, picture), {}, reused);
        const HostPolylines expected(gpu, packed);
        CHECK(same_bits(expected, {cpu, reused}));
        CHECK(same_bits(expected, {gpu, polylines(gpu, upload_padded(gpu, picture))}));
        CHECK(same_bits(gpu.download(segments(gpu, packed)), cpu.download(segments(cpu, reused))));
    }
}

TEST_CASE("a result that is passed back in still owns its edges") {
    const auto picture = queue().upload(spiral_picture({100, 100}, 12));
    const HostPolylines expected(queue(), polylines(queue(), picture, {3, {}}));
    Polylines result = polylines(queue(), picture);
    result = polylines(queue(), picture, {}, std::move(result));
    REQUIRE(result.edges.points.owner() != nullptr);
    const Edges its_edges = result.edges;
    result = polylines(queue(), its_edges, {3, {}}, std::move(result));
    CHECK(result.edges.points.owner() != nullptr);
    CHECK(same_bits(expected, {queue(), result}));
}

TEST_CASE("even noise, with more edges than any photograph, takes under 40 bytes a pixel") {
    Random random(16);
    const auto picture = queue().upload(noise_picture(random, {640, 360}));
    queue().reset_peak_memory();
    const std::size_t before = queue().memory_use().in_use;
    const Polylines found = polylines(queue(), picture, {1, {0.01F, 1}});
    CHECK(!segments(queue(), found).empty());
    CHECK(found.edges.points.size() > picture.size().area() / 3);
    CHECK(queue().memory_use().peak - before <= 40 * picture.size().area());
}

TEST_CASE("a float picture with infinities gives the same polylines in both shapes", "[data]") {
    const auto picture =
        converted<float>(playground_disparity(), [](float disparity) { return disparity / 32; });
    const auto found_on = [&](Queue& on) {
        return HostPolylines(on, polylines(on, on.upload(picture)));
    };
    const HostPolylines found = found_on(queue(Tuning::Cpu));
    CHECK(found.paths.size() > 100);
    CHECK(found.worst_deviation() <= 1 + kRounding);
    CHECK(same_bits(found, found_on(queue(Tuning::Gpu))));
}

TEST_CASE("polylines refuses invalid input by name") {
    const auto picture = queue().image<Rgb8>({4, 4});
    CHECK_THROWS_WITH(polylines(queue(), picture, {-1, {}}), mentions("tolerance"));
    CHECK_THROWS_WITH(polylines(queue(), picture, {NAN, {}}), mentions("tolerance"));
    const Edges pointless{{4, 4}, {}, queue().buffer<Path>(1)};
    CHECK_THROWS_WITH(polylines(queue(), pointless), mentions("chains do not match"));
}

} // namespace
} // namespace ocellus::test
