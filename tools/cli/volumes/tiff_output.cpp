// Stacks of floats with ImageJ's spacing, through libtiff.

#include <algorithm>
#include <cerrno>

#include "cli/files.hpp"
#include "cli/formats/tiff_file.hpp"
#include "cli/tables.hpp"
#include "cli/volumes/formats.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// It has no "images=", after which ImageJ would look for all pixels behind those of the first
/// page.
std::string imagej_description(const Frame& frame) {
    return "ImageJ=1.11a\nslices=" + std::to_string(frame.size.depth) +
           "\nunit=" + (frame.unit.empty() ? "pixel" : frame.unit) +
           "\nspacing=" + number_text(static_cast<float>(frame.spacing[2].value_or(1))) + '\n';
}

bool write_page(TIFF* tiff, const Frame& frame, const float* values) {
    const auto [width, height, depth] = frame.size;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / frame.spacing[0].value_or(1));
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / frame.spacing[1].value_or(1));
    const auto bytes = static_cast<tmsize_t>(frame.size.slice().area() * sizeof(float));
    return TIFFWriteRawStrip(tiff, 0, const_cast<float*>(values), bytes) == bytes &&
           TIFFWriteDirectory(tiff) == 1;
}

} // namespace

// libtiff goes back to fill in offsets, and a stack is too large to put together in memory. So it
// is written under a hidden name first.
void write_tiff_stack(const fs::path& file, const Frame& frame, const float* values) {
    constexpr std::size_t kTagBytes = 512;
    const std::size_t area = frame.size.slice().area();
    const bool is_big = (area * sizeof(float) + kTagBytes) * frame.size.depth > UINT32_MAX;
    const fs::path hidden = file.parent_path() / fs::u8path('.' + file.filename().u8string());
    TiffFile tiff = open_tiff(hidden, is_big ? "w8" : "w");
    bool written = tiff && TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION,
                                        imagej_description(frame).c_str()) == 1;
    for (int z = 0; written && z < frame.size.depth; ++z) {
        written = write_page(tiff.get(), frame, values + z * area);
    }
    std::error_code error(written ? 0 : std::max(errno, 1), std::generic_category());
    tiff.reset();
    if (!error) {
        fs::rename(hidden, file, error);
    }
    if (error) {
        std::error_code ignored;
        fs::remove(hidden, ignored);
        fail(file, "cannot be written: " + error.message());
    }
}

} // namespace ocellus::cli
