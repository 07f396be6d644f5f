#include "catch.hpp"
#include "scenes/polygons.hpp"
#include "scenes/sheets.hpp"
#include "support/device.hpp"

#include <cmath>

using namespace ocellus;

namespace {

constexpr Size kVga = {640, 480};

/// The quad around the outer corners of a box of pixels.
Quad quad_around(Rect box, Size size) {
    const float left = box.x - 0.5F;
    const float top = box.y - 0.5F;
    const float right = left + box.width;
    const float bottom = top + box.height;
    return measure_quad({{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}, size);
}

template <class Pixel> HostImage<Pixel> pixels(const Picture& picture) {
    return test::queue().download(picture.as<Pixel>().value());
}

} // namespace

TEST_CASE("exact corners give the exact pose and aspect ratio", "[quads]") {
    test::Random random(1);
    const Intrinsics camera = {700, 690, 300, 250};
    for (int round = 0; round < 100; ++round) {
        const test::Sheet sheet = test::random_sheet(random, camera, kVga);
        const Quad quad = measure_quad(test::corners_of(sheet, camera), kVga, camera);
        const auto& [r, center, error] = quad.pose.value();
        REQUIRE(quad.aspect_ratio == Approx(1 / sheet.height).epsilon(1e-4));
        REQUIRE(test::degrees_between({r[0], r[3], r[6]}, sheet.across) < 0.01);
        REQUIRE(test::degrees_between({r[1], r[4], r[7]}, sheet.down) < 0.01);
        REQUIRE(test::dot({r[2], r[5], r[8]}, sheet.center) > 0);
        REQUIRE(std::hypot(center[0] - sheet.center.x, center[1] - sheet.center.y,
                           center[2] - sheet.center.z) < 1e-3);
        REQUIRE(error < 1e-3);
    }
}

TEST_CASE("without a camera, perspective mostly tells the aspect ratio", "[quads]") {
    test::Random random(2);
    int close = 0;
    for (int round = 0; round < 100; ++round) {
        Intrinsics camera = test::phone_camera(kVga);
        camera.fx = camera.fy = camera.fx * random.uniform(0.7, 1.6);
        const test::Sheet sheet = test::random_sheet(random, camera, kVga);
        const Quad quad = measure_quad(test::corners_of(sheet, camera), kVga);
        close += std::abs(quad.aspect_ratio * sheet.height - 1) < 0.02 ? 1 : 0;
    }
    CHECK(close >= 90);
}

TEST_CASE("a shape that is no rectangle has a large pose error", "[quads]") {
    const Corners slanted = {{{200, 100}, {500, 100}, {400, 380}, {100, 380}}};
    CHECK(measure_quad(slanted, kVga, test::phone_camera(kVga)).pose.value().error > 5);
}

TEST_CASE("rectifying an upright box copies it", "[quads][small]") {
    test::Random random(GENERATE(range(0, 6)));
    Queue& queue = test::queue();
    const auto noise = test::noise_picture(random, {random.integer(1, 70), random.integer(1, 12)});
    Rect box = {random.integer(0, noise.width() - 1), random.integer(0, noise.height() - 1), 0, 0};
    box.width = random.integer(1, noise.width() - box.x);
    box.height = random.integer(1, noise.height() - box.y);
    const Image<Rgb8> target = test::padded_image<Rgb8>(queue, box.size());
    rectify(queue, test::upload_padded(queue, noise), quad_around(box, noise.size()), {}, target);
    const auto crop = queue.download(target);
    int differing = 0;
    for (int i = 0; i < box.width * box.height; ++i) {
        const Rgb8 a = crop.data()[i];
        const Rgb8 b = noise(box.x + i % box.width, box.y + i / box.width);
        differing += a.r != b.r || a.g != b.g || a.b != b.b ? 1 : 0;
    }
    CHECK(differing == 0);
}

TEMPLATE_TEST_CASE("shrinking averages, in the picture's own format", "[quads]", std::uint16_t,
                   float) {
    HostImage<TestType> stripes({40, 8});
    for (int i = 0; i < 40 * 8; ++i) {
        stripes.data()[i] = i % 4 == 0 ? 4000 : 0;
    }
    Queue& queue = test::queue();
    const auto crop = pixels<TestType>(rectify(
        queue, queue.upload(stripes), quad_around({0, 0, 40, 8}, stripes.size()), {{10, 2}, {}}));
    REQUIRE(crop.size() == Size{10, 2});
    for (const TestType value : crop) {
        CHECK(value == Approx(1000).margin(0.1));
    }
}

TEST_CASE("a chequered sheet comes out square, through a lens too", "[quads]") {
    constexpr int kSquares = 6;
    test::Random random(GENERATE(4, 5));
    Intrinsics camera = test::phone_camera(kVga);
    camera.distortion.k1 = GENERATE(0.0, -0.3);
    const test::Sheet sheet = test::random_sheet(random, camera, kVga);
    const HostImage<Rgb8> photo(kVga, Rgb8{0, 0, 0});
    for (int i = 0; i < kSquares * kSquares; ++i) {
        const auto [row, column] = std::div(i, kSquares);
        const double step = 1.0 / kSquares;
        if ((row + column) % 2 == 0) {
            test::paint_sheet(
                photo, sheet.part(column * step, row * step, (column + 1) * step, (row + 1) * step),
                camera);
        }
    }
    Queue& queue = test::queue();
    const Quad quad = measure_quad(test::corners_of(sheet, camera), kVga, camera);
    const auto crop = pixels<Rgb8>(rectify(queue, queue.upload(photo), quad, {{}, camera}));
    CHECK(1.0 * crop.height() / crop.width() == Approx(sheet.height).epsilon(0.01));
    int wrong = 0;
    for (int y = 0; y < crop.height(); ++y) {
        for (int x = 0; x < crop.width(); ++x) {
            const double across = (x + 0.5) * kSquares / crop.width();
            const double down = (y + 0.5) * kSquares / crop.height();
            const double from_border =
                std::min(std::abs(across - std::round(across)) * crop.width() / kSquares,
                         std::abs(down - std::round(down)) * crop.height() / kSquares);
            const bool light = (static_cast<int>(across) + static_cast<int>(down)) % 2 == 0;
            wrong += from_border > 0.75 && (crop(x, y).r > 120) != light ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("bad corners and sizes are refused", "[quads]") {
    Queue& queue = test::queue();
    const auto picture = queue.upload(HostImage<std::uint8_t>({8, 8}, 0));
    Quad quad = quad_around({1, 1, 4, 4}, picture.size());
    CHECK_THROWS_WITH(rectify(queue, picture, quad, {{0, 5}, {}}), mentions("size"));
    CHECK_THROWS_WITH(rectify(queue, picture, quad, {{40000, 5}, {}}), mentions("32768"));
    CHECK_THROWS_WITH(rectify(queue, PictureView(), quad), mentions("empty"));
    std::swap(quad.corners[1], quad.corners[3]);
    CHECK_THROWS_WITH(rectify(queue, picture, quad), mentions("clockwise"));
    quad.corners[0].x = NAN;
    CHECK_THROWS_WITH(measure_quad(quad.corners, picture.size()), mentions("convex"));
}
