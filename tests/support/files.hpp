#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace ocellus::test {

/// A new, empty folder that is removed with all it holds.
class TemporaryFolder {
public:
    TemporaryFolder() {
        do {
            path_ = std::filesystem::temp_directory_path() /
                    ("ocellus-" + std::to_string(std::random_device()()));
        } while (!std::filesystem::create_directory(path_));
    }
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace ocellus::test
