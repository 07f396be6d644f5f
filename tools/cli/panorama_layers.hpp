// The layers of a panorama as files give them, and their places on its canvas.
#pragma once

#include "cli/pictures.hpp"

#include <ocellus/types.hpp>

#include <array>
#include <vector>

namespace ocellus::cli {

struct LayerFile {
    /// Empty for a layer that could not be read.
    std::filesystem::path file;
    cv::Size size;
    std::optional<Placement> placement;
    /// BGRA: the part of the file that covers anything. It may run over the file's right edge.
    cv::Mat pixels;
    /// The top-left of `pixels`: in the file, and after place_layers on the canvas.
    cv::Point origin;
};

/// `closed` says that the panorama goes all the way round.
LayerFile read_layer(const std::filesystem::path& file, bool closed);

/// Where a crop lies on its canvas: at `origin`, or else in the middle, which the user is told.
cv::Point crop_origin(Size crop, Size canvas, const std::optional<std::array<int, 2>>& origin);

struct CanvasRequest {
    std::optional<Size> size;
    /// Where layers of one size, with no offsets, lie on it.
    std::optional<std::array<int, 2>> origin;
    bool closed = false;
};

/// Throws UsageError if the canvas is larger than a picture may be.
void check_canvas(Size canvas);

/// Moves the layers' origins onto the canvas, and returns its size. Throws UsageError if their
/// places are not known or they do not fit.
Size place_layers(std::vector<LayerFile>& layers, const CanvasRequest& request);

/// Copies `part` into `whole`, going round its right edge.
void paste_around(const cv::Mat& part, cv::Point origin, cv::Mat& whole);

} // namespace ocellus::cli
