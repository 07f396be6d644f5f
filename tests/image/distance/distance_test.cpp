#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "scenes/distances.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"
#include "support/pictures.hpp"

#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

struct HostDistances {
    HostImage<float> distance;
    HostImage<std::int32_t> nearest;
    HostImage<std::int64_t> squared;
};

/// Reads and writes images that have an offset and a pitch.
HostDistances measure(const Mask& mask, const DistanceOptions& options, Queue& on = queue()) {
    const Distances reuse{padded_image<float>(on, mask.size()),
                          padded_image<std::int32_t>(on, mask.size()),
                          padded_image<std::int64_t>(on, mask.size())};
    const Distances result = distance_transform(on, upload_padded(on, mask), options, reuse);
    return {on.download(result.distance), on.download(result.nearest), on.download(result.squared)};
}

DistanceOptions with_nearest(const DistanceGeometry& geometry = {}) {
    DistanceOptions options;
    options.geometry = geometry;
    options.nearest = true;
    return options;
}

/// Whether one pixel of a result is right. Flat ones with a spacing of 1 must be so to the bit.
bool is_right(const HostDistances& result, const DistanceGeometry& geometry, Pixel pixel,
              NearestSite truth) {
    const Size size = result.distance.size();
    const float distance = result.distance(pixel.x, pixel.y);
    const int site = result.nearest(pixel.x, pixel.y);
    if (truth.index < 0) {
        return distance == HUGE_VALF && site == -1;
    }
    if (geometry.metric != DistanceMetric::Sphere) {
        const bool unit = geometry.spacing_x == 1 && geometry.spacing_y == 1;
        return site == truth.index &&
               (unit ? distance == static_cast<float>(truth.distance)
                     : std::abs(distance - truth.distance) <= 1e-6 * truth.distance);
    }
    const double to_site =
        true_distance(geometry, size, pixel, {site % size.width, site / size.width});
    return std::abs(distance - truth.distance) < kArcTolerance &&
           std::abs(to_site - truth.distance) < kArcTolerance;
}

/// Compares every `stride`th pixel with brute force, with and without the nearest sites.
void check_against_brute_force(const Mask& mask, const DistanceGeometry& geometry, int stride = 1) {
    const Size size = mask.size();
    CAPTURE(size.width, size.height, geometry.metric, geometry.spacing_x, geometry.first_row);
    DistanceOptions options = with_nearest(geometry);
    const HostDistances result = measure(mask, options);
    const BruteForce brute_force(mask, geometry);
    int wrong = 0;
    for (int i = 0; i < size.width * size.height; i += stride) {
        const Pixel pixel{i % size.width, i / size.width};
        const int site = result.nearest(pixel.x, pixel.y);
        const bool right = is_right(result, geometry, pixel, brute_force(pixel.x, pixel.y)) &&
                           (site < 0 || mask.data()[site] == 0);
        wrong += right ? 0 : 1;
    }
    CHECK(wrong == 0);
    options.nearest = false;
    CHECK(same_bits(measure(mask, options).distance, result.distance));
}

void check_against_meijster(const Mask& mask) {
    CAPTURE(mask.width(), mask.height());
    const auto truth = squared_distances(mask);
    DistanceOptions options;
    const auto distance =
        queue().download(distance_transform(queue(), queue().upload(mask)).distance);
    CHECK(std::equal(distance.begin(), distance.end(), truth.begin(),
                     [](float d, std::int64_t square) {
                         return d == static_cast<float>(std::sqrt(static_cast<double>(square)));
                     }));
    options.squared = true;
    CHECK(same_bits(measure(mask, options).squared, truth));
}

