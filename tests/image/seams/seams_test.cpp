#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "image/seams/random_ellipse.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"
#include "support/launches.hpp"

#include <numeric>

using namespace ocellus;
using namespace ocellus::test;

namespace {

using Plane = HostImage<std::uint16_t>;

/// Seams on the host, with each layer's weights spread over the canvas.
struct HostSeams {
    Plane owners;
    std::vector<Plane> weights;
};

HostSeams seams_of(const std::vector<HostLayer>& layers, Size canvas, const SeamOptions& options,
                   Queue& on = queue()) {
    std::vector<Image<std::uint8_t>> masks;
    std::vector<PanoramaLayer> placed;
    for (const HostLayer& layer : layers) {
        masks.push_back(upload_padded(on, layer.coverage));
        placed.push_back({masks.back(), layer.x, layer.y});
    }
    const Seams seams =
        find_seams(on, placed, canvas, options, {padded_image<std::uint16_t>(on, canvas), {}});
    HostSeams result{on.download(seams.owners), {}};
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Plane own = on.download(seams.weights.at(i));
        const Plane& spread = result.weights.emplace_back(canvas, 0);
        for_each_pixel(own.size(), [&](int x, int y) {
            spread((layers[i].x + x) % canvas.width, layers[i].y + y) = own(x, y);
        });
    }
    return result;
}

SeamOptions options_of(DistanceMetric metric, double feather, int weight_total = 255) {
    SeamOptions options;
    options.geometry = geometry_of(metric);
    options.feather = feather;
    options.weight_total = weight_total;
    return options;
}

/// Whether one pixel's owner and weights are those of the definition.
bool is_right(const HostSeams& seams, const TrueSeams& truth, const SeamOptions& options, int x,
              int y) {
    const std::vector<double> depths = truth.depths(x, y);
    const double deepest = *std::max_element(depths.begin(), depths.end());
    const int owner = seams.owners(x, y);
    if (deepest < 0 ? owner != kNoOwner : !(depths.at(owner) >= deepest * (1 - 1e-6))) {
        return false;
    }
    std::vector<double> expected = truth.weights(depths, options.feather);
    if (options.feather == 0 && deepest >= 0) {
        std::fill(expected.begin(), expected.end(), 0);
        expected[owner] = 1;
    }
    // Less than one unit of rounding, and what the floats lose.
    const double tolerance = 1 + 1e-4 * options.weight_total;
    int sum = 0;
    for (std::size_t i = 0; i < depths.size(); ++i) {
        const int weight = seams.weights[i](x, y);
        sum += weight;
        if (std::abs(weight - expected[i] * options.weight_total) >
            (depths[i] < 0 ? 0 : tolerance)) {
            return false;
        }
    }
    return sum == (deepest < 0 ? 0 : options.weight_total);
}

HostSeams checked_seams(const std::vector<HostLayer>& layers, Size canvas,
                        const SeamOptions& options) {
    CAPTURE(canvas.width, canvas.height, layers.size(), options.geometry.metric, options.feather);
    HostSeams seams = seams_of(layers, canvas, options);
    const TrueSeams truth(layers, canvas, options.geometry);
    int wrong = 0;
    for_each_pixel(canvas,
                   [&](int x, int y) { wrong += is_right(seams, truth, options, x, y) ? 0 : 1; });
    CHECK(wrong == 0);
    return seams;
}

std::vector<HostLayer> random_layers(Random& random, Size canvas, int count, bool closed,
                                     int shrink = 1) {
    std::vector<HostLayer> layers(count);
    for (HostLayer& layer : layers) {
        layer = random_ellipse(random, canvas, closed, shrink);
    }
    return layers;
}

int count_of(const Plane& plane, int value) {
    return static_cast<int>(std::count(plane.begin(), plane.end(), value));
}

} // namespace

TEST_CASE("tiny seams follow the definition", "[small]") {
    checked_seams(
        {ellipse_layer({0, 0, 33, 6}), ellipse_layer({30, 1, 12, 5}), ellipse_layer({28, 0, 6, 4})},
        {36, 6}, options_of(DistanceMetric::Wrap, 100));
}

