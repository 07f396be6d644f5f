#include <tiffio.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <string>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

namespace ocellus::cli {
namespace {

// libtiff goes back to fill in offsets, so the file is put together in memory.
struct Memory {
    std::string bytes;
    std::size_t position = 0;
};

tmsize_t write_to(thandle_t handle, void* data, tmsize_t count) {
    auto& [bytes, position] = *static_cast<Memory*>(handle);
    const auto length = static_cast<std::size_t>(count);
    try {
        bytes.resize(std::max(bytes.size(), position));
        bytes.replace(position, length, static_cast<const char*>(data), length);
    } catch (const std::bad_alloc&) {
        return -1;
    }
    position += length;
    return count;
}

toff_t seek_in(thandle_t handle, toff_t offset, int from) {
    auto& [bytes, position] = *static_cast<Memory*>(handle);
    const std::size_t start = from == SEEK_CUR ? position : 0;
    position = (from == SEEK_END ? bytes.size() : start) + offset;
    return position;
}

TIFF* open_in(Memory& memory, bool big) {
    return TIFFClientOpen(
        "", big ? "w8" : "w", &memory, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; },
        write_to, seek_in, [](thandle_t) { return 0; },
        [](thandle_t handle) { return toff_t{static_cast<Memory*>(handle)->bytes.size()}; },
        nullptr, nullptr);
}

bool write_floats(TIFF* tiff, const cv::Mat& values) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, values.cols);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, values.rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    for (int y = 0; y < values.rows; ++y) {
        // In the host's byte order and without compression, libtiff leaves the row as it is.
        if (TIFFWriteScanline(tiff, values.row(y).data, static_cast<std::uint32_t>(y), 0) != 1) {
            return false;
        }
    }
    return TIFFFlush(tiff) == 1;
}

} // namespace

std::string encode_tiff(const std::filesystem::path& file, const cv::Mat& values) {
    CV_Assert(values.type() == CV_32FC1);
    constexpr std::size_t kTagBytes = 1024;
    constexpr std::size_t kIndexBytesPerRow = 16;
    const std::size_t most_bytes = values.total() * sizeof(float) + kTagBytes +
                                   static_cast<std::size_t>(values.rows) * kIndexBytesPerRow;
    Memory memory;
    memory.bytes.reserve(most_bytes);
    TIFF* tiff = open_in(memory, most_bytes > UINT32_MAX);
    const bool written = tiff != nullptr && write_floats(tiff, values);
    if (tiff != nullptr) {
        TIFFClose(tiff);
    }
    if (!written) {
        fail(file, "cannot be written as TIFF");
    }
    return std::move(memory.bytes);
}

} // namespace ocellus::cli
