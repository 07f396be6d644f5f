// Finds the canvas of a panorama, and each layer's place on it.

#include "runtime/operation.hpp"

#include <ocellus/layers.hpp>

#include <algorithm>
#include <climits>
#include <cstring>
#include <limits>

namespace ocellus {
namespace {

using detail::refuse;
using detail::to_text;

constexpr std::string_view kName = "place_layers";

/// A layer that takes part, and the top-left pixel of its whole picture. The numbers are wide
/// because offsets may be any that an int holds.
struct Place {
    HostLayer* layer;
    std::string name;
    std::int64_t x = 0;
    std::int64_t y = 0;
};

void find_offsets(std::vector<Place>& places, const CanvasRequest& request) {
    const bool any_placed = std::any_of(places.begin(), places.end(), [](const Place& place) {
        return place.layer->offset.has_value();
    });
    detail::require(!request.origin || !any_placed, kName,
                    "an origin is for layers that have no offsets of their own");
    const Size canvas = request.size;
    detail::require(!request.origin || !canvas.empty(), kName, "an origin needs the canvas's size");

    const Size common = any_placed && !canvas.empty() ? canvas : places.front().layer->size;
    const std::array middle{std::max(canvas.width - common.width, 0) / 2,
                            std::max(canvas.height - common.height, 0) / 2};
    for (Place& place : places) {
        const HostLayer& layer = *place.layer;
        if (!layer.offset && layer.size != common) {
            refuse(kName, place.name + " is " + to_text(layer.size) + ", not " + to_text(common) +
                              ", and has no position. Layers of different sizes need offsets");
        }
        const auto [x, y] = layer.offset.value_or(request.origin.value_or(middle));
        place.x = x;
        place.y = y;
    }
}

/// The canvas that reaches from (0, 0) over all the layers. Their offsets are then counted from
/// its top-left pixel.
Size enclose(std::vector<Place>& places) {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t right = 1;
    std::int64_t bottom = 1;
    for (const Place& place : places) {
        left = std::min(left, place.x);
        top = std::min(top, place.y);
        right = std::max(right, place.x + place.layer->size.width);
        bottom = std::max(bottom, place.y + place.layer->size.height);
    }
    detail::require(std::max(right - left, bottom - top) <= INT_MAX, kName,
                    "the canvas is past the limit of 2^31 pixels");
    for (Place& place : places) {
        place.x -= left;
        place.y -= top;
    }
    return {static_cast<int>(right - left), static_cast<int>(bottom - top)};
}

void check_fit(const Place& place, Size canvas, bool closed) {
    const Size size = place.layer->size;
    const std::int64_t left = closed ? 0 : place.x;
    if (left < 0 || left + size.width > canvas.width || place.y < 0 ||
        place.y + size.height > canvas.height) {
        refuse(kName, place.name + ", " + to_text(size) + " at " + std::to_string(place.x) + "," +
                          std::to_string(place.y) + ", does not fit the canvas of " +
                          to_text(canvas));
    }
}

/// Gives a layer whose box goes round its picture's edge the picture's whole width again.
void unwrap(HostLayer& layer) {
    const auto bytes_of = [&](int count) {
        return static_cast<std::size_t>(count) * layer.format.pixel_bytes();
    };
    Rect& box = layer.box;
    const std::size_t before_edge = bytes_of(layer.size.width - box.x);
    std::vector<std::uint8_t> whole(bytes_of(layer.size.width) * box.height);
    for (int y = 0; y < box.height; ++y) {
        const std::uint8_t* from = layer.pixels.data() + y * bytes_of(box.width);
        std::uint8_t* to = whole.data() + y * bytes_of(layer.size.width);
        std::copy(from, from + before_edge, to + bytes_of(box.x));
        std::copy(from + before_edge, from + bytes_of(box.width), to);
    }
    layer.pixels = std::move(whole);
    box.x = 0;
    box.width = layer.size.width;
}

void move_onto_canvas(const Place& place, Size canvas, bool closed) {
    HostLayer& layer = *place.layer;
    // The picture's two edges meet only if it is as wide as a closed canvas.
    const bool edges_meet = closed && layer.size.width == canvas.width;
    if (layer.box.width > layer.size.width - layer.box.x && !edges_meet) {
        unwrap(layer);
    }
    const std::int64_t x = (layer.box.x + place.x) % canvas.width;
    layer.box.x = static_cast<int>(x < 0 ? x + canvas.width : x);
    layer.box.y += static_cast<int>(place.y);
}

template <class Narrow, class Wide>
std::vector<std::uint8_t> widened(const std::vector<std::uint8_t>& bytes, double wide_white) {
    const std::size_t count = bytes.size() / sizeof(Narrow);
    std::vector<std::uint8_t> wide(count * sizeof(Wide));
    for (std::size_t i = 0; i < count; ++i) {
        Narrow narrow{};
        std::memcpy(&narrow, &bytes[i * sizeof(Narrow)], sizeof(Narrow));
        const auto value =
            static_cast<Wide>(narrow * wide_white / std::numeric_limits<Narrow>::max());
        std::memcpy(&wide[i * sizeof(Wide)], &value, sizeof(Wide));
    }
    return wide;
}

void widen(HostLayer& layer, ChannelType type) {
    if (type == ChannelType::Uint16) {
        layer.pixels = widened<std::uint8_t, std::uint16_t>(layer.pixels, UINT16_MAX);
    } else if (layer.format.type == ChannelType::Uint8) {
        layer.pixels = widened<std::uint8_t, float>(layer.pixels, 1);
    } else {
        layer.pixels = widened<std::uint16_t, float>(layer.pixels, 1);
    }
    layer.format.type = type;
}

bool is_as_cropped(const HostLayer& layer) {
    const Rect box = layer.box;
    return box.x >= 0 && box.x < layer.size.width && box.width >= 0 &&
           box.width <= layer.size.width && box.y >= 0 && box.height >= 0 &&
           box.height <= layer.size.height - box.y &&
           layer.pixels.size() == box.size().area() * layer.format.pixel_bytes();
}

} // namespace

Size place_layers(std::vector<HostLayer>& layers, const CanvasRequest& request) {
    detail::require(request.size == Size{} || !request.size.empty(), kName,
                    "the canvas's sides must both be above zero");
    std::vector<Place> places;
    ChannelType deepest = ChannelType::Uint8;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        HostLayer& layer = layers[i];
        if (!layer.size.empty()) {
            const std::string name = layer.name.empty() ? "layer " + std::to_string(i) : layer.name;
            detail::require(is_as_cropped(layer), kName, name + " is not as crop_layer gives it");
            places.push_back({&layer, name});
            deepest = layer.pixels.empty() ? deepest : std::max(deepest, layer.format.type);
        }
    }
    if (places.empty()) {
        return request.size;
    }

    find_offsets(places, request);
    const Size canvas = request.size.empty() ? enclose(places) : request.size;
    for (const Place& place : places) {
        check_fit(place, canvas, request.closed);
    }
    for (const Place& place : places) {
        move_onto_canvas(place, canvas, request.closed);
        if (place.layer->format.type < deepest) {
            widen(*place.layer, deepest);
        }
    }
    return canvas;
}

} // namespace ocellus
