#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "image/seams/random_ellipse.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <set>

using namespace ocellus;
using namespace ocellus::test;

namespace {

using Owners = HostImage<std::uint16_t>;

SeamOptions content(DistanceMetric metric = DistanceMetric::Flat, double feather = 0) {
    SeamOptions options;
    options.geometry = geometry_of(metric);
    options.method = DistanceMethod::Content;
    options.feather = feather;
    return options;
}

Owners owners_of(const std::vector<Photo>& photos, Size canvas, const SeamOptions& options,
                 Queue& on = queue()) {
    Seams reuse;
    reuse.owners = padded_image<std::uint16_t>(on, canvas);
    return on.download(
        find_seams(on, DevicePhotos(on, photos).layers, canvas, options, reuse).owners);
}

Photo rectangle(Rect box, Size canvas) {
    return photo_of({Mask(box.size(), 255), box.x, box.y}, canvas);
}

void add_noise(const Photo& photo, int most, Random& random) {
    for (Rgba8& pixel : photo.pixels) {
        pixel.r += random.integer(0, most);
    }
}

/// Paints something that only this photo shows, in a box of the canvas.
void add_passer_by(const Photo& photo, Rect box, Size canvas) {
    for_each_pixel(box.size(), [&](int x, int y) {
        photo.pixels((box.x + x - photo.x + canvas.width) % canvas.width,
                     box.y + y - photo.y) = {255, 0, 255, 255};
    });
}

std::size_t owners_within(const Owners& owners, Rect box) {
    std::set<int> found;
    for_each_pixel(box.size(), [&](int x, int y) {
        found.insert(owners((box.x + x) % owners.width(), box.y + y));
    });
    return found.size();
}

/// The least cost of a seam from the top to the bottom between two photos side by side, as the
/// shortest path along the pixels' sides, by Bellman and Ford.
double cheapest_seam(const std::vector<Photo>& photos, Size canvas) {
    const auto half = [&](int x, int y) {
        const Rgba8 a = photos[0].at(canvas, x, y);
        const Rgba8 b = photos[1].at(canvas, x, y);
        return (a.a != 0 && b.a != 0 ? std::hypot(a.r - b.r, a.g - b.g, a.b - b.b) : 100) / 2;
    };
    const int left = photos[1].x;
    const int right = photos[0].pixels.width();
    HostImage<double> path({canvas.width, canvas.height + 1}, 1e9);
    std::fill_n(path.row(0), canvas.width, 0);
    for (bool shortened = true; std::exchange(shortened, false);) {
        const auto join = [&](double& a, double& b, double cost) {
            shortened |= std::abs(a - b) > cost + 1e-6;
            a = std::min(a, b + cost);
            b = std::min(b, a + cost);
        };
        for_each_pixel({right - left + 1, canvas.height}, [&](int column, int y) {
            const int x = left + column;
            join(path(x, y), path(x, y + 1), half(x - 1, y) + half(x, y));
            if (x < right && y > 0) {
                join(path(x, y), path(x + 1, y), half(x, y - 1) + half(x, y));
            }
        });
    }
    return *std::min_element(&path(left, canvas.height), &path(right, canvas.height) + 1);
}

/// Whether the weights add up, and are zero where their layer does not cover.
bool weights_are_whole(const std::vector<Photo>& photos, const Seams& seams, int total) {
    const Owners owners = queue().download(seams.owners);
    const HostImage<int> sums(owners.size(), 0);
    bool holds = true;
    for (std::size_t i = 0; i < photos.size(); ++i) {
        const Photo& photo = photos[i];
        const Owners weights = queue().download(seams.weights[i]);
        for_each_pixel(weights.size(), [&](int x, int y) {
            sums((photo.x + x) % owners.width(), photo.y + y) += weights(x, y);
            holds &= weights(x, y) == 0 || photo.pixels(x, y).a != 0;
        });
    }
    return holds && std::equal(sums.begin(), sums.end(), owners.begin(), [&](int sum, int owner) {
               return sum == (owner == kNoOwner ? 0 : total);
           });
}

} // namespace

