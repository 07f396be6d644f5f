// What pictures, layers and stacks share in their use of libtiff.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

namespace ocellus::cli {

constexpr const char* kDamagedTiff = "is a truncated or damaged TIFF file";

using TiffFile = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// Null if it fails. libtiff says nothing on standard error, and counts its errors in `errors`.
inline TiffFile open_tiff(const std::filesystem::path& file, const char* mode = "rm",
                          int* errors = nullptr) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto count = [](TIFF*, void* counter, const char*, const char*, va_list) {
        if (counter != nullptr) {
            *static_cast<int*>(counter) += 1;
        }
        return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), count, errors);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), count, nullptr);
#ifdef _WIN32
    return {TIFFOpenWExt(file.c_str(), mode, options.get()), TIFFClose};
#else
    return {TIFFOpenExt(file.c_str(), mode, options.get()), TIFFClose};
#endif
}

/// A tag of the current page that has one value.
template <class T> std::optional<T> tag(const TiffFile& tiff, std::uint32_t name) {
    T value{};
    return TIFFGetField(tiff.get(), name, &value) == 1 ? std::optional(value) : std::nullopt;
}

/// A tile may reach past the page, but no writer's reaches so far. Its rows are decoded whole, so
/// a false width would cost gigabytes before the data is found missing.
inline bool has_absurd_tiles(const TiffFile& tiff) {
    constexpr std::uint64_t kMostOverhang = 1 << 16;
    return tag<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH).value_or(0) >
           tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH).value_or(0) + kMostOverhang;
}

} // namespace ocellus::cli
