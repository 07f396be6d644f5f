#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>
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
#ifdef JCS_EXTENSIONS
    return channels == 3 ? JCS_EXT_BGR : JCS_CMYK;
#else
    return channels == 3 ? JCS_RGB : JCS_CMYK;
#endif
}

// A destination for libjpeg that grows a string.
struct StringDestination : jpeg_destination_mgr {
    explicit StringDestination(std::size_t first_bytes)
        : jpeg_destination_mgr{}, bytes(first_bytes, '\0') {
        init_destination = [](j_compress_ptr state) { of(state).offer_from(0); };
        empty_output_buffer = [](j_compress_ptr state) -> boolean {
            if (!of(state).grow()) {
                ERREXIT1(state, JERR_OUT_OF_MEMORY, 0);
            }
            return TRUE;
        };
        term_destination = [](j_compress_ptr state) {
            of(state).bytes.resize(of(state).bytes.size() - state->dest->free_in_buffer);
        };
    }

    static StringDestination& of(j_compress_ptr state) {
        return *static_cast<StringDestination*>(state->dest);
    }

    void offer_from(std::size_t used) {
        next_output_byte = reinterpret_cast<JOCTET*>(bytes.data()) + used;
        free_in_buffer = bytes.size() - used;
    }

    bool grow() {
        const std::size_t used = bytes.size();
        try {
            bytes.resize(2 * used);
        } catch (const std::bad_alloc&) {
            return false;
        }
        offer_from(used);
        return true;
    }

    std::string bytes;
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
    if (header.out_color_space == JCS_RGB) {
        pixels = from_rgb_order(pixels);
    }
    if (header.out_color_space == JCS_CMYK) {
        pixels = cmyk_to_bgr(pixels, header.saw_Adobe_marker != 0);
    }
    return {pixels, orientation_of(header)};
}

std::string encode_jpeg(const std::filesystem::path& file, const cv::Mat& picture) {
    CV_Assert(picture.type() == CV_8UC1 || picture.type() == CV_8UC3);
    constexpr int kQuality = 95; // previews have lines one pixel wide
    constexpr std::size_t kFirstBytes = 65536;
    const J_COLOR_SPACE space = space_for(picture.channels());
    cv::Mat pixels = space == JCS_RGB ? from_rgb_order(picture) : picture;
    StringDestination destination(kFirstBytes);
    Codec<jpeg_compress_struct> jpeg(file);
    jpeg.attempt([&](jpeg_compress_struct& state) {
        state.dest = &destination;
        state.image_width = static_cast<JDIMENSION>(pixels.cols);
        state.image_height = static_cast<JDIMENSION>(pixels.rows);
        state.input_components = pixels.channels();
        state.in_color_space = space;
        jpeg_set_defaults(&state);
        jpeg_set_quality(&state, kQuality, TRUE);
        jpeg_start_compress(&state, TRUE);
        for (int y = 0; y < pixels.rows; ++y) {
            JSAMPROW row = pixels.ptr(y);
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
    return std::move(destination.bytes);
}

} // namespace ocellus::cli
