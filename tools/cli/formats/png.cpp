#include <new>
#include <string>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/formats/png_codec.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

void check_size(const fs::path& file, cv::Size size) {
    constexpr int kMaxSide = 1000000; // libpng's default, and so that of most other programs
    check_picture_size(file, static_cast<std::uint64_t>(size.width),
                       static_cast<std::uint64_t>(size.height));
    if (size.width > kMaxSide || size.height > kMaxSide) {
        fail(file, "has a side past the limit of " + std::to_string(kMaxSide) + " for PNG files");
    }
}

void use_matrix_order(png_structp png) {
    png_set_bgr(png);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    png_set_swap(png);
#endif
}

// As grey, BGR or BGRA of 8 or 16 bits. Returns the count of interlacing passes.
int choose_layout(png_structp png, png_infop info) {
    const bool has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 ||
                           png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    png_set_expand(png);
    if (has_alpha) {
        png_set_gray_to_rgb(png);
    }
    use_matrix_order(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return passes;
}

int orientation_of(png_structp png, png_infop info) {
    png_uint_32 length = 0;
    png_bytep exif = nullptr;
    return png_get_eXIf_1(png, info, &length, &exif) != 0
               ? exif_orientation({reinterpret_cast<const char*>(exif), length})
               : kUpright;
}

std::optional<cv::Scalar> first_color_of(png_structp png, png_infop info) {
    png_colorp palette = nullptr;
    int count = 0;
    if (png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE ||
        png_get_PLTE(png, info, &palette, &count) == 0 || count == 0) {
        return std::nullopt;
    }
    return cv::Scalar(palette->blue, palette->green, palette->red);
}

void append(png_structp png, png_bytep data, std::size_t length) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))
            ->append(reinterpret_cast<char*>(data), length);
        return;
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): no jump may leave a handler.
    }
    png_error(png, "not enough memory");
}

int color_type_of(const cv::Mat& picture) {
    if (picture.channels() == 1) {
        return PNG_COLOR_TYPE_GRAY;
    }
    return picture.channels() == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
}

} // namespace

Decoded decode_png(const fs::path& file) {
    const Stream stream = open_stream(file);
    PngCodec codec(PngCodec::Direction::Read);
    const auto attempt = [&](const auto& step) {
        if (!codec.attempt(step)) {
            fail(file, std::feof(stream.get()) != 0 ? "is a truncated PNG file"
                                                    : "is a damaged PNG file: " + codec.cause());
        }
    };
    cv::Size size;
    attempt([&](png_structp png, png_infop info) {
        png_init_io(png, stream.get());
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png, info);
        size.width = static_cast<int>(png_get_image_width(png, info));
        size.height = static_cast<int>(png_get_image_height(png, info));
    });
    check_size(file, size);

    Decoded picture;
    attempt([&](png_structp png, png_infop info) {
        picture.first_color = first_color_of(png, info);
        const int passes = choose_layout(png, info);
        const int depth = png_get_bit_depth(png, info) == 16 ? CV_16U : CV_8U;
        picture.pixels.create(size, CV_MAKETYPE(depth, png_get_channels(png, info)));
        for (int row = 0; row < passes * size.height; ++row) {
            png_read_row(png, picture.pixels.ptr(row % size.height), nullptr);
        }
        png_read_end(png, info);
        picture.orientation = orientation_of(png, info);
    });
    return picture;
}

std::string encode_png(const fs::path& file, const cv::Mat& picture) {
    CV_Assert((picture.depth() == CV_8U || picture.depth() == CV_16U) && picture.channels() != 2);
    check_size(file, picture.size());
    std::string bytes;
    PngCodec codec(PngCodec::Direction::Write);
    const bool written = codec.attempt([&](png_structp png, png_infop info) {
        png_set_write_fn(png, &bytes, append, [](png_structp /*flushed*/) {});
        describe_for_png(png, info, picture, color_type_of(picture));
        png_write_info(png, info);
        use_matrix_order(png);
        for (int y = 0; y < picture.rows; ++y) {
            png_write_row(png, picture.ptr(y));
        }
        png_write_end(png, info);
    });
    if (!written) {
        fail(file, "cannot be written: " + codec.cause());
    }
    return bytes;
}

} // namespace ocellus::cli
