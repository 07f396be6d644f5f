#include "catch.hpp"
#include "scenes/polygons.hpp"
#include "scenes/sheets.hpp"
#include "support/device.hpp"

#include <ocellus/error.hpp>

#include <cmath>

using namespace ocellus;
using test::Backdrop;
using test::Sheet;

namespace {

using Photo = HostImage<Rgb8>;

constexpr Size kVga = {640, 480};
constexpr Rgb8 kDark = {60, 50, 45};
constexpr Rgb8 kSkin = {205, 150, 120};

template <class Pixel>
std::vector<Quad> find(const HostImage<Pixel>& photo, const RectangleOptions& options = {},
                       Queue& queue = test::queue()) {
    return rectangles(queue, test::upload_padded(queue, photo), options);
}

/// How far the best rectangle's corners are from the sheet's.
double first_error(const std::vector<Quad>& quads, const Sheet& sheet, const Intrinsics& camera) {
    REQUIRE(!quads.empty());
    return test::corner_error(quads[0].corners, test::corners_of(sheet, camera));
}

int count_matches(const std::vector<Quad>& quads, const Sheet& sheet, const Intrinsics& camera) {
    return static_cast<int>(std::count_if(quads.begin(), quads.end(), [&](const Quad& quad) {
        return test::corner_error(quad.corners, test::corners_of(sheet, camera)) < 1;
    }));
}

bool identical(const std::vector<Quad>& a, const std::vector<Quad>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Quad& p, const Quad& q) {
        return test::corner_error(p.corners, q.corners) == 0 && p.score == q.score;
    });
}

/// A printed sheet among clutter.
struct Desk {
    Desk(std::uint64_t seed, Size size, Backdrop kind)
        : random(seed), camera(test::phone_camera(size)),
          sheet(test::random_sheet(random, camera, size)),
          photo(test::backdrop(random, size, kind)) {
        sheet.printed = true;
        test::paint_clutter(photo, random, 6);
    }

    const Photo& shoot() {
        test::paint_sheet(photo, sheet, camera);
        return photo;
    }

    test::Random random;
    Intrinsics camera;
    Sheet sheet;
    Photo photo;
};

} // namespace

TEST_CASE("a small rectangle has exact corners, clockwise from the top left", "[quads][small]") {
    const Photo photo({48, 40}, kDark);
    const Corners truth = {{{9.25F, 7.5F}, {39.5F, 9.25F}, {37.75F, 31.5F}, {7.5F, 30.25F}}};
    test::paint_polygon(photo, {truth.begin(), truth.end()}, {230, 230, 230});
    const auto quads = find(photo);
    REQUIRE(quads.size() == 1);
    for (std::size_t i = 0; i < 4; ++i) {
        CHECK(quads[0].corners[i].x == Approx(truth[i].x).margin(0.15));
        CHECK(quads[0].corners[i].y == Approx(truth[i].y).margin(0.15));
    }
    CHECK(quads[0].confidence > 0.7);
    CHECK(!quads[0].pose);
}

TEST_CASE("the document comes first, with its corners, aspect ratio and pose", "[quads]") {
    const int seed = GENERATE(range(0, 24));
    CAPTURE(seed);
    test::Random sizes(seed);
    Desk desk(seed, {sizes.integer(500, 1100), sizes.integer(500, 800)},
              static_cast<Backdrop>(seed % 4));
    test::add_noise(desk.shoot(), desk.random, 3);
    RectangleOptions options;
    options.camera = desk.camera;
    const auto quads = find(desk.photo, options);
    REQUIRE(first_error(quads, desk.sheet, desk.camera) < 0.25);
    CHECK(std::is_sorted(quads.begin(), quads.end(),
                         [](const Quad& a, const Quad& b) { return a.score > b.score; }));

    CHECK(quads[0].aspect_ratio == Approx(1 / desk.sheet.height).epsilon(0.005));
    const auto& [rotation, center, error] = quads[0].pose.value();
    CHECK(test::degrees_between({rotation[0], rotation[3], rotation[6]}, desk.sheet.across) < 0.5);
    CHECK(test::degrees_between({rotation[1], rotation[4], rotation[7]}, desk.sheet.down) < 0.5);
    CHECK(center[2] == Approx(desk.sheet.center.z).epsilon(0.005));
    CHECK(error < 0.2);
}

TEST_CASE("a corner may be rounded, folded or under a finger", "[quads]") {
    const int seed = GENERATE(range(100, 112));
    CAPTURE(seed);
    Desk desk(seed, kVga, static_cast<Backdrop>(seed % 4));
    const double shorter = std::min(1.0, desk.sheet.height);
    desk.sheet.rounding = seed % 3 == 0 ? 0.1 * shorter : 0;
    desk.sheet.fold = seed % 3 == 1 ? 0.25 * shorter : 0;
    desk.shoot();
    if (seed % 3 == 2) {
        const Float2 corner = test::corners_of(desk.sheet, desk.camera)[2];
        test::paint_stick(desk.photo, {corner.x - 8, corner.y - 8}, {700, 600}, 24, kSkin);
    }
    test::add_noise(desk.photo, desk.random, 2);
    CHECK(first_error(find(desk.photo), desk.sheet, desk.camera) < 0.5);
}

