// An entry is the key, the binary, and a checksum of the binary. The key is compared whole, so
// that neither a hash collision nor a damaged file ever reaches the driver.

#include "runtime/disk_cache.hpp"

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <random>
#include <string_view>

namespace ocellus::detail {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kChecksumDigits = std::numeric_limits<std::size_t>::digits10 + 1;
constexpr std::uintmax_t kLargestEntry = std::uintmax_t{256} << 20;

/// Another standard library may hash differently, which only makes its entries misses.
template <class Bytes> std::string checksum(const Bytes& bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    std::string digits = std::to_string(std::hash<std::string_view>()(text));
    return digits.insert(0, kChecksumDigits - digits.size(), '0');
}

fs::path environment_path(const char* name) {
#if defined(_WIN32)
    // The narrow variables lose every letter that the user's code page lacks.
    const wchar_t* value = _wgetenv(fs::path(name).c_str());
#else
    const char* value = std::getenv(name);
#endif
    return value != nullptr ? fs::path(value) : fs::path();
}

/// `name` in the user's cache folder; empty if there is none.
fs::path in_user_cache(const char* name) {
#if defined(_WIN32)
    const fs::path base = environment_path("LOCALAPPDATA");
    return base.empty() ? base : base / name;
#else
    if (const fs::path base = environment_path("XDG_CACHE_HOME"); base.is_absolute()) {
        return base / name;
    }
    const fs::path home = environment_path("HOME");
    return home.empty() ? home : home / ".cache" / name;
#endif
}

} // namespace

fs::path DiskCache::default_directory() {
    const fs::path chosen = environment_path("OCELLUS_CACHE_DIR");
    return chosen.empty() ? in_user_cache("ocellus") : chosen;
}

fs::path DiskCache::directory_within_pocl() {
    const fs::path chosen = environment_path("POCL_CACHE_DIR");
    return chosen.empty() ? in_user_cache("pocl/kcache/ocellus") : chosen / "ocellus";
}

fs::path DiskCache::path_of(const std::string& key) const {
    return directory_ / (checksum(key) + ".program");
}

DiskCache::Binary DiskCache::load(const std::string& key) const {
    if (!enabled()) {
        return {};
    }
    const fs::path path = path_of(key);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size <= key.size() + kChecksumDigits || size > kLargestEntry) {
        return {};
    }
    std::string stored_key(key.size(), '\0');
    Binary binary(static_cast<std::size_t>(size) - key.size() - kChecksumDigits);
    std::string stored_checksum(kChecksumDigits, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(stored_key.data(), static_cast<std::streamsize>(stored_key.size()));
    file.read(reinterpret_cast<char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    file.read(stored_checksum.data(), kChecksumDigits);
    if (!file || stored_key != key || stored_checksum != checksum(binary)) {
        return {};
    }
    return binary;
}

void DiskCache::store(const std::string& key, const Binary& binary) const {
    if (!enabled() || binary.empty()) {
        return;
    }
    std::error_code error;
    fs::create_directories(directory_, error);
    std::random_device random;
    const fs::path draft =
        directory_ / (std::to_string(std::uint64_t{random()} << 32 | random()) + ".draft");
    std::ofstream file(draft, std::ios::binary);
    file << key;
    file.write(reinterpret_cast<const char*>(binary.data()),
               static_cast<std::streamsize>(binary.size()));
    file << checksum(binary);
    file.close();
    if (file) {
        fs::rename(draft, path_of(key), error);
    }
    fs::remove(draft, error);
}

} // namespace ocellus::detail
