#pragma once

// What the host side of every operation needs: checks, outputs, tables and small read-backs.

#include "runtime/program.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace ocellus::detail {

template <class T> constexpr T ceil_div(T value, std::common_type_t<T> divisor) {
    return value / divisor + (value % divisor > 0 ? 1 : 0);
}

template <class T> constexpr T round_up(T value, std::common_type_t<T> multiple) {
    return ceil_div(value, multiple) * multiple;
}

/// "640x480".
std::string to_text(Size size);
/// The shortest readable form, whatever the locale.
std::string to_text(double number);

/// Throws InvalidArgument with "`operation`: `problem`".
[[noreturn]] void refuse(std::string_view operation, std::string_view problem);

inline void require(bool condition, std::string_view operation, std::string_view problem) {
    if (!condition) {
        refuse(operation, problem);
    }
}

/// Refuses a `value` outside low..high, and NaN, by the option's `name`.
void require_between(std::string_view operation, std::string_view name, double value, double low,
                     double high);
/// Refuses a `value` that is not finite and above zero.
void require_positive(std::string_view operation, std::string_view name, double value);
/// Refuses two inputs of different sizes, by their names.
void require_same_size(std::string_view operation, std::string_view first_name, Size first,
                       std::string_view second_name, Size second);

/// Makes `output` an image of `size`, keeping the one that the caller passed in if it fits.
template <class T> void reuse_or_allocate(Queue& queue, Image<T>& output, Size size) {
    if (output.size() != size) {
        output = Image<T>(); // lets the pool offer the old block again
        output = queue.image<T>(size);
    }
}

template <class T> void reuse_or_allocate(Queue& queue, Buffer<T>& output, std::size_t size) {
    if (output.size() != size) {
        output = Buffer<T>();
        output = queue.buffer<T>(size);
    }
}

/// A buffer of zero bytes.
template <class T> Buffer<T> zeros(Queue& queue, std::size_t size) {
    auto buffer = queue.buffer<T>(size);
    queue.fill(BufferView<std::uint8_t>(buffer.memory(), size * sizeof(T)), 0);
    return buffer;
}

/// Waits for one element.
template <class T> T read_value(Queue& queue, const BufferView<T>& buffer, std::size_t index = 0) {
    T value{};
    queue.download(buffer.slice(index, 1), &value);
    return value;
}

/// The queue's slot for `key`: empty at first, and again once many other keys have been used.
std::shared_ptr<void>& table_slot(Queue& queue, std::string_view key);

/// A constant table on the device. `make` returns its std::vector, and runs only when the queue
/// does not hold the table already; `key` must therefore name all that the table depends on.
template <class Make> auto table(Queue& queue, std::string_view key, const Make& make) {
    using Table = Buffer<typename std::invoke_result_t<Make>::value_type>;
    if (!table_slot(queue, key)) {
        auto made = std::make_shared<Table>(queue.upload(make()));
        table_slot(queue, key) = made;
    }
    return *std::static_pointer_cast<Table>(table_slot(queue, key));
}

} // namespace ocellus::detail
