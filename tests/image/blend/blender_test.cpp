#include "catch.hpp"
#include "image/distance/geometries.hpp"
#include "image/seams/random_ellipse.hpp"
#include "scenes/image_checks.hpp"
#include "scenes/panoramas.hpp"
#include "scenes/random.hpp"
#include "support/device.hpp"

#include <ocellus/blender.hpp>

#include <cmath>

using namespace ocellus;
using namespace ocellus::test;

namespace {

/// Layers, and the blender for them.
struct Rig {
    Rig(std::vector<HostLayer> host_layers, Size canvas_size, const BlendOptions& options,
        Queue& device = queue())
        : on(device), layers(std::move(host_layers)), canvas(canvas_size),
          blender(on, DeviceLayers(on, layers).layers, canvas, options) {}

    /// Blends pictures that are `paint(layer, x, y)` at the canvas's pixels that they cover, and
    /// black at the others.
    template <class Out, class Paint> HostImage<Out> blend(const Paint& paint) const {
        using In = decltype(paint(0, 0, 0));
        std::vector<Image<In>> images;
        for (const HostLayer& layer : layers) {
            const HostImage<In> pixels(layer.coverage.size());
            for_each_pixel(pixels.size(), [&](int x, int y) {
                const int index = static_cast<int>(images.size());
                pixels(x, y) = layer.coverage(x, y) == 0
                                   ? In{}
                                   : paint(index, (layer.x + x) % canvas.width, layer.y + y);
            });
            images.push_back(upload_padded(on, pixels));
        }
        const auto panorama = padded_image<Out>(on, canvas);
        blender.blend(on, {images.begin(), images.end()}, panorama);
        return on.download(panorama);
    }

    /// Whether the panorama is `expected(x, y)` where a layer covers, and zero elsewhere.
    template <class Pixel, class Expected>
    bool shows(const HostImage<Pixel>& panorama, const Expected& expected) const {
        const HostImage<Pixel> truth(canvas, Pixel{});
        for (const HostLayer& layer : layers) {
            for_each_pixel(canvas, [&](int x, int y) {
                truth(x, y) = layer.covers(canvas, x, y) ? expected(x, y) : truth(x, y);
            });
        }
        return same_bits(panorama, truth);
    }

    /// Whether layers that are all `color` blend to `blended`.
    template <class In, class Out> bool blends_to(In color, Out blended) const {
        return shows(blend<Out>([&](int, int, int) { return color; }),
                     [&](int, int) { return blended; });
    }

    Queue& on;
    std::vector<HostLayer> layers;
    Size canvas;
    Blender blender;
};

BlendOptions options_of(BlendMethod method, DistanceMetric metric, double feather, int levels = 0) {
    BlendOptions options;
    options.blend = method;
    options.seams.geometry = geometry_of(metric);
    options.seams.feather = feather;
    options.levels = levels;
    return options;
}

/// Two layers that overlap by 32 columns. The canvas is 256 wide.
std::vector<HostLayer> two_halves(int first_x, int width) {
    return {{Mask({width, 64}, 255), first_x, 0}, {Mask({width, 64}, 255), first_x + 112, 0}};
}

/// The greatest step in green between neighbours of a row, round the edge too if `closed`.
int greatest_step(const HostImage<Rgba8>& panorama, bool closed) {
    int greatest = 0;
    for_each_pixel({panorama.width() - (closed ? 0 : 1), panorama.height()}, [&](int x, int y) {
        const int next = panorama((x + 1) % panorama.width(), y).g;
        greatest = std::max(greatest, std::abs(next - panorama(x, y).g));
    });
    return greatest;
}

std::uint8_t noise_at(int x, int y) {
    return static_cast<std::uint8_t>(Random(x * 1000 + y).bits());
}

} // namespace

TEST_CASE("a tiny panorama of one colour blends to it", "[small]") {
    const auto method = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    const Rig rig({ellipse_layer({0, 0, 7, 5}), ellipse_layer({5, 1, 6, 4})}, {9, 5},
                  options_of(method, DistanceMetric::Wrap, 50, 2));
    CHECK(rig.blends_to(Rgb8{9, 200, 77}, Rgba8{9, 200, 77, 255}));
}

TEST_CASE("layers of one colour blend to it with no dark fringe, in 8 and 16 bits") {
    const auto method = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    Random random(61);
    for (const int levels : {0, 1, 4, 12, 7, 0}) {
        const Size canvas{random.integer(1, 150), random.integer(1, 90)};
        const bool closed = levels % 2 == 0;
        std::vector<HostLayer> layers{{Mask(), 0, 0}};
        for (int i = 0; i < 4; ++i) {
            layers.push_back(random_ellipse(random, canvas, closed));
        }
        const Rig rig(layers, canvas,
                      options_of(method, closed ? DistanceMetric::Sphere : DistanceMetric::Flat,
                                 random.uniform(0, 100), levels));
        CHECK(rig.blends_to(Bgr8{255, 1, 130}, Bgra8{255, 1, 130, 255}));
        CHECK(rig.blends_to(Rgba16{65535, 3, 40001, 0}, Rgba16{65535, 3, 40001, 65535}));
    }
}

