// WebP, BMP and the rarer formats, whose pixels OpenCV decodes.
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <string>

#include <opencv2/imgproc.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

// Reads as zero past the end, so that a damaged header needs no check at every step.
std::uint64_t little_endian_at(std::string_view bytes, std::uint64_t offset, std::size_t length) {
    std::uint64_t value = 0;
    for (std::size_t i = length; i > 0 && offset + length <= bytes.size(); --i) {
        value = value << 8 | static_cast<std::uint8_t>(bytes[offset + i - 1]);
    }
    return value;
}

cv::Mat decode_with_opencv(const fs::path& file, std::string_view bytes) {
    cv::Mat pixels;
    try {
        pixels = codecs_for(file).decode_picture(bytes);
    } catch (const cv::Exception& error) {
        if (error.code == cv::Error::StsNoMem) {
            throw;
        }
        const bool too_large = error.err.find("CV_IO_MAX_IMAGE") != std::string::npos;
        fail(file, too_large
                       ? "is past the limit of " + std::to_string(io::kMaxPicturePixels) + " pixels"
                       : "cannot be decoded: " + error.err);
    }
    if (pixels.empty()) {
        fail(file, "is damaged, or is not a picture in a known format "
                   "(JPEG, PNG, TIFF, WebP, BMP, PGM, PPM, PFM, .npy)");
    }
    return pixels.channels() == 2 ? from_rgb_order(pixels) : pixels;
}

} // namespace

void check_bmp_size(const fs::path& file, std::string_view start) {
    constexpr std::uint64_t kHeaderOffset = 14;
    constexpr std::uint64_t kOldestHeaderBytes = 12; // it has sides of two bytes
    const bool oldest = little_endian_at(start, kHeaderOffset, 4) == kOldestHeaderBytes;
    const std::size_t bytes = oldest ? 2 : 4;
    // A negative height says that the top row comes first.
    const auto side = [&](std::uint64_t offset) {
        const auto stored = static_cast<std::int32_t>(little_endian_at(start, offset, bytes));
        return static_cast<std::uint64_t>(std::abs(std::int64_t{stored}));
    };
    check_picture_size(file, side(kHeaderOffset + 4), side(kHeaderOffset + 4 + bytes));
}

int inspect_webp(const fs::path& file, std::string_view bytes) {
    constexpr std::uint64_t kChunkHeaderBytes = 8;
    constexpr std::uint64_t kFirstChunk = 12;
    if (kChunkHeaderBytes + little_endian_at(bytes, 4, 4) > bytes.size()) {
        fail(file, "is a truncated WebP file");
    }
    for (std::uint64_t chunk = kFirstChunk; chunk + kChunkHeaderBytes <= bytes.size();) {
        const std::uint64_t length = little_endian_at(bytes, chunk + 4, 4);
        if (bytes.substr(chunk, 4) == "EXIF") {
            return exif_orientation(bytes.substr(chunk + kChunkHeaderBytes, length));
        }
        chunk += kChunkHeaderBytes + length + length % 2;
    }
    return kUpright;
}

Decoded decode_other(const fs::path& file) {
    const std::string start = first_bytes(file, kBmpSizeBytes);
    const bool is_bmp = start.rfind("BM", 0) == 0;
    const bool is_webp = start.rfind("RIFF", 0) == 0 && start.find("WEBP") != std::string::npos;
    if (is_bmp) {
        check_bmp_size(file, start);
    }
    const std::string bytes = io::read_file(file, INT_MAX);
    const int orientation = is_webp ? inspect_webp(file, bytes) : kUpright;
    cv::Mat pixels = decode_with_opencv(file, bytes);
    // Many programs leave the fourth byte of a 32-bit BMP at zero, and viewers then ignore it.
    if (is_bmp && pixels.channels() == 4 && cv::sum(pixels)[3] == 0) {
        cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
    }
    return {pixels, orientation};
}

} // namespace ocellus::cli
