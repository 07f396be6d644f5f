#pragma once

#include "self_test/self_test.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ocellus::cli {

using Families = std::vector<self_test::Family>;

/// Runs the self-test on one device after another, and holds each to the digests of the first.
/// The report has all that is printed, and the details that a developer would ask for. It is
/// saved before each step, so that it shows where a driver crashed.
class DeviceCheck {
public:
    DeviceCheck(Families families, std::filesystem::path report_file);

    /// Prints `text`, and adds it to the report.
    void say(const std::string& text);
    void run_on(const Device& device);
    /// Whether all passed.
    bool finish();

private:
    void note(const std::string& text);
    void run(const self_test::Family& family, Queue& queue);
    void fail(const std::string& cause);

    Families families_;
    std::filesystem::path report_file_; ///< Empty once it could not be written.
    std::string report_;
    std::map<std::string, std::uint32_t> digests_;
    bool passed_ = true;
};

} // namespace ocellus::cli
