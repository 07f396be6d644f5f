#pragma once

// What the host side of every operation needs: checks, outputs, tables and small read-backs.

#include "runtime/program.hpp"

#include <algorithm>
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

/// How many bits it takes to tell `count` values apart.
constexpr int bits_for(std::uint64_t count) {
    int bits = 0;
    for (std::uint64_t largest = count > 0 ? count - 1 : 0; largest != 0; largest >>= 1) {
        ++bits;
    }
    return bits;
}

/// Calls `launch(first, count)` for consecutive parts of `total` elements, so that no launch is
/// long enough to trip a display watchdog. A part has `most` elements, or one if that is 0.
template <class Launch> void in_parts(std::size_t total, std::size_t most, const Launch& launch) {
    const std::size_t step = std::max<std::size_t>(most, 1);
    for (std::size_t first = 0; first < total; first += step) {
        launch(static_cast<int>(first), std::min(step, total - first));
    }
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

/// Whether `owner` is the only share in memory from a pool.
bool is_sole_lease(const std::shared_ptr<void>& owner);

/// For an output whose length is known only once it has been made. If the caller has no other
/// share in it, nobody can tell whether it is written in place, and the pool may have it back.
template <class T> void release_unless_shared(Buffer<T>& output) {
    if (is_sole_lease(output.owner())) {
        output = Buffer<T>();
    }
}

/// Makes `made` the `output`: by a copy if the caller passed in one of its size.
template <class Owner> void deliver(Queue& queue, const Owner& made, Owner& output) {
    if (output.size() == made.size() && !made.empty()) {
        queue.copy(made.view(), output.view());
    } else {
        output = made;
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