TEST_CASE("a tiny content seam goes where the layers agree", "[small]") {
    const Size canvas{7, 2};
    const std::vector<Photo> photos{rectangle({0, 0, 6, 2}, canvas),
                                    rectangle({1, 0, 6, 2}, canvas)};
    add_passer_by(photos[1], {3, 0, 3, 2}, canvas);
    const Seams seams = find_seams(queue(), DevicePhotos(queue(), photos).layers, canvas,
                                   content(DistanceMetric::Flat, 20));
    CHECK(pixels_of(queue(), seams.owners) ==
          std::vector<std::uint16_t>{0, 0, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1});
    CHECK(weights_are_whole(photos, seams, 65535));
}

TEST_CASE("a lone layer owns all that it covers of a content panorama", "[small]") {
    const Size canvas{3, 2};
    const std::vector<Photo> photos{rectangle({1, 0, 2, 1}, canvas)};
    const Seams seams =
        find_seams(queue(), DevicePhotos(queue(), photos).layers, canvas, content());
    CHECK(owners_cover(photos, queue().download(seams.owners)));
    CHECK(weights_are_whole(photos, seams, 65535));
}

TEST_CASE("within one tile, a content seam is the shortest path") {
    Random random(3);
    for (int trial = 0; trial < 8; ++trial) {
        const Size canvas{30, random.integer(1, 28)};
        const std::vector<Photo> photos{rectangle({0, 0, 27, canvas.height}, canvas),
                                        rectangle({2, 0, 28, canvas.height}, canvas)};
        add_noise(photos[1], 60, random);
        // Each step of a seam also costs a quarter of a level for its length.
        const double least = cheapest_seam(photos, canvas);
        const double cost = seam_cost(photos, owners_of(photos, canvas, content()));
        CHECK(cost >= least - 1e-3);
        CHECK(cost <= least + 1);
    }
}

TEST_CASE("across many tiles, a content seam is near the shortest path") {
    const Size canvas{400, 200};
    std::vector<Photo> photos = hand_held_photos(canvas);
    photos.pop_back();
    const double cost = seam_cost(photos, owners_of(photos, canvas, content()));
    CHECK(cost < 1.25 * cheapest_seam(photos, canvas));
    CHECK(cost < seam_cost(photos, owners_of(photos, canvas, {})) / 2);
}

TEST_CASE("a content seam minds a sliver that only one layer covers") {
    // The second photo lacks its first row up to column 200. The photos agree a little better at
    // column 60 than at 230, but a seam there would have to run along that row.
    const Size canvas{300, 200};
    const std::vector<Photo> photos{{HostImage<Rgba8>({270, 200}, {90, 90, 90, 255}), 0, 0},
                                    {HostImage<Rgba8>({270, 200}, {150, 90, 90, 255}), 30, 0}};
    for_each_pixel({32, 200}, [&](int x, int y) {
        photos[1].pixels(18 + x, y).r = 100;
        photos[1].pixels(186 + x, y).r = 105;
    });
    std::fill_n(photos[1].pixels.row(0), 170, Rgba8{});
    CHECK(seam_cost(photos, owners_of(photos, canvas, content())) == 200 * 15);
}

TEST_CASE("content seams go round people, also where four layers meet") {
    const Size canvas{240, 200};
    Random random(5);
    std::vector<Photo> photos;
    for (int i = 0; i < 4; ++i) {
        photos.push_back(rectangle({i % 2 * 80, i / 2 * 60, 160, 140}, canvas));
        add_noise(photos.back(), 8, random);
    }
    const std::vector<Rect> people{{110, 20, 20, 30}, {30, 85, 16, 30}, {108, 88, 24, 24}};
    add_passer_by(photos[1], people[0], canvas);
    add_passer_by(photos[0], people[1], canvas);
    add_passer_by(photos[0], people[2], canvas);
    add_passer_by(photos[3], people[2], canvas);
    const Owners midway = owners_of(photos, canvas, {});
    const Owners moved = owners_of(photos, canvas, content());
    CHECK(owners_cover(photos, moved));
    for (const Rect person : people) {
        CHECK(owners_within(midway, person) > 1);
        std::set<bool> shown;
        for_each_pixel(person.size(), [&](int dx, int dy) {
            const int x = person.x + dx;
            const int y = person.y + dy;
            shown.insert(photos[moved(x, y)].at(canvas, x, y).g == 0);
        });
        CHECK(shown.size() == 1);
    }
}

