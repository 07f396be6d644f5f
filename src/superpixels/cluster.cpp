// Pixels to clusters: features, seeds, and the rounds of assignment and update.

#include "primitives/color.hpp"
#include "primitives/scan.hpp"
#include "superpixels/stages.hpp"

#include <algorithm>

namespace ocellus::detail::clustering {
namespace {

struct Seed {
    std::int32_t x, y, color, geometry;
};

struct NaspCenter {
    Float4 color, geometry, position;
};

Program cluster_program(Queue& queue, bool has_depth) {
    return {queue,
            shape(queue) == Shape::Cpu ? "superpixels/cluster_cpu.cl"
                                       : "superpixels/cluster_gpu.cl",
            {{"HAS_DEPTH", has_depth}},
            group_size(queue, 128)};
}

/// The first sampled row of each cell. Successive rounds see different rows, spread evenly.
int first_sampled_row(const Grid& grid, int round) {
    return (5 * round + 4) % 8 * grid.y.sample_step / 8;
}

/// The seeds, and three sets of sums that take turns; the first two start as zero.
struct Start {
    Buffer<Seed> seeds;
    std::array<Buffer<std::int32_t>, 3> sums;
};

Start place_seeds(Queue& queue, const Features& features, const Clusters& clusters) {
    const std::size_t cells = cell_count(clusters.grid);
    Start start{queue.buffer<Seed>(cells), {}};
    for (auto& sums : start.sums) {
        sums = queue.buffer<std::int32_t>(
            cells * (features.has_depth() ? kDepthSumFields : kColorSumFields));
    }
    cluster_program(queue, features.has_depth())
        .launch("place_seeds", items(cells), features.colors, features.geometry, clusters.grid,
                start.seeds, start.sums[0], start.sums[1], clusters.kept);
    return start;
}

void cluster_by_lab(Queue& queue, const Features& features, const Clusters& clusters,
                    int iterations, const ImageView<std::int32_t>& chosen) {
    const auto [seeds, sums] = place_seeds(queue, features, clusters);
    const Grid& grid = clusters.grid;
    const Program program = cluster_program(queue, features.has_depth());
    const bool on_cpu = shape(queue) == Shape::Cpu;

    // On a GPU a strip has a column for each work-item, and a band a row for each of its lanes.
    const int strip_columns = on_cpu ? 1024 : program.group_size();
    const int band_rows = on_cpu ? 64 : kSampleRows;
    const int strip_cells =
        std::clamp<int>(strip_columns / ceil_div(grid.x.length, grid.x.cells), 1, kMaxStripCells);
    const int strips = ceil_div(grid.x.cells, strip_cells);
    const int bands = ceil_div(ceil_div(grid.y.length, grid.y.cells), band_rows);

    for (int round = 0; round < iterations; ++round) {
        program.launch("move_centers", groups(grid.y.cells, strips), features.colors,
                       features.geometry, grid, strip_cells, clusters.weights, seeds,
                       sums[round % 3], first_sampled_row(grid, round), sums[(round + 1) % 3],
                       sums[(round + 2) % 3]);
    }
    program.launch("assign_pixels", groups(grid.y.cells, strips, bands), features.colors,
                   features.geometry, grid, strip_cells, clusters.weights, seeds,
                   sums[iterations % 3], band_rows, chosen, clusters.looks);
}

void cluster_by_nasp(Queue& queue, const Inputs& inputs, const Features& features,
                     const Clusters& clusters, const SuperpixelOptions& options,
                     const ImageView<std::int32_t>& chosen) {
    const Buffer<Seed> seeds = place_seeds(queue, features, clusters).seeds;
    const Grid& grid = clusters.grid;
    const NaspWeights weights = nasp_weights(grid, options.sigmas);
    const auto centers = queue.buffer<NaspCenter>(seeds.size());
    const auto& [picture, points, normals] = inputs;
    const Program program(
        queue, "superpixels/nasp.cl",
        picture_defines(picture.format(),
                        {{"BILATERAL", options.update == SuperpixelUpdate::Bilateral}}),
        group_size(queue, 128));

    program.launch("start_centers", items(centers.size()), picture, points, normals, grid, weights,
                   seeds, centers, clusters.looks);
    for (int round = 0; round <= options.iterations; ++round) {
        if (round > 0) {
            program.launch("move_centers", groups(centers.size()), picture, points, normals, chosen,
                           grid, weights, centers, clusters.looks);
        }
        program.launch("assign_pixels", items(picture.size()), picture, points, normals,
                       features.colors, grid, weights, centers, chosen);
    }
}

} // namespace

Features pack_features(Queue& queue, const Inputs& inputs, const SuperpixelOptions& options) {
    const Size size = inputs.picture.size();
    const Image<std::uint32_t> lab = to_lab(queue, inputs.picture, options.mask);
    Features features{queue.image<std::uint32_t>(size), {}};
    if (inputs.has_depth()) {
        features.geometry = queue.image<std::uint32_t>(size);
    }
    const Program program = cluster_program(queue, inputs.has_depth());
    const int span = shape(queue) == Shape::Cpu ? 1 << 16 : program.group_size();
    program.launch("pack_features",
                   groups(ceil_div(size.height, kFeatureRows), ceil_div(size.width, span)), lab,
                   inputs.points, inputs.normals, size, span, options.skip_missing_depth,
                   features.colors, features.geometry);
    return features;
}

double included_share(Queue& queue, const Features& features) {
    const std::size_t area = features.colors.size().area();
    const auto indices = queue.buffer<std::uint32_t>(area);
    const auto included =
        compact(queue, BufferView<std::uint32_t>(features.colors.memory(), area), indices);
    return read_value(queue, included) / static_cast<double>(area);
}

Clusters cluster(Queue& queue, const Inputs& inputs, const Features& features, const Grid& grid,
                 const SuperpixelOptions& options, const ImageView<std::int32_t>& chosen) {
    const Clusters clusters{grid, clustering_weights(grid, options, inputs.has_depth()),
                            queue.buffer<Look>(cell_count(grid)),
                            queue.buffer<std::int32_t>(cell_count(grid))};
    if (options.metric == SuperpixelMetric::Nasp) {
        cluster_by_nasp(queue, inputs, features, clusters, options, chosen);
    } else {
        cluster_by_lab(queue, features, clusters, options.iterations, chosen);
    }
    return clusters;
}

} // namespace ocellus::detail::clustering
