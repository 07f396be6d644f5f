// Which of a table's columns are x, y and z.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::io::detail {

using Names = std::vector<std::string>;
using Axes = std::array<std::size_t, 3>;

/// The columns that have the names of coordinates, unless there are none or several such sets.
std::optional<Axes> named_axes(const Names& given);

/// The columns that the user has `chosen`, else the named ones. Fails with the list of names.
Axes choose_axes(const std::filesystem::path& file, const Names& names, const Names& chosen);

/// "column_4", the name of the fourth column of a table that has no header.
std::string numbered_name(std::size_t column);

/// Ends a refusal that the user can answer by choosing.
constexpr const char* kHowToChoose =
    "; name those of x, y and z with --columns, or number them from 1";

} // namespace ocellus::io::detail
