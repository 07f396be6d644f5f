// The codecs behind pictures.hpp. PNG, JPEG and TIFF go straight to their own libraries, and the
// rest to OpenCV. third_party/README.md has the measurements behind that choice.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "codecs/codecs.hpp"
#include <ocellus/io/array.hpp>

namespace ocellus::cli {

constexpr int kUpright = 1;
constexpr const char* kNegativeNote =
    "stores white as 0 (min-is-white), so its values are inverted, as a viewer shows them";

struct Decoded {
    cv::Mat pixels;             ///< Grey, BGR or BGRA.
    int orientation = kUpright; ///< As EXIF and TIFF number them, 1 to 8.
    double white = 0;           ///< Full brightness, where it is not the type's greatest value.
    /// In a palette picture, the BGR of index 0.
    std::optional<cv::Scalar> first_color = {};
    /// The file does not say that its fourth channel is alpha.
    bool has_unknown_band = false;
    /// The stored values have white at 0, and are still to be inverted.
    bool is_negative = false;
    /// What the user should know of the file; each follows its name.
    std::vector<std::string> notes = {};
};

Decoded decode_png(const std::filesystem::path& file);
Decoded decode_jpeg(const std::filesystem::path& file);
Decoded decode_tiff(const std::filesystem::path& file);
/// WebP, BMP, HEIC, AVIF and whatever else OpenCV reads.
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

/// Reads as zero past the end, so that a damaged header needs no check at every step.
inline std::uint64_t little_endian_at(std::string_view bytes, std::uint64_t offset,
                                      std::size_t length) {
    std::uint64_t value = 0;
    for (std::size_t i = length; i > 0 && offset + length <= bytes.size(); --i) {
        value = value << 8 | static_cast<std::uint8_t>(bytes[offset + i - 1]);
    }
    return value;
}

cv::Mat decode_with_opencv(const std::filesystem::path& file, std::string_view bytes);
/// For a file that has passed check_bmp_size.
Decoded decode_bmp(const std::filesystem::path& file, std::string_view bytes);

/// Throws if the first kBmpSizeBytes of the file state a size past the limit.
void check_bmp_size(const std::filesystem::path& file, std::string_view start);
constexpr std::size_t kBmpSizeBytes = 26;

/// Checks the file's structure, throwing if it is truncated, and returns its orientation.
int inspect_webp(const std::filesystem::path& file, std::string_view bytes);

/// The orientation in an EXIF block; upright if it has none or is damaged.
int exif_orientation(std::string_view exif);
cv::Mat turn_upright(const cv::Mat& pixels, int orientation);

/// The depth of a matrix that holds `element`, or at least has its size.
int depth_for(io::Element element);
/// For a matrix of that depth. Integers that OpenCV lacks become int32 if all fit, else doubles.
cv::Mat with_true_values(const cv::Mat& stored, io::Element element);

/// From grey, grey and alpha, RGB or RGBA to grey, BGR or BGRA.
cv::Mat from_rgb_order(const cv::Mat& pixels);

} // namespace ocellus::cli
