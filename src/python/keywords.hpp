#pragma once

#include "session.hpp"

#include <initializer_list>
#include <optional>
#include <string>

namespace ocellus::python {

/// Moves Python's keyword options into an options struct, so that the defaults are the library's.
/// None counts as not given.
class Keywords {
public:
    explicit Keywords(const nb::dict& given) { left_.update(given); }

    template <class T> Keywords& read(const char* name, T& value) {
        const nb::object given = take(name);
        if (!given.is_none() && !nb::try_cast(given, value)) {
            refuse(name, given, "");
        }
        return *this;
    }

    Keywords& read(const char* name, bool& value) {
        const nb::object given = take(name);
        value = given.is_none() ? value : static_cast<bool>(nb::bool_(given));
        return *this;
    }

    /// A NumPy shape: (height, width).
    Keywords& read(const char* name, Size& value) {
        std::array<int, 2> shape{value.height, value.width};
        read(name, shape);
        value = {shape[1], shape[0]};
        return *this;
    }

    template <class T>
    Keywords& choose(const char* name, T& value,
                     std::initializer_list<std::pair<const char*, T>> choices) {
        const nb::object given = take(name);
        if (given.is_none()) {
            return *this;
        }
        std::string words;
        for (const auto& [word, meaning] : choices) {
            if (given.equal(nb::str(word))) {
                value = meaning;
                return *this;
            }
            words += (words.empty() ? "; it is one of " : ", ") + std::string(word);
        }
        refuse(name, given, words);
    }

    /// Throws TypeError, as Python does, if a keyword was not read.
    void finish() const {
        if (nb::len(left_) != 0) {
            const std::string name = nb::repr((*left_.begin()).first).c_str();
            throw nb::type_error(("unexpected keyword argument " + name).c_str());
        }
    }

private:
    nb::object take(const char* name) { return left_.attr("pop")(name, nb::none()); }

    [[noreturn]] static void refuse(const char* name, const nb::object& given,
                                    const std::string& hint) {
        throw InvalidArgument(std::string(name) + " cannot be " + nb::repr(given).c_str() + hint);
    }

    nb::dict left_;
};

} // namespace ocellus::python
