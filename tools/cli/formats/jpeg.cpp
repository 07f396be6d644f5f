#include <array>
#include <optional>
#include <string>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/formats/jpeg_codec.hpp"

namespace ocellus::cli {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr unsigned kLongestMarker = 0xFFFF;

int orientation_of(const jpeg_decompress_struct& state) {
    for (const auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
        const std::string text(marker->data, marker->data + marker->data_length);
        if (text.rfind("Exif", 0) == 0) {
            return exif_orientation(text);
        }
    }
    return kUpright;
}

J_COLOR_SPACE space_for(int channels) {
    if (channels == 1) {
        return JCS_GRAYSCALE;
    }
    return channels == 3 ? JCS_EXT_BGR : JCS_CMYK;
}

// Adobe's files store how much light each ink lets through; others store the ink.
cv::Mat cmyk_to_bgr(const cv::Mat& inks, bool adobe) {
    constexpr double kFull = 255;
    std::array<cv::Mat, 4> light;
    cv::split(adobe ? inks : cv::Mat(~inks), light.data());
    const auto through_black = [&](const cv::Mat& plane) { return plane.mul(light[3], 1 / kFull); };
    const std::array<cv::Mat, 3> planes{through_black(light[2]), through_black(light[1]),
                                        through_black(light[0])};
    cv::Mat bgr;
    cv::merge(planes.data(), planes.size(), bgr);
    return bgr;
}

} // namespace

Decoded decode_jpeg(const std::filesystem::path& file) {
    const Stream stream = open_stream(file);
    JpegCodec<jpeg_decompress_struct> jpeg(file);
    jpeg.attempt([&](jpeg_decompress_struct& state) {
        jpeg_stdio_src(&state, stream.get());
        jpeg_save_markers(&state, kExifMarker, kLongestMarker);
        jpeg_read_header(&state, TRUE);
    });
    const jpeg_decompress_struct& header = jpeg.state();
    check_picture_size(file, header.image_width, header.image_height);
    const int channels = header.num_components;

    cv::Mat pixels(static_cast<int>(header.image_height), static_cast<int>(header.image_width),
                   CV_8UC(channels));
    jpeg.attempt([&](jpeg_decompress_struct& state) {
        state.out_color_space = space_for(channels);
        jpeg_start_decompress(&state);
        while (state.output_scanline < state.output_height) {
            JSAMPROW row = pixels.ptr(static_cast<int>(state.output_scanline));
            jpeg_read_scanlines(&state, &row, 1);
        }
    });
    if (header.out_color_space == JCS_CMYK) {
        pixels = cmyk_to_bgr(pixels, header.saw_Adobe_marker != 0);
    }
    return {pixels, orientation_of(header)};
}

std::string encode_jpeg(const std::filesystem::path& file, const cv::Mat& picture) {
    CV_Assert(picture.type() == CV_8UC1 || picture.type() == CV_8UC3);
    constexpr int kQuality = 95; // previews have lines one pixel wide
    JpegCodec<jpeg_compress_struct> jpeg(file);
    std::optional<JpegInMemory> destination;
    jpeg.attempt([&](jpeg_compress_struct& state) {
        destination.emplace(state);
        state.image_width = static_cast<JDIMENSION>(picture.cols);
        state.image_height = static_cast<JDIMENSION>(picture.rows);
        state.input_components = picture.channels();
        state.in_color_space = space_for(picture.channels());
        jpeg_set_defaults(&state);
        jpeg_set_quality(&state, kQuality, TRUE);
        jpeg_start_compress(&state, TRUE);
        for (int y = 0; y < picture.rows; ++y) {
            JSAMPROW row = picture.row(y).data;
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
    return std::string(destination->bytes());
}

} // namespace ocellus::cli
