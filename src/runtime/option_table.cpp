#include "runtime/option_table.hpp"

#include "runtime/operation.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus {

OptionInfo::OptionInfo(const char* key, std::initializer_list<Field> fields, const char* text)
    : name(key), help(text) {
    for (const Field& field : fields) {
        fields_.at(size_++) = field;
    }
}

OptionInfo::OptionInfo(const char* key, Address field, const char* text)
    : OptionInfo(key, {Field{key, field}}, text) {}

OptionInfo::OptionInfo(const char* key, Size* field, const char* text)
    : OptionInfo(key, {Field{key, &field->width}, Field{key, &field->height}}, text) {
    is_size_ = true;
    range(1).or_zero();
}

OptionInfo& OptionInfo::in(const char* unit_name) {
    unit = unit_name;
    return *this;
}

OptionInfo& OptionInfo::range(double low, double high) {
    least = low;
    most = high;
    return *this;
}

OptionInfo& OptionInfo::or_zero() {
    may_be_zero = true;
    return *this;
}

OptionInfo& OptionInfo::or_infinity() {
    may_be_infinite = true;
    return *this;
}

OptionInfo::Type OptionInfo::type() const {
    // In the order of Address's alternatives.
    constexpr std::array kTypes{Type::Bool,   Type::Int,    Type::Float,
                                Type::Double, Type::Double, Type::Choice};
    return is_size_ ? Type::Size : kTypes.at(fields_[0].address.index());
}

std::vector<std::string> OptionInfo::choices() const {
    std::vector<std::string> words;
    for (std::string_view rest = words_; !rest.empty();) {
        words.emplace_back(rest.substr(0, rest.find('|')));
        rest.remove_prefix(std::min(words.back().size() + 1, rest.size()));
    }
    return words;
}

std::optional<double> OptionInfo::get(std::size_t field) const {
    const auto read = [](auto place) -> std::optional<double> {
        if constexpr (std::is_same_v<decltype(place), EnumAddress>) {
            int number = 0;
            std::memcpy(&number, place.address, sizeof(number));
            return number;
        } else {
            return *place;
        }
    };
    return std::visit(read, fields_.at(field).address);
}

void OptionInfo::set(std::size_t field, double value) const {
    const auto write = [value](auto place) {
        if constexpr (std::is_same_v<decltype(place), EnumAddress>) {
            const auto number = static_cast<int>(value);
            std::memcpy(place.address, &number, sizeof(number));
        } else {
            *place = static_cast<std::remove_pointer_t<decltype(place)>>(value);
        }
    };
    std::visit(write, fields_.at(field).address);
}

namespace detail {

void check_ranges(std::string_view operation, const OptionTable& table) {
    for (const OptionInfo& option : table) {
        // A float that is written as the range's end, such as 0.1, must lie within the range.
        const auto as_stored = [&](double end) {
            return option.type() == OptionInfo::Type::Float ? static_cast<float>(end) : end;
        };
        for (std::size_t field = 0; field < option.size(); ++field) {
            const std::optional<double> value = option.get(field);
            if (!value || (option.may_be_zero && *value == 0)) {
                continue;
            }
            const char* name = option.field_name(field);
            if (option.type() == OptionInfo::Type::Choice) {
                const auto choices = static_cast<double>(option.choices().size());
                require(*value >= 0 && *value < choices, operation,
                        std::string(name) + " is none of those that this operation offers");
            }
            if (!std::isfinite(*value) && !option.may_be_infinite && std::isinf(option.most)) {
                refuse(operation, std::string(name) + " must be finite");
            }
            require_between(operation, name, *value, as_stored(option.least),
                            as_stored(option.most));
        }
    }
}

OptionTable joined(std::initializer_list<OptionTable> tables) {
    OptionTable all;
    for (const OptionTable& table : tables) {
        all.insert(all.end(), table.begin(), table.end());
    }
    return all;
}

} // namespace detail
} // namespace ocellus
