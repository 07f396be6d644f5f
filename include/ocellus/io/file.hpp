// Whole files in and out. Every failure is a FileError that names the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include <ocellus/export.hpp>

namespace ocellus::io {

/// The most that a reader takes from one file unless it documents less: 16 GiB.
constexpr std::uint64_t kMaxFileBytes = std::uint64_t{16} << 30;

/// The bytes of a file. One larger than `max_bytes` is refused before it is read.
OCELLUS_IO_API std::string read_file(const std::filesystem::path& file,
                                     std::uint64_t max_bytes = kMaxFileBytes);

/// Writes a file whole or not at all, as OutputFile does.
OCELLUS_IO_API void write_file(const std::filesystem::path& file, std::string_view bytes);

/// A file that appears under its name only when commit() succeeds. After an exception, a full disk
/// or a kill, what was there before is unchanged. The folder must exist.
class OCELLUS_IO_API OutputFile {
public:
    explicit OutputFile(std::filesystem::path file);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    OutputFile(OutputFile&&) = delete;
    OutputFile& operator=(OutputFile&&) = delete;

    void write(const void* data, std::size_t bytes);
    void write(std::string_view bytes) { write(bytes.data(), bytes.size()); }
    void commit();

private:
    std::filesystem::path file_;
    std::filesystem::path temporary_;
    std::FILE* stream_ = nullptr;
    bool unnamed_ = false;
};

} // namespace ocellus::io
