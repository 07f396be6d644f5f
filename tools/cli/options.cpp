#include "cli/options.hpp"

#include <algorithm>

#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

std::vector<std::string> split_list(const std::string& text) {
    std::vector<std::string> items(1);
    for (const char c : text) {
        if (std::string_view(",xX;").find(c) == std::string_view::npos) {
            items.back() += c;
        } else {
            items.emplace_back();
        }
    }
    return items;
}

std::string range_text(const Option& option) {
    if (!option.zero_is_allowed) {
        return "greater than 0";
    }
    if (std::isinf(option.most)) {
        return "at least " + number_text(option.least);
    }
    return "from " + number_text(option.least) + " to " + number_text(option.most);
}

} // namespace

std::string alternatives(const std::vector<std::string>& words) {
    std::string all;
    for (const std::string& word : words) {
        all += (all.empty() ? "" : "|") + word;
    }
    return all;
}

std::size_t word_number(const std::vector<std::string>& words, const std::string& text) {
    const auto match = std::find_if(words.begin(), words.end(), [&](const std::string& word) {
        return to_lower(word) == to_lower(text);
    });
    if (match == words.end()) {
        throw UsageError("'" + text + "' is not one of " + alternatives(words));
    }
    return static_cast<std::size_t>(match - words.begin());
}

Option& Option::range(double low, double high) {
    least = low;
    most = high;
    return *this;
}

Option& Option::positive() {
    zero_is_allowed = false;
    return range(0);
}

Option& Option::required() {
    is_required = true;
    return *this;
}

Option& Option::excludes(std::string other) {
    excluded.push_back(std::move(other));
    return *this;
}

Option& Option::needs(std::string other) {
    needed.push_back(std::move(other));
    return *this;
}

Option& Option::shown_as(std::string name) {
    value_name = std::move(name);
    return *this;
}

Option& Option::without_default(const std::string& note) {
    default_text.clear();
    help += note;
    return *this;
}

bool Option::allows(double value) const {
    return std::isfinite(value) && value >= least && value <= most &&
           (zero_is_allowed || value != 0);
}

std::vector<double> Option::numbers(const std::string& text, std::size_t count, bool whole) const {
    const std::vector<std::string> items = count == 1 ? std::vector{text} : split_list(text);
    if (items.size() != count) {
        throw UsageError("'" + text + "' is not of the form " + value_name);
    }
    std::vector<double> values;
    for (const std::string& item : items) {
        // In a count, "1,000" is more likely a thousand than one.
        const bool ambiguous = whole && item.find(',') != std::string::npos;
        const double value = parse_number(item).value_or(NAN);
        if (!std::isfinite(value) || ambiguous || (whole && value != std::floor(value))) {
            throw UsageError("'" + item + "' is not a " + (whole ? "whole number" : "number"));
        }
        if (!allows(value)) {
            throw UsageError("must be " + range_text(*this) + ", not " + item);
        }
        values.push_back(value);
    }
    return values;
}

std::size_t Options::index_of(std::string_view name) const {
    const auto found = std::find_if(list.begin(), list.end(),
                                    [&](const Option& option) { return option.names == name; });
    return static_cast<std::size_t>(found - list.begin());
}

void Options::output(std::string name, std::string help, Condition when) {
    outputs.push_back({std::move(name), std::move(help), std::move(when)});
}

void Options::joint_output(std::string name, std::string help, Condition when) {
    joint_outputs.push_back({std::move(name), std::move(help), std::move(when)});
}

void Options::inputs(FileKind kind, std::string help) {
    input_kind = kind;
    input_help = std::move(help);
}

bool Options::joins_inputs() const {
    return std::any_of(joint_outputs.begin(), joint_outputs.end(), std::mem_fn(&Output::is_on));
}

Option& Options::add_words(std::string names, const std::vector<std::string>& words,
                           std::string help, const std::function<void(std::size_t)>& choose) {
    Option& option = list.emplace_back();
    option.names = std::move(names);
    option.help = std::move(help);
    option.value_name = alternatives(words);
    option.assign = [words, choose](const std::string& text) { choose(word_number(words, text)); };
    return option;
}

void Options::parse(Option& /*option*/, const std::string& /*text*/, bool& value) {
    value = true;
}

void Options::parse(Option& /*option*/, const std::string& text, std::string& value) {
    value = text;
}

void Options::parse(Option& option, const std::string& text, std::filesystem::path& value) {
    if (text.empty()) {
        throw UsageError("the path is empty");
    }
    option.given_file = value = text;
}

void Options::parse(Option& option, const std::string& text, Size& value) {
    const std::vector<double> sides = option.numbers(text, 2, true);
    if (sides[0] < 1 || sides[1] < 1) {
        throw UsageError("'" + text + "' has a side below 1");
    }
    value = {narrow<int>(sides[0]), narrow<int>(sides[1])};
}

void Options::describe(Option& option, const std::string& value) {
    option.value_name = "TEXT";
    option.default_text = value;
}

void Options::describe(Option& option, const std::filesystem::path& value) {
    option.value_name = "FILE";
    option.default_text = value.u8string();
}

void Options::describe(Option& option, const Size& value) {
    option.value_name = "WxH";
    if (!value.empty()) {
        option.default_text = size_text(value);
    }
}

} // namespace ocellus::cli