TEST_CASE("tiny layers that crowd one end of a long canvas follow the definition", "[small]") {
    checked_seams({{Mask({7, 2}, 255), 0, 0}, {Mask({7, 2}, 255), 1, 0}, {Mask({7, 1}, 255), 3, 0}},
                  {70, 2}, options_of(DistanceMetric::Flat, 100));
}

TEST_CASE("owners and weights follow the definition for random layers") {
    const DistanceMetric metric =
        GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap, DistanceMetric::Sphere);
    Random random(41);
    for (const double feather : {0, 20, 50, 100, 35, 80}) {
        const Size canvas{random.integer(1, 170), random.integer(1, 140)};
        checked_seams(
            random_layers(random, canvas, random.integer(1, 7), metric != DistanceMetric::Flat),
            canvas, options_of(metric, feather, random.chance(0.5) ? 255 : 65535));
    }
}

TEST_CASE("seams cross the poles") {
    const Size canvas{128, 64};
    checked_seams({spherical_cap(canvas, 0, 0, 100), spherical_cap(canvas, 180, 0, 100),
                   spherical_cap(canvas, 40, 80, 30)},
                  canvas, options_of(DistanceMetric::Sphere, 50));
}

TEST_CASE("a depth reaches sites far outside the layer's box") {
    const std::vector<HostLayer> layers{ellipse_layer({2, 2, 20, 20}), ellipse_layer({5, 5, 9, 9}),
                                        ellipse_layer({20, 560, 9, 9})};
    checked_seams(layers, {40, 600}, options_of(DistanceMetric::Flat, 100, 65535));
}

TEST_CASE("two hundred layers share a canvas, in memory that follows their boxes") {
    const Size canvas{300, 150};
    Random random(43);
    const auto layers = random_layers(random, canvas, 200, true, 6);
    const SeamOptions options = options_of(DistanceMetric::Wrap, 60);
    checked_seams(layers, canvas, options);

    const DeviceLayers input(queue(), layers);
    std::size_t layer_pixels = 0;
    for (const HostLayer& layer : layers) {
        layer_pixels += layer.coverage.size().area();
    }
    const std::size_t before = queue().memory_use().in_use;
    queue().reset_peak_memory();
    find_seams(queue(), input.layers, canvas, options);
    CHECK(queue().memory_use().peak - before <= 4 * canvas.area() + 7 * layer_pixels);
}

TEST_CASE("the layers' order matters only at exact ties") {
    const Size canvas{150, 75};
    const SeamOptions options =
        options_of(GENERATE(DistanceMetric::Wrap, DistanceMetric::Sphere), 70);
    Random random(47);
    std::vector<HostLayer> layers = random_layers(random, canvas, 9, true);
    const HostSeams forward = seams_of(layers, canvas, options);
    std::reverse(layers.begin(), layers.end());
    const HostSeams backward = seams_of(layers, canvas, options);
    // These layers all differ in area, which settles even their ties.
    for (int i = 0; i < 9; ++i) {
        CHECK(same_bits(forward.weights[i], backward.weights[8 - i]));
    }
    CHECK(std::equal(forward.owners.begin(), forward.owners.end(), backward.owners.begin(),
                     [](int a, int b) { return a == kNoOwner ? b == kNoOwner : a == 8 - b; }));
}

TEST_CASE("turning the layers of a full circle turns the owners and weights") {
    const Size canvas{203, 90};
    const SeamOptions options =
        options_of(GENERATE(DistanceMetric::Wrap, DistanceMetric::Sphere), 40);
    Random random(53);
    std::vector<HostLayer> layers = random_layers(random, canvas, 6, true);
    const HostSeams straight = seams_of(layers, canvas, options);
    for (HostLayer& layer : layers) {
        layer.x = (layer.x + 77) % canvas.width;
    }
    const HostSeams turned = seams_of(layers, canvas, options);
    int differing = 0;
    for_each_pixel(canvas, [&](int x, int y) {
        const int moved = (x + 77) % canvas.width;
        differing += straight.owners(x, y) != turned.owners(moved, y) ? 1 : 0;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            differing += straight.weights[i](x, y) != turned.weights[i](moved, y) ? 1 : 0;
        }
    });
    CHECK(differing == 0);
}