void check_labels(const Mask& sites) {
    VoronoiOptions options;
    options.unlabeled = -1;
    HostImage<std::int32_t> labels(sites.size());
    for_each_pixel(sites.size(),
                   [&](int x, int y) { labels(x, y) = sites(x, y) == 0 ? x % 5 : -1; });
    const auto cells =
        queue().download(voronoi_labels(queue(), upload_padded(queue(), labels), options,
                                        padded_image<std::int32_t>(queue(), sites.size())));
    const BruteForce brute_force(sites, {});
    HostImage<std::int32_t> expected(sites.size());
    for_each_pixel(sites.size(), [&](int x, int y) {
        const int site = brute_force(x, y).index;
        expected(x, y) = site < 0 ? options.unlabeled : labels.data()[site];
    });
    CHECK(same_bits(cells, expected));
}

Mask any_mask(Random& random, Size size) {
    switch (random.integer(0, 4)) {
    case 0:
        return diagonal_sites(size);
    case 1:
        return circle_sites(size);
    case 2:
        return blob_sites(size, random.uniform(3, 60), random.bits());
    default:
        return random_sites(size, std::pow(10, random.uniform(-4, -0.2)), random.bits());
    }
}

Mask turned(const Mask& mask, int columns) {
    Mask result(mask.size());
    for_each_pixel(mask.size(),
                   [&](int x, int y) { result((x + columns) % mask.width(), y) = mask(x, y); });
    return result;
}

} // namespace

TEST_CASE("tiny transforms equal brute force", "[small]") {
    check_against_brute_force(random_sites({35, 5}, 0.05, 1), {});
    check_against_brute_force(random_sites({35, 18}, 0.01, 2), geometry_of(DistanceMetric::Sphere));
    // Whole tiles, among dense sites and then among near ones.
    check_against_meijster(random_sites({32, 16}, 0.1, 3));
    check_against_meijster(mask_of({32, 33}, {{1, 20}}));
    // Tall enough for anchors.
    check_against_brute_force(mask_of({2, 520}, {{0, 3}, {1, 400}}),
                              geometry_of(DistanceMetric::Wrap));
}

TEST_CASE("distances and nearest sites equal brute force at random sizes") {
    const DistanceMetric metric =
        GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere);
    Random random(7);
    for (int round = 0; round < 30; ++round) {
        const bool tall = round % 3 == 0;
        const Size size{random.integer(1, tall ? 70 : 200), random.integer(1, tall ? 900 : 120)};
        check_against_brute_force(any_mask(random, size), geometry_of(metric), 7);
    }
}

TEST_CASE("sides may be one pixel, or far longer than 65535") {
    const DistanceMetric metric =
        GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere);
    for (const Size size : {Size{1, 1}, {1025, 7}, {70000, 3}, {3, 70000}, {100000, 1}}) {
        check_against_brute_force(mask_of(size, {{0, 0}}), geometry_of(metric));
        check_against_brute_force(random_sites(size, 5e-4, 3), geometry_of(metric), 5);
    }
}

TEST_CASE("large flat transforms are exact at every pixel") {
    check_against_meijster(random_sites({1200, 1200}, 5e-4, 4));
    check_against_meijster(random_sites({700, 600}, 0.5, 5));
    check_against_meijster(circle_sites({900, 1100}));
    check_against_meijster(diagonal_sites({300, 4500}));
    check_against_meijster(blob_sites({640, 560}, 150, 6));
    // Squares past 2^24, which a float cannot hold.
    check_against_meijster(mask_of({9000, 70}, {{3, 5}}));
}

TEST_CASE("flat transforms are exact where the sites thin out past each short cut's reach") {
    Random random(61);
    for (const double density : {0.9, 0.1, 0.02, 6e-3, 1e-3, 2e-5}) {
        const Mask mask = random_sites({random.integer(300, 500), random.integer(300, 700)},
                                       density, random.bits());
        mask(0, 0) = 0;
        check_against_meijster(mask);
    }
    // Every distance from 0 to 230 across, and down, from a dense region.
    const Mask corner = random_sites({330, 300}, 0.3, 67);
    for_each_pixel(corner.size(), [&](int x, int y) { corner(x, y) |= x > 100 || y > 70 ? 1 : 0; });
    check_against_meijster(corner);
}

