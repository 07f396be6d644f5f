#include <optional>

#include <opencv2/core.hpp>

#include "cli/formats/jpeg_codec.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

/// `pixels` are grey, or RGB with a fourth channel that is left out.
void describe(jpeg_compress_struct& state, const cv::Mat& pixels, const PanoramaFile& how) {
    state.image_width = static_cast<JDIMENSION>(pixels.cols);
    state.image_height = static_cast<JDIMENSION>(pixels.rows);
    state.input_components = pixels.channels();
    state.in_color_space = how.is_grey ? JCS_GRAYSCALE : JCS_EXT_RGBX;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, how.jpeg_quality, TRUE);
    state.arith_code = how.compression == Compression::ArithmeticJpeg ? TRUE : FALSE;
    // A panorama is a master copy, so its colour keeps full resolution.
    state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
    if (const auto& dots = how.tags.dots_per_inch) {
        state.density_unit = 1;
        state.X_density = cv::saturate_cast<UINT16>(dots->width);
        state.Y_density = cv::saturate_cast<UINT16>(dots->height);
    }
}

} // namespace

void write_jpeg(const std::filesystem::path& file, const cv::Mat& pixels, const PanoramaFile& how) {
    cv::Mat grey;
    if (how.is_grey) {
        cv::extractChannel(pixels, grey, 0);
    }
    cv::Mat rows = how.is_grey ? grey : pixels;
    JpegCodec<jpeg_compress_struct> jpeg(file);
    std::optional<JpegInMemory> destination;
    jpeg.attempt([&](jpeg_compress_struct& state) {
        destination.emplace(state);
        describe(state, rows, how);
        jpeg_start_compress(&state, TRUE);
        if (const std::string& profile = how.tags.icc_profile; !profile.empty()) {
            jpeg_write_icc_profile(&state, reinterpret_cast<const JOCTET*>(profile.data()),
                                   static_cast<unsigned>(profile.size()));
        }
        for (int y = 0; y < rows.rows; ++y) {
            JSAMPROW row = rows.ptr(y);
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
    io::write_file(file, destination->bytes());
}

} // namespace ocellus::cli
