// Each format's part of layer_files.hpp. The writers take pixels of a depth that their format has,
// and of two channels if they are grey.
#pragma once

#include "cli/layer_files/layer_files.hpp"

#include <ocellus/io/file.hpp>

namespace ocellus::cli {

constexpr double kMetresPerInch = 0.0254;

/// Fails if the size or the position is absurd.
cv::Rect checked_box(const std::filesystem::path& file, double x, double y, std::int64_t width,
                     std::int64_t height);

std::vector<LayerFile> list_tiff_layers(const std::filesystem::path& file);
/// False, with nothing read, unless the page is in strips of straight RGBA, as nona writes them.
bool read_tiff_strips(const LayerFile& layer, const cv::Mat& rgba);
void write_tiff(const std::filesystem::path& file, const cv::Mat& pixels, const PanoramaFile& how);

LayerFile describe_png(const std::filesystem::path& file);
void write_png(const std::filesystem::path& file, const cv::Mat& pixels, const PanoramaFile& how);

void write_jpeg(const std::filesystem::path& file, const cv::Mat& pixels, const PanoramaFile& how);

LayerFile describe_exr(const std::filesystem::path& file);
void read_exr(const LayerFile& layer, const cv::Mat& rgba);
/// Takes RGBA even if it is grey.
void write_exr(const std::filesystem::path& file, const cv::Mat& rgba, const PanoramaFile& how);

} // namespace ocellus::cli