TEST_CASE("a large transform is cut into launches") {
    // Thin, so that it has few pixels for its tiles.
    const Mask mask = mask_of({97, 1 << 20}, {{3, 5}});
    Queue counting = counting_queue();
    const auto distance = distance_transform(counting, counting.upload(mask)).distance;
    CHECK(launches(counting, "voronoi/solve_tiles") == 2);
    const HostImage<float> column = counting.download(distance.region({3, 0, 1, mask.height()}));
    int wrong = 0;
    for_each_pixel(column.size(), [&](int x, int y) {
        wrong += column(x, y) != static_cast<float>(std::abs(y - 5)) ? 1 : 0;
    });
    CHECK(wrong == 0);
    CHECK_THROWS_WITH(
        distance_transform(queue(), queue().image<std::uint8_t>({1, mask.height() + 1})),
        mentions("height"));
}

TEST_CASE("the holes of a real disparity map are measured exactly", "[data]") {
    check_against_meijster(converted<std::uint8_t>(
        playground_disparity(), [](float disparity) { return std::isinf(disparity); }));
}

TEST_CASE("with no site the distance is infinite and the nearest is -1") {
    const DistanceMetric metric =
        GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere);
    const auto method = GENERATE(DistanceMethod::Exact, DistanceMethod::JumpFlooding);
    DistanceOptions options = with_nearest(geometry_of(metric));
    options.method = method;
    options.squared = metric != DistanceMetric::Sphere;
    const HostDistances none = measure(Mask({3, 3}, 1), options);
    CHECK(same_bits(none.distance, HostImage<float>({3, 3}, HUGE_VALF)));
    CHECK(same_bits(none.nearest, HostImage<std::int32_t>({3, 3}, -1)));
    CHECK(std::count(none.squared.begin(), none.squared.end(), -1) == (options.squared ? 9 : 0));

    const HostDistances all = measure(Mask({3, 3}, 0), options);
    CHECK(same_bits(all.distance, HostImage<float>({3, 3}, 0)));
    CHECK(all.nearest(2, 1) == 5);
    CHECK(distance_transform(queue(), {}, options).distance.empty());
    check_against_brute_force(Mask({40, 600}, 1), geometry_of(metric));
}

TEST_CASE("nearest sites are right inside solid regions and in the middle of a ring") {
    const DistanceGeometry geometry =
        geometry_of(GENERATE(DistanceMetric::Flat, DistanceMetric::Sphere));
    const Mask half_solid({96, 50}, 255);
    std::fill(half_solid.begin(), half_solid.row(35) + 40, 0);
    check_against_brute_force(half_solid, geometry, 3);
    check_against_brute_force(circle_sites({420, 400}), geometry, 5);
}

TEST_CASE("a tie goes to the site of the lowest index") {
    const Mask cross = mask_of({5, 5}, {{2, 0}, {0, 2}, {4, 2}, {2, 4}});
    const HostDistances flat = measure(cross, with_nearest());
    CHECK(flat.nearest(2, 2) == 2);
    CHECK(flat.nearest(3, 3) == 14);
    // The site to the left, round the edge, has the higher index.
    const HostDistances round =
        measure(mask_of({6, 1}, {{1, 0}, {5, 0}}), with_nearest(geometry_of(DistanceMetric::Wrap)));
    CHECK(round.nearest(0, 0) == 1);
    CHECK(round.nearest(3, 0) == 1);

    Mask lattice({130, 550});
    for_each_pixel(lattice.size(), [&](int x, int y) { lattice(x, y) = x % 26 + y % 40 != 0; });
    check_against_brute_force(lattice, {});
    check_against_brute_force(lattice, geometry_of(DistanceMetric::Wrap));
}

