#pragma once

// The stages of supervoxels().

#include "volume/volume.hpp"

#include <ocellus/supervoxels.hpp>

namespace ocellus::detail::slic {

#include "volume/supervoxels/grid.h"

constexpr const char* kOperation = "supervoxels";

/// What the included voxels hold.
struct Contents {
    double least = 0;
    double greatest = 0;
    std::size_t voxels = 0;
};

/// The cells and scales for `values`, with Grid::samples left at 0.
Grid make_grid(const BandsView& values, const SupervoxelOptions& options, const Contents& contents);

inline std::size_t cell_count(const Grid& grid) {
    return Size3{grid.x.cells, grid.y.cells, grid.z.cells}.voxels();
}

/// The sides of the largest cell.
inline Size3 cell_size(const Grid& grid) {
    return {ceil_div(grid.x.length, grid.x.cells), ceil_div(grid.y.length, grid.y.cells),
            ceil_div(grid.z.length, grid.z.cells)};
}

struct Clusters {
    Grid grid{};
    Buffer<float> centers;
    /// Each voxel's cluster. The slices lie one below the other, with a row of -1 between each two.
    Image<std::int32_t> rows;
};

/// Waits for the range of the values.
Clusters cluster(Queue& queue, const BandsView& values, const SupervoxelOptions& options);

/// Writes the labels, and waits for their count.
int connect(Queue& queue, Clusters clusters, const VolumeView<std::int32_t>& labels);

} // namespace ocellus::detail::slic
