// Clusters to connected superpixels; cl/image/superpixels/connect/pieces.h has the rules.

#include "image/superpixels/stages.hpp"
#include "primitives/components.hpp"
#include "primitives/scan.hpp"

#include <algorithm>

namespace ocellus::detail::clustering {

void clear_bounds(Queue& queue, const Buffer<Bounds>& bounds) {
    queue.fill(BufferView<std::int32_t>(bounds.memory(), 4 * bounds.size()), INT32_MAX);
}

Regions connect(Queue& queue, const Clusters& clusters, bool has_gaps,
                const ImageView<std::int32_t>& labels) {
    const Grid& grid = clusters.grid;
    // Less than any piece that crosses its cell, however thin a mask makes it.
    const int min_pixels = std::max(static_cast<int>(cell_side(grid) / 2), 1);
    const int pictures = labels.height() / grid.y.length;
    const Program program(queue, "image/superpixels/connect/connect_*.cl",
                          batch_defines(queue, pictures));
    const Components pieces = connected_components(queue, program, labels, pictures);
    const auto heads = queue.buffer<std::uint32_t>(labels.height());
    // Gaps can cut off any number of islands, each a superpixel. Without them the most is known.
    const std::uint32_t most = has_gaps ? 0 : cell_count(grid) + 1;
    Regions regions{queue.buffer<Bounds>(std::size_t{most} * pictures), {}, cell_side(grid)};

    const Range rows = groups(grid.y.length);
    pieces.launch(program, "elect_pieces", rows, min_pixels, cell_count(grid), clusters.kept, most,
                  regions.bounds);
    pieces.launch(program, "vote_for_neighbors", rows, grid, clusters.weights,
                  clusters.center_features, clusters.kept);
    pieces.launch(program, "settle_pieces", rows, grid, clusters.kept, heads);
    const bool scans_first = has_gaps || grid.y.length > kMaxUnscannedRows;
    regions.count =
        scans_first ? exclusive_scan(queue, heads, heads) : queue.buffer<std::uint32_t>(pictures);
    if (has_gaps) {
        regions.bounds = queue.buffer<Bounds>(read_value(queue, regions.count));
        clear_bounds(queue, regions.bounds);
    }
    pieces.on_bands(program, "paint_labels", heads,
                    scans_first ? Buffer<std::uint32_t>() : regions.count, labels, most,
                    regions.bounds);
    return regions;
}

} // namespace ocellus::detail::clustering
