// Options described at run time. Each options struct has one `option_table(options)`, from which
// come the library's range checks, the command's flags and Python's keywords:
//
//     OptionTable option_table(BlurOptions& options) {
//         return {
//             OptionInfo("radius", &options.radius, "Half the window").in("pixels").range(1, 7),
//             OptionInfo("border", &options.border, "clamp|mirror", "What lies outside"),
//         };
//     }
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/types.hpp>

#include <array>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace ocellus {

/// One option. It points into the struct that it describes, which must outlive it.
class OCELLUS_API OptionInfo {
    struct EnumAddress {
        void* address;
    };
    using Address = std::variant<bool*, int*, float*, double*, std::optional<double>*, EnumAddress>;

public:
    enum class Type { Bool, Int, Float, Double, Choice, Size };

    struct Field {
        const char* name = "";
        Address address;
    };

    /// A number, or a switch that is off by default.
    OptionInfo(const char* key, Address field, const char* text);
    /// A width and a height. Zero by zero means that none is given.
    OptionInfo(const char* key, Size* field, const char* text);
    /// Up to four numbers of one type and range that are given together.
    OptionInfo(const char* key, std::initializer_list<Field> fields, const char* text);
    /// An enum. `words` names its values from 0 on, as in "exact|flood".
    template <class Enum>
    OptionInfo(const char* key, Enum* field, const char* words, const char* text)
        : OptionInfo(key, EnumAddress{field}, text) {
        static_assert(std::is_same_v<std::underlying_type_t<Enum>, int>);
        words_ = words;
    }

    /// Gives the unit, in the plural.
    OptionInfo& in(const char* unit_name);
    /// Both ends are allowed. Without a range any finite number is.
    OptionInfo& range(double low, double high = std::numeric_limits<double>::infinity());
    /// Also allows 0, which stands for "not given".
    OptionInfo& or_zero();
    /// Also allows infinity.
    OptionInfo& or_infinity();

    Type type() const;
    /// The words of a choice.
    std::vector<std::string> choices() const;

    /// How many fields the option has.
    std::size_t size() const { return size_; }
    const char* field_name(std::size_t field) const { return fields_.at(field).name; }
    /// A bool is 0 or 1, and a choice the number of its word. Nullopt for an empty optional.
    std::optional<double> get(std::size_t field = 0) const;
    /// The field's type must be able to hold `value`. The range is checked by the operation.
    void set(std::size_t field, double value) const;

    const char* name; ///< Python's keyword and, with dashes for underscores, the command's flag.
    const char* help;
    const char* unit = "";
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    bool may_be_zero = false;
    bool may_be_infinite = false;

private:
    std::array<Field, 4> fields_;
    std::size_t size_ = 0;
    const char* words_ = "";
    bool is_size_ = false;
};

using OptionTable = std::vector<OptionInfo>;

} // namespace ocellus
