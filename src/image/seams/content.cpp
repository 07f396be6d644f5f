#include "image/seams/content.hpp"

#include "image/seams/content.h"

#include <cmath>

namespace ocellus::detail {
namespace {

/// With three passes along the diagonal, every cell is well within some tile.
constexpr int kPasses = 3;
/// A move takes a compute unit about 0.1 ms, so a launch of these tiles is clear of a watchdog.
constexpr int kTilesPerLaunch = 4096;

Buffer<std::uint32_t> find_tones(Queue& queue, const LayerSet& layers, const LayerColors& colors) {
    auto tones = queue.buffer<std::uint32_t>(layers.pixels);
    for (std::size_t i = 0; i < layers.boxes.size(); ++i) {
        const PictureView& picture = colors.layers[i].picture;
        if (!picture.empty()) {
            const auto [red, green, blue] = colors.gains[i];
            Program(queue, "image/seams/tones.cl", picture_defines(picture.format()))
                .launch("find_tones", items(picture.size()), picture, Float4{red, green, blue, 1},
                        layers.boxes[i], layers.coverage, tones);
        }
    }
    return tones;
}

/// On the coarsest level a tile spans a layer, so a seam can go anywhere in its overlap.
int coarsest_shift(const LayerSet& layers) {
    return bits_for(static_cast<std::uint64_t>(mean_side(layers.boxes) / kCutTileHeight));
}

CellGrid grid_of(const Surface& surface, const DistanceGeometry& geometry, int shift) {
    const Space& space = surface.space;
    const double longer = std::max(geometry.spacing_x, geometry.spacing_y);
    const auto side = [&](double spacing) {
        return static_cast<int>(std::lround(kWholeSide * spacing / longer));
    };
    return {shift,
            ceil_div(space.width, 1 << shift),
            ceil_div(space.height, 1 << shift),
            space.width,
            space.height,
            surface.closed() ? 1 : 0,
            side(geometry.spacing_x),
            side(geometry.spacing_y),
            geometry.metric == DistanceMetric::Sphere ? space.canvas_height : 0,
            space.first_row};
}

void move_on_level(Queue& queue, const CellGrid& grid, const Buffer<LayerBox>& boxes,
                   const Buffer<std::uint32_t>& tones, const Buffer<std::uint32_t>& coverage,
                   const ImageView<std::uint16_t>& owners) {
    const Program program(queue, "image/seams/move.cl",
                          {{"NODE_LANES", tuned(queue, tuning_table::kCutLanes)}});
    for (int pass = 0; pass < kPasses; ++pass) {
        // At least one, so that the canvas's edge is not always a tile's rim.
        const Size offset{1 + pass * kCutTileWidth / kPasses, 1 + pass * kCutTileHeight / kPasses};
        const int columns =
            ceil_div(grid.columns + (grid.closed != 0 ? 0 : offset.width), kCutTileWidth);
        const int rows = ceil_div(grid.rows + offset.height, kCutTileHeight);
        in_parts(rows, kTilesPerLaunch / columns, [&](int first, std::size_t count) {
            program.launch("move_seams", groups(columns, count), grid, boxes, tones, coverage,
                           offset, first, owners);
        });
    }
}

} // namespace

void move_seams(Queue& queue, const LayerSet& layers, const Buffer<LayerBox>& boxes,
                const LayerColors& colors, const DistanceGeometry& geometry,
                const ImageView<std::uint16_t>& owners) {
    if (layers.pixels == 0) {
        return;
    }
    const auto tones = find_tones(queue, layers, colors);
    const Program program(queue, "image/seams/inherit.cl");
    Image<std::uint16_t> coarse;
    for (int shift = coarsest_shift(layers); shift >= 0; --shift) {
        const CellGrid grid = grid_of(layers.surface, geometry, shift);
        const Size size{grid.columns, grid.rows};
        const auto level =
            shift == 0 ? Image<std::uint16_t>(owners) : queue.image<std::uint16_t>(size);
        program.launch("inherit_owners", items(size), grid, boxes, tones, owners, coarse, level);
        move_on_level(queue, grid, boxes, tones, layers.coverage, level);
        coarse = level;
    }
}

float content_reach(const Surface& surface, const SeamOptions& options) {
    constexpr double kWidestReach = 16;
    const DistanceGeometry& geometry = options.geometry;
    const double pixel = geometry.metric == DistanceMetric::Sphere
                             ? surface.greatest_distance / surface.space.canvas_height
                             : std::min(geometry.spacing_x, geometry.spacing_y);
    return static_cast<float>(kWidestReach * pixel * options.feather / 100);
}

} // namespace ocellus::detail