TEST_CASE("pixels may have unequal spacings") {
    Random random(11);
    for (const auto& [x, y] : {std::pair{1.0, 2.5}, {3.0, 2.0}, {0.75, 0.75}, {0.7031, 0.0417}}) {
        DistanceGeometry geometry =
            geometry_of(random.chance(0.5) ? DistanceMetric::Flat : DistanceMetric::Wrap);
        geometry.spacing_x = x;
        geometry.spacing_y = y;
        check_against_brute_force(random_sites({90, 600}, 2e-3, random.bits()), geometry, 3);
        check_against_brute_force(blob_sites({100, 50}, 20, random.bits()), geometry, 3);
    }
}

TEST_CASE("the sphere is exact at the poles and at a site's antipode") {
    const DistanceGeometry sphere = geometry_of(DistanceMetric::Sphere);
    const Size size{1024, 512};
    check_against_brute_force(mask_of(size, {{100, 0}, {612, 1}, {900, 2}}), sphere);
    check_against_brute_force(mask_of(size, {{7, 255}, {8, 256}, {6, 257}}), sphere);

    // The top of a fine canvas, where a row is 6e-5 radians.
    DistanceGeometry region = sphere;
    region.canvas = {100000, 50000};
    check_against_brute_force(random_sites({100000, 5}, 4e-5, 5), region, 11);
}

TEST_CASE("a region of the sphere measures across the part that it lacks") {
    Random random(13);
    for (int round = 0; round < 12; ++round) {
        DistanceGeometry geometry = geometry_of(DistanceMetric::Sphere);
        const Size size{random.integer(1, 200), random.integer(1, 100)};
        geometry.canvas = {size.width + random.integer(0, 100),
                           size.height + random.integer(0, 99)};
        geometry.first_row = random.integer(0, geometry.canvas.height - size.height);
        check_against_brute_force(any_mask(random, size), geometry, 3);
    }
}

TEST_CASE("turning a full circle's mask turns its distances") {
    DistanceOptions options;
    options.geometry = geometry_of(GENERATE(DistanceMetric::Wrap, DistanceMetric::Sphere));
    const Mask mask = GENERATE(random_sites({333, 530}, 2e-4, 17), circle_sites({333, 530}));
    const auto straight = measure(mask, options).distance;
    const auto shifted = measure(turned(mask, 111), options).distance;
    int differing = 0;
    for_each_pixel(mask.size(), [&](int x, int y) {
        differing += shifted((x + 111) % mask.width(), y) != straight(x, y) ? 1 : 0;
    });
    CHECK(differing == 0);
}

TEST_CASE("a signed distance is negative on the sites, and invert swaps the two sides") {
    DistanceOptions options =
        with_nearest(geometry_of(GENERATE(DistanceMetric::Flat, DistanceMetric::Sphere)));
    const Mask mask = blob_sites({90, 70}, 20, 19);
    const auto opposite = converted<std::uint8_t>(mask, [](int v) { return v == 0; });
    const HostDistances outside = measure(mask, options);
    const HostDistances inside = measure(opposite, options);

    options.invert = true;
    CHECK(same_bits(measure(mask, options).distance, inside.distance));

    options.invert = false;
    options.signed_distance = true;
    const HostDistances both = measure(mask, options);
    int wrong = 0;
    for_each_pixel(mask.size(), [&](int x, int y) {
        const bool right = both.distance(x, y) == outside.distance(x, y) - inside.distance(x, y) &&
                           both.nearest(x, y) == (mask(x, y) == 0 ? inside : outside).nearest(x, y);
        wrong += right ? 0 : 1;
    });
    CHECK(wrong == 0);
    CHECK(measure(Mask({2, 2}, 0), options).distance(1, 1) == -HUGE_VALF);
}

TEST_CASE("each pixel takes the label of its nearest site", "[small]") {
    check_labels(random_sites({34, 9}, 0.04, 23));
    check_labels(Mask({3, 2}, 1));
}

TEST_CASE("labels spread to their nearest pixels at random sizes") {
    Random random(79);
    for (int round = 0; round < 10; ++round) {
        check_labels(any_mask(random, {random.integer(1, 100), random.integer(1, 60)}));
    }
}

