// The layers of a panorama as files and flags give them.
#pragma once

#include "cli/geometry_option.hpp"

#include <ocellus/layers.hpp>

namespace ocellus::cli {

/// BGRA of the file's depth, named after its file. `closed` is that of crop_layer.
HostLayer read_layer(const std::filesystem::path& file, bool closed);

/// Throws UsageError if the canvas is larger than a picture may be.
void check_canvas(Size canvas);

/// place_layers, on the canvas that the flags state or else the layers' files. Tells the user what
/// had to be guessed, and throws UsageError if the layers cannot be placed.
Size place_on_canvas(std::vector<HostLayer>& layers,
                     const std::vector<std::optional<cv::Size>>& file_canvases,
                     const GeometryOption& flags);

} // namespace ocellus::cli
