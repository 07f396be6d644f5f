#pragma once

#include <tiffio.h>

#include <filesystem>
#include <memory>

namespace ocellus::cli {

using TiffFile = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// Null if it fails. libtiff says nothing on standard error, and counts its errors in `errors`.
inline TiffFile open_quietly(const std::filesystem::path& file, const char* mode, int& errors) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto count = [](TIFF*, void* counter, const char*, const char*, va_list) {
        *static_cast<int*>(counter) += 1;
        return 1;
    };
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), count, &errors);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
    return {TIFFOpenExt(file.u8string().c_str(), mode, options.get()), TIFFClose};
}

} // namespace ocellus::cli
