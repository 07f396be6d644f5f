// Work that grows with the input is bounded in each launch, so that none trips a display's
// watchdog.

#include "catch.hpp"
#include "image/chains/launches.hpp"
#include "image/polylines/outlines.hpp"
#include "support/launches.hpp"
#include "support/pictures.hpp"

#include <ocellus/rectangles.hpp>

#include <cmath>
#include <complex>
#include <numeric>

namespace ocellus::test {
namespace {

/// One open polyline of a drawing, whose chain is its vertices.
Polylines polyline_through(Queue& on, Size size, const Polygon& vertices) {
    std::vector<EdgePoint> points(vertices.size());
    std::transform(vertices.begin(), vertices.end(), points.begin(), [](Float2 at) {
        return EdgePoint{at.x, at.y, 0, 0};
    });
    std::vector<std::int32_t> starts(vertices.size());
    std::iota(starts.begin(), starts.end(), 0);
    const auto paths = on.upload(std::vector<Path>{{0, static_cast<int>(vertices.size()), 0}});
    return {{size, on.upload(points), paths}, on.upload(vertices), paths, on.upload(starts)};
}

/// More sides than any row may have uncut.
constexpr int kManySides = 17000;

TEST_CASE("the tiles of a large picture go in parts") {
    Queue on = counting_queue();
    const int height =
        33000 * (on.context().tuning() == Tuning::Gpu ? kGpuTileHeight : kCpuTileHeight);
    const HostImage<Rgb8> picture({2, height}, kPaper);
    std::fill(&picture(0, height - 10), picture.end(), kInk);
    const auto points = on.download(edges(on, on.upload(picture), {0.1F, 1}).points);
    REQUIRE(points.size() == 2);
    CHECK(std::abs(points[0].y - (height - 10.5)) <= 0.5);
    CHECK(launches(on, "polylines/find_edge_pixels") == 2);
}

TEST_CASE("the vertices that one refit leaves alone are fitted by the other") {
    constexpr int kSide = 20;
    constexpr int kCorners = 3 * kPinInterval;
    const auto height_at = [](int x) { return std::abs(x % (2 * kSide) - kSide); };
    std::vector<EdgePoint> points;
    for (int x = 0; x <= kSide * kCorners; ++x) {
        // Each tip is blunt, so that only a fit finds it.
        const float y = std::clamp<float>(static_cast<float>(height_at(x)), 0.5F, kSide - 0.5F);
        points.push_back({static_cast<float>(x), y, 0, 0});
    }
    const std::vector<Path> chains{{0, static_cast<int>(points.size()), 0}};
    const HostPolylines found(
        queue(), polylines(queue(), {{1, 1}, queue().upload(points), queue().upload(chains)}));
    REQUIRE(found.vertices.size() == kCorners + 1);
    double worst = 0;
    for (int i = 1; i < kCorners; ++i) {
        const Float2 vertex = found.vertices[i];
        worst = std::max<double>(worst,
                                 std::hypot(vertex.x - i * kSide, vertex.y - height_at(i * kSide)));
    }
    CHECK(worst < 0.05);
}

TEST_CASE("a wide gap sends the search for partners in parts, and a straight row stays whole") {
    Queue on = counting_queue();
    Polygon line;
    for (int i = 0; i <= kManySides; ++i) {
        line.push_back({6.0F * i, 3});
    }
    const Polylines given = polyline_through(on, {6 * kManySides, 8}, line);
    const auto found = on.download(segments(on, given, {10, 256}));
    REQUIRE(found.size() == 1);
    CHECK(length(found[0]) == Approx(6 * kManySides));
    CHECK(launches(on, "polylines/choose_partners") == 2);
}

TEST_CASE("a row that winds on and on is cut, and loses nothing") {
    constexpr double kRadius = 2000;
    Polygon spiral;
    for (double angle = 0; spiral.size() <= kManySides; angle += 6 / (kRadius + 3 * angle)) {
        spiral.push_back({static_cast<float>(2200 + (kRadius + 3 * angle) * std::cos(angle)),
                          static_cast<float>(2200 + (kRadius + 3 * angle) * std::sin(angle))});
    }
    const auto found =
        queue().download(segments(queue(), polyline_through(queue(), {4400, 4400}, spiral), {0}));
    double total = 0;
    double longest = 0;
    for (const Segment& segment : found) {
        total += length(segment);
        longest = std::max(longest, length(segment));
    }
    CHECK(total == Approx(6 * kManySides).epsilon(0.002));
    // In one row, every segment but the last would be as long as the curve allows.
    const auto stubs = std::count_if(found.begin(), found.end(), [&](const Segment& segment) {
        return length(segment) < 0.8 * longest;
    });
    CHECK(stubs > kManySides / kRowCutInterval / 2);
}

TEST_CASE("a ring of sides is cut once in a block, and nowhere else", "[small]") {
    constexpr int kSides = 300;
    const auto corner = [](int i) { return std::polar(300.0F, 6.2831853F * i / kSides); };
    std::vector<std::array<float, 8>> sides;
    std::vector<std::int32_t> partners;
    for (int i = 0; i < kSides; ++i) {
        sides.push_back(
            {corner(i).real(), corner(i).imag(), corner(i + 1).real(), corner(i + 1).imag()});
        partners.push_back((2 * i - 1 + 2 * kSides) % (2 * kSides));
        partners.push_back((2 * i + 2) % (2 * kSides));
    }
    const detail::Program program = detail::polylines_program(queue());
    const auto on_device = queue().upload(partners);
    const auto cuts = queue().buffer<std::int32_t>(1);
    program.launch("find_row_cuts", detail::items(1), queue().upload(sides), 1U, on_device, cuts);
    program.launch("cut_rows", detail::items(1), cuts, 1U, on_device);
    const int cut = queue().download(cuts).at(0);
    REQUIRE((cut >= 0 && cut < 2 * kRowCutInterval));
    partners[cut] = -1;
    CHECK(queue().download(on_device) == partners);
}

TEST_CASE("thousands of rectangles are searched in parts, and all are found", "[quads]") {
    constexpr int kPitch = 33;
    constexpr int kAcross = 48;
    const auto picture = drawn<Rgb8>({kAcross * kPitch, kAcross * kPitch}, [](int x, int y) {
        const bool is_card = std::abs(x % kPitch - 16) <= 10 && std::abs(y % kPitch - 16) <= 10;
        return is_card ? kPaper : kInk;
    });
    Queue on = counting_queue();
    CHECK(rectangles(on, on.upload(picture), {0.01F, 0.25F, {}}).size() == kAcross * kAcross);
    const auto profile = on.take_profile();
    for (const std::string kernel : {"profile_lines", "find_turns", "propose_quads", "verify_quads",
                                     "find_unions", "drop_repeats", "fit_quad_sides"}) {
        CAPTURE(kernel);
        CHECK(launches(profile, "polylines/" + kernel) > 1);
    }
}

TEST_CASE("rectifying goes in bands of rows", "[quads]") {
    Queue on = counting_queue();
    const HostImage<std::uint8_t> ramp({1, 200});
    std::iota(ramp.begin(), ramp.end(), 0);
    // It reaches far beyond the picture, so each pixel takes many samples.
    const Quad quad =
        measure_quad({{{0, -0.5F}, {9600, -0.5F}, {9600, 3999.5F}, {0, 3999.5F}}}, ramp.size());
    const Picture front = rectify(on, on.upload(ramp), quad, {{600, 250}, {}});
    CHECK(launches(on, "polylines/resample") == 2);
    const auto pixels = on.download(front.as<std::uint8_t>().value());
    for (int y = 0; y < pixels.height(); ++y) {
        REQUIRE(pixels(599, y) == Approx(std::min(16 * y + 7.5, 199.0)).margin(y == 12 ? 2 : 0.6));
    }
}

} // namespace
} // namespace ocellus::test
