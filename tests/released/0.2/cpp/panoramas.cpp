// Placing layers, gains, content seams and stitching.

#include <ocellus/blender.hpp>
#include <ocellus/layers.hpp>
#include <ocellus/stitch.hpp>

#include "../../cpp/check.hpp"
#include "../../cpp/scenes.hpp"

namespace released {
using namespace ocellus;

constexpr Size kLayer{40, 32};
constexpr Size kCanvas{64, 32};
constexpr PixelFormat kRgba{ChannelType::Uint8, ChannelOrder::Rgba};

void placing() {
    const auto picture = painted(kLayer, [](int x, int) {
        return x < 4 ? Rgba8{0, 0, 0, 0} : Rgba8{9, 9, 9, 255};
    });
    std::vector<HostLayer> layers{crop_layer(kRgba, picture.data(), kLayer, 0, false)};
    HostLayer& layer = layers[0];
    CHECK(layer.size == kLayer && layer.box.x == 4 && layer.format == kRgba);
    CHECK(layer.pixels.size() == layer.box.width * std::size_t{32} * 4 && layer.name.empty());
    layer.offset = {{24, 0}};
    const CanvasRequest request{kCanvas, {}, false};
    CHECK(place_layers(layers, request) == request.size && layers[0].box.x == 28);
    CHECK(!request.origin && !request.closed);
}

void blending(Queue& queue) {
    for (const auto& o : DefaultAnd<StitchOptions>({{}, DistanceMethod::Content, false, 0})) {
        CHECK(o.geometry.metric == DistanceMetric::Flat && o.method == DistanceMethod::Content);
        CHECK(!o.gain && o.levels == 0 && o.seam_pixels == 1 << 22);
    }
    const std::vector<Picture> pictures{
        queue.upload(HostImage<Rgba8>(kLayer, {100, 100, 100, 255})),
        queue.upload(HostImage<Rgba8>(kLayer, {150, 150, 150, 255}))};
    BlendOptions options;
    CHECK(!options.gain);
    options.gain = true;
    options.seams.method = DistanceMethod::Content;
    const Blender blender(queue, {{pictures[0], 0, 0}, {pictures[1], 24, 0}}, kCanvas, options);
    CHECK(blender.gains()[0].g > blender.gains()[1].g);

    const LayerLoader load = [&](std::size_t layer) { return pictures[layer]; };
    const Stitched whole = stitch(queue, {{0, 0, 40, 32}, {24, 0, 40, 32}}, load, kCanvas, {});
    CHECK(whole.panorama.size() == kCanvas && whole.gains[1].r == 1);
    CHECK(queue.download(whole.owners)(60, 5) == 1);
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    released::placing();
    released::blending(queue);
    return released::exit_status();
}
