// POCL keeps a program in the folder AB/HASH: its bitcode as program.bc, each compiled kernel as
// KERNEL/GROUP_SIZE/KERNEL.so, and the time of its last build as that of last_accessed.

#include "runtime/pocl_cache.hpp"

#include <ocellus/error.hpp>

#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <random>
#include <sstream>

namespace ocellus::detail {
namespace fs = std::filesystem;
namespace {

// A program with its kernels and the compiler's temporary files takes less.
constexpr std::size_t kRoomBytes = std::size_t{4} << 20;
constexpr const char* kElsewhere = "set POCL_CACHE_DIR to another folder";

std::vector<fs::path> folders_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (std::error_code ignored; entry->is_directory(ignored)) {
            found.push_back(entry->path());
        }
    }
    return found;
}

/// In the host's byte order, and 0 past the end.
template <class T> T read_at(std::ifstream& file, std::uint64_t offset) {
    T value{};
    file.seekg(static_cast<std::streamoff>(offset));
    return file.read(reinterpret_cast<char*>(&value), sizeof(value)) ? value : T{};
}

using Magic = std::array<char, 4>;

/// An ELF file ends with its table of sections, of which the last has a type.
bool is_whole_library(std::ifstream& file, std::uint64_t size) {
    if (read_at<Magic>(file, 0) != Magic{'\x7f', 'E', 'L', 'F'}) {
        return false;
    }
    const auto table = read_at<std::uint64_t>(file, 0x28);
    const std::uint64_t entry_bytes = read_at<std::uint16_t>(file, 0x3a);
    const std::uint64_t table_bytes = entry_bytes * read_at<std::uint16_t>(file, 0x3c);
    return table <= size && table_bytes <= size - table &&
           read_at<std::uint32_t>(file, table + table_bytes - entry_bytes + 4) != 0;
}

/// LLVM's bitcode is a chain of blocks, each of which gives its length in its second word.
bool is_whole_bitcode(std::ifstream& file, std::uint64_t size) {
    if (read_at<Magic>(file, 0) != Magic{'B', 'C', '\xc0', '\xde'}) {
        return false;
    }
    std::uint64_t block = sizeof(Magic);
    while (const std::uint64_t words = read_at<std::uint32_t>(file, block + 4)) {
        block += 8 + 4 * words;
    }
    return block == size && size > sizeof(Magic);
}

/// Only 64-bit little-endian Linux has the layouts above for certain.
bool is_damaged(const fs::path& path) {
#if defined(__linux__) && defined(__LP64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    constexpr bool kKnowsLayouts = true;
#else
    constexpr bool kKnowsLayouts = false;
#endif
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file || !kKnowsLayouts) {
        return false;
    }
    const auto size = static_cast<std::uint64_t>(file.tellg());
    return !(path.extension() == ".so" ? is_whole_library : is_whole_bitcode)(file, size);
}

/// Why `folder` cannot take kRoomBytes more; empty if it can. A quota shows only by trying.
std::string write_failure(const fs::path& folder) {
    const fs::path probe = folder / ("ocellus-" + std::to_string(std::random_device()()));
    std::ofstream file(probe, std::ios::binary);
    file << std::string(kRoomBytes, ' ') << std::flush;
    std::string cause = file ? "" : std::generic_category().message(errno);
    file.close();
    std::error_code ignored;
    fs::remove(probe, ignored);
    return cause;
}

} // namespace

std::vector<fs::path> PoclCache::programs() const {
    std::vector<fs::path> all;
    for (const fs::path& prefix : folders_in(directory_)) {
        if (prefix.filename().native().size() == 2) {
            const std::vector<fs::path> some = folders_in(prefix);
            all.insert(all.end(), some.begin(), some.end());
        }
    }
    return all;
}

DiskCache::Binary PoclCache::note_of_programs_used_since(fs::file_time_type start) const {
    constexpr std::chrono::seconds kCoarsestFileTime(2);
    std::string lines = "\n";
    for (const fs::path& program : programs()) {
        std::error_code error;
        const fs::file_time_type used = fs::last_write_time(program / "last_accessed", error);
        if (!error && used >= start - kCoarsestFileTime) {
            lines += program.lexically_relative(directory_).u8string() + '\n';
        }
    }
    return {lines.begin(), lines.end()};
}

bool PoclCache::remove_damaged_files(const DiskCache::Binary& note) {
    bool is_located = false;
    std::istringstream lines(std::string(note.begin(), note.end()));
    for (std::string line; std::getline(lines, line);) {
        // Whatever the note says, nothing outside the cache is touched.
        if (line.size() > 3 && line[2] == '/' && line[0] != '/' &&
            line.find('.') == std::string::npos && !directory_.empty()) {
            remove_damaged_files_of(directory_ / line);
            is_located = true;
        }
    }
    if (!is_located && !is_all_checked_) {
        for (const fs::path& program : programs()) {
            remove_damaged_files_of(program);
        }
        is_all_checked_ = true;
    }
    return is_located;
}

void PoclCache::remove_damaged_files_of(const fs::path& program) const {
    std::vector<fs::path> files{program / "program.bc"};
    for (const fs::path& kernel : folders_in(program)) {
        for (const fs::path& variant : folders_in(kernel)) {
            files.push_back(variant / kernel.filename() += ".so");
        }
    }
    for (const fs::path& file : files) {
        if (std::error_code error; is_damaged(file) && !fs::remove(file, error) && error) {
            throw DeviceError(file.u8string() + " in POCL's cache is damaged, and cannot be " +
                              "removed: " + error.message() + "; delete it, or " + kElsewhere);
        }
    }
}

void PoclCache::require_room() const {
    std::error_code error;
    if (const fs::space_info space = fs::space(directory_, error);
        !error && space.available < kRoomBytes) {
        throw DeviceError("POCL cannot compile, because the disk of its cache " +
                          directory_.u8string() + " is full; make room there, or " + kElsewhere);
    }
}

std::string PoclCache::likely_fault() const {
    if (directory_.empty()) {
        return "";
    }
    const std::string cache = "POCL's cache " + directory_.u8string();
    const std::string cause = write_failure(directory_);
    return cause.empty() ? "\nIf " + cache + " is damaged, delete it, or " + kElsewhere
                         : '\n' + cache + " cannot be written: " + cause +
                               "; make room there, or " + kElsewhere;
}

} // namespace ocellus::detail
