// Opens the module of tools/codecs/, for what the command cannot read by itself.
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <string>

#include "cli/files.hpp"
#include "cli/formats/formats.hpp"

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

} // namespace

const codecs::Functions& codecs_for(const fs::path& file) {
    static const Module module = load_module();
    if (module.functions == nullptr) {
        fail(file, "needs " OCELLUS_CODECS_NAME ", which cannot be loaded: " + module.failure);
    }
    return *module.functions;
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
