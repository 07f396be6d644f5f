#include "image/seams/layer_set.hpp"

#include <limits>

namespace ocellus::detail {
namespace {

void check_layer(std::string_view operation, const Surface& surface, const PanoramaLayer& layer,
                 std::size_t index) {
    const std::string name = "layer " + std::to_string(index);
    if (layer.picture.format().channels() == 3) {
        refuse(operation, name + " has no alpha channel, so it is not known what it covers: " +
                              "pass RGBA pixels or a grey mask");
    }
    const Size size = layer.picture.size();
    const Size canvas = surface.size();
    const int last_x = surface.closed() ? canvas.width - 1 : canvas.width - size.width;
    const bool fits = size.width <= canvas.width && layer.x >= 0 && layer.x <= last_x &&
                      layer.y >= 0 && layer.y <= canvas.height - size.height;
    if (!fits && !size.empty()) {
        refuse(operation, name + ", " + to_text(size) + " at (" + std::to_string(layer.x) + ", " +
                              std::to_string(layer.y) + "), does not fit the canvas of " +
                              to_text(canvas));
    }
}

} // namespace

LayerSet::LayerSet(Queue& queue, std::string_view operation,
                   const std::vector<PanoramaLayer>& layers, Size canvas,
                   const DistanceGeometry& geometry)
    : surface(queue, operation, canvas, geometry) {
    require_between(operation, "the number of layers", static_cast<double>(layers.size()), 0,
                    kNoOwner);
    std::size_t words = 0;
    for (const PanoramaLayer& layer : layers) {
        check_layer(operation, surface, layer, boxes.size());
        const Size size = layer.picture.size();
        boxes.push_back({size.empty() ? 0 : layer.x, size.empty() ? 0 : layer.y, size.width,
                         size.height, strip_pitch(size.height), static_cast<unsigned>(words),
                         static_cast<unsigned>(pixels / kPixelsPerBlock)});
        words += Size{ceil_div(size.width, kStripWidth), boxes.back().strip_pitch}.area();
        pixels += round_up(size.area(), kPixelsPerBlock);
        require(words <= std::numeric_limits<unsigned>::max(), operation,
                "the layers hold more than 2^37 pixels");
    }

    coverage = queue.buffer<std::uint32_t>(words);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const PictureView& picture = layers[i].picture;
        if (picture.empty()) {
            continue;
        }
        const Program program(queue, "image/seams/coverage.cl", picture_defines(picture.format()));
        program.launch("pack_coverage",
                       items(Size{ceil_div(picture.width(), kStripWidth) * kRowsPerSector,
                                  boxes[i].strip_pitch / kRowsPerSector}),
                       picture, boxes[i], coverage);
    }
}

} // namespace ocellus::detail
