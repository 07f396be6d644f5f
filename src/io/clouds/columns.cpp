#include "io/clouds/columns.hpp"

#include "io/input_file.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace ocellus::io::detail {
namespace {

// Calls `visit` with a zero of the element's type.
template <class Visit> auto with_type(Element element, const Visit& visit) {
    switch (element) {
    case Element::UInt8:
        return visit(std::uint8_t{});
    case Element::Int8:
        return visit(std::int8_t{});
    case Element::UInt16:
        return visit(std::uint16_t{});
    case Element::Int16:
        return visit(std::int16_t{});
    case Element::UInt32:
        return visit(std::uint32_t{});
    case Element::Int32:
        return visit(std::int32_t{});
    case Element::UInt64:
        return visit(std::uint64_t{});
    case Element::Int64:
        return visit(std::int64_t{});
    case Element::Float32:
        return visit(float{});
    case Element::Float64:
        break;
    }
    return visit(double{});
}

template <class T> T nearest(double value) {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::is_integer) {
        if (value >= static_cast<double>(Limits::max())) {
            return Limits::max();
        }
        return std::isnan(value) ? T{}
                                 : static_cast<T>(std::max(std::round(value),
                                                           static_cast<double>(Limits::min())));
    } else {
        static_assert(Limits::is_iec559, "too large a double must become infinite");
        return static_cast<T>(value);
    }
}

void copy_strided(const std::byte* from, std::size_t from_stride, void* to, std::size_t to_stride,
                  std::size_t count, Element element, bool swap) {
    with_type(element, [&](auto item) {
        for (std::size_t i = 0; i < count; ++i) {
            std::memcpy(&item, from + i * from_stride, sizeof(item));
            if (swap) {
                swap_bytes(&item, 1, sizeof(item));
            }
            std::memcpy(static_cast<std::byte*>(to) + i * to_stride, &item, sizeof(item));
        }
    });
}

} // namespace

Column read_column(const Field& field, const void* records, std::size_t count, bool little_endian) {
    const std::size_t item_bytes = element_bytes(field.element);
    Column column{field.name, {field.element, {count}, std::vector<std::byte>(count * item_bytes)}};
    if (count > 0) {
        copy_strided(static_cast<const std::byte*>(records) + field.position, field.stride,
                     column.values.bytes.data(), item_bytes, count, field.element,
                     little_endian != host_is_little_endian());
    }
    return column;
}

double load_number(const void* bytes, Element element, bool little_endian) {
    return with_type(element, [&](auto item) {
        std::memcpy(&item, bytes, sizeof(item));
        if (little_endian != host_is_little_endian()) {
            swap_bytes(&item, 1, sizeof(item));
        }
        return static_cast<double>(item);
    });
}

Column make_column(std::string name, const std::vector<double>& values, Element element) {
    std::vector<std::byte> bytes(values.size() * element_bytes(element));
    with_type(element, [&](auto item) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            item = nearest<decltype(item)>(values[i]);
            std::memcpy(&bytes[i * sizeof(item)], &item, sizeof(item));
        }
    });
    return {std::move(name), {element, {values.size()}, std::move(bytes)}};
}

bool holds_exactly(Element element, const std::vector<double>& values) {
    return with_type(element, [&](auto item) {
        return std::all_of(values.begin(), values.end(), [&](double value) {
            return static_cast<double>(nearest<decltype(item)>(value)) == value ||
                   (std::isnan(value) && is_real(element));
        });
    });
}

const Column* find_column(const Columns& columns, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        for (const Column& column : columns) {
            if (to_lower(column.name) == name) {
                return &column;
            }
        }
    }
    return nullptr;
}

std::size_t record_length(const Columns& columns) {
    std::size_t length = 0;
    for (const Column& column : columns) {
        length += element_bytes(column.values.element);
    }
    return length;
}

std::string pack_records(const Columns& columns, std::size_t first, std::size_t count) {
    const std::size_t length = record_length(columns);
    std::string records(count * length, '\0');
    std::size_t position = 0;
    for (std::size_t i = 0; i < columns.size() && count > 0; ++i) {
        const Array& values = columns[i].values;
        const std::size_t item_bytes = element_bytes(values.element);
        copy_strided(&values.bytes[first * item_bytes], item_bytes, &records[position], length,
                     count, values.element, !host_is_little_endian());
        position += item_bytes;
    }
    return records;
}

} // namespace ocellus::io::detail
