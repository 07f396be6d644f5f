#include <ocellus/io/file.hpp>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#elif defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

#include "io/input_file.hpp"

namespace ocellus::io {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

[[noreturn]] void fail_to_write(const fs::path& file, std::error_code error) {
    detail::fail(file, "cannot be written: " + error.message());
}

// Hidden, so that no later run takes it for an input, and short, so that any name leaves room.
fs::path temporary_beside(const fs::path& file) {
    thread_local std::mt19937_64 random{std::random_device{}()};
    return file.parent_path() / (".ocellus-" + std::to_string(random()) + ".partial");
}

std::FILE* open_named(const fs::path& file) {
#ifdef _WIN32
    // MinGW's C library, msvcrt.dll, lacks the mode "x".
    const int descriptor =
        _wopen(file.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    std::FILE* stream = descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
    if (descriptor >= 0 && stream == nullptr) {
        _close(descriptor);
    }
    return stream;
#else
    return std::fopen(file.c_str(), "wbx");
#endif
}

// Linux can write to a file that has no name yet, of which not even a kill leaves a trace.
#ifdef __linux__
std::FILE* open_unnamed(const fs::path& folder) {
    constexpr mode_t kReadWriteForAll = 0666; // less the umask, like any new file
    static const bool can_name_later = access("/proc/self/fd", X_OK) == 0;
    if (!can_name_later) {
        return nullptr;
    }
    const int descriptor = open(folder.empty() ? "." : folder.c_str(),
                                O_TMPFILE | O_WRONLY | O_CLOEXEC, kReadWriteForAll);
    if (descriptor < 0) {
        return nullptr;
    }
    std::FILE* stream = fdopen(descriptor, "wb");
    if (stream == nullptr) {
        close(descriptor);
    }
    return stream;
}

bool give_name(std::FILE* stream, const fs::path& name) {
    const std::string source = "/proc/self/fd/" + std::to_string(fileno(stream));
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
std::FILE* open_unnamed(const fs::path& /*folder*/) {
    return nullptr;
}
bool give_name(std::FILE* /*stream*/, const fs::path& /*name*/) {
    return false;
}
#endif

} // namespace

std::string read_file(const fs::path& file, std::uint64_t max_bytes) {
    detail::InputFile input(file);
    input.limit_size(max_bytes);
    return input.read(static_cast<std::size_t>(input.size()));
}

void write_file(const fs::path& file, std::string_view bytes) {
    OutputFile output(file);
    output.write(bytes);
    output.commit();
}

OutputFile::OutputFile(fs::path file)
    : file_(std::move(file)), temporary_(temporary_beside(file_)),
      stream_(open_unnamed(file_.parent_path())), unnamed_(stream_ != nullptr) {
    if (!unnamed_) {
        stream_ = open_named(temporary_);
    }
    if (stream_ == nullptr) {
        fail_to_write(file_, last_error());
    }
}

OutputFile::~OutputFile() {
    if (stream_ != nullptr) {
        static_cast<void>(std::fclose(stream_));
    }
    std::error_code ignored;
    if (!temporary_.empty()) {
        fs::remove(temporary_, ignored);
    }
}

void OutputFile::write(const void* data, std::size_t bytes) {
    if (stream_ == nullptr) {
        detail::fail(file_, "cannot be written after commit()");
    }
    if (bytes != 0 && std::fwrite(data, 1, bytes, stream_) != bytes) {
        fail_to_write(file_, last_error());
    }
}

void OutputFile::commit() {
    if (stream_ == nullptr) {
        detail::fail(file_, "cannot be committed twice");
    }
    if (std::fflush(stream_) != 0 || std::ferror(stream_) != 0) {
        fail_to_write(file_, last_error());
    }
    // A link cannot replace a file, so an unnamed one also goes by way of the temporary name.
    if (unnamed_ && !give_name(stream_, temporary_)) {
        fail_to_write(file_, last_error());
    }
    if (std::fclose(std::exchange(stream_, nullptr)) != 0) {
        fail_to_write(file_, last_error());
    }
    std::error_code error;
    fs::rename(temporary_, file_, error);
    if (error) {
        fail_to_write(file_, error);
    }
    temporary_.clear();
}

} // namespace ocellus::io