TEST_CASE("a corner may lie outside the picture", "[quads]") {
    const Photo photo(kVga, kDark);
    const Corners truth = {{{180, -40}, {560, 110}, {450, 440}, {50, 300}}};
    test::paint_polygon(photo, {truth.begin(), truth.end()}, {230, 230, 230});
    const auto quads = find(photo);
    REQUIRE(quads.size() == 1);
    CHECK(test::corner_error(quads[0].corners, truth) < 0.25);
}

TEST_CASE("the corners of a creased sheet are where its sides really end", "[quads]") {
    const Photo photo(kVga, kDark);
    test::paint_polygon(photo,
                        {{200, 30}, {440, 40}, {452, 250}, {445, 450}, {195, 440}, {215, 220}},
                        {230, 230, 230});
    const auto quads = find(photo);
    REQUIRE(quads.size() == 1);
    CHECK(test::corner_error(quads[0].corners, {{{200, 30}, {440, 40}, {445, 450}, {195, 440}}}) <
          1);
}

TEST_CASE("a page is found on a ground of almost its own lightness", "[quads]") {
    const auto colors = GENERATE(std::pair<Rgb8, Rgb8>{{245, 245, 245}, {230, 230, 230}},
                                 std::pair<Rgb8, Rgb8>{{200, 100, 100}, {100, 150, 150}});
    Desk desk(7, kVga, Backdrop::Plain);
    desk.photo = Photo(kVga, colors.second);
    desk.sheet.color = colors.first;
    test::add_noise(desk.shoot(), desk.random, 2);
    CHECK(first_error(find(desk.photo), desk.sheet, desk.camera) < 0.5);
}

TEST_CASE("nested rectangles are each found once, the outermost first", "[quads]") {
    Desk desk(11, kVga, Backdrop::Plain);
    desk.photo = Photo(kVga, kDark);
    desk.sheet.printed = false;
    Sheet picture = desk.sheet.part(0.1, 0.1, 0.9, 0.9);
    picture.color = {40, 80, 160};
    Sheet label = picture.part(0.3, 0.3, 0.7, 0.7);
    label.color = {250, 250, 250};
    desk.shoot();
    test::paint_sheet(desk.photo, picture, desk.camera);
    test::paint_sheet(desk.photo, label, desk.camera);
    const auto quads = find(desk.photo);
    CHECK(quads.size() == 3);
    CHECK(first_error(quads, desk.sheet, desk.camera) < 0.25);
    CHECK(count_matches(quads, picture, desk.camera) == 1);
    CHECK(count_matches(quads, label, desk.camera) == 1);
}

TEST_CASE("a page's side is not prolonged to make a rectangle with what lies around", "[quads]") {
    const Photo photo(kVga, {150, 150, 150});
    test::paint_polygon(photo, {{-1, 40}, {600, 40}, {600, 440}, {-1, 440}}, kDark);
    const Corners page = {{{60, 130}, {300, 130}, {300, 400}, {60, 400}}};
    test::paint_polygon(photo, {page.begin(), page.end()}, {240, 240, 240});
    const auto quads = find(photo);
    REQUIRE(quads.size() == 1);
    CHECK(test::corner_error(quads[0].corners, page) < 0.25);
}

TEST_CASE("cards in rows are found one by one, and no row of them", "[quads]") {
    const int across = GENERATE(2, 3, 9);
    const Intrinsics camera = test::phone_camera(kVga);
    Sheet table;
    table.center = {0, 0, 1};
    table.across = {0.96, 0, 0.28};
    table.height = 0.7;
    const Photo photo(kVga, kDark);
    std::vector<Sheet> cards;
    for (int i = 0; i < across * across; ++i) {
        const auto [row, column] = std::div(i, across);
        const double step = 1.0 / across;
        cards.push_back(table.part(column * step, row * step, (column + 1) * step - 0.02,
                                   (row + 1) * step - 0.02));
        test::paint_sheet(photo, cards.back(), camera);
    }
    const auto quads = find(photo);
    CHECK(quads.size() == cards.size());
    for (const Sheet& card : cards) {
        REQUIRE(count_matches(quads, card, camera) == 1);
    }
}

