#include "io/clouds/builder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <string_view>

namespace ocellus::io::detail {
namespace {

using Fields = std::vector<CloudField>;
using Names = std::initializer_list<std::string_view>;

std::optional<CloudField> find_field(const Fields& fields, Names names) {
    for (const std::string_view name : names) {
        for (const CloudField& field : fields) {
            if (to_lower(field.name) == name) {
                return field;
            }
        }
    }
    return std::nullopt;
}

std::optional<std::array<CloudField, 3>> find_triple(const Fields& fields, Names first,
                                                     Names second, Names third) {
    const auto a = find_field(fields, first);
    const auto b = find_field(fields, second);
    const auto c = find_field(fields, third);
    if (!a || !b || !c) {
        return std::nullopt;
    }
    return std::array{*a, *b, *c};
}

std::optional<std::array<CloudField, 3>> find_coordinates(const Fields& fields) {
    return find_triple(fields, {"x", "easting", "east", "e"}, {"y", "northing", "north", "n"},
                       {"z", "elevation", "height", "altitude", "h"});
}

template <class T> double load_as(const char* bytes, bool swap) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    if (swap) {
        swap_bytes(&value, 1, sizeof value);
    }
    return static_cast<double>(value);
}

float to_float(double value) {
    if (std::abs(value) > std::numeric_limits<float>::max()) {
        return value < 0 ? -HUGE_VALF : HUGE_VALF;
    }
    return static_cast<float>(value);
}

// Floats run from 0 to 1 and 16-bit channels to 65535. Untyped text is read as 0 to 255.
std::uint8_t to_channel(double value, Element element) {
    constexpr double kFull = 255;
    constexpr double kSixteenToEightBits = 257;
    const bool real = element == Element::Float32 || element == Element::Float64;
    if (real && value <= 1) {
        value *= kFull;
    }
    if (element == Element::UInt16) {
        value /= kSixteenToEightBits;
    }
    return value > 0 ? static_cast<std::uint8_t>(std::lround(std::min(value, kFull))) : 0;
}

// PCL packs 0x00RRGGBB into four bytes, and prints them as an integer or as the float they spell.
std::array<std::uint8_t, 3> unpack_color(double value) {
    std::uint32_t bits = 0;
    if (value >= 0 && value <= std::numeric_limits<std::uint32_t>::max() &&
        value == std::floor(value)) {
        bits = static_cast<std::uint32_t>(value);
    } else {
        const float spelled = to_float(value);
        std::memcpy(&bits, &spelled, sizeof bits);
    }
    return {static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
            static_cast<std::uint8_t>(bits)};
}

} // namespace

double load_number(const char* bytes, Element element, bool little_endian) {
    static const bool host_order = host_is_little_endian();
    const bool swap = little_endian != host_order;
    switch (element) {
    case Element::UInt8:
        return load_as<std::uint8_t>(bytes, swap);
    case Element::Int8:
        return load_as<std::int8_t>(bytes, swap);
    case Element::UInt16:
        return load_as<std::uint16_t>(bytes, swap);
    case Element::Int16:
        return load_as<std::int16_t>(bytes, swap);
    case Element::UInt32:
        return load_as<std::uint32_t>(bytes, swap);
    case Element::Int32:
        return load_as<std::int32_t>(bytes, swap);
    case Element::UInt64:
        return load_as<std::uint64_t>(bytes, swap);
    case Element::Int64:
        return load_as<std::int64_t>(bytes, swap);
    case Element::Float32:
        return load_as<float>(bytes, swap);
    case Element::Float64:
        break;
    }
    return load_as<double>(bytes, swap);
}

CloudBuilder::CloudBuilder(const std::filesystem::path& file, const Fields& fields)
    : normal_(find_triple(fields, {"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"})),
      color_(find_triple(fields, {"red", "diffuse_red", "r"}, {"green", "diffuse_green", "g"},
                         {"blue", "diffuse_blue", "b"})),
      packed_color_(find_field(fields, {"rgb", "rgba"})),
      curvature_(find_field(fields, {"curvature"})) {
    const auto coordinates = find_coordinates(fields);
    if (!coordinates) {
        fail(file, "has no x, y and z fields");
    }
    coordinates_ = *coordinates;
    if (color_ || (packed_color_ && element_bytes(packed_color_->element) != 4)) {
        packed_color_.reset();
    }
    if (packed_color_) {
        packed_color_->element = Element::UInt32;
    }
}

bool CloudBuilder::has_coordinates(const Fields& fields) {
    return find_coordinates(fields).has_value();
}

void CloudBuilder::reserve(std::size_t points) {
    cloud_.points.reserve(points);
    if (normal_) {
        cloud_.normals.reserve(points);
    }
    if (color_ || packed_color_) {
        cloud_.colors.reserve(points);
    }
    if (curvature_) {
        cloud_.curvature.reserve(points);
    }
}

template <class Read> void CloudBuilder::add_point(Read read) {
    cloud_.points.push_back({read(coordinates_[0]), read(coordinates_[1]), read(coordinates_[2])});
    if (normal_) {
        const auto& [x, y, z] = *normal_;
        cloud_.normals.push_back({to_float(read(x)), to_float(read(y)), to_float(read(z))});
    }
    if (color_) {
        const auto channel = [&](const CloudField& f) { return to_channel(read(f), f.element); };
        const auto& [red, green, blue] = *color_;
        cloud_.colors.push_back({channel(red), channel(green), channel(blue)});
    }
    if (packed_color_) {
        cloud_.colors.push_back(unpack_color(read(*packed_color_)));
    }
    if (curvature_) {
        cloud_.curvature.push_back(to_float(read(*curvature_)));
    }
}

void CloudBuilder::add_line(const TextReader& line) {
    add_point([&](const CloudField& field) { return line.number(field.position); });
}

void CloudBuilder::add_records(const char* bytes, std::size_t count, bool little_endian) {
    for (std::size_t i = 0; i < count; ++i) {
        add_point([&](const CloudField& field) {
            return load_number(bytes + field.position + i * field.stride, field.element,
                               little_endian);
        });
    }
}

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

} // namespace ocellus::io::detail
