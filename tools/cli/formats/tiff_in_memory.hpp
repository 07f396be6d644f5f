#pragma once

#include <tiffio.h>

#include <string>
#include <string_view>

namespace ocellus::cli {

/// A TIFF file in the making. libtiff goes back to fill in offsets, which an io::OutputFile cannot.
class TiffInMemory {
public:
    explicit TiffInMemory(bool big, std::size_t expected_bytes = 0);
    ~TiffInMemory();
    TiffInMemory(const TiffInMemory&) = delete;
    TiffInMemory& operator=(const TiffInMemory&) = delete;
    TiffInMemory(TiffInMemory&&) = delete;
    TiffInMemory& operator=(TiffInMemory&&) = delete;

    TIFF* handle() const { return tiff_; }

    /// Gives an encoded strip its place in the file, but keeps no copy. In the whole file, such
    /// strips follow the first header_size() of bytes().
    bool leave_room_for(std::uint32_t strip, std::string_view encoded);

    std::size_t header_size() const { return header_size_; }
    std::string& bytes() { return bytes_; }

private:
    tmsize_t write(const void* data, tmsize_t count) noexcept;
    toff_t seek(toff_t offset, int from) noexcept;

    std::string bytes_;
    std::size_t position_ = 0;
    std::size_t header_size_ = 0;
    std::size_t room_ = 0;
    bool leaves_room_ = false;
    TIFF* tiff_ = nullptr;
};

} // namespace ocellus::cli
