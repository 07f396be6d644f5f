#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <type_traits>

// jpeglib.h needs FILE declared first.
#include <jpeglib.h>

#include <jerror.h>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

namespace ocellus::cli {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr unsigned kLongestMarker = 0xFFFF;

// libjpeg reports a failure by a callback that must not return, so each step that calls it runs
// under attempt(), and holds nothing that needs a destructor.
template <class State> class Codec {
public:
    explicit Codec(std::filesystem::path file) : file_(std::move(file)) {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = give_up_if_pixels_are_lost;
        attempt([](State& state) {
            if constexpr (kReads) {
                jpeg_create_decompress(&state);
            } else {
                jpeg_create_compress(&state);
            }
        });
    }
    ~Codec() { jpeg_destroy(common()); }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    Codec(Codec&&) = delete;
    Codec& operator=(Codec&&) = delete;

    template <class Step> void attempt(const Step& step) {
        if (setjmp(escape_) != 0) { // NOLINT(cert-err52-cpp)
            fail();
        }
        step(state_);
    }

    const State& state() const { return state_; }

private:
    static constexpr bool kReads = std::is_same_v<State, jpeg_decompress_struct>;

    j_common_ptr common() { return static_cast<j_common_ptr>(static_cast<void*>(&state_)); }

    [[noreturn]] static void give_up(j_common_ptr state) {
        // NOLINTNEXTLINE(cert-err52-cpp)
        std::longjmp(static_cast<Codec*>(state->client_data)->escape_, 1);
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
            cli::fail(file_, "is a truncated JPEG file");
        }
        std::array<char, JMSG_LENGTH_MAX> cause{};
        errors_.format_message(common(), cause.data());
        const std::string what =
            kReads ? "is a damaged or unsupported JPEG file: " : "cannot be written: ";
        cli::fail(file_, what + cause.data());
    }

    std::filesystem::path file_;
    State state_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
};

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

// Owns the buffer that libjpeg grows.
class MemoryDestination {
public:
    explicit MemoryDestination(jpeg_compress_struct& state) : state_(&state) {
        jpeg_mem_dest(state_, &buffer_, &size_);
    }
    ~MemoryDestination() {
        state_->dest->term_destination(state_); // after a failure too, this tells where it now is
        std::free(buffer_);                     // NOLINT(cppcoreguidelines-no-malloc)
    }
    MemoryDestination(const MemoryDestination&) = delete;
    MemoryDestination& operator=(const MemoryDestination&) = delete;

    std::string bytes() const { return {reinterpret_cast<const char*>(buffer_), size_}; }

private:
    jpeg_compress_struct* state_;
    unsigned char* buffer_ = nullptr;
    unsigned long size_ = 0;
};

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
    Codec<jpeg_decompress_struct> jpeg(file);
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
    Codec<jpeg_compress_struct> jpeg(file);
    std::optional<MemoryDestination> destination;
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
    return destination->bytes();
}

} // namespace ocellus::cli