TEST_CASE("identical layers share equally, and the first owns") {
    const int count = GENERATE(2, 3, 200);
    const std::vector<HostLayer> layers(count, ellipse_layer({1, 1, 9, 6}));
    const HostSeams seams = checked_seams(layers, {12, 8}, options_of(DistanceMetric::Flat, 50));
    CHECK(seams.owners(5, 4) == 0);
    CHECK(seams.weights.front()(5, 4) == (255 + count - 1) / count);
    CHECK(seams.weights.back()(5, 4) == 255 / count);
}

TEST_CASE("the units that rounding leaves go to the largest remainders") {
    const Size canvas{70, 40};
    Random random(71);
    std::vector<HostLayer> layers(30);
    for (HostLayer& layer : layers) {
        layer = ellipse_layer({random.integer(0, 20), random.integer(0, 10), 50, 30});
    }
    const SeamOptions options = options_of(DistanceMetric::Flat, 100, 100);
    const HostSeams seams = checked_seams(layers, canvas, options);
    const TrueSeams truth(layers, canvas, options.geometry);
    // A weight rounded up is then less too high than any rounded down would have been.
    double widest = 0;
    for_each_pixel(canvas, [&](int x, int y) {
        std::vector<double> errors = truth.weights(truth.depths(x, y), options.feather);
        for (std::size_t i = 0; i < layers.size(); ++i) {
            errors[i] = seams.weights[i](x, y) - errors[i] * options.weight_total;
        }
        const auto [least, most] = std::minmax_element(errors.begin(), errors.end());
        widest = std::max(widest, *most - *least);
    });
    CHECK(widest < 1.005);
}

TEST_CASE("a crowd of layers is shared out in several launches, up to a limit") {
    Queue counting = counting_queue();
    const std::vector<HostLayer> layers{{Mask({8, 2}, 255), 60, 23}};
    const DeviceLayers input(counting, layers);
    std::vector<PanoramaLayer> crowd(2048, input.layers[0]);
    const Seams seams =
        find_seams(counting, crowd, {128, 128}, options_of(DistanceMetric::Flat, 50, 3000));
    CHECK(launches(counting, "voronoi/share_pixels") >= 4);
    CHECK(counting.download(seams.weights[3000 - 2048 - 1])(7, 1) == 2);
    CHECK(counting.download(seams.weights[3000 - 2048])(7, 1) == 1);
    crowd.push_back(crowd[0]);
    CHECK_THROWS_WITH(find_seams(counting, crowd, {128, 128}), mentions("2049 layers meet"));
}

TEST_CASE("a layer inside another owns nothing, even where a third makes them equally deep") {
    const std::vector<HostLayer> layers{
        {Mask({20, 20}, 255), 20, 10}, {Mask({40, 40}, 255), 0, 0}, {Mask({20, 40}, 255), 40, 0}};
    const HostSeams seams = checked_seams(layers, {60, 40}, options_of(DistanceMetric::Flat, 30));
    CHECK(count_of(seams.owners, 0) == 0);
}

TEST_CASE("layers may be empty, and so may the list and the canvas") {
    const Size canvas{40, 20};
    const std::vector<HostLayer> layers{
        {Mask({10, 10}, 0), 3, 3}, ellipse_layer({0, 0, 30, 20}), {Mask(), 0, 0}};
    const HostSeams seams = checked_seams(layers, canvas, options_of(DistanceMetric::Flat, 100));
    CHECK(count_of(seams.owners, 1) + count_of(seams.owners, kNoOwner) == 800);
    CHECK(count_of(seams_of({}, canvas, {}).owners, kNoOwner) == 800);
    CHECK(find_seams(queue(), {}, {}).owners.empty());
}

