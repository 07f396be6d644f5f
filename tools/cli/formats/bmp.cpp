// BMP files. OpenCV decodes their palettes and run lengths, but misreads OS/2's header and refuses
// or dims pixels of 16 bits. So that header is rewritten for it, and bit fields are decoded here.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include <opencv2/imgproc.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kPixelsOffsetAt = 10;
constexpr std::uint64_t kHeaderAt = 14;
constexpr std::uint64_t kOs2HeaderBytes = 12;
constexpr std::uint64_t kWindowsHeaderBytes = 40;
constexpr std::uint64_t kMasksAt = kHeaderAt + kWindowsHeaderBytes;
constexpr std::uint64_t kPlain = 0;
constexpr std::uint64_t kBitFields = 3;

struct Header {
    explicit Header(std::string_view file)
        : bytes(little_endian_at(file, kHeaderAt, 4)),
          pixels_offset(little_endian_at(file, kPixelsOffsetAt, 4)) {
        const std::size_t side_bytes = is_os2() ? 2 : 4;
        const auto side = [&](std::uint64_t at) {
            return std::int64_t{static_cast<std::int32_t>(little_endian_at(file, at, side_bytes))};
        };
        const std::uint64_t width_at = kHeaderAt + 4;
        width = static_cast<std::uint64_t>(std::abs(side(width_at)));
        height = static_cast<std::uint64_t>(std::abs(side(width_at + side_bytes)));
        is_top_down = side(width_at + side_bytes) < 0;
        bits = little_endian_at(file, width_at + 2 * side_bytes + 2, 2);
        compression = is_os2() ? kPlain : little_endian_at(file, width_at + 12, 4);
    }

    bool is_os2() const { return bytes == kOs2HeaderBytes; }
    bool has_palette() const { return bits <= 8; }

    std::uint64_t bytes;
    std::uint64_t pixels_offset;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    bool is_top_down = false;
    std::uint64_t bits = 0;
    std::uint64_t compression = kPlain;
};

/// OS/2 has sides of two bytes, and three bytes for a colour of the palette.
std::string with_windows_header(std::string_view file, const Header& header) {
    const std::uint64_t colors = header.has_palette() ? std::uint64_t{1} << header.bits : 0;
    std::string bytes = "BM";
    const auto append = [&](std::uint64_t word) {
        for (int shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(word >> shift);
        }
    };
    constexpr std::uint64_t kUnused = 0;
    for (const std::uint64_t word : {kUnused, kUnused, kMasksAt + 4 * colors, kWindowsHeaderBytes,
                                     header.width, header.height, 1 | header.bits << 16}) {
        append(word);
    }
    bytes.resize(kMasksAt);
    for (std::uint64_t color = 0; color < colors; ++color) {
        append(little_endian_at(file, kHeaderAt + kOs2HeaderBytes + 3 * color, 3));
    }
    return bytes.append(file.substr(std::min<std::uint64_t>(header.pixels_offset, file.size())));
}

/// Those of blue, green, red and alpha.
std::array<std::uint64_t, 4> masks_of(std::string_view file, const Header& header) {
    if (header.compression == kPlain) {
        return {0x1F, 0x1F << 5, 0x1F << 10, 0};
    }
    const auto mask = [&](std::uint64_t i) { return little_endian_at(file, kMasksAt + 4 * i, 4); };
    return {mask(2), mask(1), mask(0), header.bytes >= kWindowsHeaderBytes + 16 ? mask(3) : 0};
}

cv::Mat decode_bit_fields(const fs::path& path, std::string_view file, const Header& header) {
    const std::size_t pixel_bytes = header.bits / 8;
    const std::uint64_t row_bytes = (header.width * pixel_bytes + 3) / 4 * 4;
    if (header.width == 0 || header.height == 0 ||
        header.pixels_offset + row_bytes * (header.height - 1) + header.width * pixel_bytes >
            file.size()) {
        fail(path, "is a truncated or damaged BMP file");
    }
    const std::array<std::uint64_t, 4> masks = masks_of(file, header);
    std::array<double, 4> gains{};
    std::transform(masks.begin(), masks.end(), gains.begin(), [](std::uint64_t mask) {
        return mask != 0 ? 255 / static_cast<double>(mask) : 0;
    });
    const std::size_t channels = masks[3] != 0 ? 4 : 3;
    cv::Mat pixels(static_cast<int>(header.height), static_cast<int>(header.width),
                   CV_8UC(static_cast<int>(channels)));
    for (int y = 0; y < pixels.rows; ++y) {
        const std::uint64_t row = header.pixels_offset + row_bytes * static_cast<std::uint64_t>(y);
        std::uint8_t* to = pixels.ptr(header.is_top_down ? y : pixels.rows - 1 - y);
        for (std::uint64_t x = 0; x < header.width; ++x) {
            const std::uint64_t word = little_endian_at(file, row + x * pixel_bytes, pixel_bytes);
            for (std::size_t c = 0; c < channels; ++c) {
                *to++ = cv::saturate_cast<std::uint8_t>(static_cast<double>(word & masks[c]) *
                                                        gains[c]);
            }
        }
    }
    return pixels;
}

cv::Mat decode_pixels(const fs::path& path, std::string_view file, const Header& header) {
    if (header.is_os2()) {
        return decode_with_opencv(path, with_windows_header(file, header));
    }
    const bool has_fields = header.compression == kBitFields
                                ? header.bits == 16 || header.bits == 32
                                : header.bits == 16 && header.compression == kPlain;
    return has_fields ? decode_bit_fields(path, file, header) : decode_with_opencv(path, file);
}

} // namespace

void check_bmp_size(const fs::path& file, std::string_view start) {
    const Header header(start);
    check_picture_size(file, header.width, header.height);
}

Decoded decode_bmp(const fs::path& file, std::string_view bytes) {
    const Header header(bytes);
    Decoded picture{decode_pixels(file, bytes, header)};
    // Many programs leave the fourth byte of a 32-bit BMP at zero, and viewers then ignore it.
    if (picture.pixels.channels() == 4 && cv::sum(picture.pixels)[3] == 0) {
        cv::cvtColor(picture.pixels, picture.pixels, cv::COLOR_BGRA2BGR);
    }
    if (header.has_palette()) {
        const auto level = [&](std::uint64_t channel) {
            return static_cast<double>(
                little_endian_at(bytes, kHeaderAt + header.bytes + channel, 1));
        };
        picture.first_color = cv::Scalar(level(0), level(1), level(2));
    }
    return picture;
}

} // namespace ocellus::cli
