// The codecs behind pictures.hpp. PNG, JPEG and TIFF go straight to their own libraries, and the
// rest to OpenCV. third_party/README.md has the measurements behind that choice.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <opencv2/core/mat.hpp>

#include "codecs/codecs.hpp"

namespace ocellus::cli {

constexpr int kUpright = 1;

struct Decoded {
    cv::Mat pixels;             ///< Grey, BGR or BGRA.
    int orientation = kUpright; ///< As EXIF and TIFF number them, 1 to 8.
    double white = 0;           ///< Full brightness, where it is not the type's greatest value.
};

Decoded decode_png(const std::filesystem::path& file);
Decoded decode_jpeg(const std::filesystem::path& file);
Decoded decode_tiff(const std::filesystem::path& file);
/// WebP, BMP and whatever else OpenCV reads.
Decoded decode_other(const std::filesystem::path& file);

/// The module of tools/codecs/, which is loaded on first need. `file` names that need in errors.
const codecs::Functions& codecs_for(const std::filesystem::path& file);
std::unique_ptr<codecs::VideoStream> open_video(const std::filesystem::path& file);

// In the encoders, `file` only names the picture in errors.

/// Grey, BGR or BGRA of 8 or 16 bits.
std::string encode_png(const std::filesystem::path& file, const cv::Mat& picture);
/// Grey or BGR of 8 bits.
std::string encode_jpeg(const std::filesystem::path& file, const cv::Mat& picture);
/// One channel of floats.
std::string encode_tiff(const std::filesystem::path& file, const cv::Mat& values);

// What the codecs share.

/// Throws if the first kBmpSizeBytes of the file state a size past the limit.
void check_bmp_size(const std::filesystem::path& file, std::string_view start);
constexpr std::size_t kBmpSizeBytes = 26;

/// Checks the file's structure, throwing if it is truncated, and returns its orientation.
int inspect_webp(const std::filesystem::path& file, std::string_view bytes);

/// The orientation in an EXIF block; upright if it has none or is damaged.
int exif_orientation(std::string_view exif);
cv::Mat turn_upright(const cv::Mat& pixels, int orientation);

/// From grey, grey and alpha, RGB or RGBA to grey, BGR or BGRA.
cv::Mat from_rgb_order(const cv::Mat& pixels);

} // namespace ocellus::cli
