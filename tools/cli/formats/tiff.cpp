#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include <opencv2/core.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/formats/tiff_file.hpp"
#include "cli/pictures.hpp"
#include <ocellus/io/array.hpp>

namespace ocellus::cli {
namespace {

/// Samples that can be read without libtiff's conversion to 8-bit colour.
struct Samples {
    io::Element element;
    int bits; ///< Fewer than the element's for half floats, and for integers that are packed.

    bool is_packed() const { return element == io::Element::UInt16 && bits < 16; }
    int stored_depth() const {
        return element == io::Element::Float32 && bits == 16 ? CV_16F : depth_for(element);
    }
};

std::optional<Samples> samples_of(const TiffFile& tiff) {
    using io::Element;
    struct Kind {
        int format, least_bits, most_bits;
        Element element;
    };
    constexpr std::array<Kind, 11> kKinds{{{SAMPLEFORMAT_UINT, 8, 8, Element::UInt8},
                                           {SAMPLEFORMAT_UINT, 9, 16, Element::UInt16},
                                           {SAMPLEFORMAT_UINT, 32, 32, Element::UInt32},
                                           {SAMPLEFORMAT_UINT, 64, 64, Element::UInt64},
                                           {SAMPLEFORMAT_INT, 8, 8, Element::Int8},
                                           {SAMPLEFORMAT_INT, 16, 16, Element::Int16},
                                           {SAMPLEFORMAT_INT, 32, 32, Element::Int32},
                                           {SAMPLEFORMAT_INT, 64, 64, Element::Int64},
                                           {SAMPLEFORMAT_IEEEFP, 16, 16, Element::Float32},
                                           {SAMPLEFORMAT_IEEEFP, 32, 32, Element::Float32},
                                           {SAMPLEFORMAT_IEEEFP, 64, 64, Element::Float64}}};
    const int format = tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT);
    const int bits = tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE).value_or(1);
    for (const Kind& kind : kKinds) {
        if (kind.format == format && bits >= kind.least_bits && bits <= kind.most_bits) {
            return Samples{kind.element, bits};
        }
    }
    return std::nullopt;
}

tmsize_t read_chunk(const TiffFile& tiff, std::uint32_t index, void* to, tmsize_t bytes) {
    return (TIFFIsTiled(tiff.get()) != 0 ? TIFFReadEncodedTile
                                         : TIFFReadEncodedStrip)(tiff.get(), index, to, bytes);
}

/// libtiff clears a whole strip or tile before it finds that the data is missing. So where a few
/// bytes promise a large one, ever longer beginnings of it are decoded first.
void require_data(const std::filesystem::path& file, const TiffFile& tiff) {
    constexpr tmsize_t kHarmlessBytes = tmsize_t{8} << 20;
    constexpr std::uint64_t kUsualRatio = 16;
    TIFF* handle = tiff.get();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const tmsize_t whole = tiled ? TIFFTileSize(handle) : TIFFStripSize(handle);
    const tmsize_t row = tiled ? TIFFTileRowSize(handle) : TIFFScanlineSize(handle);
    const std::uint64_t file_bytes = TIFFGetSizeProc(handle)(TIFFClientdata(handle));
    const std::uint64_t stored = std::min(TIFFGetStrileByteCount(handle, 0), file_bytes);
    if (row <= 0 || stored >= static_cast<std::uint64_t>(whole) / kUsualRatio) {
        return;
    }
    for (tmsize_t rows = std::max<tmsize_t>(kHarmlessBytes / row, 1); rows <= whole / row / 2;
         rows *= 4) {
        const std::unique_ptr<void, decltype(&_TIFFfree)> start(_TIFFmalloc(rows * row), _TIFFfree);
        if (!start || read_chunk(tiff, 0, start.get(), rows * row) < 0) {
            fail(file, kDamagedTiff);
        }
    }
}

/// Each row of `packed` starts at a whole byte, and has its highest bits first.
void unpack(const std::uint8_t* packed, std::size_t row_bytes, int bits, cv::Mat values) {
    for (int y = 0; y < values.rows; ++y, packed += row_bytes) {
        const std::uint8_t* next = packed;
        std::uint32_t window = 0;
        int held = 0;
        std::generate_n(values.ptr<std::uint16_t>(y), values.cols * values.channels(), [&] {
            for (; held < bits; held += 8) {
                window = window << 8 | *next++;
            }
            held -= bits;
            return static_cast<std::uint16_t>(window >> held & ((1U << bits) - 1));
        });
    }
}

