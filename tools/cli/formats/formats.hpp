// The decoders behind pictures.hpp. OpenCV's own are used where they can be trusted; they pass off
// a truncated JPEG as whole, premultiply a TIFF's alpha, and drop either alpha or EXIF rotation.
#pragma once

#include <filesystem>
#include <string_view>

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

constexpr int kUpright = 1;

struct Decoded {
    cv::Mat pixels;             ///< Grey, BGR or BGRA.
    int orientation = kUpright; ///< As EXIF and TIFF number them, 1 to 8.
    double white = 0;           ///< Full brightness, where it is not the type's greatest value.
};

Decoded decode_jpeg(const std::filesystem::path& file);
Decoded decode_tiff(const std::filesystem::path& file);

/// These throw if the first kStatedSizeBytes of the file state a size past the limit.
constexpr std::size_t kStatedSizeBytes = 26;
void check_png_size(const std::filesystem::path& file, std::string_view start);
void check_bmp_size(const std::filesystem::path& file, std::string_view start);

/// These check the file's structure, throwing if it is truncated, and return its orientation.
int inspect_png(const std::filesystem::path& file, std::string_view bytes);
int inspect_webp(const std::filesystem::path& file, std::string_view bytes);

/// The orientation in an EXIF block; upright if it has none or is damaged.
int exif_orientation(std::string_view exif);
cv::Mat turn_upright(const cv::Mat& pixels, int orientation);

/// From grey, grey and alpha, RGB or RGBA to grey, BGR or BGRA.
cv::Mat from_rgb_order(const cv::Mat& pixels);

} // namespace ocellus::cli
