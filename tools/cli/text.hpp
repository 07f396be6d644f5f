// Words and numbers as the command reads and prints them, the same in every locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ocellus::cli {

/// Without the white space at its ends.
std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string to_lower(std::string_view text);

/// One number as people type it: "1.5", "1,5", " +1e-3", "inf". Anything else is nullopt.
std::optional<double> parse_number(std::string_view text);

/// "640x480", for a Size or a cv::Size.
template <class Sides> std::string size_text(const Sides& size) {
    return std::to_string(size.width) + 'x' + std::to_string(size.height);
}

} // namespace ocellus::cli
