#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/pictures.hpp"
#include <ocellus/io/array.hpp>

namespace ocellus::cli {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

constexpr const char* kDamaged = "is a truncated or damaged TIFF file";

Tiff open_tiff(const std::filesystem::path& file) {
    static std::once_flag silenced;
    std::call_once(silenced, [] {
        TIFFSetWarningHandler(nullptr);
        TIFFSetErrorHandler(nullptr);
    });
#ifdef _WIN32
    return {TIFFOpenW(file.c_str(), "rm"), TIFFClose};
#else
    return {TIFFOpen(file.c_str(), "rm"), TIFFClose};
#endif
}

template <class T> std::optional<T> tag(const Tiff& tiff, std::uint32_t name) {
    T value{};
    return TIFFGetField(tiff.get(), name, &value) == 1 ? std::optional(value) : std::nullopt;
}

// The OpenCV depth of samples that can be copied as they are.
std::optional<int> sample_depth(const Tiff& tiff) {
    struct Sample {
        int format, bits, depth;
    };
    constexpr std::array<Sample, 8> kSamples{{{SAMPLEFORMAT_UINT, 8, CV_8U},
                                              {SAMPLEFORMAT_UINT, 16, CV_16U},
                                              {SAMPLEFORMAT_UINT, 32, CV_32S},
                                              {SAMPLEFORMAT_INT, 16, CV_16S},
                                              {SAMPLEFORMAT_INT, 32, CV_32S},
                                              {SAMPLEFORMAT_IEEEFP, 16, CV_16F},
                                              {SAMPLEFORMAT_IEEEFP, 32, CV_32F},
                                              {SAMPLEFORMAT_IEEEFP, 64, CV_64F}}};
    const int format = tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT);
    const int bits = tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE).value_or(1);
    for (const Sample& sample : kSamples) {
        if (sample.format == format && sample.bits == bits) {
            return sample.depth;
        }
    }
    return std::nullopt;
}

// One plane, or all of them if they are interleaved. A strip is a tile as wide as the picture.
cv::Mat read_plane(const std::filesystem::path& file, const Tiff& tiff, cv::Size size, int type,
                   std::uint16_t plane) {
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const auto height = static_cast<std::uint32_t>(size.height);
    const std::uint32_t tile_width =
        tag<std::uint32_t>(tiff, tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH).value_or(0);
    const std::uint32_t tile_height =
        tiled ? tag<std::uint32_t>(tiff, TIFFTAG_TILELENGTH).value_or(0)
              : std::min(tag<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP).value_or(height), height);
    if (tile_width == 0 || tile_height == 0) {
        fail(file, kDamaged);
    }
    check_picture_size(file, tile_width, tile_height);

    cv::Mat pixels(size, type);
    cv::Mat tile(static_cast<int>(tile_height), static_cast<int>(tile_width), type);
    const auto capacity = static_cast<tmsize_t>(tile.total() * tile.elemSize());
    for (int y = 0; y < size.height; y += tile.rows) {
        for (int x = 0; x < size.width; x += tile.cols) {
            const auto column = static_cast<std::uint32_t>(x);
            const auto row = static_cast<std::uint32_t>(y);
            TIFF* handle = tiff.get();
            const tmsize_t got =
                tiled ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, column, row, 0, plane),
                                            tile.data, capacity)
                      : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, row, plane),
                                             tile.data, capacity);
            const cv::Rect box = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
            if (got < box.height * static_cast<tmsize_t>(tile.step[0])) {
                fail(file, kDamaged);
            }
            tile(cv::Rect({}, box.size())).copyTo(pixels(box));
        }
    }
    if (pixels.depth() == CV_16F) {
        pixels.convertTo(pixels, CV_32F); // which is all that OpenCV can do with half floats
    }
    return pixels;
}

cv::Mat read_samples(const std::filesystem::path& file, const Tiff& tiff, cv::Size size, int depth,
                     std::uint16_t samples) {
    if (tag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE) {
        return read_plane(file, tiff, size, CV_MAKETYPE(depth, samples), 0);
    }
    std::vector<cv::Mat> planes;
    for (std::uint16_t plane = 0; plane < samples; ++plane) {
        planes.push_back(read_plane(file, tiff, size, depth, plane));
    }
    cv::Mat pixels;
    cv::merge(planes, pixels);
    return pixels;
}

