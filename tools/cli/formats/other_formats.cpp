// Opens the module of tools/codecs/, for what the command cannot read by itself.
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <climits>
#include <string>

#include <opencv2/imgproc.hpp>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"
#include "codecs/codecs.hpp"
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// The functions, or else why there are none. It stays loaded until the process ends.
struct Module {
    const codecs::Functions* functions = nullptr;
    std::string failure;
};

#ifdef _WIN32
Module load_module() {
    const HMODULE library = LoadLibraryA(OCELLUS_CODECS_NAME);
    const FARPROC symbol = library ? GetProcAddress(library, codecs::kSymbol) : nullptr;
    return {reinterpret_cast<const codecs::Functions*>(symbol), "it is not beside the program"};
}
#else
fs::path own_folder() {
#ifdef __APPLE__
    return "@executable_path";
#else
    std::error_code ignored;
    return fs::read_symlink("/proc/self/exe", ignored).parent_path();
#endif
}

Module load_module() {
    Module module;
    const fs::path own = own_folder();
    if (own.empty()) {
        module.failure = "the program's own folder is not known";
        return module;
    }
    for (const fs::path& folder : {own, own / OCELLUS_CODECS_FOLDER}) {
        void* library = dlopen((folder / OCELLUS_CODECS_NAME).c_str(), RTLD_LAZY);
        if (const void* symbol = library != nullptr ? dlsym(library, codecs::kSymbol) : nullptr) {
            return {static_cast<const codecs::Functions*>(symbol), {}};
        }
        // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has its own message.
        module.failure += (module.failure.empty() ? "" : "; ") + std::string(dlerror());
    }
    return module;
}
#endif

const codecs::Functions& codecs_for(const fs::path& file) {
    static const Module module = load_module();
    if (module.functions == nullptr) {
        fail(file, "needs " OCELLUS_CODECS_NAME ", which cannot be loaded: " + module.failure);
    }
    return *module.functions;
}

cv::Mat decode_with_opencv(const fs::path& file, std::string_view bytes) {
    cv::Mat pixels;
    try {
        pixels = codecs_for(file).decode_picture(bytes);
    } catch (const cv::Exception& error) {
        if (error.code == cv::Error::StsNoMem) {
            throw;
        }
        const bool too_large = error.err.find("CV_IO_MAX_IMAGE") != std::string::npos;
        fail(file, too_large
                       ? "is past the limit of " + std::to_string(io::kMaxPicturePixels) + " pixels"
                       : "cannot be decoded: " + error.err);
    }
    if (pixels.empty()) {
        fail(file, "is damaged, or is not a picture in a known format "
                   "(JPEG, PNG, TIFF, WebP, BMP, PGM, PPM, PFM, .npy)");
    }
    return pixels.channels() == 2 ? from_rgb_order(pixels) : pixels;
}

} // namespace

Decoded decode_other(const fs::path& file) {
    const std::string start = first_bytes(file, kBmpSizeBytes);
    const bool is_bmp = start.rfind("BM", 0) == 0;
    const bool is_webp = start.rfind("RIFF", 0) == 0 && start.find("WEBP") != std::string::npos;
    if (is_bmp) {
        check_bmp_size(file, start);
    }
    const std::string bytes = io::read_file(file, INT_MAX);
    const int orientation = is_webp ? inspect_webp(file, bytes) : kUpright;
    cv::Mat pixels = decode_with_opencv(file, bytes);
    // Many programs leave the fourth byte of a 32-bit BMP at zero, and viewers then ignore it.
    if (is_bmp && pixels.channels() == 4 && cv::sum(pixels)[3] == 0) {
        cv::cvtColor(pixels, pixels, cv::COLOR_BGRA2BGR);
    }
    return {pixels, orientation};
}

std::unique_ptr<codecs::VideoStream> open_video(const fs::path& file) {
    // An absolute path is never taken for a URL or a pipeline.
    auto stream = codecs_for(file).open_video(fs::absolute(file).string());
    if (!stream) {
        fail(file, "is damaged, or is a kind of video that cannot be read");
    }
    return stream;
}

} // namespace ocellus::cli
