// Colour superpixels, through the public interface.

#include "catch.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/random.hpp"
#include "scenes/superpixel_checks.hpp"
#include "support/device.hpp"
#include "support/pictures.hpp"

#include <cmath>
#include <map>

using namespace ocellus;
using test::drawn;
using test::Labels;

namespace {

SuperpixelOptions of_size(int size, bool refine = false) {
    SuperpixelOptions options;
    options.size = size;
    options.refine = refine;
    return options;
}

SuperpixelOptions of_count(int count) {
    SuperpixelOptions options;
    options.count = count;
    return options;
}

void check_regions(const std::vector<Superpixel>& regions, const Labels& labels,
                   const HostImage<Rgb8>& picture) {
    struct Totals {
        std::array<double, 6> sums{};
        std::array<int, 4> box{INT32_MAX, INT32_MAX, 0, 0};
    };
    std::vector<Totals> totals(regions.size());
    test::for_each_pixel(labels.size(), [&](int x, int y) {
        if (labels(x, y) >= 0) {
            auto& [sums, box] = totals[labels(x, y)];
            const std::array<int, 6> values{
                1, x, y, picture(x, y).r, picture(x, y).g, picture(x, y).b};
            std::transform(sums.begin(), sums.end(), values.begin(), sums.begin(), std::plus<>());
            box = {std::min(box[0], x), std::min(box[1], y), std::max(box[2], x + 1),
                   std::max(box[3], y + 1)};
        }
    });
    int wrong = 0;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const auto& [pixels, center, color, box] = regions[i];
        const std::array<float, 6> means{1, center.x, center.y, color.r, color.g, color.b};
        wrong += pixels != totals[i].sums[0] ||
                 totals[i].box != std::array{box.x, box.y, box.x + box.width, box.y + box.height};
        for (std::size_t field = 0; field < means.size(); ++field) {
            wrong += means[field] != Approx(totals[i].sums[field] / pixels).epsilon(1e-6);
        }
    }
    CHECK(wrong == 0);
}

void check_graph(Queue& queue, const Superpixels& result, const Labels& labels) {
    std::vector<std::map<int, int>> borders(result.count());
    test::for_each_pixel(labels.size(), [&](int x, int y) {
        test::for_each_side(labels.size(), x, y, [&](int other_x, int other_y) {
            const int other = labels(other_x, other_y);
            if (other != labels(x, y) && std::min(other, labels(x, y)) >= 0) {
                ++borders[labels(x, y)][other];
            }
        });
    });
    std::vector<std::uint32_t> offsets{0};
    std::vector<int> neighbors;
    std::vector<int> lengths;
    for (const auto& list : borders) {
        for (const auto& [neighbor, length] : list) {
            neighbors.push_back(neighbor);
            lengths.push_back(length);
        }
        offsets.push_back(static_cast<std::uint32_t>(neighbors.size()));
    }
    const SuperpixelGraph graph = superpixel_graph(queue, result);
    CHECK(queue.download(graph.offsets) == offsets);
    CHECK(queue.download(graph.neighbors) == neighbors);
    CHECK(queue.download(graph.border_lengths) == lengths);
}

struct Checked {
    Labels labels;
    int count;
};

/// Runs with offsets and pitches all round, and checks all that any result promises.
Checked checked_superpixels(const HostImage<Rgb8>& picture, SuperpixelOptions options,
                            const HostImage<std::uint8_t>& mask = {},
                            Queue& queue = test::queue()) {
    const auto device_mask =
        mask.empty() ? Image<std::uint8_t>() : test::upload_padded(queue, mask);
    options.mask = device_mask;
    const auto output = test::padded_image<std::int32_t>(queue, picture.size());
    const Superpixels result =
        superpixels(queue, test::upload_padded(queue, picture), options, {output, {}, {}});
    const Labels labels = queue.download(output);
    REQUIRE(test::label_fault(labels, result.count()).empty());
    int misplaced = 0;
    test::for_each_pixel(labels.size(), [&](int x, int y) {
        misplaced += (labels(x, y) == kNoSuperpixel) != (!mask.empty() && mask(x, y) == 0);
    });
    CHECK(misplaced == 0);
    CHECK(result.surfaces.empty());
    check_regions(queue.download(result.regions), labels, picture);
    check_graph(queue, result, labels);
    return {labels, result.count()};
}

/// What superpixels of the default size would be if they ignored the picture.
Labels squares(Size size) {
    return drawn<int>(size, [&](int x, int y) { return y / 16 * size.width + x / 16; });
}

Rgb8 gray(int level) {
    const auto byte = static_cast<std::uint8_t>(level);
    return {byte, byte, byte};
}

} // namespace

