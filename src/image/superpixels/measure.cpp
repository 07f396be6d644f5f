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
                      const ImageView<std::int32_t>& labels, const Records& result) {
    // Its square is far above a cluster's 3x3 cells, and above the box of a long streak that it
    // may gain along an edge. Only huge cells and the diagonals of a mask exceed it.
    const double side = std::clamp(8 * regions.cell_side, 128.0, 1024.0);
    const bool has_depth = inputs.has_depth();
    const int groups_per_region = has_depth ? 2 : 1;
    const Program program(
        queue, "image/superpixels/measure/regions_by_boxes.cl",
        picture_defines(
            inputs.picture.format(),
            batch_defines(queue, inputs.pictures, {{"HAS_DEPTH", has_depth}, {"GATED", gated}})),
        tuning_table::kMeasureGroupSize / groups_per_region);
    program.launch("measure_regions", groups(regions.most(), groups_per_region, inputs.pictures),
                   inputs.picture, inputs.points, inputs.normals, labels, inputs.size().height,
                   regions.bounds, static_cast<int>(side * side), regions.count, result.regions,
                   result.surfaces);
}

/// A work-item for each tile: bounded work in each launch, whatever the superpixels' shapes.
void measure_by_rows(Queue& queue, const Inputs& inputs, bool gated, const Regions& regions,
                     const ImageView<std::int32_t>& labels, const Records& result) {
    constexpr int kPixelsPerLaunch = 1 << 22;
    constexpr std::uint32_t kLabelsPerGroup = 256;
    const Size size = inputs.size();
    const auto count = static_cast<std::uint32_t>(regions.bounds.size());
    // With those that reach into it, a tile has about as many labels as the kernel's table holds.
    const int side = static_cast<int>(regions.cell_side);
    const Size tile{std::min(round_up(16 * side, 8), 1024), std::min(3 * side, 96)};
    const int rows =
        std::max(kPixelsPerLaunch / inputs.pictures / size.width / tile.height, 1) * tile.height;
    const Program program(queue, "image/superpixels/measure/regions_by_rows.cl",
                          picture_defines(inputs.picture.format(),
                                          batch_defines(queue, inputs.pictures,
                                                        {{"HAS_DEPTH", inputs.has_depth()}})));
    for (int pass = 0; pass < (gated ? 2 : 1) && count > 0; ++pass) {
        const auto sums =
            zeros<std::int64_t>(queue, count * (inputs.has_depth() ? kDepthFields : kColorFields));
        in_parts(size.height, rows, [&](int top, std::size_t height) {
            program.launch("sum_regions",
                           groups(ceil_div(size.width, tile.width), ceil_div(height, tile.height),
                                  inputs.pictures),
                           inputs.picture, inputs.points, inputs.normals, labels, size,
                           pass > 0 ? result.surfaces : Buffer<SuperpixelSurface>(), tile, top,
                           regions.most(), sums);
        });
        program.launch("finish_regions", groups(ceil_div(count, kLabelsPerGroup)), sums,
                       regions.bounds, count, kLabelsPerGroup, pass > 0, result.regions,
                       result.surfaces);
    }
}

} // namespace

Records measure(Queue& queue, const Inputs& inputs, SuperpixelUpdate update, const Regions& regions,
                const ImageView<std::int32_t>& labels) {
    const bool gated = update == SuperpixelUpdate::Bilateral;
    const std::size_t most = regions.bounds.size();
    Records result{queue.buffer<Superpixel>(most),
                   queue.buffer<SuperpixelSurface>(inputs.has_depth() ? most : 0),
                   {}};
    const auto first_try = on_cpu(queue) ? measure_by_rows : measure_by_boxes;
    first_try(queue, inputs, gated, regions, labels, result);
    result.counts = queue.download(regions.count);
    bool has_large_box = false;
    for (std::uint32_t& count : result.counts) {
        has_large_box |= count >= LARGE_BOX_MARK;
        count &= ~LARGE_BOX_MARK;
    }
    if (has_large_box) {
        measure_by_rows(queue, inputs, gated, regions, labels, result);
    }
    return result;
}

} // namespace ocellus::detail::clustering
