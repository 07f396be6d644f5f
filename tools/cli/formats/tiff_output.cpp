#include <algorithm>
#include <cstdint>
#include <new>
#include <string>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "cli/formats/tiff_in_memory.hpp"

namespace ocellus::cli {
namespace {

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

TiffInMemory::TiffInMemory(bool big, std::size_t expected_bytes) {
    bytes_.reserve(expected_bytes);
    tiff_ = TIFFClientOpen(
        "", big ? "w8" : "w", this, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; },
        [](thandle_t self, void* data, tmsize_t count) {
            return static_cast<TiffInMemory*>(self)->write(data, count);
        },
        [](thandle_t self, toff_t offset, int from) {
            return static_cast<TiffInMemory*>(self)->seek(offset, from);
        },
        [](thandle_t) { return 0; }, [](thandle_t) { return toff_t{0}; }, nullptr, nullptr);
    if (tiff_ == nullptr) {
        throw std::bad_alloc();
    }
    header_size_ = bytes_.size();
}

TiffInMemory::~TiffInMemory() {
    leaves_room_ = true; // closing writes what was not flushed, and the bytes may be gone
    TIFFClose(tiff_);
}

bool TiffInMemory::leave_room_for(std::uint32_t strip, std::string_view encoded) {
    leaves_room_ = true;
    const tmsize_t written = TIFFWriteRawStrip(tiff_, strip, const_cast<char*>(encoded.data()),
                                               static_cast<tmsize_t>(encoded.size()));
    leaves_room_ = false;
    return written >= 0;
}

tmsize_t TiffInMemory::write(const void* data, tmsize_t count) noexcept {
    const auto length = static_cast<std::size_t>(count);
    if (leaves_room_) {
        room_ += length;
    } else {
        const std::size_t start = position_ < header_size_ ? position_ : position_ - room_;
        try {
            bytes_.resize(std::max(bytes_.size(), start));
            bytes_.replace(start, length, static_cast<const char*>(data), length);
        } catch (const std::exception&) {
            return -1;
        }
    }
    position_ += length;
    return count;
}

toff_t TiffInMemory::seek(toff_t offset, int from) noexcept {
    const std::size_t start = from == SEEK_CUR ? position_ : 0;
    position_ = (from == SEEK_END ? bytes_.size() + room_ : start) + offset;
    return position_;
}

std::string encode_tiff(const std::filesystem::path& file, const cv::Mat& values) {
    CV_Assert(values.type() == CV_32FC1);
    constexpr std::size_t kTagBytes = 1024;
    constexpr std::size_t kIndexBytesPerRow = 16;
    const std::size_t most_bytes = values.total() * sizeof(float) + kTagBytes +
                                   static_cast<std::size_t>(values.rows) * kIndexBytesPerRow;
    TiffInMemory tiff(most_bytes > UINT32_MAX, most_bytes);
    if (!write_floats(tiff.handle(), values)) {
        fail(file, "cannot be written as TIFF");
    }
    return std::move(tiff.bytes());
}

} // namespace ocellus::cli
