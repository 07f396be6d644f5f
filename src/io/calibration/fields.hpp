// The named values of a small settings file, whatever its syntax.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ocellus::io::detail {

/// Reads YAML, JSON, OpenCV's XML, and lines of "name: values", "name=values" or "name values".
/// A matrix, nested or with rows, cols and data, is one flat list. Names are in lower case. A
/// nested name ("intrinsic.fx") is found by its last part unless a top-level one matches.
class Fields {
public:
    using Names = std::initializer_list<std::string_view>;

    struct Entry {
        std::string name;
        std::string value;
    };

    /// `file` only names the text in errors, which are all FileError.
    Fields(std::filesystem::path file, std::string_view text);

    // Each looks for the first of `names` that is there, and fails if it is given twice with
    // different values.

    std::optional<std::string> word(Names names) const;
    /// Fails unless all the values are finite numbers.
    std::optional<std::vector<double>> list(Names names) const;
    /// Fails also unless there are `count` of them.
    std::optional<std::vector<double>> list(Names names, std::size_t count) const;
    std::optional<double> number(Names names) const;

    bool has(Names names) const { return find(names) != nullptr; }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    const Entry* find(Names names) const;

    std::filesystem::path file_;
    std::vector<Entry> entries_;
};

} // namespace ocellus::io::detail
