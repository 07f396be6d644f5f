#include "scenes/volumes.hpp"
#include "bench/bench.hpp"

#include <ocellus/supervoxels.hpp>
#include <ocellus/volume_distance.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::bench {
namespace {

using Mask = std::vector<std::uint8_t>;

constexpr std::uint64_t kSeed = 1;
constexpr int kBalls = 64;

/// 1 inside the balls and 0 outside them, or the other way round.
Mask ball_mask(Size3 size, bool inside) {
    const std::vector<std::int32_t> labels = scenes::balls(size, kBalls, kSeed);
    Mask mask(labels.size());
    std::transform(labels.begin(), labels.end(), mask.begin(),
                   [&](std::int32_t label) { return (label != 0) == inside; });
    return mask;
}

void measure_distances(Row& row, Size3 size, const Mask& mask,
                       const VolumeDistanceOptions& options = {}) {
    Queue& queue = row.queue();
    const auto sites = upload_volume(queue, mask.data(), size);
    VolumeDistances result;
    row.resident([&] { result = volume_distances(queue, sites, options, std::move(result)); });
    row.moves(size.voxels() * (1 + sizeof(float) + (options.nearest ? sizeof(std::int32_t) : 0)));

    std::vector<float> distances = download_volume(queue, result.distance);
    const std::vector<double> squares = scenes::squared_distances(mask, size, options.spacing);
    const double tolerance = options.spacing.x == options.spacing.z ? 0 : 3e-7;
    row.check(std::equal(distances.begin(), distances.end(), squares.begin(),
                         [&](float distance, double square) {
                             const auto truth = static_cast<float>(std::sqrt(square));
                             return std::abs(distance - truth) <= tolerance * truth;
                         }),
              "every distance equals that of Felzenszwalb and Huttenlocher's method");
    row.host([&] {
        result = volume_distances(queue, upload_volume(queue, mask.data(), size), options,
                                  std::move(result));
        download_volume(queue, result.distance, distances.data());
    });
}

void measure_labels(Row& row, Size3 size) {
    Queue& queue = row.queue();
    const std::vector<std::int32_t> labels = scenes::balls(size, kBalls, kSeed);
    const auto objects = upload_volume(queue, labels.data(), size);
    VolumeDistances result;
    row.resident([&] { result = label_distances(queue, objects, {}, std::move(result)); });
    row.moves(size.voxels() * (sizeof(std::int32_t) + sizeof(float)));

    // The last ball lies on top, so others touch it.
    Mask last(labels.size());
    std::transform(labels.begin(), labels.end(), last.begin(),
                   [](std::int32_t label) { return label == kBalls; });
    const std::vector<double> squares = scenes::squared_distances(last, size);
    const std::vector<float> distances = download_volume(queue, result.distance);
    bool is_right = true;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        is_right &= last[i] != 0 ? distances[i] == static_cast<float>(std::sqrt(squares[i]))
                                 : (distances[i] == 0) == (labels[i] == 0);
    }
    row.check(is_right, "one ball's distances equal those of its own mask");
}

void measure_supervoxels(Row& row) {
    constexpr Size3 kSize{256, 128, 256};
    Queue& queue = row.queue();
    SupervoxelOptions options;
    options.count = 20000;
    options.spacing = {0.9375, 1.5, 0.9375};
    std::vector<std::int32_t> tissues = scenes::balls(kSize, 4 * kBalls, kSeed, options.spacing);
    const Mask scan = scenes::scan_of(tissues, 8, kSeed);
    const auto values = upload_volume(queue, scan.data(), kSize);
    Supervoxels result;
    row.resident([&] { result = supervoxels(queue, values, options, std::move(result)); });
    row.moves(kSize.voxels() * (1 + sizeof(std::int32_t)));

    std::vector<std::int32_t> labels = download_volume(queue, result.labels);
    std::for_each(tissues.begin(), tissues.end(), [](std::int32_t& tissue) { tissue %= 4; });
    row.check(scenes::are_connected(labels, kSize, result.count), "each label is one region");
    row.check(scenes::share_astray(labels, tissues) < 0.02, "they follow the tissues");
    row.note(std::to_string(result.count) + " supervoxels");
    row.host([&] {
        result = supervoxels(queue, upload_volume(queue, scan.data(), kSize), options,
                             std::move(result));
        download_volume(queue, result.labels, labels.data());
    });
}

void volume_workloads(Bench& bench) {
    for (const int side : {256, 512}) {
        const Size3 size{side, side, side};
        const std::string name = "distance-" + std::to_string(side) + "-cubed";
        bench.row(name, "density 0.01", [&](Row& row) {
            measure_distances(row, size, scenes::random_voxels(size, 0.01, kSeed));
        });
        bench.row(name, "inside balls",
                  [&](Row& row) { measure_distances(row, size, ball_mask(size, true)); });
        bench.row(name, "outside balls",
                  [&](Row& row) { measure_distances(row, size, ball_mask(size, false)); });
    }
    constexpr Size3 kSize{256, 256, 256};
    bench.row("distance-256-cubed", "unequal spacing", [&](Row& row) {
        VolumeDistanceOptions options;
        options.spacing = {0.7, 0.7, 2.3};
        measure_distances(row, kSize, ball_mask(kSize, false), options);
    });
    bench.row("distance-256-cubed", "with nearest sites", [&](Row& row) {
        VolumeDistanceOptions options;
        options.nearest = true;
        measure_distances(row, kSize, ball_mask(kSize, false), options);
    });
    bench.row("distance-256-cubed", "labels", [&](Row& row) { measure_labels(row, kSize); });
    bench.row("supervoxels", "", measure_supervoxels);
}

const Registration kRegistered(volume_workloads);

} // namespace
} // namespace ocellus::bench
