// From the library's option tables to flags.

#include "cli/options.hpp"

#include <algorithm>
#include <cctype>

namespace ocellus::cli {
namespace {

using Type = OptionInfo::Type;

std::string flag_of(const OptionInfo& row) {
    std::string name = row.name;
    std::replace(name.begin(), name.end(), '_', '-');
    return (name.size() == 1 ? "-" : "--") + name;
}

/// The unit, or for a list the last word of each field's name: "PIXELS", "X,Y,Z".
std::string value_name_of(const OptionInfo& row) {
    if (row.type() == Type::Bool || row.type() == Type::Choice) {
        return alternatives(row.choices());
    }
    if (row.type() == Type::Size) {
        return "WxH";
    }
    std::string name = row.size() > 1 ? "" : row.unit;
    for (std::size_t i = 0; row.size() > 1 && i < row.size(); ++i) {
        const std::string field = row.field_name(i);
        name += (i > 0 ? "," : "") + field.substr(field.find_last_of("._") + 1);
    }
    if (name.empty()) {
        return row.type() == Type::Int ? "N" : "X";
    }
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
    return name;
}

/// Empty if the struct's value means that the option is not given.
std::string default_of(const OptionInfo& row) {
    if (row.type() == Type::Choice) {
        return row.choices().at(static_cast<std::size_t>(row.get().value_or(0)));
    }
    std::string text;
    for (std::size_t i = 0; i < row.size(); ++i) {
        const std::optional<double> value = row.get(i);
        if (!value || std::isinf(*value) || (row.may_be_zero && *value == 0)) {
            return {};
        }
        text += i == 0 ? "" : row.type() == Type::Size ? "x" : ",";
        text += row.type() == Type::Float ? number_text(static_cast<float>(*value))
                                          : number_text(*value);
    }
    return text;
}

Option flag_for(const OptionInfo& row) {
    Option option;
    option.names = flag_of(row);
    option.help = row.help;
    option.value_name = value_name_of(row);
    option.list_length = row.type() == Type::Size ? 1 : row.size();
    return option.range(row.least, row.most);
}

/// "road 50, indoor 5", or just the value where the variants agree.
void add_default(Option& option, const std::string& value, const std::string& variant) {
    std::string& text = option.default_text;
    if (text.substr(text.rfind(' ') + 1) == value) {
        text = value;
    } else {
        text += (text.empty() ? "" : ", ") + (variant.empty() ? value : variant + ' ' + value);
    }
}

} // namespace

void Options::store(const Option& option, const std::string& text, const OptionInfo& row) {
    if (row.type() == Type::Bool) {
        row.set(0, 1);
        return;
    }
    if (row.type() == Type::Choice) {
        row.set(0, static_cast<double>(word_number(row.choices(), text)));
        return;
    }
    const bool whole = row.type() == Type::Int || row.type() == Type::Size;
    const std::vector<double> numbers = option.numbers(text, row.size(), whole);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const double number = row.type() == Type::Float ? narrow<float>(numbers[i]) : numbers[i];
        row.set(i, whole ? narrow<int>(number) : number);
    }
}

void Options::add_table(const OptionTable& table, const std::vector<std::string_view>& left_out,
                        const std::string& variant) {
    for (const OptionInfo& row : table) {
        if (std::find(left_out.begin(), left_out.end(), row.name) != left_out.end()) {
            continue;
        }
        const std::string flag = flag_of(row);
        if (index_of(flag) == list.size()) {
            list.push_back(flag_for(row));
        }
        Option& option = (*this)[flag];
        add_default(option, default_of(row), variant);
        option.assign = [&option, row, earlier = option.assign](const std::string& text) {
            if (earlier) {
                earlier(text);
            }
            store(option, text, row);
        };
    }
}

} // namespace ocellus::cli
