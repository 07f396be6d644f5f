#include "image/chains/chains.hpp"
#include "image/chains/constants.h"
#include "image/chains/launches.hpp"
#include "primitives/pictures.hpp"
#include "primitives/range.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ocellus {
namespace {

using namespace detail;

constexpr std::size_t kTilesPerLaunch = 1 << 15;
/// Vectors may reach this far beyond the end of a list.
constexpr std::size_t kSpareLanes = 8;
/// Unless noise forbids it, edges are followed down to this fraction of the picture's range.
constexpr int kRangePerContrast = 40;
constexpr int kRangePerFaintContrast = 80;

/// The edge pixels of each run of a row, as cl/image/edges/edges_gpu.cl describes them.
struct EdgePixels {
    Buffer<std::int32_t> threshold;
    Buffer<std::uint64_t> masks;
    Buffer<std::uint32_t> starts; ///< How many lie before each run, and their total.
    Buffer<std::uint64_t> crossings;
    std::uint32_t count = 0;
};

EdgePixels find_edge_pixels(Queue& queue, const PictureView& picture, float min_contrast,
                            int range_per_contrast) {
    const Size size = picture.size();
    const std::size_t runs = grid_over(size, {kRunLength, 1}).area();
    EdgePixels found{queue.buffer<std::int32_t>(1), queue.buffer<std::uint64_t>(runs + 1),
                     queue.buffer<std::uint32_t>(runs + 1),
                     queue.buffer<std::uint64_t>(size.area())};

    const Program program(queue, "image/edges/edges_*.cl", picture_defines(picture.format()));
    if (min_contrast > 0) {
        const float gradient = min_contrast * float{kFullGradient} / float{kHysteresis};
        queue.fill(found.threshold, std::max(static_cast<std::int32_t>(std::lround(gradient)), 1));
    } else {
        program.launch("choose_threshold", groups(1), picture, size.width, size.height,
                       range_per_contrast, found.threshold);
    }
    const Size tile =
        on_cpu(queue) ? Size{kCpuTileWidth, kCpuTileHeight} : Size{kRunLength, kGpuTileHeight};
    in_parts(grid_over(size, tile).area(), kTilesPerLaunch, [&](int first, std::size_t count) {
        program.launch("find_edge_pixels", groups_or_tasks(queue, count), first, picture,
                       size.width, size.height, found.threshold, found.masks, found.starts,
                       found.crossings);
    });
    found.count = read_value(queue, exclusive_scan(queue, found.starts.first(runs), found.starts));
    return found;
}

LinkedPoints link_edge_pixels(Queue& queue, Size size, const EdgePixels& found) {
    if (found.count == 0) {
        return {size, {}, {}, {}, {}};
    }
    require(found.count <= kMaxPoints, "edges", "there are 2^29 edge pixels or more");
    const auto count = static_cast<int>(found.count);
    const std::size_t room = std::size_t{found.count} + kSparePoints + kSpareLanes;
    LinkedPoints linked{size,
                        queue.buffer<EdgePoint>(count),
                        queue.buffer<Links>(room).first(count),
                        queue.buffer<std::uint8_t>(count),
                        {}};
    const auto pixels = queue.buffer<std::array<std::int32_t, 2>>(count);
    const auto wishes = queue.buffer<Links>(room);
    const auto open_sides = queue.buffer<std::int32_t>(room);

    const Program program = chains_program(queue);
    const int tile_width = on_cpu(queue) ? kCpuTileWidth : kRunLength;
    const std::uint32_t sharers =
        size.width >= kRunLength ? tuned(queue, tuning_table::kItemsPerEdgeRun) : 1;
    program.launch("list_points", items(grid_over(size, {tile_width, 1}).area() * sharers),
                   found.starts, found.crossings, size,
                   static_cast<std::uint32_t>(tile_width / kRunLength), sharers, found.threshold,
                   found.masks, linked.points, pixels, linked.strong);
    const Range all_points = point_items(queue, count);
    program.launch("choose_neighbors", all_points, linked.points, pixels, count, found.masks,
                   found.starts, size, wishes);
    program.launch("keep_mutual_links", point_items(queue, found.count + kSparePoints), wishes,
                   linked.strong, count, linked.links, open_sides);
    program.launch("bridge_ends", all_points, linked.points, pixels, count, found.masks,
                   found.starts, size, open_sides, linked.links);
    return linked;
}

} // namespace

OptionTable option_table(EdgeOptions& options) {
    return {
        OptionInfo("min_length", &options.min_length, "Drop chains of fewer pixels")
            .in("pixels")
            .range(0),
        OptionInfo("min_contrast", &options.min_contrast,
                   "Contrast that an edge must reach, from 0 to 1; 0 chooses it for each picture")
            .range(0, 1),
    };
}

Edges edges(Queue& queue, const PictureView& picture, const EdgeOptions& options, Edges reuse) {
    check_options("edges", options);
    if (picture.empty()) {
        return {picture.size(), {}, {}};
    }
    const LinkedPoints linked = link_edge_pixels(
        queue, picture.size(),
        find_edge_pixels(queue, fitted(queue, picture), options.min_contrast, kRangePerContrast));
    return order_chains(queue, linked, options.min_length, std::move(reuse));
}

Edges detail::faint_edges(Queue& queue, const PictureView& picture) {
    const LinkedPoints linked = link_edge_pixels(
        queue, picture.size(), find_edge_pixels(queue, picture, 0, kRangePerFaintContrast));
    return order_chains(queue, linked, EdgeOptions().min_length, {});
}

Image<std::uint8_t> edge_map(Queue& queue, const Edges& edges, Image<std::uint8_t> reuse) {
    reuse_or_allocate(queue, reuse, edges.size);
    if (!reuse.empty()) {
        queue.fill(reuse, 0);
        const auto count = static_cast<std::uint32_t>(edges.points.size());
        Program(queue, "image/edges/edge_map.cl")
            .launch("draw_points", items(count), edges.points, count, reuse, edges.size.width,
                    edges.size.height);
    }
    return reuse;
}

} // namespace ocellus
