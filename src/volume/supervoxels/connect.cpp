// From clusters to connected supervoxels; cl/volume/supervoxels/pieces.h has the rules.

#include "primitives/components.hpp"
#include "primitives/scan.hpp"
#include "volume/supervoxels/stages.hpp"

namespace ocellus::detail::slic {

int connect(Queue& queue, Clusters clusters, const VolumeView<std::int32_t>& labels) {
    const Grid& grid = clusters.grid;
    const auto cells = static_cast<int>(cell_count(grid));
    const int slice_rows = grid.y.length + 1;
    const int rows = clusters.rows.height();
    const Program program(queue, "volume/supervoxels/connect_*.cl", {},
                          tuned(queue, tuning_table::kRowGroupSize));
    const Components pieces = connected_components(queue, program, clusters.rows);
    clusters.rows = {};
    if (grid.z.length > 1) {
        pieces.on_bands(program, "join_slices", slice_rows);
        pieces.on_bands(program, "size_pieces");
    }

    const auto kept = queue.buffer<std::int32_t>(cells);
    queue.fill(kept, -1);
    const auto heads = zeros<std::uint32_t>(queue, std::size_t{0} + cells + rows);
    pieces.on_bands(program, "keep_largest", kept);
    pieces.on_bands(program, "own_kept", kept, cells, heads);

    // Each piece that finds an owner is one supervoxel fewer, so the rounds end.
    const auto busy = zeros<std::int32_t>(queue, rows);
    const auto numbers = queue.buffer<std::uint32_t>(heads.size() + 1);
    const auto count_heads = [&] {
        return read_value<std::uint32_t>(queue, exclusive_scan(queue, heads, numbers));
    };
    std::uint32_t count = UINT32_MAX;
    int round = 0;
    for (std::uint32_t before = 0; before != count; ++round) {
        pieces.on_bands(program, "vote_for_owners", grid, clusters.centers, round, busy);
        pieces.on_bands(program, "follow_votes", grid, round, busy, cells, heads);
        before = std::exchange(count, count_heads());
    }
    if (read_value<std::uint32_t>(queue, numbers, cells) < count) {
        pieces.on_bands(program, "place_leftovers", grid, round, busy);
        pieces.on_bands(program, "join_leftovers", slice_rows, round, busy);
        pieces.on_bands(program, "count_leftovers", round, busy, cells, heads);
        count = count_heads();
        pieces.launch(program, "number_leftovers", items(rows), cells, numbers);
    }
    pieces.on_bands(program, "paint_voxels", slice_rows, numbers, labels);
    return static_cast<int>(count);
}

} // namespace ocellus::detail::slic
