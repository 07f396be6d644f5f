// From labels to the records of the superpixels.

#include "image/superpixels/stages.hpp"

#include <algorithm>

namespace ocellus::detail::clustering {
namespace {

/// A label's sums in cl/image/superpixels/measure/regions_by_rows.cl, with colour alone and with
/// depth.
constexpr std::size_t kColorFields = 6;
constexpr std::size_t kDepthFields = 14;

/// A group for each superpixel: one launch, but it leaves out those with large boxes.
void measure_by_boxes(Queue& queue, const Inputs& inputs, bool gated, const Regions& regions,
                      const Superpixels& result) {
    // Its square is far above a cluster's 3x3 cells, and above the box of a long streak that it
    // may gain along an edge. Only huge cells and the diagonals of a mask exceed it.
    const double side = std::clamp(8 * regions.cell_side, 128.0, 1024.0);
    const bool has_depth = inputs.has_depth();
    const int groups_per_region = has_depth ? 2 : 1;
    const Program program(
        queue, "image/superpixels/measure/regions_by_boxes.cl",
        picture_defines(inputs.picture.format(), {{"HAS_DEPTH", has_depth}, {"GATED", gated}}),
        tuning_table::kMeasureGroupSize / groups_per_region);
    program.launch("measure_regions", groups(regions.bounds.size(), groups_per_region),
                   inputs.picture, inputs.points, inputs.normals, result.labels, regions.bounds,
                   static_cast<int>(side * side), regions.count, result.regions, result.surfaces);
}

/// A work-item for each tile: bounded work in each launch, whatever the superpixels' shapes.
void measure_by_rows(Queue& queue, const Inputs& inputs, bool gated, const Regions& regions,
                     const Superpixels& result) {
    constexpr int kPixelsPerLaunch = 1 << 22;
    constexpr std::uint32_t kLabelsPerGroup = 256;
    const Size size = result.labels.size();
    const auto count = static_cast<std::uint32_t>(regions.bounds.size());
    // With those that reach into it, a tile has about as many labels as the kernel's table holds.
    const int side = static_cast<int>(regions.cell_side);
    const Size tile{std::min(round_up(16 * side, 8), 1024), std::min(3 * side, 96)};
    const int rows = std::max(kPixelsPerLaunch / size.width / tile.height, 1) * tile.height;
    const Program program(
        queue, "image/superpixels/measure/regions_by_rows.cl",
        picture_defines(inputs.picture.format(), {{"HAS_DEPTH", inputs.has_depth()}}));
    for (int pass = 0; pass < (gated ? 2 : 1) && count > 0; ++pass) {
        const auto sums =
            zeros<std::int64_t>(queue, count * (inputs.has_depth() ? kDepthFields : kColorFields));
        for (std::int64_t top = 0; top < size.height; top += rows) {
            const int height = std::min(rows, size.height - static_cast<int>(top));
            program.launch("sum_regions",
                           groups(ceil_div(size.width, tile.width), ceil_div(height, tile.height)),
                           inputs.picture, inputs.points, inputs.normals, result.labels, size,
                           pass > 0 ? result.surfaces : Buffer<SuperpixelSurface>(), tile,
                           static_cast<int>(top), sums);
        }
        program.launch("finish_regions", groups(ceil_div(count, kLabelsPerGroup)), sums,
                       regions.bounds, count, kLabelsPerGroup, pass > 0, result.regions,
                       result.surfaces);
    }
}

} // namespace

void measure(Queue& queue, const Inputs& inputs, SuperpixelUpdate update, const Regions& regions,
             Superpixels& result) {
    const bool gated = update == SuperpixelUpdate::Bilateral;
    const std::size_t most = regions.bounds.size();
    result.regions = queue.buffer<Superpixel>(most);
    result.surfaces = queue.buffer<SuperpixelSurface>(inputs.has_depth() ? most : 0);
    const auto first_try = on_cpu(queue) ? measure_by_rows : measure_by_boxes;
    first_try(queue, inputs, gated, regions, result);
    std::uint32_t count = read_value(queue, regions.count);
    if (count >= LARGE_BOX_MARK) {
        count -= LARGE_BOX_MARK;
        measure_by_rows(queue, inputs, gated, regions, result);
    }
    result.regions = result.regions.first(count);
    result.surfaces = result.surfaces.first(inputs.has_depth() ? count : 0);
}

} // namespace ocellus::detail::clustering
