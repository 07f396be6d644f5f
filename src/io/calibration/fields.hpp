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

/// Reads YAML, JSON, OpenCV's XML, lines of "name: values", "name=values" or "name values", and the
/// listings of syntax.hpp. A matrix, nested or with rows, cols and data, is one flat list. Names
/// are in lower case, and match whatever their underscores. A nested name ("intrinsic.fx") is found
/// by its last part unless a top-level one matches.
class Fields {
public:
    using Names = std::initializer_list<std::string_view>;

    struct Entry {
        std::string name;
        std::string value;

        /// The letters and digits of the name's last part.
        std::string leaf() const;
        /// The value in lower case, without quotes.
        std::string word() const;
        /// For messages.
        std::string quoted() const;
    };

    /// `file` only names the text in errors, which are all FileError.
    Fields(std::filesystem::path file, std::string_view text);
    Fields(std::filesystem::path file, std::vector<Entry> entries, std::string layout = {});

    const std::vector<Entry>& entries() const { return entries_; }
    /// The program whose own listing the text is; empty for the general syntaxes.
    const std::string& layout() const { return layout_; }

    /// With the entries of `section` at the top level, and without those of the other `sections`,
    /// which are sorted.
    Fields within(const std::string& section, const std::vector<std::string>& sections) const;

    // Each looks for the first of `names` that is there, and fails if it is given twice with
    // different values.

    std::optional<std::string> word(Names names) const;
    /// Fails unless all the values are finite numbers.
    std::optional<std::vector<double>> list(Names names) const;
    /// Fails also unless there are `count` of them.
    std::optional<std::vector<double>> list(Names names, std::size_t count) const;
    std::optional<double> number(Names names) const;
    std::optional<double> positive(Names names) const;
    /// For a name that may mean something else: empty unless it is there and holds finite numbers.
    std::vector<double> numbers(Names names) const;

    bool has(Names names) const { return find(names) != nullptr; }
    [[noreturn]] void fail(const std::string& cause) const;

private:
    const Entry* find(Names names) const;
    void make_keys();

    std::filesystem::path file_;
    std::vector<Entry> entries_;
    std::string layout_;
    std::vector<std::string> keys_; ///< The entries' names, as they are compared.
};

/// The fields of a settings file, or of a matrix that NumPy saved.
Fields read_fields(const std::filesystem::path& file);

} // namespace ocellus::io::detail
