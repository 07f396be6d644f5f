#include "cli/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>

namespace ocellus::cli {

namespace fs = std::filesystem;

void fail(const fs::path& file, const std::string& cause) {
    throw FileError(file.u8string() + ": " + cause);
}

Stream open_stream(const fs::path& file) {
#ifdef _WIN32
    Stream stream(_wfopen(file.c_str(), L"rb"), std::fclose);
#else
    Stream stream(std::fopen(file.c_str(), "rb"), std::fclose);
#endif
    if (!stream) {
        fail(file, "cannot be read");
    }
    return stream;
}

std::string first_bytes(const fs::path& file, std::size_t count) {
    std::error_code error;
    if (fs::is_directory(file, error)) {
        fail(file, "is a folder, where a file is needed");
    }
    // Asking for the size refuses a pipe, which would block when it is opened.
    const std::uintmax_t size = fs::file_size(file, error);
    if (error || size == 0) {
        fail(file, error ? "cannot be read: " + error.message() : "is empty");
    }
    std::string start(size < count ? size : count, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(start.data(), static_cast<std::streamsize>(start.size()))) {
        fail(file, "cannot be read: " + std::generic_category().message(errno));
    }
    return start;
}

bool starts_as_tiff(std::string_view start) {
    using namespace std::string_view_literals;
    const std::string_view magic = start.substr(0, 4);
    return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

void check_picture_size(const fs::path& file, std::uint64_t width, std::uint64_t height) {
    if (width != 0 && height > io::kMaxPicturePixels / width) {
        fail(file, "is " + std::to_string(width) + 'x' + std::to_string(height) +
                       ", past the limit of " + std::to_string(io::kMaxPicturePixels) + " pixels");
    }
}

} // namespace ocellus::cli
