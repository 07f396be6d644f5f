#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace ocellus::io::detail {

/// Throws FileError "FILE: cause".
[[noreturn]] void fail(const std::filesystem::path& file, const std::string& cause);

/// Fails if a picture of this size has more than kMaxPicturePixels.
void check_picture_size(const std::filesystem::path& file, std::uint64_t width,
                        std::uint64_t height);

/// A file whose size is known before it is read, so that a header's promise can be checked before
/// anything is allocated. Every error is a FileError that names the file.
class InputFile {
public:
    explicit InputFile(std::filesystem::path file);

    const std::filesystem::path& path() const { return file_; }
    std::uint64_t size() const { return size_; }
    std::uint64_t remaining() const { return size_ - position_; }

    /// Fails if the file is larger.
    void limit_size(std::uint64_t max_bytes) const;

    /// Fails unless `count` items of `item_bytes` remain, and are within kMaxFileBytes. Safe from
    /// overflow.
    void require(std::uint64_t count, std::uint64_t item_bytes) const;

    /// Up to `bytes` from the current position, which does not move.
    std::string peek(std::size_t bytes);
    void skip(std::uint64_t bytes);
    void read(void* destination, std::size_t bytes);
    std::string read(std::size_t bytes);

    [[noreturn]] void fail(const std::string& cause) const { detail::fail(file_, cause); }

private:
    std::filesystem::path file_;
    std::ifstream stream_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

bool host_is_little_endian();

/// Reverses the bytes of each of `count` items.
void swap_bytes(void* items, std::size_t count, std::size_t item_bytes);

} // namespace ocellus::io::detail
