#include "keywords.hpp"

#include <algorithm>

namespace ocellus::python {
namespace {

using Type = OptionInfo::Type;

/// NumPy calls a size a shape: `shape` for size, and `canvas_shape` for canvas.
std::string keyword_of(const OptionInfo& row) {
    const std::string name = row.name;
    if (row.type() != Type::Size) {
        return name;
    }
    return name == "size" ? "shape" : name + "_shape";
}

/// A pair with a number for each axis has the rows first, as in NumPy and SciPy.
bool is_per_axis(const OptionInfo& row) {
    return row.type() == Type::Size || std::string_view(row.name) == "spacing";
}

void swap_axes(const OptionInfo& row, std::vector<double>& numbers) {
    if (is_per_axis(row)) {
        std::reverse(numbers.begin(), numbers.end());
    }
}

/// Empty unless `given` is one T, or for a list that many.
template <class T> std::vector<double> numbers_of(const nb::object& given, std::size_t count) {
    std::vector<T> numbers(1);
    const bool fits = count == 1 ? nb::try_cast(given, numbers[0]) : nb::try_cast(given, numbers);
    if (!fits || numbers.size() != count) {
        return {};
    }
    return {numbers.begin(), numbers.end()};
}

const char* python_type_of(Type type) {
    if (type == Type::Float || type == Type::Double) {
        return "float";
    }
    if (type == Type::Int || type == Type::Size) {
        return "int";
    }
    return type == Type::Bool ? "bool" : "str";
}

/// The fields of write_hints.py's Row.
nb::dict describe(const OptionInfo& row, bool positional) {
    std::vector<double> defaults;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < row.size(); ++i) {
        parts.emplace_back(row.field_name(i));
        if (const std::optional<double> value = row.get(i);
            value && (*value != 0 || !row.may_be_zero)) {
            defaults.push_back(*value);
        }
    }
    swap_axes(row, defaults);
    nb::dict fields;
    fields["keyword"] = keyword_of(row);
    fields["positional"] = positional;
    fields["type"] = python_type_of(row.type());
    fields["choices"] = row.choices();
    if (is_per_axis(row)) {
        const std::vector<std::string> axes{"slices", "rows", "columns"};
        parts.assign(axes.end() - static_cast<std::ptrdiff_t>(row.size()), axes.end());
    }
    fields["parts"] = parts;
    fields["defaults"] = defaults;
    fields["help"] = row.help;
    fields["unit"] = row.unit;
    fields["least"] = row.least;
    fields["most"] = row.most;
    return fields;
}

} // namespace

Keywords& Keywords::read(const OptionTable& table) {
    for (const OptionInfo& row : table) {
        const std::string name = keyword_of(row);
        const nb::object given = take(name.c_str());
        if (given.is_none()) {
            continue;
        }
        std::vector<double> numbers = numbers_for(row, name.c_str(), given);
        if (numbers.empty()) {
            refuse(name.c_str(), given);
        }
        swap_axes(row, numbers);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            row.set(i, numbers[i]);
        }
    }
    return *this;
}

void Keywords::finish() const {
    if (nb::len(left_) != 0) {
        const std::string name = nb::repr((*left_.begin()).first).c_str();
        throw nb::type_error(("unexpected keyword argument " + name).c_str());
    }
}

std::vector<double> Keywords::numbers_for(const OptionInfo& row, const char* name,
                                          const nb::object& given) {
    switch (row.type()) {
    case Type::Bool:
        return {static_cast<bool>(nb::bool_(given)) ? 1.0 : 0.0};
    case Type::Choice:
        return {static_cast<double>(word_number(name, given, row.choices()))};
    case Type::Int:
    case Type::Size:
        return numbers_of<int>(given, row.size());
    case Type::Float:
        return numbers_of<float>(given, row.size());
    case Type::Double:
        break;
    }
    return numbers_of<double>(given, row.size());
}

std::size_t Keywords::word_number(const char* name, const nb::object& given,
                                  const std::vector<std::string>& words) {
    std::string hint;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (given.equal(nb::str(words[i].c_str()))) {
            return i;
        }
        hint += (i == 0 ? "; it is one of " : ", ") + words[i];
    }
    refuse(name, given, hint);
}

void Keywords::refuse(const char* name, const nb::object& given, const std::string& hint) {
    throw InvalidArgument(std::string(name) + " cannot be " + nb::repr(given).c_str() + hint);
}

void publish_table(nb::module_& module, const char* name, const OptionTable& table,
                   const std::vector<std::string>& positional) {
    nb::list rows;
    for (const OptionInfo& row : table) {
        rows.append(describe(row, std::count(positional.begin(), positional.end(), row.name) > 0));
    }
    module.attr("option_tables")[name] = rows;
}

} // namespace ocellus::python