// One plane, or all of them if they are interleaved. A strip is a tile as wide as the picture.
cv::Mat read_plane(const std::filesystem::path& file, const TiffFile& tiff, cv::Size size,
                   Samples samples, int channels, std::uint16_t plane) {
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const auto height = static_cast<std::uint32_t>(size.height);
    const std::uint32_t tile_width =
        tag<std::uint32_t>(tiff, tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH).value_or(0);
    const std::uint32_t tile_height =
        std::min(tag<std::uint32_t>(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP)
                     .value_or(height),
                 height);
    if (tile_width == 0 || tile_height == 0) {
        fail(file, kDamagedTiff);
    }
    check_picture_size(file, tile_width, tile_height);

    const int type = CV_MAKETYPE(samples.stored_depth(), channels);
    cv::Mat pixels(size, type);
    cv::Mat tile(static_cast<int>(tile_height), static_cast<int>(tile_width), type);
    const auto capacity = static_cast<tmsize_t>(tile.total() * tile.elemSize());
    const tmsize_t row_bytes = (tmsize_t{tile.cols} * channels * samples.bits + 7) / 8;
    for (int y = 0; y < size.height; y += tile.rows) {
        for (int x = 0; x < size.width; x += tile.cols) {
            const auto column = static_cast<std::uint32_t>(x);
            const auto row = static_cast<std::uint32_t>(y);
            const std::uint32_t index = tiled ? TIFFComputeTile(tiff.get(), column, row, 0, plane)
                                              : TIFFComputeStrip(tiff.get(), row, plane);
            const cv::Rect box = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
            if (read_chunk(tiff, index, tile.data, capacity) < box.height * row_bytes) {
                fail(file, kDamagedTiff);
            }
            if (samples.is_packed()) {
                unpack(tile.data, static_cast<std::size_t>(row_bytes), samples.bits, pixels(box));
            } else {
                tile(cv::Rect({}, box.size())).copyTo(pixels(box));
            }
        }
    }
    if (pixels.depth() == CV_16F) {
        pixels.convertTo(pixels, CV_32F); // which is all that OpenCV can do with half floats
    }
    return pixels;
}

cv::Mat read_samples(const std::filesystem::path& file, const TiffFile& tiff, cv::Size size,
                     Samples samples) {
    const std::uint16_t count = tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL).value_or(1);
    if (count == 0 || count > 4) {
        fail(file, "has " + std::to_string(count) + " channels; a picture has 1 to 4");
    }
    cv::Mat pixels;
    if (tag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE) {
        pixels = read_plane(file, tiff, size, samples, count, 0);
    } else {
        std::vector<cv::Mat> planes;
        planes.reserve(count);
        for (std::uint16_t plane = 0; plane < count; ++plane) {
            planes.push_back(read_plane(file, tiff, size, samples, 1, plane));
        }
        cv::merge(planes, pixels);
    }
    return from_rgb_order(with_true_values(pixels, samples.element));
}

// Palettes, CMYK, YCbCr and bit maps: libtiff turns them into 8-bit colour.
cv::Mat read_converted(const std::filesystem::path& file, const TiffFile& tiff, cv::Size size,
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
        fail(file, kDamagedTiff);
    }
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    TIFFSwabArrayOfLong(packed.ptr<std::uint32_t>(), static_cast<tmsize_t>(packed.total()));
#endif
    constexpr std::array<int, 6> kRgbToBgr{2, 0, 1, 1, 0, 2};
    cv::Mat pixels(size, grey ? CV_8UC1 : CV_8UC3);
    cv::mixChannels(&packed, 1, &pixels, 1, kRgbToBgr.data(), grey ? 1 : 3);
    return pixels;
}

/// One of EXTRASAMPLE_*. Nullopt without the tag, which OpenCV leaves out beside its alpha.
std::optional<int> kind_of_last_band(const TiffFile& tiff) {
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    return TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count > 0
               ? std::optional<int>(kinds[count - 1])
               : std::nullopt;
}

