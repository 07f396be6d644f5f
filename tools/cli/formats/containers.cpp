// The little that is read of BMP, WebP and EXIF beside the pixels.
#include <array>
#include <cstdint>
#include <cstdlib>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

namespace ocellus::cli {
namespace {

enum class ByteOrder { Big, Little };

// Reads as zeros past the end, so that a damaged block needs no check at every step.
std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, std::size_t length,
                        ByteOrder order) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < length && offset + length <= bytes.size(); ++i) {
        const std::size_t place = order == ByteOrder::Big ? i : length - 1 - i;
        value = value * 256 + static_cast<unsigned char>(bytes[offset + place]);
    }
    return value;
}

} // namespace

Stream open_stream(const std::filesystem::path& file) {
#ifdef _WIN32
    Stream stream(_wfopen(file.c_str(), L"rb"), std::fclose);
#else
    Stream stream(std::fopen(file.c_str(), "rb"), std::fclose);
#endif
    if (!stream) {
        fail(file, "cannot be read");
    }
    return stream;
}

int exif_orientation(std::string_view exif) {
    constexpr std::string_view kPrefix("Exif\0\0", 6);
    constexpr std::uint64_t kOrientationTag = 0x112;
    constexpr std::uint64_t kEntryBytes = 12;
    constexpr std::uint64_t kValueOffset = 8;
    constexpr std::uint64_t kLastOrientation = 8;
    if (exif.substr(0, kPrefix.size()) == kPrefix) {
        exif.remove_prefix(kPrefix.size());
    }
    const ByteOrder order = exif.substr(0, 2) == "II" ? ByteOrder::Little : ByteOrder::Big;
    const std::uint64_t directory = number_at(exif, 4, 4, order);
    const std::uint64_t entries = number_at(exif, directory, 2, order);
    for (std::uint64_t i = 0; i < entries; ++i) {
        const std::uint64_t entry = directory + 2 + i * kEntryBytes;
        if (number_at(exif, entry, 2, order) == kOrientationTag) {
            const std::uint64_t value = number_at(exif, entry + kValueOffset, 2, order);
            return value >= kUpright && value <= kLastOrientation ? static_cast<int>(value)
                                                                  : kUpright;
        }
    }
    return kUpright;
}

cv::Mat turn_upright(const cv::Mat& pixels, int orientation) {
    // Orientations 5 to 8 are 1 to 4 after a transposition. These are cv::flip's codes for 2 to 4.
    constexpr std::array<int, 3> kFlips{1, -1, 0};
    cv::Mat upright = orientation > 4 ? cv::Mat(pixels.t()) : pixels;
    const int flip = (orientation - 1) % 4;
    if (flip > 0) {
        cv::flip(upright, upright, kFlips.at(static_cast<std::size_t>(flip - 1)));
    }
    return upright;
}

void check_bmp_size(const std::filesystem::path& file, std::string_view start) {
    constexpr std::uint64_t kHeaderOffset = 14;
    constexpr std::uint64_t kOldestHeaderBytes = 12; // it has sides of two bytes
    const bool oldest = number_at(start, kHeaderOffset, 4, ByteOrder::Little) == kOldestHeaderBytes;
    const std::size_t bytes = oldest ? 2 : 4;
    // A negative height says that the top row comes first.
    const auto side = [&](std::uint64_t offset) {
        const auto stored =
            static_cast<std::int32_t>(number_at(start, offset, bytes, ByteOrder::Little));
        return static_cast<std::uint64_t>(std::abs(std::int64_t{stored}));
    };
    check_picture_size(file, side(kHeaderOffset + 4), side(kHeaderOffset + 4 + bytes));
}

int inspect_webp(const std::filesystem::path& file, std::string_view bytes) {
    constexpr std::uint64_t kChunkHeaderBytes = 8;
    constexpr std::uint64_t kFirstChunk = 12;
    if (kChunkHeaderBytes + number_at(bytes, 4, 4, ByteOrder::Little) > bytes.size()) {
        fail(file, "is a truncated WebP file");
    }
    for (std::uint64_t chunk = kFirstChunk; chunk + kChunkHeaderBytes <= bytes.size();) {
        const std::uint64_t length = number_at(bytes, chunk + 4, 4, ByteOrder::Little);
        if (bytes.substr(chunk, 4) == "EXIF") {
            return exif_orientation(bytes.substr(chunk + kChunkHeaderBytes, length));
        }
        chunk += kChunkHeaderBytes + length + length % 2;
    }
    return kUpright;
}

cv::Mat from_rgb_order(const cv::Mat& pixels) {
    if (pixels.channels() == 1) {
        return pixels;
    }
    constexpr std::array<int, 8> kFromGreyAlpha{0, 0, 0, 1, 0, 2, 1, 3};
    constexpr std::array<int, 8> kFromRgba{2, 0, 1, 1, 0, 2, 3, 3};
    const int channels = pixels.channels() == 3 ? 3 : 4;
    cv::Mat ordered(pixels.size(), CV_MAKETYPE(pixels.depth(), channels));
    cv::mixChannels(&pixels, 1, &ordered, 1,
                    pixels.channels() == 2 ? kFromGreyAlpha.data() : kFromRgba.data(),
                    static_cast<std::size_t>(channels));
    return ordered;
}

} // namespace ocellus::cli
