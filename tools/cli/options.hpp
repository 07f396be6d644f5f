// What a command accepts and writes, as plain data. Only arguments.cpp knows the parser.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "cli/file_kind.hpp"
#include "cli/tables.hpp"
#include <ocellus/option_table.hpp>

namespace ocellus::cli {

class Companion;

/// A mistake in the command line: the run stops with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Option {
    std::string names; ///< "--size" or "-o,--output".
    std::string help;
    std::string value_name; ///< Empty for a flag.
    std::string default_text;
    std::function<void(const std::string&)> assign; ///< Throws UsageError.
    std::size_t list_length = 1;                    ///< Numbers in one value, as in "X,Y,Z".
    std::size_t longest_list = 0;                   ///< If a value may have more numbers than that.
    std::size_t max_uses = 1;
    bool is_required = false;
    std::vector<std::string> excluded;
    std::vector<std::string> needed;
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
    bool zero_is_allowed = true;
    bool is_given = false;            ///< After parsing.
    std::filesystem::path given_file; ///< After parsing: a file that no output may replace.

    /// Both ends are allowed. A default outside the range means "not given" and is not shown.
    Option& range(double low, double high = HUGE_VAL);
    Option& positive();
    Option& required();
    Option& excludes(std::string other);
    Option& needs(std::string other);
    Option& shown_as(std::string name);
    /// For an option whose default the command decides. `note` says how, in the help.
    Option& without_default(const std::string& note = {});

    bool allows(double value) const;
    /// The `count` finite numbers of `text` ("1.5", "640x480", "0,0,1"), each within the range.
    std::vector<double> numbers(const std::string& text, std::size_t count, bool whole) const;
};

/// "png|npy".
std::string alternatives(const std::vector<std::string>& words);
/// Which of `words` the text is, in any letter case. Throws UsageError if none.
std::size_t word_number(const std::vector<std::string>& words, const std::string& text);

using Condition = std::function<bool()>;

struct Output {
    /// "labels.png" for NAME.labels.png. A * stands for the number, from 1, of each row of the
    /// command's CSV output.
    std::string name;
    std::string help;
    Condition when; ///< Empty: always.

    bool is_on() const { return !when || when(); }
};

/// Variables and conditions are used after parsing, so they must be members of the command.
class Options {
public:
    /// A flag for each row of one of the library's tables: --min-side for min_side, and -k for k.
    /// The rows named in `left_out` are those that the command sets itself. A flag that exists
    /// already sets both structs, and its help names each one's default by its `variant`.
    void add_table(const OptionTable& table, const std::vector<std::string_view>& left_out = {},
                   const std::string& variant = {});

    /// The flag of that name, to tie it to others.
    Option& operator[](std::string_view name) { return list.at(index_of(name)); }
    const Option& operator[](std::string_view name) const { return list.at(index_of(name)); }

    /// A flag of the command's own. `value` holds the default. It is a bool (a flag), a number, a
    /// string, a path, a Size
    /// ("WxH"), a std::array of numbers ("X,Y,Z"), or a std::optional of any of these.
    template <class T> Option& add(std::string names, T& value, std::string help) {
        Option& option = list.emplace_back();
        option.names = std::move(names);
        option.help = std::move(help);
        option.assign = [&option, &value](const std::string& text) { parse(option, text, value); };
        describe(option, value);
        return option;
    }

    /// One of some words, in any letter case. `value` is of any type, or a std::optional.
    template <class T>
    Option& choice(const std::string& names, T& value,
                   const std::vector<std::pair<const char*, std::decay_t<T>>>& choices,
                   const std::string& help) {
        std::vector<std::string> words;
        std::string default_word;
        for (const auto& [word, meaning] : choices) {
            words.emplace_back(word);
            if (meaning == value) {
                default_word = word;
            }
        }
        Option& option = add_words(names, words, help,
                                   [&value, choices](std::size_t i) { value = choices[i].second; });
        option.default_text = default_word;
        return option;
    }

    /// A file that is written for each input. It is listed in --help, is part of what
    /// --skip-existing looks for, and is passed over when it turns up in an input folder.
    void output(std::string name, std::string help, Condition when = {});

    /// A file written once, as DIR/name, from all inputs. While one is on, the command joins its
    /// inputs, and --shard and --skip-existing are refused.
    void joint_output(std::string name, std::string help, Condition when = {});

    /// What the inputs are. A command that never calls this takes none.
    void inputs(FileKind kind, std::string help);

    bool joins_inputs() const;

    std::deque<Option> list;
    std::vector<Output> outputs;
    std::vector<Output> joint_outputs;
    std::vector<Companion*> companions;
    std::optional<FileKind> input_kind;
    std::optional<FileKind> further_input_kind; ///< Also taken from folders.
    std::string input_help;
    /// Whether each input gets NAME.preview.jpg. Otherwise joint_output() may name a *preview.jpg.
    bool previews_each_input = true;

private:
    /// list.size() if there is no such flag.
    std::size_t index_of(std::string_view name) const;
    static void store(const Option& option, const std::string& text, const OptionInfo& row);
    Option& add_words(std::string names, const std::vector<std::string>& words, std::string help,
                      const std::function<void(std::size_t)>& choose);

    static void parse(Option& option, const std::string& text, bool& value);
    static void parse(Option& option, const std::string& text, std::string& value);
    static void parse(Option& option, const std::string& text, std::filesystem::path& value);
    static void parse(Option& option, const std::string& text, Size& value);
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    static void parse(Option& option, const std::string& text, T& value) {
        value = narrow<T>(option.numbers(text, 1, std::is_integral_v<T>)[0]);
    }
    template <class T, std::size_t N>
    static void parse(Option& option, const std::string& text, std::array<T, N>& value) {
        const std::vector<double> numbers = option.numbers(text, N, std::is_integral_v<T>);
        for (std::size_t i = 0; i < N; ++i) {
            value.at(i) = narrow<T>(numbers[i]);
        }
    }
    template <class T>
    static void parse(Option& option, const std::string& text, std::optional<T>& value) {
        parse(option, text, value.emplace());
    }

    template <class T> static T narrow(double number) {
        // The greatest 64-bit integer rounds up to a double that is no longer one.
        const auto greatest = static_cast<double>(std::numeric_limits<T>::max());
        if (number < static_cast<double>(std::numeric_limits<T>::lowest()) ||
            (std::is_integral_v<T> ? number >= greatest + 1 : number > greatest)) {
            throw UsageError(number_text(number) + " is out of range");
        }
        return static_cast<T>(number);
    }

    static void describe(Option& /*option*/, const bool& /*value*/) {}
    static void describe(Option& option, const std::string& value);
    static void describe(Option& option, const std::filesystem::path& value);
    static void describe(Option& option, const Size& value);
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    static void describe(Option& option, const T& value) {
        option.value_name = std::is_integral_v<T> ? "N" : "X";
        option.default_text = number_text(value);
    }
    template <class T, std::size_t N>
    static void describe(Option& option, const std::array<T, N>& value) {
        option.value_name = std::string("X,Y,Z,W").substr(0, 2 * N - 1);
        option.list_length = N;
        for (const T number : value) {
            option.default_text += number_text(number) + ',';
        }
        option.default_text.pop_back();
    }
    template <class T> static void describe(Option& option, const std::optional<T>& /*value*/) {
        describe(option, T{});
        option.default_text.clear();
    }
};

} // namespace ocellus::cli
