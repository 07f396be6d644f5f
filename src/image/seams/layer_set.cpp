#include "image/seams/layer_set.hpp"

#include <cmath>
#include <limits>

namespace ocellus::detail {

void check_layer_box(std::string_view operation, const Surface& surface, Rect box,
                     std::size_t index) {
    const Size size = box.size();
    const Size canvas = surface.size();
    const int last_x = surface.closed() ? canvas.width - 1 : canvas.width - size.width;
    const bool fits = size.width <= canvas.width && box.x >= 0 && box.x <= last_x && box.y >= 0 &&
                      box.y <= canvas.height - size.height;
    if (!fits && !size.empty()) {
        refuse(operation, "layer " + std::to_string(index) + ", " + to_text(size) + " at (" +
                              std::to_string(box.x) + ", " + std::to_string(box.y) +
                              "), does not fit the canvas of " + to_text(canvas));
    }
}

LayerSet::LayerSet(Queue& queue, std::string_view operation,
                   const std::vector<PanoramaLayer>& layers, Size canvas,
                   const DistanceGeometry& geometry)
    : surface(queue, operation, canvas, geometry) {
    require_between(operation, "the number of layers", static_cast<double>(layers.size()), 0,
                    kNoOwner);
    std::size_t words = 0;
    for (const PanoramaLayer& layer : layers) {
        if (layer.picture.format().channels() == 3) {
            refuse(operation, "layer " + std::to_string(boxes.size()) +
                                  " has no alpha channel, so it is not known what it covers: pass "
                                  "RGBA pixels or a grey mask");
        }
        const Size size = layer.picture.size();
        check_layer_box(operation, surface, {layer.x, layer.y, size.width, size.height},
                        boxes.size());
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

double mean_side(const std::vector<LayerBox>& boxes) {
    std::size_t pixels = 0;
    std::size_t count = 0;
    for (const LayerBox& box : boxes) {
        const std::size_t area = rect_of(box).size().area();
        pixels += area;
        count += area > 0 ? 1 : 0;
    }
    return count == 0 ? 0 : std::sqrt(static_cast<double>(pixels) / static_cast<double>(count));
}

} // namespace ocellus::detail
