#pragma once

#include <exception>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace ocellus::cli {

/// Reports the inputs that fail. A fault in a file that they share, such as their calibration, is
/// told once.
class Failures {
public:
    void report(const std::string& label, const std::exception& error);

    /// Names the inputs whose cause was not told again. Where all inputs failed, that is no news.
    void name_the_untold() const;

private:
    std::mutex mutex_;
    /// For each cause: the inputs that it failed, of which the first was reported.
    std::map<std::string, std::vector<std::string>> shared_;
};

} // namespace ocellus::cli
