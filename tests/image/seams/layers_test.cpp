#include "catch.hpp"

#include <ocellus/layers.hpp>

#include <climits>

namespace ocellus {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Box = std::array<int, 4>;
using Offset = std::array<int, 2>;

Box box_of(const HostLayer& layer) {
    return {layer.box.x, layer.box.y, layer.box.width, layer.box.height};
}

/// A grey mask of one row.
HostLayer row_layer(const Bytes& row, bool closed, std::optional<Offset> offset = {}) {
    HostLayer layer = crop_layer({}, row.data(), {static_cast<int>(row.size()), 1}, 0, closed);
    layer.offset = offset;
    return layer;
}

HostLayer full_layer(Size size, std::optional<Offset> offset = {}) {
    HostLayer layer = crop_layer({}, Bytes(size.area(), 255).data(), size);
    layer.offset = offset;
    return layer;
}

TEST_CASE("a layer is cropped to where its alpha is at least half") {
    std::vector<Rgba16> pixels(5 * 4, {9, 9, 9, 32767}); // four columns, and one of padding
    pixels[5 + 1] = {257, 514, 771, 32896};
    pixels[10 + 2].a = 32768;
    pixels[15 + 4].a = 65535;
    const PixelFormat format{ChannelType::Uint16, ChannelOrder::Rgba};
    const HostLayer layer = crop_layer(format, pixels.data(), {4, 4}, 5 * sizeof(Rgba16));
    CHECK(box_of(layer) == Box{1, 1, 2, 2});
    REQUIRE(layer.pixels.size() == 4 * sizeof(Rgba16));
    CHECK(Bytes(&layer.pixels[0], &layer.pixels[8]) == Bytes{1, 1, 2, 2, 3, 3, 128, 128});

    CHECK(row_layer({0, 127, 0}, false).pixels.empty());
    CHECK_THROWS_WITH(crop_layer({ChannelType::Uint8, ChannelOrder::Rgb}, pixels.data(), {1, 1}),
                      mentions("no alpha"));
}

TEST_CASE("a layer goes round the edge only where its picture spans a closed canvas") {
    const Bytes ends{201, 0, 0, 0, 202, 203};
    CHECK(box_of(row_layer(ends, false)) == Box{0, 0, 6, 1});

    std::vector layers{row_layer(ends, true, Offset{-5, 0})};
    CHECK(box_of(layers[0]) == Box{4, 0, 3, 1});
    place_layers(layers, {{6, 1}, {}, true});
    CHECK(box_of(layers[0]) == Box{5, 0, 3, 1});
    CHECK(layers[0].pixels == Bytes{202, 203, 201});

    layers = {row_layer(ends, true, Offset{7, 0})};
    place_layers(layers, {{10, 1}, {}, true});
    CHECK(box_of(layers[0]) == Box{7, 0, 6, 1});
    CHECK(layers[0].pixels == ends);
}

TEST_CASE("the canvas reaches from zero, or the least offset, over all the layers") {
    std::vector layers{full_layer({4, 3}, Offset{-2, 5}), HostLayer(),
                       full_layer({5, 2}, Offset{1, 1})};
    CHECK(place_layers(layers) == Size{8, 8});
    CHECK(box_of(layers[0]) == Box{0, 5, 4, 3});
    CHECK(box_of(layers[2]) == Box{3, 1, 5, 2});
}

TEST_CASE("layers without offsets lie at the origin, or in the middle of the canvas") {
    std::vector layers{full_layer({4, 2})};
    place_layers(layers, {{10, 7}, {}, false});
    CHECK(box_of(layers[0]) == Box{3, 2, 4, 2});
    layers = {full_layer({4, 2})};
    place_layers(layers, {{10, 7}, Offset{6, 5}, false});
    CHECK(box_of(layers[0]) == Box{6, 5, 4, 2});
}

TEST_CASE("layers of 8 bits are widened beside one of 16") {
    const std::vector<std::uint16_t> deep{65535, 65535};
    std::vector layers{row_layer({128, 255}, false),
                       crop_layer({ChannelType::Uint16}, deep.data(), {2, 1})};
    place_layers(layers);
    CHECK(layers[0].format == layers[1].format);
    CHECK(layers[0].pixels == Bytes{128, 128, 255, 255});
}

TEST_CASE("layers that cannot be placed are refused by name") {
    const auto place = [](std::vector<HostLayer> layers, const CanvasRequest& request = {}) {
        layers.back().name = "right";
        place_layers(layers, request);
    };
    const HostLayer placed = full_layer({4, 2}, Offset{7, 0});
    CHECK_THROWS_WITH(place({full_layer({4, 2}), full_layer({3, 2})}),
                      mentions("right is 3x2, not 4x2"));
    CHECK_THROWS_WITH(place({placed, placed}, {{10, 2}, {}, false}),
                      mentions("layer 0, 4x2 at 7,0, does not fit"));
    CHECK_THROWS_WITH(place({placed}, {{20, 2}, Offset{0, 0}, false}), mentions("origin"));
    CHECK_THROWS_WITH(place({placed, full_layer({1, 1}, Offset{INT_MIN, 0})}), mentions("limit"));
}

} // namespace
} // namespace ocellus
