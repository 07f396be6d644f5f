// libjpeg reports a failure by a jump, so what calls it here holds nothing that needs a destructor.

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// jpeglib.h needs FILE declared first.
#include <jpeglib.h>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

class Encoder {
public:
    Encoder() {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = [](j_common_ptr state) {
            Encoder& self = *static_cast<Encoder*>(state->client_data);
            state->err->format_message(state, self.cause_.data());
            std::longjmp(self.escape_, 1); // NOLINT(cert-err52-cpp)
        };
    }
    ~Encoder() {
        jpeg_destroy_compress(&state_);
        if (is_finished_) { // until then libjpeg may have moved the bytes
            std::free(bytes_);
        }
    }
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;

    /// `pixels` are grey, or RGB with a fourth channel that is left out.
    bool encode(const cv::Mat& pixels, const PanoramaFile& how) {
        if (setjmp(escape_) != 0) { // NOLINT(cert-err52-cpp)
            return false;
        }
        jpeg_create_compress(&state_);
        jpeg_mem_dest(&state_, &bytes_, &size_);
        describe(pixels, how);
        jpeg_start_compress(&state_, TRUE);
        if (const std::string& profile = how.tags.icc_profile; !profile.empty()) {
            jpeg_write_icc_profile(&state_, reinterpret_cast<const JOCTET*>(profile.data()),
                                   static_cast<unsigned>(profile.size()));
        }
        for (int y = 0; y < pixels.rows; ++y) {
            JSAMPROW row = pixels.data + pixels.step[0] * static_cast<std::size_t>(y);
            jpeg_write_scanlines(&state_, &row, 1);
        }
        jpeg_finish_compress(&state_);
        return is_finished_ = true;
    }

    std::string_view bytes() const { return {reinterpret_cast<const char*>(bytes_), size_}; }
    std::string cause() const { return cause_.data(); }

private:
    void describe(const cv::Mat& pixels, const PanoramaFile& how) {
        state_.image_width = static_cast<JDIMENSION>(pixels.cols);
        state_.image_height = static_cast<JDIMENSION>(pixels.rows);
        state_.input_components = pixels.channels();
        state_.in_color_space = how.is_grey ? JCS_GRAYSCALE : JCS_EXT_RGBX;
        jpeg_set_defaults(&state_);
        jpeg_set_quality(&state_, how.jpeg_quality, TRUE);
        state_.arith_code = how.compression == Compression::ArithmeticJpeg ? TRUE : FALSE;
        // A panorama is a master copy, so its colour keeps full resolution.
        state_.comp_info[0].h_samp_factor = state_.comp_info[0].v_samp_factor = 1;
        if (const auto& dots = how.tags.dots_per_inch) {
            state_.density_unit = 1;
            state_.X_density = cv::saturate_cast<UINT16>(dots->width);
            state_.Y_density = cv::saturate_cast<UINT16>(dots->height);
        }
    }

    jpeg_compress_struct state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> cause_{};
    unsigned char* bytes_ = nullptr;
    unsigned long size_ = 0;
    bool is_finished_ = false;
};

} // namespace

void write_jpeg(const std::filesystem::path& file, const cv::Mat& pixels, const PanoramaFile& how) {
    cv::Mat grey;
    if (how.is_grey) {
        cv::extractChannel(pixels, grey, 0);
    }
    Encoder encoder;
    if (!encoder.encode(how.is_grey ? grey : pixels, how)) {
        fail(file, "cannot be written: " + encoder.cause());
    }
    io::write_file(file, encoder.bytes());
}

} // namespace ocellus::cli