TEST_CASE("a feather blend is the weighted mean") {
    const Size canvas{70, 40};
    const Rig rig({ellipse_layer({0, 0, 50, 40}), ellipse_layer({40, 5, 45, 30}),
                   ellipse_layer({20, 10, 30, 30})},
                  canvas, options_of(BlendMethod::Feather, DistanceMetric::Wrap, 60));
    const auto paint = [](int layer, int x, int y) { return noise_at(x + 70 * layer, y); };
    const auto panorama = rig.blend<Rgba8>(paint);
    const TrueSeams truth(rig.layers, canvas, geometry_of(DistanceMetric::Wrap));
    double worst = 0;
    for_each_pixel(canvas, [&](int x, int y) {
        const std::vector<double> weights = truth.weights(truth.depths(x, y), 60);
        double mean = 0;
        for (int i = 0; i < 3; ++i) {
            mean += weights[i] * paint(i, x, y);
        }
        worst = std::max(worst, std::abs(panorama(x, y).r - mean));
    });
    CHECK(worst < 0.52);
}

TEST_CASE("the bands of a single layer add up to it again") {
    const Rig rig({ellipse_layer({60, 3, 81, 50})}, {101, 57},
                  options_of(BlendMethod::Multiband, DistanceMetric::Wrap, 0, 5));
    const auto panorama = rig.blend<Rgba8>([](int, int x, int y) { return noise_at(x, y); });
    CHECK(rig.shows(panorama, [](int x, int y) {
        return Rgba8{noise_at(x, y), noise_at(x, y), noise_at(x, y), 255};
    }));
}

TEST_CASE("multiband spreads a step of exposure, and keeps fine detail unmixed") {
    const Rig rig(two_halves(0, 144), {256, 64},
                  options_of(BlendMethod::Multiband, DistanceMetric::Flat, 0, 4));
    const auto exposed =
        rig.blend<Rgba8>([](int layer, int, int) -> std::uint8_t { return 100 + 40 * layer; });
    CHECK(exposed(0, 30).g == 100);
    CHECK(exposed(255, 30).g == 140);
    CHECK(greatest_step(exposed, false) <= 2);

    // Stripes of opposite phase, which a wide feather would cancel.
    const auto striped = rig.blend<Rgba8>(
        [](int layer, int, int y) -> std::uint8_t { return (y + layer) % 2 == 0 ? 100 : 140; });
    CHECK(striped(127, 31).g - striped(127, 30).g == 40);
    CHECK(striped(128, 31).g - striped(128, 30).g == -40);
}

TEST_CASE("a seam on the 360-degree edge is blended like any other") {
    const auto method = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    const int width = GENERATE(256, 251);
    const std::vector<HostLayer> layers{{Mask({160, 64}, 255), width - 16, 0},
                                        {Mask({width - 96, 64}, 255), 112, 0}};
    const double feather = method == BlendMethod::Feather ? 100 : 0;
    const Rig rig(layers, {width, 64}, options_of(method, DistanceMetric::Wrap, feather, 4));
    const auto panorama =
        rig.blend<Rgba8>([](int layer, int, int) -> std::uint8_t { return 100 + 40 * layer; });
    CHECK(std::abs(panorama(0, 30).g - 120) <= 3);
    CHECK(greatest_step(panorama, true) <= 3);
}

TEST_CASE("a blender's later frames allocate nothing, and both shapes agree") {
    const auto method = GENERATE(BlendMethod::Feather, BlendMethod::Multiband);
    const BlendOptions options = options_of(method, DistanceMetric::Sphere, 30);
    const auto paint = [](int layer, int x, int y) { return noise_at(x + layer, y); };
    const Rig gpu(two_halves(40, 144), {256, 64}, options, queue(Tuning::Gpu));
    const Rig cpu(two_halves(40, 144), {256, 64}, options, queue(Tuning::Cpu));
    const auto first = cpu.blend<Rgba8>(paint);
    CHECK(same_bits(gpu.blend<Rgba8>(paint), first));

    const std::size_t allocations = cpu.on.memory_use().allocations;
    CHECK(same_bits(cpu.blend<Rgba8>(paint), first));
    CHECK(cpu.on.memory_use().allocations == allocations);
}

TEST_CASE("pictures that do not match the layers are refused") {
    const Rig rig(two_halves(0, 144), {256, 64}, {});
    const auto good = queue().image<Rgb8>({144, 64});
    const auto blend = [&](const std::vector<PictureView>& pictures) {
        rig.blender.blend(queue(), pictures);
    };
    CHECK_THROWS_WITH(blend({good}), mentions("1 pictures for 2 layers"));
    CHECK_THROWS_WITH(blend({good, good.region({0, 0, 9, 9})}), mentions("picture 1"));
    CHECK_THROWS_WITH(blend({good, queue().image<Rgb16>(good.size())}), mentions("depth"));
    CHECK_THROWS_WITH(blend({queue().image<float>(good.size()), good}), mentions("depth"));
    CHECK_THROWS_WITH(Blender(queue(), {}, {4, 4}, options_of({}, {}, 0, 13)), mentions("levels"));
}
