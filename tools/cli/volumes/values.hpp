// A stack's values in the types that operations take.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/volumes/stack.hpp"

namespace ocellus::cli {

/// Calls `work(const T* values)` with the array's own type.
template <class Work> auto with_values(const io::Array& array, const Work& work) {
    switch (array.element) {
    case io::Element::UInt8:
        return work(array.data<std::uint8_t>());
    case io::Element::Int8:
        return work(array.data<std::int8_t>());
    case io::Element::UInt16:
        return work(array.data<std::uint16_t>());
    case io::Element::Int16:
        return work(array.data<std::int16_t>());
    case io::Element::UInt32:
        return work(array.data<std::uint32_t>());
    case io::Element::Int32:
        return work(array.data<std::int32_t>());
    case io::Element::UInt64:
        return work(array.data<std::uint64_t>());
    case io::Element::Int64:
        return work(array.data<std::int64_t>());
    case io::Element::Float32:
        return work(array.data<float>());
    case io::Element::Float64:
        break;
    }
    return work(array.data<double>());
}

/// As uint8 that are zero where the values are.
io::Array to_mask(io::Array values);

/// As int32 that are zero, and equal, where the values are. Fails unless they are whole numbers.
io::Array to_labels(const std::filesystem::path& file, const io::Array& values);

/// As float32: `slope * value + intercept`.
io::Array to_floats(const io::Array& values, double slope = 1, double intercept = 0);

} // namespace ocellus::cli