TEST_CASE("a picture without a rectangle gives none", "[quads]") {
    test::Random random(5);
    CHECK(rectangles(test::queue(), PictureView()).empty());
    for (const Size size : {Size{1, 1}, Size{21, 7}, Size{3000, 2}, kVga}) {
        CHECK(find(Photo(size, kDark)).empty());
        CHECK(find(test::noise_picture(random, size)).empty());
    }
    for (const Backdrop kind : {Backdrop::Wood, Backdrop::Stripes, Backdrop::Gravel}) {
        CHECK(find(test::backdrop(random, kVga, kind)).empty());
    }
    for (const int corners : {3, 5, 6, 8, 60}) {
        test::Polygon regular;
        for (int i = 0; i < corners; ++i) {
            const float angle = 0.2F + 6.2832F * i / corners;
            regular.push_back({320 + 150 * std::cos(angle), 240 + 150 * std::sin(angle)});
        }
        const Photo photo(kVga, kDark);
        test::paint_polygon(photo, regular, {230, 230, 230});
        CAPTURE(corners);
        CHECK(find(photo).empty());
    }
}

TEST_CASE("a 12-megapixel photograph is fitted at full resolution in little memory", "[quads]") {
    const Size size = GENERATE(as<Size>(), kVga, Size{4000, 3000});
    Desk desk(3, size, Backdrop::Stripes);
    Queue& queue = test::queue();
    const auto photo = queue.upload(desk.shoot());
    const std::size_t before = queue.memory_use().in_use;
    queue.reset_peak_memory();
    CHECK(first_error(rectangles(queue, photo), desk.sheet, desk.camera) < 0.5);
    CHECK(queue.memory_use().peak - before <= 40 * size.area());
}

TEST_CASE("a lens's distortion is taken out of the sides and the pose", "[quads]") {
    Desk desk(9, kVga, Backdrop::Plain);
    desk.camera.distortion.model = GENERATE(LensModel::RadialTangential, LensModel::Fisheye);
    desk.camera.distortion.k1 = -0.25;
    desk.camera.distortion.k2 = 0.08;
    RectangleOptions options;
    options.camera = desk.camera;
    const auto quads = find(desk.shoot(), options);
    REQUIRE(first_error(quads, desk.sheet, desk.camera) < 0.25);
    CHECK(quads[0].aspect_ratio == Approx(1 / desk.sheet.height).epsilon(0.005));
}

TEST_CASE("grey, 16-bit and float pictures give the same corners", "[quads]") {
    Desk desk(13, kVga, Backdrop::Wood);
    const Photo& photo = desk.shoot();
    HostImage<std::uint16_t> gray(kVga);
    HostImage<Bgra32f> floats(kVga);
    std::transform(photo.begin(), photo.end(), gray.begin(), [](Rgb8 p) { return p.g * 257; });
    std::transform(photo.begin(), photo.end(), floats.begin(), [](Rgb8 p) {
        return Bgra32f{p.b / 255.0F, p.g / 255.0F, p.r / 255.0F, 1};
    });
    CHECK(first_error(find(gray), desk.sheet, desk.camera) < 0.25);
    CHECK(identical(find(floats), find(photo)));
}

TEST_CASE("both kernel shapes, and a region and its copy, give the same rectangles", "[quads]") {
    Desk desk(GENERATE(21, 22), {1301, 777}, Backdrop::Wood);
    desk.shoot();
    for (int i = 0; i < 6; ++i) {
        Sheet other = test::random_sheet(desk.random, desk.camera, desk.photo.size());
        other.center = other.center + test::Vec3{i - 2.5, i % 2 * 2 - 1.0, 4};
        test::paint_sheet(desk.photo, other, desk.camera);
    }
    test::add_noise(desk.photo, desk.random, 4);
    const auto quads = find(desk.photo, {}, test::queue(Tuning::Cpu));
    CHECK(quads.size() > 1);
    CHECK(identical(quads, find(desk.photo, {}, test::queue(Tuning::Gpu))));
    CHECK(identical(quads, rectangles(test::queue(), test::queue().upload(desk.photo))));
}

TEST_CASE("the options choose which rectangles count, and bad ones are refused", "[quads]") {
    const Photo photo({1600, 1200}, kDark);
    test::paint_polygon(photo, {{100, 100}, {130, 102}, {128, 130}, {99, 127}}, {230, 230, 230});
    test::paint_polygon(photo, {{500, 300}, {1200, 320}, {1180, 900}, {480, 880}}, {230, 230, 230});
    test::paint_stick(photo, {1190, 890}, {1600, 1200}, 120, kSkin);
    CHECK(find(photo).size() == 1);
    CHECK(find(photo, {0.01F, 0.6F, {}}).size() == 2);
    CHECK(identical(find(photo, {0.01F, 0.6F, {}, 1}), {find(photo, {0.01F, 0.6F, {}}).at(0)}));
    CHECK(find(photo, {0.04F, 0.97F, {}}).empty());
    CHECK(find(photo, {0.5F, 0.6F, {}}).empty());
    CHECK_THROWS_WITH(find(photo, {0, 0.6F, {}}), mentions("min_side"));
    CHECK_THROWS_WITH(find(photo, {0.04F, NAN, {}}), mentions("min_confidence"));
    CHECK_THROWS_WITH(find(photo, {0.04F, 0.6F, {}, -1}), mentions("max_count"));
    CHECK_THROWS_WITH(find(photo, {0.04F, 0.6F, Intrinsics{}}), mentions("fx"));
}