TEST_CASE("a content seam goes round a person on the 360-degree edge") {
    const auto metric = GENERATE(DistanceMetric::Wrap, DistanceMetric::Sphere);
    const Size canvas{GENERATE(198, 201), 100};
    const std::vector<Photo> photos{rectangle({canvas.width - 30, 0, 150, 100}, canvas),
                                    rectangle({80, 0, canvas.width - 50, 100}, canvas)};
    const Rect person{canvas.width - 12, 35, 24, 30};
    add_passer_by(photos[0], person, canvas);
    CHECK(owners_within(owners_of(photos, canvas, {geometry_of(metric)}), person) == 2);
    const Owners moved = owners_of(photos, canvas, content(metric));
    CHECK(owners_within(moved, person) == 1);
    CHECK(seam_cost(photos, moved, true) == 0);
}

TEST_CASE("on a sphere, a content seam round a pole shrinks towards it") {
    // A shot of the zenith reaches down to row 40, and a ring of the horizon up to row 8. They
    // differ alike everywhere, so on a cylinder no row is better than the middle one.
    const Size canvas{192, 96};
    const std::vector<Photo> photos{{HostImage<Rgba8>({192, 40}, {90, 90, 90, 255}), 0, 0},
                                    {HostImage<Rgba8>({192, 70}, {99, 90, 90, 255}), 0, 8}};
    const Owners cylinder = owners_of(photos, canvas, content(DistanceMetric::Wrap));
    CHECK(owners_within(cylinder, {0, 0, 192, 16}) == 1);
    CHECK(owners_within(cylinder, {0, 32, 192, 40}) == 1);
    const Owners sphere = owners_of(photos, canvas, content(DistanceMetric::Sphere));
    CHECK(owners_cover(photos, sphere));
    CHECK(owners_within(sphere, {0, 16, 192, 60}) == 1);
    CHECK(sphere(0, 16) == 1);
}

TEST_CASE("content seams share out any layers, and alike in both shapes") {
    Random random(7);
    for (int trial = 0; trial < 9; ++trial) {
        const auto metric = static_cast<DistanceMetric>(trial % 3);
        const Size canvas{random.integer(1, trial < 3 ? 9 : 130), random.integer(1, 70)};
        std::vector<Photo> photos{{}};
        for (int i = 0; i < 5; ++i) {
            photos.push_back(
                photo_of(random_ellipse(random, canvas, metric != DistanceMetric::Flat), canvas));
            add_noise(photos.back(), 50, random);
        }
        photos.push_back(photos.back());
        photos.push_back({HostImage<Rgba8>(canvas, Rgba8{}), 0, 0});

        const Owners hard = owners_of(photos, canvas, content(metric), queue(Tuning::Cpu));
        CHECK(owners_cover(photos, hard));
        CHECK(same_bits(hard, owners_of(photos, canvas, content(metric), queue(Tuning::Gpu))));
        const Seams soft = find_seams(queue(), DevicePhotos(queue(), photos).layers, canvas,
                                      content(metric, random.uniform(1, 100)));
        CHECK(same_bits(hard, queue().download(soft.owners)));
        CHECK(weights_are_whole(photos, soft, 65535));
    }
}

TEST_CASE("a content seam's feather is narrow") {
    // On the larger canvas, each layer's distances are found in a part of it.
    const Size canvas = GENERATE(Size{270, 70}, Size{400, 300});
    const std::vector<Photo> photos{rectangle({70, 50, 160, 20}, canvas),
                                    rectangle({110, 50, 160, 20}, canvas)};
    const Seams seams = find_seams(queue(), DevicePhotos(queue(), photos).layers, canvas,
                                   content(DistanceMetric::Flat, 50));
    const Owners owners = queue().download(seams.owners);
    const Owners weights = queue().download(seams.weights[0]);
    const auto seam = static_cast<int>(std::count(owners.row(59), owners.row(60), 0));
    CHECK(std::abs(seam - 100) <= 4);
    for (int distance = 1; distance <= 10; ++distance) {
        const double strength = std::pow(std::max(1 - distance / 8.0, 0.0), 2);
        const double share = 65535 * strength / (1 + strength);
        CHECK(std::abs(weights(seam - 1 + distance, 9) - share) <= 1.5);
        CHECK(std::abs(65535 - weights(seam - distance, 9) - share) <= 1.5);
    }
}

TEST_CASE("only seams have the method Content") {
    DistanceOptions options;
    options.method = DistanceMethod::Content;
    CHECK_THROWS_WITH(distance_transform(queue(), queue().image<std::uint8_t>({2, 2}), options),
                      mentions("method"));
}
