#include "io/clouds/formats.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::io::detail {
namespace {

// A packed colour is printed as an integer, signed or not, or as the float that its bytes spell.
double packed_bits(double value) {
    if (value >= INT32_MIN && value <= UINT32_MAX && value == std::floor(value)) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
    }
    const auto spelled = static_cast<float>(value);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &spelled, sizeof(bits));
    return bits;
}

} // namespace

std::size_t checked_point_count(const std::filesystem::path& file, std::int64_t count) {
    if (count < 0) {
        fail(file, "promises a negative number of points");
    }
    if (static_cast<std::uint64_t>(count) > kMaxCloudPoints) {
        fail(file, "promises " + std::to_string(count) + " points, past the limit of " +
                       std::to_string(kMaxCloudPoints));
    }
    return static_cast<std::size_t>(count);
}

void require_lines(const InputFile& input, std::uint64_t lines, std::size_t numbers_per_line) {
    // A number takes a digit and a separator at least; the last separator may be missing.
    if (numbers_per_line > 0 && lines > (input.remaining() + 1) / (2 * numbers_per_line)) {
        input.fail("is truncated: its header promises " + std::to_string(lines) +
                   " lines, but only " + std::to_string(input.remaining()) + " bytes follow");
    }
}

void next_promised_line(TextReader& reader, std::size_t index, std::size_t count) {
    if (!reader.next()) {
        reader.fail("the file is truncated: it ends after " + std::to_string(index) + " of the " +
                    std::to_string(count) + " lines that its header promises");
    }
}

Names names_of(const std::vector<Field>& fields) {
    Names names;
    for (const Field& field : fields) {
        names.push_back(field.name);
    }
    return names;
}

Columns read_columns(const std::vector<Field>& fields, const void* records, std::size_t count,
                     bool little_endian) {
    Columns columns;
    for (const Field& field : fields) {
        columns.push_back(read_column(field, records, count, little_endian));
    }
    return columns;
}

Columns typed_columns(const std::vector<Field>& fields, std::vector<std::vector<double>> values,
                      const Axes& axes) {
    Columns columns;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        std::vector<double> numbers = std::move(values[i]);
        const std::string name = to_lower(fields[i].name);
        Element element = fields[i].element;
        if ((name == "rgb" || name == "rgba") && element_bytes(element) == sizeof(std::uint32_t)) {
            std::transform(numbers.begin(), numbers.end(), numbers.begin(), packed_bits);
            element = Element::UInt32;
        }
        const bool is_axis = std::find(axes.begin(), axes.end(), i) != axes.end();
        if (is_axis || (!is_real(element) && !holds_exactly(element, numbers))) {
            element = Element::Float64;
        }
        columns.push_back(make_column(fields[i].name, numbers, element));
    }
    return columns;
}

} // namespace ocellus::io::detail
