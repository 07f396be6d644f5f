#include "io/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "io/text.hpp"
#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::io::detail {

void fail(const std::filesystem::path& file, const std::string& cause) {
    throw FileError(file.u8string() + ": " + cause);
}

void check_picture_size(const std::filesystem::path& file, std::uint64_t width,
                        std::uint64_t height) {
    if (width != 0 && height > kMaxPicturePixels / width) {
        fail(file, "is " + size_text(width, height) + ", past the limit of " +
                       std::to_string(kMaxPicturePixels) + " pixels");
    }
}

InputFile::InputFile(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code error;
    if (std::filesystem::is_directory(file_, error)) {
        fail("is a folder, where a file is needed");
    }
    size_ = std::filesystem::file_size(file_, error);
    if (error) {
        fail("cannot be read: " + error.message());
    }
    stream_.open(file_, std::ios::binary);
    if (!stream_) {
        fail("cannot be read: " + std::generic_category().message(errno));
    }
}

void InputFile::limit_size(std::uint64_t max_bytes) const {
    if (size_ > max_bytes) {
        fail("has " + std::to_string(size_) + " bytes, past the limit of " +
             std::to_string(max_bytes) + " for this kind of file");
    }
}

void InputFile::require(std::uint64_t count, std::uint64_t item_bytes) const {
    if (item_bytes == 0 || count <= std::min(remaining(), kMaxFileBytes) / item_bytes) {
        return;
    }
    if (count <= remaining() / item_bytes) {
        fail("holds " + std::to_string(count * item_bytes) + " bytes of data, past the limit of " +
             std::to_string(kMaxFileBytes));
    }
    const std::string unit = item_bytes == 1 ? "" : " items of " + std::to_string(item_bytes);
    fail("is truncated: " + std::to_string(count) + unit + " bytes should follow, but only " +
         std::to_string(remaining()) + " bytes do");
}

std::string InputFile::peek(std::size_t bytes) {
    const std::uint64_t start = position_;
    std::string text = read(static_cast<std::size_t>(std::min<std::uint64_t>(bytes, remaining())));
    position_ = start;
    stream_.seekg(static_cast<std::streamoff>(position_));
    return text;
}

void InputFile::skip(std::uint64_t bytes) {
    require(bytes, 1);
    position_ += bytes;
    stream_.seekg(static_cast<std::streamoff>(position_));
}

void InputFile::read(void* destination, std::size_t bytes) {
    require(bytes, 1);
    if (!stream_.read(static_cast<char*>(destination), static_cast<std::streamsize>(bytes))) {
        fail("could not be read to its end");
    }
    position_ += bytes;
}

std::string InputFile::read(std::size_t bytes) {
    require(bytes, 1);
    std::string text(bytes, '\0');
    read(text.data(), bytes);
    return text;
}

bool host_is_little_endian() {
    const std::uint16_t one = 1;
    unsigned char first_byte = 0;
    std::memcpy(&first_byte, &one, 1);
    return first_byte == 1;
}

void swap_bytes(void* items, std::size_t count, std::size_t item_bytes) {
    auto* item = static_cast<std::byte*>(items);
    for (std::size_t i = 0; i < count; ++i, item += item_bytes) {
        std::reverse(item, item + item_bytes);
    }
}

} // namespace ocellus::io::detail
