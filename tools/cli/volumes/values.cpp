#include "cli/volumes/values.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/files.hpp"

namespace ocellus::cli {
namespace {

template <class To, class From, class Convert>
io::Array converted(const From* from, std::size_t count, Convert convert) {
    io::Array array{io::element_of<To>(), {}, std::vector<std::byte>(count * sizeof(To))};
    std::transform(from, from + count, reinterpret_cast<To*>(array.bytes.data()), convert);
    return array;
}

/// Numbers the labels as they first appear. Most voxels have that of the one before.
template <class Label> io::Array renumbered(const Label* labels, std::size_t count) {
    std::map<Label, std::int32_t> numbers{{Label{0}, 0}};
    auto last = numbers.begin();
    return converted<std::int32_t>(labels, count, [&](Label label) {
        if (label != last->first) {
            last = numbers.try_emplace(label, static_cast<std::int32_t>(numbers.size())).first;
        }
        return last->second;
    });
}

} // namespace

io::Array to_mask(io::Array values) {
    if (io::element_bytes(values.element) == 1) {
        values.element = io::Element::UInt8;
        return values;
    }
    return with_values(values, [&](const auto* from) {
        return converted<std::uint8_t>(from, values.count(), [](auto value) { return value != 0; });
    });
}

io::Array to_labels(const std::filesystem::path& file, const io::Array& values) {
    return with_values(values, [&, count = values.count()](const auto* from) {
        const auto is_whole = [](auto value) {
            return std::is_integral_v<decltype(value)> || std::floor(value) == value;
        };
        if (!std::all_of(from, from + count, is_whole)) {
            fail(file, "holds values that are not whole numbers, and so no labels");
        }
        return renumbered(from, count);
    });
}

io::Array to_floats(const io::Array& values, double slope, double intercept) {
    return with_values(values, [&](const auto* from) {
        return converted<float>(from, values.count(), [&](auto value) {
            return static_cast<float>(slope * static_cast<double>(value) + intercept);
        });
    });
}

} // namespace ocellus::cli
