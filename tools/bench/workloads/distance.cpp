#include "bench/bench.hpp"
#include "bench/inputs.hpp"
#include "bench/npp_distance.hpp"
#include "scenes/distances.hpp"

#include <ocellus/distance.hpp>

#ifdef OCELLUS_HAS_OPENCV
#include <opencv2/imgproc.hpp>
#endif

#include <cmath>

namespace ocellus::bench {
namespace {

constexpr Size kSize{4096, 4096};
constexpr std::uint64_t kSeed = 1;

/// The sites are the darker half of a photograph.
scenes::Mask real_blobs(Row& row) {
    const HostImage<Bgr8> photo = photograph(row, kSize);
    scenes::Mask mask(kSize);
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
    bench.row("distance-4096", "blobs", [](Row& row) { measure(row, real_blobs(row)); });
    bench.row("distance-4096", "with nearest sites",
              [](Row& row) { measure(row, scenes::random_sites(kSize, 0.01, kSeed), true); });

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
