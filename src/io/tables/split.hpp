// Tells the fields of a line apart. A CSV library must be told the separator and the decimal mark;
// here each line shows its own, since people's tables mix them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace ocellus::io::detail {

/// Empty for a line that starts with #, % or //. Otherwise the line without a closing " # ...".
std::string_view without_comment(std::string_view line);

/// Splits at semicolons, tabs, commas or blanks, whichever the line uses, and unquotes each field.
/// A comma is decimal where another separator is in use: "1,5;2" and "1,5 2" have two fields, and
/// "1,5, 2, 3" has three.
void split_fields(std::string_view line, std::vector<std::string_view>& fields);

/// Splits at every tab, so that two in a row have an empty field between them.
void split_at_tabs(std::string_view line, std::vector<std::string_view>& fields);

/// True for what R, pandas, databases and spreadsheets write in place of a value, such as "NA".
bool means_missing(std::string_view field);

/// All numbers of a list or matrix: "1 2 3", "[1, 2, 3]", "[1,5 0; 0 2,5]". Nullopt if a word is
/// not a number.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

} // namespace ocellus::io::detail
