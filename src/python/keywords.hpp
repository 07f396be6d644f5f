#pragma once

#include "session.hpp"

#include <ocellus/option_table.hpp>

#include <initializer_list>
#include <optional>
#include <string>

namespace ocellus::python {

/// Moves Python's keyword options into an options struct, so that the defaults are the library's.
/// None counts as not given.
class Keywords {
public:
    explicit Keywords(const nb::dict& given) { left_.update(given); }

    /// The keywords of one of the library's tables.
    Keywords& read(const OptionTable& table);

    /// A keyword that only Python has.
    template <class T> Keywords& read(const char* name, T& value) {
        const nb::object given = take(name);
        if (!given.is_none() && !nb::try_cast(given, value)) {
            refuse(name, given);
        }
        return *this;
    }

    Keywords& read(const char* name, bool& value) {
        const nb::object given = take(name);
        value = given.is_none() ? value : static_cast<bool>(nb::bool_(given));
        return *this;
    }

    template <class T>
    Keywords& choose(const char* name, T& value,
                     std::initializer_list<std::pair<const char*, T>> choices) {
        const nb::object given = take(name);
        if (given.is_none()) {
            return *this;
        }
        std::vector<std::string> words;
        for (const auto& choice : choices) {
            words.emplace_back(choice.first);
        }
        value = choices.begin()[word_number(name, given, words)].second;
        return *this;
    }

    /// Throws TypeError, as Python does, if a keyword was not read.
    void finish() const;

private:
    nb::object take(const char* name) { return left_.attr("pop")(name, nb::none()); }

    static std::vector<double> numbers_for(const OptionInfo& row, const char* name,
                                           const nb::object& given);
    static std::size_t word_number(const char* name, const nb::object& given,
                                   const std::vector<std::string>& words);
    [[noreturn]] static void refuse(const char* name, const nb::object& given,
                                    const std::string& hint = {});

    nb::dict left_;
};

/// For a call whose keywords are those of one struct.
template <class Options> Options read_options(const nb::dict& given) {
    Options options;
    Keywords(given).read(option_table(options)).finish();
    return options;
}

void publish_table(nb::module_& module, const char* name, const OptionTable& table,
                   const std::vector<std::string>& positional);

/// Makes a struct's table known to write_hints.py, which turns it into the class `name` of
/// ocellus/_options.py. `positional` names the options that the Python call spells out itself.
template <class Options>
void publish_options(nb::module_& module, const char* name,
                     const std::vector<std::string>& positional = {}) {
    Options defaults;
    publish_table(module, name, option_table(defaults), positional);
}

} // namespace ocellus::python
