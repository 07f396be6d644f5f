// WebP, HEIC and the rarer formats, whose pixels the module of codecs decodes.
#include <climits>
#include <cstdint>
#include <string>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

Decoded decode_heif(const fs::path& file, std::string_view bytes) {
    const codecs::Functions& codecs = codecs_for(file);
    try {
        const codecs::HeifPicture picture = codecs.decode_heif(bytes, [&](cv::Size size) {
            check_picture_size(file, static_cast<std::uint64_t>(size.width),
                               static_cast<std::uint64_t>(size.height));
        });
        return {from_rgb_order(picture.pixels), kUpright, (1 << picture.bits) - 1.0};
    } catch (const FileError&) {
        throw;
    } catch (const std::runtime_error& error) {
        fail(file, std::string("is a damaged or unsupported HEIC or AVIF file: ") + error.what());
    }
}

} // namespace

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
                   "(JPEG, PNG, TIFF, WebP, BMP, HEIC, AVIF, PGM, PPM, PAM, PFM, .npy)");
    }
    return pixels.channels() == 2 ? from_rgb_order(pixels) : pixels;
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
    if (is_bmp) {
        return decode_bmp(file, bytes);
    }
    if (start.find("ftyp") == 4) {
        return decode_heif(file, bytes);
    }
    const int orientation = is_webp ? inspect_webp(file, bytes) : kUpright;
    return {decode_with_opencv(file, bytes), orientation};
}

} // namespace ocellus::cli