// Palettes, CMYK, YCbCr and bit maps: libtiff turns them into 8-bit colour.
cv::Mat read_converted(const std::filesystem::path& file, const Tiff& tiff, cv::Size size,
                       int orientation, bool grey) {
    constexpr std::size_t kCauseBytes = 1024;
    std::array<char, kCauseBytes> cause{};
    if (TIFFRGBAImageOK(tiff.get(), cause.data()) == 0) {
        fail(file, std::string("is a kind of TIFF that cannot be read: ") + cause.data());
    }
    cv::Mat packed(size, CV_8UC4);
    // Asking for the file's own orientation leaves the rows as they are stored.
    if (TIFFReadRGBAImageOriented(tiff.get(), static_cast<std::uint32_t>(size.width),
                                  static_cast<std::uint32_t>(size.height),
                                  packed.ptr<std::uint32_t>(), orientation, 1) == 0) {
        fail(file, kDamaged);
    }
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    TIFFSwabArrayOfLong(packed.ptr<std::uint32_t>(), static_cast<tmsize_t>(packed.total()));
#endif
    constexpr std::array<int, 6> kRgbToBgr{2, 0, 1, 1, 0, 2};
    cv::Mat pixels(size, grey ? CV_8UC1 : CV_8UC3);
    cv::mixChannels(&packed, 1, &pixels, 1, kRgbToBgr.data(), grey ? 1 : 3);
    return pixels;
}

bool alpha_is_premultiplied(const Tiff& tiff) {
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    return TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count > 0 &&
           kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

void divide_by_alpha(cv::Mat& pixels) {
    std::array<cv::Mat, 4> planes;
    cv::split(pixels, planes.data());
    for (std::size_t channel = 0; channel < 3; ++channel) {
        cv::divide(planes.at(channel), planes[3], planes.at(channel), white_of(pixels));
        planes.at(channel).setTo(0, planes[3] == 0);
    }
    cv::merge(planes.data(), planes.size(), pixels);
}

} // namespace

Decoded decode_tiff(const std::filesystem::path& file) {
    const Tiff tiff = open_tiff(file);
    if (!tiff) {
        fail(file, kDamaged);
    }
    const std::uint32_t width = tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH).value_or(0);
    const std::uint32_t height = tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH).value_or(0);
    if (width == 0 || height == 0) {
        fail(file, kDamaged);
    }
    check_picture_size(file, width, height);
    const cv::Size size(static_cast<int>(width), static_cast<int>(height));

    const int orientation = tag<std::uint16_t>(tiff, TIFFTAG_ORIENTATION).value_or(kUpright);
    const int colors =
        tag<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC).value_or(PHOTOMETRIC_MINISBLACK);
    const std::uint16_t samples = tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL).value_or(1);
    const std::optional<int> depth = sample_depth(tiff);
    if (!depth || (colors != PHOTOMETRIC_MINISBLACK && colors != PHOTOMETRIC_RGB)) {
        const bool grey = colors == PHOTOMETRIC_MINISBLACK || colors == PHOTOMETRIC_MINISWHITE;
        return {read_converted(file, tiff, size, orientation, grey), orientation};
    }
    if (samples == 0 || samples > 4) {
        fail(file, "has " + std::to_string(samples) + " channels; a picture has 1 to 4");
    }
    cv::Mat pixels = from_rgb_order(read_samples(file, tiff, size, *depth, samples));
    if (pixels.channels() == 4 && alpha_is_premultiplied(tiff)) {
        divide_by_alpha(pixels);
    }
    return {pixels, orientation};
}

std::optional<Placement> read_placement(const std::filesystem::path& file) {
    const Tiff tiff = open_tiff(file);
    if (!tiff) {
        return std::nullopt;
    }
    const auto x = tag<float>(tiff, TIFFTAG_XPOSITION);
    const auto y = tag<float>(tiff, TIFFTAG_YPOSITION);
    if (!x && !y) {
        return std::nullopt;
    }

    const auto checked = [&](double pixels) {
        if (!(std::abs(pixels) <= io::kMaxPicturePixels)) {
            fail(file, "has an absurd position or canvas");
        }
        return cvRound(pixels);
    };
    // A position is stored in the unit of the resolution, usually inches.
    const auto in_pixels = [&](std::optional<float> position, std::uint32_t resolution) {
        return checked(double{position.value_or(0)} *
                       double{tag<float>(tiff, resolution).value_or(1)});
    };
    Placement placement{{in_pixels(x, TIFFTAG_XRESOLUTION), in_pixels(y, TIFFTAG_YRESOLUTION)}, {}};
    const auto width = tag<std::uint32_t>(tiff, TIFFTAG_PIXAR_IMAGEFULLWIDTH);
    const auto height = tag<std::uint32_t>(tiff, TIFFTAG_PIXAR_IMAGEFULLLENGTH);
    if (width && height) {
        placement.canvas = cv::Size(checked(*width), checked(*height));
    }
    return placement;
}

} // namespace ocellus::cli
