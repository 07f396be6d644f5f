// Picture files. The format is told by content, EXIF rotation is applied, colours are in BGR order,
// and depth is 8-bit, 16-bit or float. Every failure is a FileError that names the file.
#pragma once

#include <filesystem>
#include <optional>

#include <opencv2/core/mat.hpp>

namespace ocellus::cli {

/// The stored values, with 1, 3 or 4 channels. Alpha is not premultiplied. With --range, or where
/// the file has a white of its own beside alpha, they are fitted as by fit_to_range.
cv::Mat read_stored(const std::filesystem::path& file);

/// The picture as a viewer shows it: 1 or 3 channels, transparent parts over white, and its range
/// of values fitted as by fit_to_range.
cv::Mat read_picture(const std::filesystem::path& file);

/// CV_8UC1: 0 where the file is zero or transparent, else 255. A palette picture with no black
/// pixel is read by its indices.
cv::Mat read_mask(const std::filesystem::path& file);

/// A depth or disparity map, as stored, in one channel. Wider and signed integers that fit become
/// 16-bit. A colour rendering is refused.
cv::Mat read_depth(const std::filesystem::path& file);

/// The value of full brightness in a picture of this depth: 255, 65535 or 1.
double white_of(const cv::Mat& picture);

/// The picture itself, or if it has alpha, a BGR copy with its transparent parts over white.
cv::Mat without_alpha(const cv::Mat& picture);

/// Throws, naming both files, unless the two pictures have one size.
void require_same_size(const cv::Mat& first, const std::filesystem::path& first_file,
                       const cv::Mat& second, const std::filesystem::path& second_file);

/// Where a cropped TIFF lies on its canvas, as Hugin's nona records it.
struct Placement {
    cv::Point origin;
    std::optional<cv::Size> canvas;
};

/// Nullopt for other formats, and for a TIFF without position tags.
std::optional<Placement> read_placement(const std::filesystem::path& file);

/// Writes whole or not at all, by the extension: .npy (any matrix), .tiff (one channel of floats),
/// .jpg (8-bit grey or BGR), else PNG, in which floats from 0 to 1 become 16 bits.
void write_picture(const std::filesystem::path& file, const cv::Mat& picture);

} // namespace ocellus::cli
