#include "cli/layer_files/formats.hpp"

#include <array>
#include <map>

#include <opencv2/imgproc.hpp>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/pictures.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// Whatever else pictures.hpp reads. It knows only a file's first page.
void read_in_general(const LayerFile& layer, const cv::Mat& rgba) {
    if (layer.page != 0) {
        fail(layer.file, "has pages that are not in strips of RGBA; save each as a file");
    }
    const cv::Mat stored = at_depth(read_stored(layer.file), rgba.depth(), layer.file);
    if (stored.size() != rgba.size()) {
        fail(layer.file, "is stored on its side; save it upright");
    }
    const int to_rgba = stored.channels() == 4 ? cv::COLOR_BGRA2RGBA : cv::COLOR_BGR2RGBA;
    cv::cvtColor(stored, rgba, stored.channels() == 1 ? cv::COLOR_GRAY2RGBA : to_rgba);
}

cv::Mat grey_and_alpha(const cv::Mat& rgba) {
    constexpr std::array kGreenAndAlpha{1, 0, 3, 1};
    cv::Mat pixels(rgba.size(), CV_MAKETYPE(rgba.depth(), 2));
    cv::mixChannels(&rgba, 1, &pixels, 1, kGreenAndAlpha.data(), 2);
    return pixels;
}

} // namespace

ChannelType channel_type_of(int depth) {
    if (depth == CV_8U) {
        return ChannelType::Uint8;
    }
    return depth == CV_16U ? ChannelType::Uint16 : ChannelType::Float32;
}

int depth_of(ChannelType type) {
    constexpr std::array kDepths{CV_8U, CV_16U, CV_32F};
    return kDepths.at(static_cast<std::size_t>(type));
}

cv::Mat at_depth(const cv::Mat& picture, int depth, const fs::path& file) {
    if (picture.depth() == depth) {
        return picture;
    }
    cv::Mat converted(picture.size(), CV_MAKETYPE(depth, picture.channels()));
    cv::Mat within_range = picture;
    if (picture.depth() == CV_32F && cv::norm(picture, cv::NORM_INF) > 1.002) {
        note(file.u8string() + ": values above 1 are clipped; a TIFF of floats keeps them");
        within_range = cv::min(picture.reshape(1), 1); // or the greatest would overflow
    }
    within_range.reshape(picture.channels())
        .convertTo(converted, depth, white_of(converted) / white_of(picture));
    return converted;
}

PictureTags common_tags(const std::vector<LayerFile>& layers, bool is_grey) {
    PictureTags common;
    for (const LayerFile& layer : layers) {
        const std::string profile = layer.is_grey == is_grey ? layer.tags.icc_profile : "";
        if (common.icc_profile.empty()) {
            common.icc_profile = profile;
        } else if (!profile.empty() && profile != common.icc_profile) {
            note("the layers have different ICC profiles; their values are mixed as they are, and "
                 "the panorama gets the first");
        }
        common.dots_per_inch =
            common.dots_per_inch ? common.dots_per_inch : layer.tags.dots_per_inch;
    }
    return common;
}

cv::Rect checked_box(const fs::path& file, double x, double y, std::int64_t width,
                     std::int64_t height) {
    constexpr double kFarthest = 1 << 28; // so that boxes and their unions fit an int
    if (width <= 0 || height <= 0 || !(std::abs(x) + std::abs(y) <= kFarthest)) {
        fail(file, "has an absurd size or position");
    }
    check_picture_size(file, static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height));
    return {cvRound(x), cvRound(y), static_cast<int>(width), static_cast<int>(height)};
}

std::vector<LayerFile> list_layers(const fs::path& file) {
    const std::string magic = first_bytes(file, 4);
    if (starts_as_tiff(magic)) {
        return list_tiff_layers(file);
    }
    if (magic == "\x89PNG") {
        return {describe_png(file)};
    }
    if (magic == "v/1\x01") {
        return {describe_exr(file)};
    }
    return {};
}

void read_pixels(const LayerFile& layer, const cv::Mat& rgba) {
    const int own_depth = depth_of(layer.type.value_or(ChannelType::Float32));
    if (own_depth != rgba.depth()) {
        const cv::Mat own(rgba.size(), CV_MAKETYPE(own_depth, 4));
        read_pixels(layer, own);
        own.convertTo(rgba, rgba.depth(), white_of(rgba) / white_of(own));
    } else if (layer.format == FileFormat::Exr) {
        read_exr(layer, rgba);
    } else if (layer.format != FileFormat::Tiff || !read_tiff_strips(layer, rgba)) {
        read_in_general(layer, rgba);
    }
}

std::optional<FileFormat> format_named_by(const fs::path& file) {
    const std::map<std::string, FileFormat> formats{
        {".tif", FileFormat::Tiff}, {".tiff", FileFormat::Tiff}, {".png", FileFormat::Png},
        {".jpg", FileFormat::Jpeg}, {".jpeg", FileFormat::Jpeg}, {".exr", FileFormat::Exr}};
    const auto found = formats.find(to_lower(file.extension().u8string()));
    return found != formats.end() ? std::optional(found->second) : std::nullopt;
}

void write_panorama(const fs::path& file, const cv::Mat& rgba, const PanoramaFile& how) {
    const FileFormat format = format_named_by(file).value_or(FileFormat::Tiff);
    const cv::Mat pixels = how.is_grey && format != FileFormat::Exr ? grey_and_alpha(rgba) : rgba;
    switch (format) {
    case FileFormat::Tiff:
        return write_tiff(file, pixels, how);
    case FileFormat::Png:
        return write_png(file, at_depth(pixels, std::min(pixels.depth(), CV_16U), file), how);
    case FileFormat::Jpeg:
        return write_jpeg(file, at_depth(pixels, CV_8U, file), how);
    case FileFormat::Exr:
        return write_exr(file, at_depth(pixels, CV_32F, file), how);
    }
}

} // namespace ocellus::cli
