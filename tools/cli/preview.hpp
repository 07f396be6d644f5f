// Drawing for previews. A canvas is CV_8UC3 in BGR order.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

/// A new canvas that shows any picture, with transparent parts over white.
cv::Mat to_display(const cv::Mat& picture);

/// The colour of `share` (0 to 1) on a scale from blue through green and yellow to red.
cv::Scalar scale_color(double share);

/// One-channel values on that scale. Values that are not finite are black.
cv::Mat colorize(const cv::Mat& values, double low, double high);

/// The same, from the least finite value to the greatest.
cv::Mat colorize(const cv::Mat& values);

/// A bright colour for a label, unlike those of the labels near it in number.
cv::Scalar label_color(int label);

/// Tints each pixel with its label's colour. `labels` is CV_32SC1; negative ones are left alone.
void paint_labels(cv::Mat& canvas, const cv::Mat& labels, double opacity);

/// Marks the pixels whose right or lower neighbour has another label.
void draw_borders(cv::Mat& canvas, const cv::Mat& labels, const cv::Scalar& color);

/// An anti-aliased line through sub-pixel points. `weight` 1 is thin, at any size of canvas.
void draw_path(cv::Mat& canvas, const std::vector<cv::Point2f>& points, bool closed,
               const cv::Scalar& color, int weight = 1);

/// ASCII text on a dark band, in the top left corner.
void draw_caption(cv::Mat& canvas, const std::string& text);

/// Panels from left to right, scaled to the height of the first.
cv::Mat side_by_side(const std::vector<cv::Mat>& panels);

/// Writes a canvas, made smaller if it is too large for a JPEG file.
void write_preview(const std::filesystem::path& file, const cv::Mat& canvas);

} // namespace ocellus::cli
