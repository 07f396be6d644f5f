#include "bench/bench.hpp"
#include "bench/inputs.hpp"
#include "bench/npp_distance.hpp"
#include "scenes/distances.hpp"
#include "scenes/image_checks.hpp"

#include <ocellus/batch.hpp>

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/imgproc.hpp>
#endif

#include <cmath>

namespace ocellus::bench {
namespace {

constexpr Size kSize{4096, 4096};
constexpr std::uint64_t kSeed = 1;

/// The sites are the darker half of a photograph.
scenes::Mask blobs_of(const HostImage<Bgr8>& photo) {
    scenes::Mask mask(photo.size());
    std::transform(photo.begin(), photo.end(), mask.begin(),
                   [](Bgr8 pixel) { return pixel.g < 128 ? 0 : 255; });
    return mask;
}

void time_peers(Row& row, const scenes::Mask& mask, const HostImage<float>& ours) {
#ifdef OCELLUS_HAS_OPENCV
    if (row.wants_cpu_peers()) {
        const cv::Mat input(mask.height(), mask.width(), CV_8UC1, mask.data());
        cv::Mat output;
        row.peer("cv::distanceTransform",
                 [&] { cv::distanceTransform(input, output, cv::DIST_L2, cv::DIST_MASK_PRECISE); });
    }
#endif
    if (row.wants_nvidia_peers()) {
        time_npp_distance(row, mask, ours);
    }
}

void measure(Row& row, const scenes::Mask& mask, bool nearest = false) {
    Queue& queue = row.queue();
    DistanceOptions options;
    options.nearest = nearest;
    const auto sites = queue.upload(mask);
    Distances result;
    row.resident([&] { result = distance_transform(queue, sites, options, std::move(result)); });
    row.moves(mask.size().area() * (1 + sizeof(float) + (nearest ? sizeof(std::int32_t) : 0)));

    const HostImage<float> distances = queue.download(result.distance);
    const auto squares = scenes::squared_distances(mask);
    row.check(std::equal(distances.begin(), distances.end(), squares.begin(),
                         [](float distance, std::int64_t square) {
                             return distance == static_cast<float>(std::sqrt(square));
                         }),
              "every distance equals that of Meijster's method");

    row.host([&] {
        result = distance_transform(queue, queue.upload(mask), options, std::move(result));
        queue.download(result.distance, distances);
    });
    time_peers(row, mask, distances);
}

/// Times are for each mask.
void measure_batch(Row& row) {
    constexpr int kMasks = 64;
    const scenes::Mask stack = blobs_of(small_photographs(row, kMasks));
    const Size size{stack.width(), stack.height() / kMasks};
    Queue& queue = row.queue();
    const auto on_device = queue.upload(stack);
    std::vector<ImageView<std::uint8_t>> masks(kMasks);
    for (int i = 0; i < kMasks; ++i) {
        masks[i] = on_device.region({0, i * size.height, size.width, size.height});
    }
    DistanceBatch result;
    const auto compute = [&] {
        result = batch_distance_transform(queue, masks, {}, std::move(result));
    };
    row.moves(size.area() * (1 + sizeof(float)));
    row.resident(compute, kMasks);
    Distances single;
    for (int i = 0; i < kMasks; ++i) {
        single = distance_transform(queue, masks[i], {}, std::move(single));
        row.check(scenes::same_bits(queue.download(result.distance.slice(i)),
                                    queue.download(single.distance)),
                  "each mask's distances are those of a single call");
    }
    const HostImage<float> distances(stack.size());
    row.host(
        [&] {
            queue.upload(stack, on_device);
            compute();
            queue.download(result.distance.rows(), distances);
        },
        kMasks);
    row.peer(
        "our single calls",
        [&] {
            for (const auto& mask : masks) {
                single = distance_transform(queue, mask, {}, std::move(single));
            }
            queue.finish();
        },
        kMasks);
}

void distance_workloads(Bench& bench) {
    const auto random = [&](const char* variant, double density) {
        bench.row("distance-4096", variant,
                  [&](Row& row) { measure(row, scenes::random_sites(kSize, density, kSeed)); });
    };
    random("density 1e-4", 1e-4);
    random("density 0.01", 0.01);
    random("density 0.5", 0.5);
    bench.row("distance-4096", "single site", [](Row& row) {
        measure(row, scenes::mask_of(kSize, {{kSize.width / 7, kSize.height / 5}}));
    });
    bench.row("distance-4096", "diagonal",
              [](Row& row) { measure(row, scenes::diagonal_sites(kSize)); });
    bench.row("distance-4096", "circle",
              [](Row& row) { measure(row, scenes::circle_sites(kSize)); });
    bench.row("distance-4096", "blobs",
              [](Row& row) { measure(row, blobs_of(photograph(row, kSize))); });
    bench.row("distance-4096", "with nearest sites",
              [](Row& row) { measure(row, scenes::random_sites(kSize, 0.01, kSeed), true); });

    bench.row("distance-batch", "", measure_batch);

    // Sixteen times the pixels, to show how the time grows.
    constexpr Size kLarge{16384, 16384};
    bench.row("distance-16384", "density 0.01",
              [&](Row& row) { measure(row, scenes::random_sites(kLarge, 0.01, kSeed)); });
    bench.row("distance-16384", "circle",
              [&](Row& row) { measure(row, scenes::circle_sites(kLarge)); });
}

const Registration kRegistered(distance_workloads);

} // namespace
} // namespace ocellus::bench
