// Pages that four straight segments do not describe.

#include "catch.hpp"
#include "scenes/pages.hpp"
#include "support/device.hpp"

#include <cmath>

using namespace ocellus;
using test::Mishap;
using test::PagePhoto;

namespace {

constexpr Rgb8 kDark = {60, 50, 45};
constexpr Rgb8 kPaper = {230, 230, 230};
using Flags = std::array<bool, 4>;

std::vector<Quad> find(const HostImage<Rgb8>& photo, const std::optional<Intrinsics>& camera = {},
                       Queue& queue = test::queue()) {
    RectangleOptions options;
    options.camera = camera;
    return rectangles(queue, test::upload_padded(queue, photo), options);
}

/// The greatest distance from one of `points` to a closed polyline.
double farthest(const test::Polygon& points, const test::Polygon& polyline) {
    double most = 0;
    for (const Float2 point : points) {
        double least = HUGE_VAL;
        for (std::size_t i = 0; i < polyline.size(); ++i) {
            least = std::min(least, test::distance_to_side(point, polyline[i],
                                                           polyline[(i + 1) % polyline.size()]));
        }
        most = std::max(most, least);
    }
    return most;
}

HostImage<Rgb8> front_of(const PagePhoto& photo, const Quad& quad) {
    Queue& queue = test::queue();
    const RectifyOptions options = {{200, 400}, photo.camera};
    const auto front = queue.image<Rgb8>(options.size);
    rectify(queue, queue.upload(photo.picture), quad, options, front);
    return queue.download(front);
}

/// How many pixels are dark in the frame that lies 2% to 10% within a page's edge. Neither the desk
/// nor the print should reach into it.
int dark_in_margins(const HostImage<Rgb8>& front) {
    int count = 0;
    for (int y = 0; y < front.height(); ++y) {
        for (int x = 0; x < front.width(); ++x) {
            const double depth = 0.5 - std::max(std::abs((x + 0.5) / front.width() - 0.5),
                                                std::abs((y + 0.5) / front.height() - 0.5));
            count += depth > 0.02 && depth < 0.1 && front(x, y).g < 150 ? 1 : 0;
        }
    }
    return count;
}

} // namespace

TEST_CASE("the whole page comes first, whatever has happened to it", "[quads]") {
    const Mishap mishap =
        GENERATE(Mishap::Fold, Mishap::Curl, Mishap::Tear, Mishap::Shadow, Mishap::Fingers,
                 Mishap::WhiteDesk, Mishap::CutOff, Mishap::Grid);
    const int seed = GENERATE(range(0, 4));
    CAPTURE(mishap, seed);
    const PagePhoto photo = test::photograph_page(seed, mishap);
    const auto quads = find(photo.picture);
    REQUIRE(!quads.empty());
    // A grid's corners may be on the inner edge of its frame, which is four pixels wide. Those of a
    // curl rest on the few pixels next to them, which clutter can spoil.
    const bool is_exact = mishap != Mishap::Grid && mishap != Mishap::Curl;
    CHECK(test::corner_error(quads[0].corners, photo.corners) < (is_exact ? 2 : 7));
    CHECK(quads[0].is_open == Flags{false, false, mishap == Mishap::CutOff, false});
}

TEST_CASE("a bent page has its outline and its true aspect ratio, and is laid flat", "[quads]") {
    const Mishap mishap = GENERATE(Mishap::Fold, Mishap::Curl);
    const int seed = GENERATE(range(10, 14));
    CAPTURE(mishap, seed);
    const PagePhoto photo = test::photograph_page(seed, mishap);
    const Quad page = find(photo.picture, photo.camera).at(0);
    CHECK(farthest(photo.edge, page.outline) < 2);
    CHECK(farthest({page.corners.begin(), page.corners.end()}, page.outline) < 1e-3);
    CHECK(page.aspect_ratio == Approx(photo.aspect_ratio).epsilon(0.02));
    CHECK(dark_in_margins(front_of(photo, page)) == 0);
}

TEST_CASE("corners that were corrected count without the outline", "[quads]") {
    const PagePhoto photo = test::photograph_page(10, Mishap::Curl);
    Quad page = find(photo.picture).at(0);
    REQUIRE(page.outline.size() > 4);
    page.corners[2].x += 1;
    const auto corrected = front_of(photo, page);
    const auto flat = front_of(photo, measure_quad(page.corners, photo.picture.size()));
    CHECK(std::equal(flat.begin(), flat.end(), corrected.begin(),
                     [](Rgb8 a, Rgb8 b) { return a.g == b.g; }));
}

TEST_CASE("the lines of a page that is cut off aslant are level in its crop", "[quads]") {
    const PagePhoto photo = test::photograph_page(GENERATE(1, 2, 3), Mishap::CutOff);
    const auto front = front_of(photo, find(photo.picture, photo.camera).at(0));
    int blank_rows = 0;
    for (int y = 100; y < 200; ++y) {
        blank_rows +=
            std::all_of(&front(20, y), &front(180, y), [](Rgb8 it) { return it.g > 150; }) ? 1 : 0;
    }
    CHECK(blank_rows > 50); // of the 73 between the lines
}

TEST_CASE("a small page that leaves the picture ends at the border", "[quads][small]") {
    const HostImage<Rgb8> photo({48, 40}, kDark);
    test::paint_polygon(photo, {{-9, 7.25F}, {36.5F, 7.25F}, {36.5F, 32.5F}, {-9, 32.5F}}, kPaper);
    const auto quads = find(photo);
    REQUIRE(quads.size() == 1);
    CHECK(test::corner_error(quads[0].corners,
                             {{{-0.5F, 7.25F}, {36.5F, 7.25F}, {36.5F, 32.5F}, {-0.5F, 32.5F}}}) <
          0.25);
    CHECK(quads[0].is_open == Flags{false, false, false, true});
    CHECK(quads[0].outline.size() == 4);
}

TEST_CASE("two open sides need print between them", "[quads]") {
    const HostImage<Rgb8> photo({480, 400}, kDark);
    test::paint_polygon(photo, {{110, -5}, {360, -5}, {380, 405}, {100, 405}}, kPaper);
    CHECK(find(photo).empty());
    for (int y = 10; y < 400; y += 12) {
        test::paint_stick(photo, {140, 1.0F * y}, {330, 1.0F * y}, 1, kDark);
    }
    CHECK(find(photo).at(0).is_open == Flags{true, false, true, false});
}

TEST_CASE("both kernel shapes trace the same outline", "[quads]") {
    const PagePhoto photo =
        test::photograph_page(5, GENERATE(Mishap::Curl, Mishap::CutOff), {901, 1003});
    const Quad one = find(photo.picture, {}, test::queue(Tuning::Cpu)).at(0);
    const Quad other = find(photo.picture, {}, test::queue(Tuning::Gpu)).at(0);
    CHECK(test::corner_error(one.corners, photo.corners) < 3);
    CHECK(one.confidence == other.confidence);
    CHECK(std::equal(one.outline.begin(), one.outline.end(), other.outline.begin(),
                     other.outline.end(),
                     [](Float2 a, Float2 b) { return a.x == b.x && a.y == b.y; }));
}