TEST_CASE("a tiny picture has sound superpixels", "[small]") {
    const auto picture = test::make_mosaic({19, 3}, 6, 8, 1).color;
    SuperpixelOptions options = of_size(7);
    options.iterations = 1;
    CHECK(checked_superpixels(picture, options).count >= 3);
    options.count = 2;
    options.refine = true;
    options.iterations = 0;
    const auto mask = drawn<std::uint8_t>({9, 2}, [](int x, int) { return x != 8; });
    CHECK(checked_superpixels(test::make_mosaic({9, 2}, 6, 8, 1).color, options, mask).count >= 2);
}

TEST_CASE("random pictures have sound superpixels, the same in both shapes") {
    test::Random random(2);
    for (unsigned trial = 0; trial < 40; ++trial) {
        const Size size{random.integer(1, trial % 8 == 0 ? 2500 : 200), random.integer(1, 130)};
        SuperpixelOptions options = of_size(
            trial % 5 == 0 ? random.integer(40, 700) : random.integer(4, 40), random.chance(0.3));
        options.compactness = static_cast<float>(std::exp(random.uniform(-1, 4)));
        options.iterations = random.integer(0, 7);
        const auto picture =
            test::make_mosaic(size, random.integer(2, 40), random.uniform(0, 40), trial).color;
        const double kept = random.uniform(0.3, 1);
        const auto mask =
            trial % 3 == 0
                ? drawn<std::uint8_t>(size,
                                      [&](int x, int y) {
                                          return (x / 23 + y / 17) % 3 != 0 && random.chance(kept);
                                      })
                : HostImage<std::uint8_t>();
        CAPTURE(trial, size.width, size.height, options.size, options.refine);
        CHECK(test::same_bits(
            checked_superpixels(picture, options, mask, test::queue(Tuning::Gpu)).labels,
            checked_superpixels(picture, options, mask, test::queue(Tuning::Cpu)).labels));
    }
}

TEST_CASE("superpixels keep within the tiles of a mosaic, and refined ones more so") {
    const auto [picture, truth] = test::make_mosaic({320, 240}, 40, GENERATE(4, 12), 3);
    const double plain = test::leak_share(checked_superpixels(picture, of_size(16)).labels, truth);
    const double refined =
        test::leak_share(checked_superpixels(picture, of_size(16, true)).labels, truth);
    CHECK(plain < test::leak_share(squares(picture.size()), truth) / 10);
    CHECK(refined < plain);
}

TEST_CASE("pictures smaller than a superpixel, and counts above the pixels, give valid labels") {
    const Size size = GENERATE(Size{1, 1}, Size{5, 5}, Size{10, 10}, Size{1, 70}, Size{70, 1});
    const auto picture = test::make_mosaic(size, 4, 5, 4).color;
    CHECK(checked_superpixels(picture, of_size(200, true)).count == 1);
    const int most = std::max(size.width / 4, 1) * std::max(size.height / 4, 1);
    CHECK(checked_superpixels(picture, of_count(INT32_MAX)).count <= most + 1);
}

TEST_CASE("at the greatest compactness a plain picture has one superpixel for each cell") {
    Queue& queue = test::queue();
    SuperpixelOptions options = of_size(4);
    options.compactness = 1e4;
    const auto picture = queue.upload(HostImage<Rgb8>({24, 16}, Rgb8{90, 120, 150}));
    CHECK(superpixels(queue, picture, options).count() == 6 * 4);
}

TEST_CASE("an empty picture or an empty mask has no superpixels") {
    Queue& queue = test::queue();
    const Superpixels none = superpixels(queue, queue.image<Rgb8>({0, 7}));
    CHECK(none.count() == 0);
    CHECK(queue.download(superpixel_graph(queue, none).offsets) == std::vector<std::uint32_t>{0});
    SuperpixelOptions options = of_count(5);
    options.refine = true;
    CHECK(checked_superpixels(HostImage<Rgb8>({30, 20}, gray(9)), options, {{30, 20}, 0}).count ==
          0);
}

TEST_CASE("noise, stripes and chequers stay connected at low compactness, and near the count") {
    test::Random random(5);
    const Size size{192, 128};
    SuperpixelOptions options = of_size(16, GENERATE(false, true));
    options.compactness = 0.1F;
    const std::array pictures{
        drawn<Rgb8>(size, [&](int, int) { return gray(random.integer(0, 255)); }),
        drawn<Rgb8>(size, [](int x, int) { return gray(x % 2 * 255); }),
        drawn<Rgb8>(size, [](int, int y) { return gray(y % 2 * 255); }),
        drawn<Rgb8>(size, [](int x, int y) { return gray((x + y) % 2 * 255); })};
    for (const auto& picture : pictures) {
        const int count = checked_superpixels(picture, options).count;
        CHECK(count > 96 / 2);
        CHECK(count <= 96 + 1);
    }
}

