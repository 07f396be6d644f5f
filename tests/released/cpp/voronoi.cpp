// Distance transforms, seams and blending.

#include <ocellus/blender.hpp>
#include <ocellus/distance.hpp>
#include <ocellus/seams.hpp>
#include <ocellus/voronoi.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <utility>

namespace released {
using namespace ocellus;

constexpr Size kCanvas{64, 32};
constexpr DistanceMethod kExact = DistanceMethod::Exact;
static_assert(kNoOwner == 65535);

template <class Options> bool is_flat_and_exact(const Options& options) {
    const DistanceGeometry& g = options.geometry;
    return g.metric == DistanceMetric::Flat && g.spacing_x == 1 && g.spacing_y == 1 &&
           g.canvas.empty() && g.first_row == 0 && options.method == kExact;
}

void defaults() {
    const DistanceGeometry flat{DistanceMetric::Flat, 1, 1, Size{}, 0};
    for (const auto& o : DefaultAnd<DistanceOptions>({flat, kExact, false, false, false, false})) {
        CHECK(is_flat_and_exact(o) && !o.invert && !o.signed_distance && !o.nearest && !o.squared);
    }
    for (const auto& o : DefaultAnd<VoronoiOptions>({flat, kExact, 0})) {
        CHECK(is_flat_and_exact(o) && o.unlabeled == 0);
    }
    for (const auto& o : DefaultAnd<VoronoiMaskOptions>({flat, kExact, false})) {
        CHECK(is_flat_and_exact(o) && !o.clip);
    }
    for (const auto& o : DefaultAnd<FeatherOptions>({flat, kExact, 100, {}, {}})) {
        CHECK(is_flat_and_exact(o) && o.feather == 100 && !o.width && !o.power);
    }
    const SeamOptions seams{flat, kExact, 100, 65535};
    for (const auto& o : DefaultAnd<BlendOptions>({seams, BlendMethod::Feather, 0})) {
        CHECK(is_flat_and_exact(o.seams) && o.seams.feather == 100);
        CHECK(o.seams.weight_total == 65535 && o.blend == BlendMethod::Feather && o.levels == 0);
    }
    for (const auto& groups : DefaultAnd<LayerGroups>({1, 2})) {
        CHECK(groups.from == 1 && groups.to == 2);
    }
    const PanoramaLayer layer;
    CHECK(layer.picture.empty() && layer.x == 0 && layer.y == 0);
}

void distances_to_one_site(Queue& queue) {
    const auto mask = queue.upload(one_site());
    const auto at = [&](const DistanceOptions& options, int x, int y) {
        return queue.download(distance_transform(queue, mask, options).distance)(x, y);
    };
    constexpr double kPi = 3.14159265358979;
    CHECK(queue.download(distance_transform(queue, mask).distance)(4, 6) == 5);
    CHECK(at({{}, DistanceMethod::JumpFlooding}, 4, 6) == 5);
    CHECK(at({{DistanceMetric::Flat, 2, 3}}, 3, 3) == 5 &&
          at({{DistanceMetric::Wrap}}, 15, 2) == 2);
    CHECK(about(at({{DistanceMetric::Sphere}}, 1, 6), kPi / 2));
    CHECK(about(at({{DistanceMetric::Sphere, 1, 1, kCanvas, 3}}, 1, 6), kPi / 8));
    CHECK(at({{}, kExact, true}, 1, 2) == 1 && at({{}, kExact, false, true}, 1, 2) == -1);

    DistanceOptions options;
    options.nearest = options.squared = true;
    const Distances found = distance_transform(queue, mask, options, Distances{});
    const HostImage<std::int32_t> nearest = queue.download(found.nearest);
    const HostImage<std::int64_t> squared = queue.download(found.squared);
    CHECK(nearest(4, 6) == 2 * 16 + 1 && squared(4, 6) == 25);
}

void spreading_labels(Queue& queue) {
    const HostImage<std::int32_t> seeds({10, 1}, 0);
    seeds(0, 0) = 7;
    seeds(5, 0) = 9;
    const auto labels = queue.upload(seeds);
    const Image<std::int32_t> spread = voronoi_labels(queue, labels);
    CHECK(queue.download(spread)(2, 0) == 7 && queue.download(spread)(3, 0) == 9);
    voronoi_labels(queue, labels, VoronoiOptions{{}, kExact, 9}, spread);
    CHECK(queue.download(spread)(5, 0) == 0);
}

// In the rest, one layer covers the columns 0 to 39 and another those from 24 on.

void two_groups(Queue& queue) {
    const auto coverage = queue.upload(
        painted(kCanvas, [](int x, int) { return (x < 40 ? 1U : 0U) | (x >= 24 ? 2U : 0U); }));
    const auto at = [&](const Image<std::uint8_t>& mask, int x) {
        return queue.download(mask)(x, 16);
    };
    const Image<std::uint8_t> mask = voronoi_mask(queue, coverage, {});
    CHECK(at(mask, 31) == 255 && at(mask, 32) == 0);
    CHECK(at(voronoi_mask(queue, coverage, {2, 1}, VoronoiMaskOptions{}, mask), 32) == 255);

    const Image<std::uint8_t> soft = feather_mask(queue, coverage, {});
    CHECK(at(soft, 23) == 255 && at(soft, 31) > 127 && at(soft, 32) < 128 && at(soft, 32) > 0);
    FeatherOptions options;
    options.feather = 0;
    CHECK(at(feather_mask(queue, coverage, {}, options, mask), 32) == 0);
    options.width = 10;
    options.power = 1;
    CHECK(at(distance_ramp(queue, coverage, {}, options, mask), 25) == 51);
    CHECK(at(distance_ramp(queue, coverage, {}), 23) == 0);
}

void panoramas(Queue& queue) {
    const auto left = queue.upload(HostImage<Rgba8>({40, 32}, {100, 100, 100, 255}));
    const auto right = queue.upload(HostImage<Rgba8>({40, 32}, {200, 200, 200, 255}));
    const std::vector<PanoramaLayer> layers{{left}, {right, 24, 0}};

    Seams seams = find_seams(queue, layers, kCanvas);
    const HostImage<std::uint16_t> owners = queue.download(seams.owners);
    CHECK(owners(31, 16) == 0 && owners(32, 16) == 1 && seams.weights.size() == 2);
    CHECK(queue.download(seams.weights[0])(30, 9) + queue.download(seams.weights[1])(6, 9) ==
          65535);
    seams = find_seams(queue, layers, {64, 33}, SeamOptions{{}, kExact, 0, 9}, std::move(seams));
    CHECK(queue.download(seams.owners)(0, 32) == kNoOwner);
    CHECK(queue.download(seams.weights.at(0))(31, 16) == 9);

    Blender first(queue, layers, kCanvas);
    Blender blender(std::move(first));
    CHECK(blender.seams().owners.size() == kCanvas);
    const auto is_blended = [&](const Picture& panorama) {
        const auto pixels = queue.download(panorama.as<Rgba8>().value_or(ImageView<Rgba8>()));
        return !pixels.empty() && pixels(0, 16).r == 100 && about(pixels(32, 16).r, 150, 45) &&
               pixels(63, 16).r == 200 && pixels(32, 16).a == 255;
    };
    CHECK(is_blended(blender.blend(queue, {left, right})));
    blender = Blender(queue, layers, kCanvas, {{{}, kExact, 0}, BlendMethod::Multiband, 2});
    CHECK(is_blended(std::as_const(blender).blend(queue, {left, right}, Picture())));
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::defaults();
    released::distances_to_one_site(queue);
    released::spreading_labels(queue);
    released::two_groups(queue);
    released::panoramas(queue);
    return released::exit_status();
}
