// The command's first look at a file, and its way to refuse one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ocellus::cli {

/// Throws FileError "FILE: cause".
[[noreturn]] void fail(const std::filesystem::path& file, const std::string& cause);

/// A file opened for reading, as C libraries take it.
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
Stream open_stream(const std::filesystem::path& file);

/// Up to `count` bytes from the start of a file. Fails if it is empty or cannot be read.
std::string first_bytes(const std::filesystem::path& file, std::size_t count);

/// Whether these first bytes are those of a TIFF or BigTIFF file.
bool starts_as_tiff(std::string_view start);

/// Fails if a picture of this size has more than io::kMaxPicturePixels.
void check_picture_size(const std::filesystem::path& file, std::uint64_t width,
                        std::uint64_t height);

} // namespace ocellus::cli