TEST_CASE("the count is met on pictures of any proportions") {
    const Size size = GENERATE(Size{300, 200}, Size{90, 700}, Size{3000, 6});
    const int count = GENERATE(1, 12, 300);
    const int found =
        checked_superpixels(test::make_mosaic(size, 50, 2, 6).color, of_count(count)).count;
    CHECK(found == Approx(count).epsilon(0.08));
}

TEST_CASE("a mask holds the count, and what lies outside it has no effect") {
    const Size size{240, 200};
    const auto mask = drawn<std::uint8_t>(
        size, [](int x, int y) { return std::hypot(x - 100, y - 90) < 80 ? 200 : 0; });
    const auto picture = test::make_mosaic(size, 30, 4, 7).color;
    const auto blanked = drawn<Rgb8>(
        size, [&](int x, int y) { return mask(x, y) != 0 ? picture(x, y) : gray(x * y); });
    SuperpixelOptions options = of_count(150);
    options.refine = GENERATE(false, true);
    const Checked found = checked_superpixels(picture, options, mask);
    CHECK(found.count == Approx(150).epsilon(0.2));
    CHECK(test::same_bits(found.labels, checked_superpixels(blanked, options, mask).labels));
}

TEST_CASE("every island of a mask gets a superpixel") {
    const auto mask = drawn<std::uint8_t>({40, 30}, [](int x, int y) { return (x + y) % 2; });
    CHECK(checked_superpixels(HostImage<Rgb8>(mask.size(), gray(50)), of_size(16), mask).count ==
          600);
}

TEST_CASE("a grey picture gives the same superpixels in every pixel type") {
    const test::Mosaic mosaic = test::make_mosaic({150, 100}, 30, 2, 8);
    const Size size = mosaic.color.size();
    const auto level = [&](int x, int y) { return mosaic.color(x, y).g; };
    const auto picture = drawn<Rgb8>(size, [&](int x, int y) { return gray(level(x, y)); });
    const Labels expected = checked_superpixels(picture, {}).labels;
    CHECK(test::leak_share(expected, mosaic.truth) <
          test::leak_share(squares(size), mosaic.truth) / 2);
    Queue& queue = test::queue();
    const auto check_same = [&](const auto& pixels) {
        const Superpixels result = superpixels(queue, queue.upload(pixels));
        REQUIRE(test::same_bits(queue.download(result.labels), expected));
        check_regions(queue.download(result.regions), expected, picture);
    };
    check_same(drawn<std::uint8_t>(size, level));
    check_same(drawn<std::uint16_t>(size, [&](int x, int y) { return 257 * level(x, y); }));
    check_same(drawn<float>(size, [&](int x, int y) { return level(x, y) / 255.0; }));
}

TEST_CASE("colour superpixels take at most 32 bytes a pixel, and a second frame no new memory") {
    Queue queue(test::queue().context());
    const auto picture = queue.upload(test::make_mosaic({640, 480}, 30, 10, 9).color);
    const SuperpixelOptions options = of_size(GENERATE(4, 16), GENERATE(false, true));
    Superpixels result = superpixels(queue, picture, options);
    CHECK(queue.memory_use().peak <= 32 * picture.size().area());
    result = superpixels(queue, picture, options, std::move(result));
    const std::size_t allocations = queue.memory_use().allocations;
    result = superpixels(queue, picture, options, std::move(result));
    CHECK(queue.memory_use().allocations == allocations);
}

TEST_CASE("bad superpixel options are refused by name") {
    Queue& queue = test::queue();
    const auto picture = queue.image<Rgb8>({8, 8});
    const auto mask = queue.image<std::uint8_t>({8, 9});
    const auto check_refused = [&](const auto member, const auto value, const char* name) {
        SuperpixelOptions options;
        options.*member = value;
        CHECK_THROWS_WITH(superpixels(queue, picture, options), mentions(name));
    };
    check_refused(&SuperpixelOptions::size, 3, "size");
    check_refused(&SuperpixelOptions::count, -1, "count");
    check_refused(&SuperpixelOptions::compactness, 0.0F, "compactness");
    check_refused(&SuperpixelOptions::compactness, NAN, "compactness");
    check_refused(&SuperpixelOptions::iterations, -1, "iterations");
    check_refused(&SuperpixelOptions::mask, mask.view(), "mask");
    check_refused(&SuperpixelOptions::metric, SuperpixelMetric::Nasp, "needs depth");
    check_refused(&SuperpixelOptions::update, SuperpixelUpdate::Bilateral, "bilateral");
}

TEST_CASE("the graph of labels that are not regions is refused") {
    Queue& queue = test::queue();
    test::Random random(10);
    const Labels scattered = drawn<int>({60, 60}, [&](int, int) { return random.integer(0, 29); });
    CHECK_THROWS_WITH(
        superpixel_graph(queue, {queue.upload(scattered), queue.buffer<Superpixel>(30), {}}),
        mentions("not connected"));
}
