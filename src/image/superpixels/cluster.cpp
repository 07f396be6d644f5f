// Pixels to clusters: features, seeds, and the rounds of assignment and update.

#include "image/superpixels/stages.hpp"
#include "primitives/scan.hpp"

#include <algorithm>

namespace ocellus::detail::clustering {
namespace {

struct Seed {
    std::int32_t x, y, color, geometry;
};

struct NaspCenter {
    Float4 color, geometry, position;
};

Program cluster_program(Queue& queue, const Inputs& inputs) {
    return {queue, "image/superpixels/cluster/cluster_*.cl",
            picture_defines(
                inputs.picture.format(),
                batch_defines(queue, inputs.pictures, {{"HAS_DEPTH", inputs.has_depth()}}))};
}

/// The picture's first sampled column, and each cell's first sampled row. Successive rounds see
/// different ones, spread evenly.
Size sampling_phase(const Grid& grid, int round) {
    return {(3 * round) % 8 * grid.x.sample_step / 8, (5 * round + 4) % 8 * grid.y.sample_step / 8};
}

std::size_t cells_in_all(const Inputs& inputs, const Grid& grid) {
    return static_cast<std::size_t>(cell_count(grid)) * inputs.pictures;
}

Buffer<Seed> place_seeds(Queue& queue, const Inputs& inputs, const PackedPixels& features,
                         const Grid& grid) {
    const int cells = cell_count(grid);
    auto seeds = queue.buffer<Seed>(cells_in_all(inputs, grid));
    const Program program = cluster_program(queue, inputs);
    const Range range = inputs.pictures > 1
                            ? groups(ceil_div(cells, program.group_size()), 1, inputs.pictures)
                            : items(cells);
    program.launch("place_seeds", range, features.colors, features.geometry, grid, seeds);
    return seeds;
}

void cluster_by_lab(Queue& queue, const Inputs& inputs, const PackedPixels& features,
                    const Clusters& clusters, int iterations,
                    const ImageView<std::int32_t>& chosen) {
    const Grid& grid = clusters.grid;
    const Program program = cluster_program(queue, inputs);
    // A GPU's first round places the seeds itself.
    const Buffer<Seed> seeds = on_cpu(queue) || iterations == 0
                                   ? place_seeds(queue, inputs, features, grid)
                                   : queue.buffer<Seed>(cells_in_all(inputs, grid));

    const int strip_samples = tuned(queue, tuning_table::kClusterStripSamples);
    // A GPU's work-item has a lane for each row of its band.
    const int band_rows = on_cpu(queue) ? tuning_table::kCpuClusterBandRows : kSampleRows;
    const int cell_samples = ceil_div(ceil_div(grid.x.length, grid.x.cells), grid.x.sample_step);
    const int strips =
        ceil_div(grid.x.cells, std::clamp<int>(strip_samples / cell_samples, 1, kMaxStripCells));
    const int strip_cells = ceil_div(grid.x.cells, strips);
    const int bands = ceil_div(ceil_div(grid.y.length, grid.y.cells), band_rows);
    const std::size_t slots = std::size_t{3} * (strip_cells + 2) * strips * grid.y.cells;
    const int fields = inputs.has_depth() ? kDepthSumFields : kColorSumFields;

    Buffer<std::int32_t> sums;
    for (int round = 0; round < iterations; ++round) {
        auto next = queue.buffer<std::int32_t>(slots * fields * inputs.pictures);
        program.launch("move_centers", groups(grid.y.cells, strips, inputs.pictures),
                       features.colors, features.geometry, grid, strip_cells, clusters.weights,
                       seeds, sums, sampling_phase(grid, round), next);
        sums = std::move(next);
    }
    program.launch("assign_pixels",
                   for_each_of(inputs.pictures, groups(grid.y.cells, strips, bands)),
                   features.colors, features.geometry, grid, strip_cells, clusters.weights, seeds,
                   sums, band_rows, static_cast<std::uint32_t>(bands), chosen,
                   clusters.center_features, clusters.kept);
}

void cluster_by_nasp(Queue& queue, const Inputs& inputs, const PackedPixels& features,
                     const Clusters& clusters, const SuperpixelOptions& options,
                     const ImageView<std::int32_t>& chosen) {
    const Buffer<Seed> seeds = place_seeds(queue, inputs, features, clusters.grid);
    const Grid& grid = clusters.grid;
    const NaspWeights weights = nasp_weights(grid, options.sigmas);
    const auto centers = queue.buffer<NaspCenter>(seeds.size());
    const auto& [picture, points, normals, pictures] = inputs;
    const Program program(
        queue, "image/superpixels/cluster/nasp.cl",
        picture_defines(picture.format(),
                        {{"BILATERAL", options.update == SuperpixelUpdate::Bilateral}}));
    // An update reads each pixel up to 45 times, so a launch takes the cells of only so many.
    constexpr double kPixelsPerLaunch = 1 << 22;
    const int cells = cell_count(grid);
    const int batch = static_cast<int>(kPixelsPerLaunch / cell_side(grid) / cell_side(grid));

    program.launch("start_centers", items(centers.size()), picture, points, normals, grid, weights,
                   seeds, centers, clusters.center_features, clusters.kept);
    for (int round = 0; round <= options.iterations; ++round) {
        for (int first = 0; round > 0 && first < cells; first += batch) {
            program.launch("move_centers", groups(std::min(batch, cells - first)), picture, points,
                           normals, chosen, grid, first, weights, centers,
                           clusters.center_features);
        }
        program.launch("assign_pixels", items(picture.size()), picture, points, normals,
                       features.colors, grid, weights, centers, chosen);
    }
}

} // namespace

PackedPixels pack_features(Queue& queue, const Inputs& inputs, const SuperpixelOptions& options) {
    const Size size = inputs.size();
    PackedPixels features{queue.image<std::uint32_t>(inputs.picture.size()), {}};
    if (inputs.has_depth()) {
        features.geometry = queue.image<std::uint32_t>(size);
    }
    const Size tile =
        on_cpu(queue) ? Size{kCpuTileWidth, kCpuTileHeight} : Size{kGpuTileSide, kGpuTileSide};
    cluster_program(queue, inputs)
        .launch("pack_features",
                groups(ceil_div(size.height, tile.height), ceil_div(size.width, tile.width),
                       inputs.pictures),
                inputs.picture, options.mask.empty() ? ImageView<std::uint8_t>() : options.mask,
                inputs.points, inputs.normals, size, options.skip_missing_depth, features.colors,
                features.geometry);
    return features;
}

double included_share(Queue& queue, const PackedPixels& features) {
    const std::size_t area = features.colors.size().area();
    const auto indices = queue.buffer<std::uint32_t>(area);
    const auto included =
        compact(queue, BufferView<std::uint32_t>(features.colors.memory(), area), indices);
    return read_value(queue, included) / static_cast<double>(area);
}

Clusters cluster(Queue& queue, const Inputs& inputs, const PackedPixels& features, const Grid& grid,
                 const SuperpixelOptions& options, const ImageView<std::int32_t>& chosen) {
    const Clusters clusters{grid, clustering_weights(grid, options, inputs.has_depth()),
                            queue.buffer<Features>(cells_in_all(inputs, grid)),
                            queue.buffer<std::int32_t>(cells_in_all(inputs, grid))};
    if (options.metric == SuperpixelMetric::Nasp) {
        cluster_by_nasp(queue, inputs, features, clusters, options, chosen);
    } else {
        cluster_by_lab(queue, inputs, features, clusters, options.iterations, chosen);
    }
    return clusters;
}

} // namespace ocellus::detail::clustering