TEST_CASE("a tiny flood finds the nearest sites", "[small]") {
    DistanceOptions options = with_nearest();
    const Mask mask = mask_of({9, 6}, {{1, 1}, {7, 4}});
    const HostDistances exact = measure(mask, options);
    options.method = DistanceMethod::JumpFlooding;
    CHECK(same_bits(measure(mask, options).nearest, exact.nearest));
}

TEST_CASE("jump flooding is seldom wrong, and then by little") {
    const DistanceMetric metric =
        GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere);
    const Mask mask = random_sites({400, 200}, GENERATE(3e-4, 0.02), 29);
    DistanceOptions options = with_nearest(geometry_of(metric));
    const HostDistances exact = measure(mask, options);
    options.method = DistanceMethod::JumpFlooding;
    const HostDistances flooded = measure(mask, options);

    const double pixel = true_distance(options.geometry, mask.size(), {0, 0}, {0, 1});
    int differing = 0;
    double least = 0;
    double most = 0;
    for_each_pixel(mask.size(), [&](int x, int y) {
        const double error = (flooded.distance(x, y) - exact.distance(x, y)) / pixel;
        differing += flooded.nearest(x, y) != exact.nearest(x, y) ? 1 : 0;
        least = std::min(least, error);
        most = std::max(most, error);
    });
    CHECK(least == 0);
    CHECK(most < 1);
    CHECK(differing < 80);
}

TEST_CASE("both shapes give the same distances and sites") {
    const DistanceOptions options =
        with_nearest(geometry_of(GENERATE(DistanceMetric::Wrap, DistanceMetric::Sphere)));
    const Mask mask = GENERATE(blob_sites({300, 530}, 90, 31), circle_sites({300, 530}));
    const HostDistances gpu = measure(mask, options, queue(Tuning::Gpu));
    const HostDistances cpu = measure(mask, options, queue(Tuning::Cpu));
    CHECK(same_bits(gpu.distance, cpu.distance));
    CHECK(same_bits(gpu.nearest, cpu.nearest));
}

TEST_CASE("a flat transform needs at most two bytes of scratch a pixel") {
    const Size size = GENERATE(Size{1000, 700}, Size{70000, 16}, Size{32, 9000});
    const auto mask = queue().upload(random_sites(size, 0.01, 37));
    const Distances first = distance_transform(queue(), mask);
    const std::size_t before = queue().memory_use().in_use;
    queue().reset_peak_memory();
    distance_transform(queue(), mask, {}, first);
    CHECK(queue().memory_use().peak - before <= 2 * size.area());
}

TEST_CASE("a geometry that makes no sense is refused by name") {
    const auto mask = queue().upload(Mask({8, 4}, 0));
    const auto run = [&](DistanceMetric metric, const auto& change) {
        DistanceOptions options;
        options.geometry.metric = metric;
        change(options);
        distance_transform(queue(), mask, options);
    };
    CHECK_THROWS_WITH(run(DistanceMetric::Flat, [](auto& o) { o.geometry.spacing_y = 0; }),
                      mentions("spacing_y"));
    CHECK_THROWS_WITH(run(DistanceMetric::Flat, [](auto& o) { o.geometry.spacing_x = 1e-7; }),
                      mentions("too unequal"));
    CHECK_THROWS_WITH(run(DistanceMetric::Wrap, [](auto& o) { o.geometry.first_row = 1; }),
                      mentions("need the sphere"));
    CHECK_THROWS_WITH(run(DistanceMetric::Sphere, [](auto& o) { o.geometry.first_row = 1; }),
                      mentions("does not fit"));
    CHECK_THROWS_WITH(run(DistanceMetric::Sphere, [](auto& o) { o.geometry.spacing_x = 2; }),
                      mentions("spacing"));
    CHECK_THROWS_WITH(run(DistanceMetric::Sphere, [](auto& o) { o.squared = true; }),
                      mentions("squared"));
}
