// Compressing is most of the time of a large panorama, and libtiff does it on one thread. So each
// strip is first encoded as a file of its own, on all threads.

#include <array>

#include <opencv2/core/utility.hpp>

#include "cli/command.hpp"
#include "cli/files.hpp"
#include "cli/formats/tiff_in_memory.hpp"
#include "cli/layer_files/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStripBytes = std::size_t{1} << 20;

void expect_written(bool succeeded, const fs::path& file) {
    if (!succeeded) {
        fail(file, "cannot be written as TIFF");
    }
}

void set_layout(TIFF* tiff, const cv::Mat& pixels, int strip_rows, const PanoramaFile& how) {
    constexpr std::array kSchemes{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW,
                                  COMPRESSION_ADOBE_DEFLATE};
    const bool is_float = pixels.depth() == CV_32F;
    const std::uint16_t alpha =
        how.associated_alpha ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, pixels.cols);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, pixels.rows);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, pixels.channels());
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * static_cast<int>(pixels.elemSize1()));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, how.is_grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, kSchemes.at(static_cast<std::size_t>(how.compression)));
    if (how.compression >= Compression::Lzw && !is_float) {
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
}

void set_tags(TIFF* tiff, const PanoramaFile& how) {
    if (const std::string& profile = how.tags.icc_profile; !profile.empty()) {
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()),
                     profile.data());
    }
    // A position needs a resolution. This is enblend's for layers that have none.
    const cv::Size2d resolution = how.tags.dots_per_inch.value_or(cv::Size2d(300, 300));
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution.width);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution.height);
    if (how.position.x < 0 || how.position.y < 0) {
        note("a TIFF file cannot hold the panorama's negative position, so it has none");
        return;
    }
    TIFFSetField(tiff, TIFFTAG_XPOSITION, how.position.x / resolution.width);
    TIFFSetField(tiff, TIFFTAG_YPOSITION, how.position.y / resolution.height);
}

std::string encode_strip(const fs::path& file, const cv::Mat& strip, const PanoramaFile& how) {
    const std::size_t bytes = strip.total() * strip.elemSize();
    TiffInMemory tiff(false, bytes);
    set_layout(tiff.handle(), strip, strip.rows, how);
    expect_written(
        TIFFWriteEncodedStrip(tiff.handle(), 0, strip.data, static_cast<tmsize_t>(bytes)) >= 0,
        file);
    return tiff.bytes().substr(tiff.header_size());
}

} // namespace

void write_tiff(const fs::path& file, const cv::Mat& pixels, const PanoramaFile& how) {
    CV_Assert(pixels.isContinuous());
    const auto rows = static_cast<int>(std::max<std::size_t>(kStripBytes / pixels.step[0], 1));
    const int count = (pixels.rows - 1) / rows + 1;
    std::vector<std::string> encoded(count);
    std::vector<std::string_view> strips(count);
    cv::parallel_for_({0, count}, [&](const cv::Range& part) {
        for (int i = part.start; i < part.end; ++i) {
            const cv::Mat strip = pixels.rowRange(i * rows, std::min((i + 1) * rows, pixels.rows));
            strips[i] = {strip.ptr<char>(), strip.total() * strip.elemSize()};
            if (how.compression != Compression::None) {
                strips[i] = encoded[i] = encode_strip(file, strip, how);
            }
        }
    });

    constexpr std::size_t kTagBytes = 1024;
    std::size_t most_bytes = kTagBytes + how.tags.icc_profile.size();
    for (const std::string_view strip : strips) {
        most_bytes += strip.size() + 2 * sizeof(std::uint32_t);
    }
    TiffInMemory tiff(how.big_tiff || most_bytes > UINT32_MAX);
    set_layout(tiff.handle(), pixels, rows, how);
    set_tags(tiff.handle(), how);
    for (std::uint32_t i = 0; i < strips.size(); ++i) {
        expect_written(tiff.leave_room_for(i, strips[i]), file);
    }
    expect_written(TIFFFlush(tiff.handle()) == 1, file);

    const std::string_view rest = tiff.bytes();
    io::OutputFile output(file);
    output.write(rest.substr(0, tiff.header_size()));
    for (const std::string_view strip : strips) {
        output.write(strip);
    }
    output.write(rest.substr(tiff.header_size()));
    output.commit();
}

} // namespace ocellus::cli
