// From the pictures of a panorama in host memory to layers that a Blender takes: each is cut down
// to what it covers, and then all are placed on one canvas. No device is used.
#pragma once

#include <ocellus/picture.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ocellus {

/// The part of a picture that covers anything.
struct HostLayer {
    /// For messages. Without one, a layer is called by its number.
    std::string name;
    /// Of the whole picture. A layer of empty size takes no part in the placing.
    Size size;
    /// The (x, y) of the whole picture's top-left pixel, if it is known.
    std::optional<std::array<int, 2>> offset;

    /// Where `pixels` lie: in the picture, and after place_layers on the canvas. In a closed
    /// panorama the box may run over the right edge.
    Rect box;
    PixelFormat format;
    std::vector<std::uint8_t> pixels; ///< Packed rows.
};

/// Copies the smallest box that holds all that a picture covers; see PanoramaLayer. `closed` says
/// that the panorama goes all the way round. `stride` is in bytes, and 0 for packed rows.
OCELLUS_API HostLayer crop_layer(PixelFormat format, const void* pixels, Size size,
                                 std::size_t stride = 0, bool closed = false);

/// What is known about the canvas.
struct CanvasRequest {
    /// If empty, the canvas reaches from (0, 0), or the least offset, over all the layers.
    Size size;
    /// Where layers that have no offsets lie on a canvas of given size; else in the middle.
    std::optional<std::array<int, 2>> origin;
    /// Its left edge joins its right, as with the wrap and sphere metrics.
    bool closed = false;
};

/// Moves the layers' boxes onto the canvas, and returns its size. All are widened to the deepest
/// type among them, floats to 0..1. A layer with no offset must be as large as the others, or as
/// the canvas. Throws InvalidArgument, naming the layer, if its place is not known or it does not
/// fit.
OCELLUS_API Size place_layers(std::vector<HostLayer>& layers, const CanvasRequest& request = {});

} // namespace ocellus