void divide_by_alpha(cv::Mat& pixels, double white) {
    std::array<cv::Mat, 4> planes;
    cv::split(pixels, planes.data());
    for (std::size_t channel = 0; channel < 3; ++channel) {
        cv::divide(planes.at(channel), planes[3], planes.at(channel), white);
        planes.at(channel).setTo(0, planes[3] == 0);
    }
    cv::merge(planes.data(), planes.size(), pixels);
}

Decoded decode_samples(const std::filesystem::path& file, const TiffFile& tiff, cv::Size size,
                       Samples samples) {
    Decoded picture{read_samples(file, tiff, size, samples)};
    picture.white = samples.is_packed() ? (1 << samples.bits) - 1 : 0;
    const std::optional<int> last_band =
        picture.pixels.channels() == 4 ? kind_of_last_band(tiff) : std::nullopt;
    if (last_band == EXTRASAMPLE_ASSOCALPHA) {
        divide_by_alpha(picture.pixels,
                        samples.is_packed() ? picture.white : white_of(picture.pixels));
    }
    picture.has_unknown_band = last_band == EXTRASAMPLE_UNSPECIFIED;
    return picture;
}

/// As libtiff shows it: some programs store the 16-bit entries from 0 to 255.
std::optional<cv::Scalar> first_color_of(const TiffFile& tiff) {
    std::uint16_t* red = nullptr;
    std::uint16_t* green = nullptr;
    std::uint16_t* blue = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 1) {
        return std::nullopt;
    }
    const int count = 1 << tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE).value_or(1);
    const auto greatest = [&](const std::uint16_t* map) {
        return *std::max_element(map, map + count);
    };
    const int shift =
        std::max({greatest(red), greatest(green), greatest(blue)}) > UINT8_MAX ? 8 : 0;
    return cv::Scalar(*blue >> shift, *green >> shift, *red >> shift);
}

/// Thumbnails, overviews and masks do not count. It moves on from the first page.
std::size_t count_pages(const TiffFile& tiff) {
    std::size_t pages = 1;
    while (TIFFReadDirectory(tiff.get()) == 1) {
        const std::uint32_t kind = tag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE).value_or(0);
        pages += (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0 ? 1 : 0;
    }
    return pages;
}

Decoded decode_page(const std::filesystem::path& file, const TiffFile& tiff, cv::Size size) {
    const int orientation = tag<std::uint16_t>(tiff, TIFFTAG_ORIENTATION).value_or(kUpright);
    const int colors =
        tag<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC).value_or(PHOTOMETRIC_MINISBLACK);
    const bool is_negative = colors == PHOTOMETRIC_MINISWHITE;
    const bool is_grey = is_negative || colors == PHOTOMETRIC_MINISBLACK;
    const std::optional<Samples> samples = samples_of(tiff);
    Decoded picture;
    if (samples && (is_grey || colors == PHOTOMETRIC_RGB)) {
        picture = decode_samples(file, tiff, size, *samples);
        picture.is_negative = is_negative;
    } else {
        picture.pixels = read_converted(file, tiff, size, orientation, is_grey);
    }
    picture.orientation = orientation;
    if (colors == PHOTOMETRIC_PALETTE) {
        picture.first_color = first_color_of(tiff);
    }
    if (is_negative && !picture.is_negative) {
        picture.notes.emplace_back(kNegativeNote);
    }
    return picture;
}

} // namespace

Decoded decode_tiff(const std::filesystem::path& file) {
    const TiffFile tiff = open_tiff(file);
    if (!tiff) {
        fail(file, kDamagedTiff);
    }
    const std::uint32_t width = tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH).value_or(0);
    const std::uint32_t height = tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH).value_or(0);
    if (width == 0 || height == 0 || has_absurd_tiles(tiff)) {
        fail(file, kDamagedTiff);
    }
    check_picture_size(file, width, height);
    require_data(file, tiff);
    Decoded picture = decode_page(file, tiff, {static_cast<int>(width), static_cast<int>(height)});
    if (const std::size_t pages = count_pages(tiff); pages > 1) {
        picture.notes.push_back("has " + std::to_string(pages) +
                                " pages, of which only the first is read; distance and superpixels "
                                "take them all with --volume");
    }
    return picture;
}

std::optional<Placement> read_placement(const std::filesystem::path& file) {
    const TiffFile tiff = open_tiff(file);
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
