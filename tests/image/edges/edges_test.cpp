#include "catch.hpp"
#include "image/polylines/outlines.hpp"
#include "support/pictures.hpp"

#include <cmath>
#include <set>

namespace ocellus::test {
namespace {

constexpr Size kSize{96, 90};
constexpr Float2 kCenter{47.3F, 44.6F};
constexpr double kRadius = 35;

HostImage<Rgb8> disc_picture(Rgb8 ink, Rgb8 paper) {
    Polygon disc;
    for (int degrees = 0; degrees < 360; ++degrees) {
        const double angle = degrees * std::acos(-1.0) / 180;
        disc.push_back({static_cast<float>(kCenter.x + kRadius * std::cos(angle)),
                        static_cast<float>(kCenter.y + kRadius * std::sin(angle))});
    }
    return picture_of(kSize, disc, ink, paper);
}

void check_is_disc(const HostPolylines& found, double precision) {
    REQUIRE(found.chains.size() == 1);
    CHECK(found.chains[0].closed == 1);
    double worst = 0;
    for (const EdgePoint point : found.points) {
        worst = std::max(worst,
                         std::abs(std::hypot(point.x - kCenter.x, point.y - kCenter.y) - kRadius));
    }
    CHECK(worst < precision);
}

TEST_CASE("edge points lie on the outline, with gradients towards the lighter side") {
    const HostPolylines found = polylines_of(disc_picture({50, 50, 50}, {200, 200, 200}));
    check_is_disc(found, 0.1);
    for (const EdgePoint point : found.points) {
        const double contrast = std::hypot(point.gradient_x, point.gradient_y);
        const double outward =
            point.gradient_x * (point.x - kCenter.x) + point.gradient_y * (point.y - kCenter.y);
        REQUIRE(outward / kRadius > 0.99 * contrast);
        REQUIRE(contrast == Approx(150.0 / 255).epsilon(0.15));
    }
}

TEST_CASE("two colours of equal lightness have an unbroken edge") {
    // Equal in luma, in CIE lightness, and in the sum of the channels.
    const auto colors = GENERATE(std::pair<Rgb8, Rgb8>{{200, 60, 100}, {60, 130, 100}},
                                 std::pair<Rgb8, Rgb8>{{255, 0, 0}, {0, 148, 0}},
                                 std::pair<Rgb8, Rgb8>{{150, 100, 50}, {50, 100, 150}});
    const auto picture = disc_picture(colors.first, colors.second);
    Random random(1);
    add_noise(picture, random, 2);
    check_is_disc(polylines_of(picture), 0.25);
}

TEST_CASE("the default threshold suits faint, dim and noisy pictures alike") {
    Random random(2);
    const auto check_disc = [&](std::uint8_t ink, std::uint8_t paper, double noise) {
        CAPTURE(int{ink}, int{paper}, noise);
        const auto picture = disc_picture({ink, ink, ink}, {paper, paper, paper});
        add_noise(picture, random, noise);
        check_is_disc(polylines_of(picture), 1);
    };
    check_disc(245, 230, 1);
    check_disc(4, 12, 0);
    check_disc(70, 180, 15);

    const auto ten_bits =
        converted<std::uint16_t>(disc_picture({25, 0, 0}, {250, 0, 0}), [](Rgb8 pixel) {
            return static_cast<std::uint16_t>(4 * pixel.r);
        });
    check_is_disc(polylines_of(ten_bits), 0.25);
}

TEST_CASE("noise and smooth ramps have no edges") {
    const double noise = GENERATE(0, 1, 4, 12);
    HostImage<Rgb8> picture({300, 200});
    for_each_pixel(picture.size(), [&](int x, int y) {
        const auto level = static_cast<std::uint8_t>(100 + (x + y) / 16);
        picture(x, y) = {level, level, level};
    });
    Random random(3);
    add_noise(picture, random, noise);
    CHECK(polylines_of(picture).chains.empty());
}

TEST_CASE("a chain must reach min_contrast somewhere, and is followed down to half of it",
          "[small]") {
    // A step down the middle whose contrast grows by 0.01 a row.
    HostImage<Rgb8> picture({12, 40});
    for_each_pixel(picture.size(), [&](int x, int y) {
        const auto level =
            static_cast<std::uint8_t>(std::lround(128 + (x < 6 ? -1.275 : 1.275) * y));
        picture(x, y) = {level, level, level};
    });
    PolylineOptions options;
    options.edges.min_contrast = 0.31F;
    const HostPolylines found = polylines_of(picture, options);
    REQUIRE(found.chains.size() == 1);
    CHECK(found.points.front().y == 16);
    CHECK(found.points.back().y == 39);
    CHECK(found.points.back().x == Approx(5.5).margin(0.01));

    options.edges.min_length = 25;
    CHECK(polylines_of(picture, options).chains.empty());
    options.edges = {0.41F, 1};
    CHECK(polylines_of(picture, options).chains.empty());
}

TEST_CASE("the pixel type does not change the result") {
    Random random(4);
    const auto rgb = noise_picture(random, {70, 30});
    const HostPolylines expected = polylines_of(rgb);
    REQUIRE(!expected.chains.empty());
    CHECK(same_bits(expected, polylines_of(converted<Bgr8>(rgb, [](Rgb8 p) {
                        return Bgr8{p.b, p.g, p.r};
                    }))));
    CHECK(same_bits(expected, polylines_of(converted<Bgra32f>(rgb, [](Rgb8 p) {
                        const auto share = [](float level) { return level / 255; };
                        return Bgra32f{share(p.b), share(p.g), share(p.r), 0};
                    }))));

    const HostPolylines gray = polylines_of(converted<Rgb8>(rgb, [](Rgb8 p) {
        return Rgb8{p.g, p.g, p.g};
    }));
    CHECK(same_bits(gray, polylines_of(converted<std::uint16_t>(
                              rgb, [](Rgb8 p) { return static_cast<std::uint16_t>(p.g * 257); }))));
}

TEST_CASE("the edge map shows the chains' pixels and nothing else", "[small]") {
    const Size size{24, 20};
    const Edges found =
        edges(queue(), queue().upload(picture_of(size, box(5.2F, 4.2F, 17.8F, 14.8F))));
    const auto map =
        queue().download(edge_map(queue(), found, padded_image<std::uint8_t>(queue(), size)));

    std::set<std::pair<long, long>> pixels;
    for (const EdgePoint point : queue().download(found.points)) {
        pixels.emplace(std::lround(point.x), std::lround(point.y));
    }
    CHECK(pixels.size() == found.points.size());
    CHECK(pixels.count({5, 10}) + pixels.count({18, 10}) + pixels.count({11, 4}) +
              pixels.count({11, 15}) ==
          4);
    int wrong = 0;
    for_each_pixel(size, [&](int x, int y) {
        wrong += map(x, y) != 255 * pixels.count({x, y}) ? 1 : 0;
    });
    CHECK(wrong == 0);
}

TEST_CASE("edges refuses invalid options by name") {
    const auto picture = queue().image<Rgb8>({4, 4});
    CHECK_THROWS_WITH(edges(queue(), picture, {1.5F, 8}), mentions("min_contrast"));
    CHECK_THROWS_WITH(edges(queue(), picture, {NAN, 8}), mentions("min_contrast"));
    CHECK_THROWS_WITH(edges(queue(), picture, {0, -1}), mentions("min_length"));
}

} // namespace
} // namespace ocellus::test
