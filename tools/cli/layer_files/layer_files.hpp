// The files of a panorama, with the tags that pictures.hpp leaves out: TIFF, PNG and OpenEXR
// layers, and a blend in those formats or as JPEG. Pixels are RGBA, of 8 bits, 16 bits or floats.
// Every failure is a FileError that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

#include <ocellus/picture.hpp>

namespace ocellus::cli {

enum class FileFormat { Tiff, Png, Jpeg, Exr };

/// What a panorama takes over from its layers.
struct PictureTags {
    std::string icc_profile;
    std::optional<cv::Size2d> dots_per_inch;
};

/// One picture of a file, as its header describes it.
struct LayerFile {
    std::filesystem::path file;
    FileFormat format = FileFormat::Tiff;
    int page = 0;
    /// At (0, 0) if the file gives no position.
    cv::Rect box;
    /// Nullopt for signed integers, and those of more than 16 bits.
    std::optional<ChannelType> type;
    bool is_grey = false;
    bool has_alpha = true;
    PictureTags tags;
};

/// The first that any layer has of each. A profile must be of the panorama's kind, grey or colour.
/// Tells the user if the profiles differ.
PictureTags common_tags(const std::vector<LayerFile>& layers, bool is_grey);

/// Empty if the file is of another format.
std::vector<LayerFile> list_layers(const std::filesystem::path& file);

/// Fills `rgba`, which has the layer's size, packed rows, and at least the layer's depth. A layer
/// with no alpha is opaque.
void read_pixels(const LayerFile& layer, const cv::Mat& rgba);

enum class Compression { None, PackBits, Lzw, Deflate, Jpeg, ArithmeticJpeg };

struct PanoramaFile {
    PictureTags tags;
    cv::Point position;
    bool is_grey = false;
    /// The first four are for TIFF.
    Compression compression = Compression::None;
    int jpeg_quality = 90;
    /// TIFF: call the alpha associated. It is 0 or 1, so that changes no pixel.
    bool associated_alpha = false;
    /// TIFF: write BigTIFF even below 4 GiB.
    bool big_tiff = false;
};

/// By the extension, in any letter case.
std::optional<FileFormat> format_named_by(const std::filesystem::path& file);

/// Writes whole or not at all, in the format that the name gives and at the nearest depth that it
/// has. Tells the user if that clips.
void write_panorama(const std::filesystem::path& file, const cv::Mat& rgba,
                    const PanoramaFile& how);

// Between the library's types and OpenCV's depths.
ChannelType channel_type_of(int depth);
int depth_of(ChannelType type);

/// White stays white. Tells the user, naming `file`, if floats are clipped.
cv::Mat at_depth(const cv::Mat& picture, int depth, const std::filesystem::path& file);

} // namespace ocellus::cli