TEST_CASE("a layer covers where its alpha is at least half") {
    const auto covered = [](const auto& below, const auto& half) {
        HostImage<std::decay_t<decltype(half)>> pixels({64, 2}, below);
        pixels(5, 0) = half;
        pixels(63, 1) = half;
        const auto picture = queue().upload(pixels);
        const Plane owners = queue().download(find_seams(queue(), {{picture}}, {64, 2}).owners);
        return count_of(owners, 0) == 2 && owners(5, 0) == 0 && owners(63, 1) == 0;
    };
    CHECK(covered(std::uint8_t{127}, std::uint8_t{128}));
    CHECK(covered(Rgba8{255, 255, 255, 127}, Rgba8{0, 0, 0, 128}));
    CHECK(covered(Bgra16{65535, 65535, 65535, 32767}, Bgra16{0, 0, 0, 32768}));
    CHECK(covered(0.49F, 0.5F));
}

TEST_CASE("both shapes give the same seams, and jump flooding nearly so") {
    const Size canvas{260, 130};
    Random random(59);
    const auto layers = random_layers(random, canvas, 5, true);
    SeamOptions options = options_of(DistanceMetric::Sphere, 60, 65535);
    const HostSeams gpu = seams_of(layers, canvas, options, queue(Tuning::Gpu));
    const HostSeams cpu = seams_of(layers, canvas, options, queue(Tuning::Cpu));
    CHECK(same_bits(gpu.owners, cpu.owners));
    for (std::size_t i = 0; i < layers.size(); ++i) {
        CHECK(same_bits(gpu.weights[i], cpu.weights[i]));
    }
    options.method = DistanceMethod::JumpFlooding;
    const Plane flooded = seams_of(layers, canvas, options).owners;
    CHECK(std::inner_product(flooded.begin(), flooded.end(), cpu.owners.begin(), 0, std::plus<>(),
                             std::not_equal_to<>()) < 30);
}

TEST_CASE("both shapes give the same seams of many layers, be they small or in a crowd") {
    const Size canvas{250, 130};
    const auto metric = GENERATE(DistanceMetric::Flat, DistanceMetric::Wrap);
    const int shrink = GENERATE(1, 8);
    Random random(60);
    auto layers =
        random_layers(random, canvas, 40 * shrink, metric == DistanceMetric::Wrap, shrink);
    layers.push_back(layers.back());
    const SeamOptions options = options_of(metric, 100, shrink == 1 ? 255 : 65535);
    const HostSeams gpu = seams_of(layers, canvas, options, queue(Tuning::Gpu));
    const HostSeams cpu = seams_of(layers, canvas, options, queue(Tuning::Cpu));
    CHECK(same_bits(gpu.owners, cpu.owners));
    CHECK(std::equal(gpu.weights.begin(), gpu.weights.end(), cpu.weights.begin(),
                     same_bits<std::uint16_t>));
}

TEST_CASE("layers that cannot be placed are refused with the cause") {
    const auto mask = queue().upload(Mask({8, 4}, 255));
    const auto opaque = queue().image<Rgb8>({8, 4});
    CHECK_THROWS_WITH(find_seams(queue(), {{mask}, {opaque}}, {8, 4}),
                      mentions("layer 1 has no alpha"));
    CHECK_THROWS_WITH(find_seams(queue(), {{mask, 1, 0}}, {8, 4}), mentions("does not fit"));
    CHECK_THROWS_WITH(find_seams(queue(), {{mask, 0, -1}}, {8, 9}), mentions("does not fit"));
    CHECK_THROWS_WITH(find_seams(queue(), {{mask}}, {8, 4}, options_of(DistanceMetric::Flat, 101)),
                      mentions("feather"));
    CHECK_THROWS_WITH(find_seams(queue(), {{mask}}, {8, 4}, options_of(DistanceMetric::Flat, 1, 0)),
                      mentions("weight_total"));
}
