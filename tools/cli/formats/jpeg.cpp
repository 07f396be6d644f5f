#include <array>
#include <csetjmp>
#include <cstdio>
#include <memory>

// jpeglib.h needs FILE declared first.
#include <jpeglib.h>

#include <jerror.h>

#include <opencv2/core.hpp>

#include "cli/formats/formats.hpp"
#include "io/input_file.hpp"

namespace ocellus::cli {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr unsigned kLongestMarker = 0xFFFF;

// libjpeg reports a failure by a callback that must not return, so each step that calls it runs
// under attempt(), and holds nothing that needs a destructor.
class Decompressor {
public:
    explicit Decompressor(std::filesystem::path file) : file_(std::move(file)) {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = give_up_if_pixels_are_lost;
        attempt([](jpeg_decompress_struct& state) { jpeg_create_decompress(&state); });
    }
    ~Decompressor() { jpeg_destroy_decompress(&state_); }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    Decompressor(Decompressor&&) = delete;
    Decompressor& operator=(Decompressor&&) = delete;

    template <class Step> void attempt(const Step& step) {
        if (setjmp(escape_) != 0) {
            fail(); // NOLINT(cert-err52-cpp)
        }
        step(state_);
    }

    const jpeg_decompress_struct& state() const { return state_; }

private:
    [[noreturn]] static void give_up(j_common_ptr state) {
        std::longjmp(static_cast<Decompressor*>(state->client_data)->escape_,
                     1); // NOLINT(cert-err52-cpp)
    }

    // For these libjpeg only warns, and makes up the missing pixels.
    static void give_up_if_pixels_are_lost(j_common_ptr state, int level) {
        const int code = state->err->msg_code;
        if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                          code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
            give_up(state);
        }
    }

    [[noreturn]] void fail() {
        if (errors_.msg_code == JWRN_JPEG_EOF) {
            io::detail::fail(file_, "is a truncated JPEG file");
        }
        std::array<char, JMSG_LENGTH_MAX> cause{};
        errors_.format_message(static_cast<j_common_ptr>(static_cast<void*>(&state_)),
                               cause.data());
        io::detail::fail(file_,
                         std::string("is a damaged or unsupported JPEG file: ") + cause.data());
    }

    std::filesystem::path file_;
    jpeg_decompress_struct state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
};

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream open_stream(const std::filesystem::path& file) {
#ifdef _WIN32
    Stream stream(_wfopen(file.c_str(), L"rb"), std::fclose);
#else
    Stream stream(std::fopen(file.c_str(), "rb"), std::fclose);
#endif
    if (!stream) {
        io::detail::fail(file, "cannot be read");
    }
    return stream;
}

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
#ifdef JCS_EXTENSIONS
    return channels == 3 ? JCS_EXT_BGR : JCS_CMYK;
#else
    return channels == 3 ? JCS_RGB : JCS_CMYK;
#endif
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
    Decompressor jpeg(file);
    jpeg.attempt([&](jpeg_decompress_struct& state) {
        jpeg_stdio_src(&state, stream.get());
        jpeg_save_markers(&state, kExifMarker, kLongestMarker);
        jpeg_read_header(&state, TRUE);
    });
    const jpeg_decompress_struct& header = jpeg.state();
    io::detail::check_picture_size(file, header.image_width, header.image_height);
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
    if (header.out_color_space == JCS_RGB) {
        pixels = from_rgb_order(pixels);
    }
    if (header.out_color_space == JCS_CMYK) {
        pixels = cmyk_to_bgr(pixels, header.saw_Adobe_marker != 0);
    }
    return {pixels, orientation_of(header)};
}

} // namespace ocellus::cli
