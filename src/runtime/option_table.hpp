#pragma once

#include <ocellus/option_table.hpp>

#include <string_view>

namespace ocellus::detail {

/// Refuses, by its name, the first option that is out of its range.
void check_ranges(std::string_view operation, const OptionTable& table);

/// The same for any struct that has an option_table. Rules that tie several options together, or
/// an option to the input, are left to the operation.
template <class Options> void check_options(std::string_view operation, Options options) {
    check_ranges(operation, option_table(options));
}

/// For a struct that holds another: the rows of all the tables, in order.
OptionTable joined(std::initializer_list<OptionTable> tables);

} // namespace ocellus::detail
