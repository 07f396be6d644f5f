// The Stanford polygon format: a text header that lists elements, then their records in that order.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

#include "io/clouds/builder.hpp"
#include <ocellus/error.hpp>
#include <ocellus/io/file.hpp>

namespace ocellus::io {
namespace detail {
namespace {

struct Property {
    std::string name;
    Element element = Element::Float32;
    std::optional<Element> list_length;
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;

    [[nodiscard]] bool has_list() const {
        return std::any_of(properties.begin(), properties.end(), [](const Property& property) {
            return property.list_length.has_value();
        });
    }

    /// Of one binary record whose lists are empty.
    [[nodiscard]] std::size_t least_bytes() const {
        std::size_t bytes = 0;
        for (const Property& p : properties) {
            bytes += element_bytes(p.list_length.value_or(p.element));
        }
        return bytes;
    }
};

struct PlyHeader {
    std::string format;
    std::vector<PlyElement> elements;
};

std::string word(const TextReader& line, std::size_t index) {
    if (index >= line.fields().size()) {
        line.fail(excerpt(line.line()) + " is incomplete");
    }
    return to_lower(line.fields()[index]);
}

Element parse_type(const TextReader& line, std::size_t index) {
    // In the order of Element. The sized names, such as uint8 and float32, are NumPy's.
    constexpr std::array<std::string_view, 10> kClassicNames{
        "uchar", "char", "ushort", "short", "uint", "int", "ulong", "long", "float", "double"};
    const std::string name = word(line, index);
    for (std::size_t i = 0; i < kClassicNames.size(); ++i) {
        const auto element = static_cast<Element>(i);
        if (name == kClassicNames[i] || name == element_name(element)) {
            return element;
        }
    }
    line.fail(excerpt(name) + " is not a PLY type");
}

Property parse_property(const TextReader& line) {
    if (word(line, 1) == "list") {
        return {word(line, 4), parse_type(line, 3), parse_type(line, 2)};
    }
    return {word(line, 2), parse_type(line, 1), std::nullopt};
}

PlyHeader parse_header(const InputFile& input, TextReader& line) {
    if (!line.next() || word(line, 0) != "ply") {
        input.fail("is not a PLY file");
    }
    PlyHeader header;
    while (line.next()) {
        const std::string key = word(line, 0);
        if (key == "end_header") {
            return header;
        }
        if (key == "format") {
            header.format = word(line, 1);
        } else if (key == "element") {
            const std::int64_t count = line.integer(2);
            if (count < 0) {
                line.fail("promises a negative number of records");
            }
            header.elements.push_back({word(line, 1), static_cast<std::size_t>(count), {}});
        } else if (key == "property") {
            if (header.elements.empty()) {
                line.fail("has a property before any element");
            }
            header.elements.back().properties.push_back(parse_property(line));
        }
    }
    input.fail("is truncated: its header has no end_header line");
}

// The plain properties, as far as the first list; positions count columns or bytes.
std::vector<CloudField> vertex_fields(const PlyElement& vertex, bool ascii) {
    std::vector<CloudField> fields;
    const std::size_t stride = vertex.least_bytes();
    std::size_t position = 0;
    for (const Property& property : vertex.properties) {
        if (property.list_length) {
            break;
        }
        fields.push_back({property.name, property.element, position, stride});
        position += ascii ? 1 : element_bytes(property.element);
    }
    return fields;
}

void read_ascii(const InputFile& input, const PlyHeader& header, const PlyElement& vertex,
                std::size_t header_lines, CloudBuilder& builder) {
    for (const PlyElement& e : header.elements) {
        require_lines(input, e.count, e.properties.size());
    }
    const std::string text = read_text(input.path(), kMaxFileBytes);
    builder.reserve(vertex.count);
    TextReader line(input.path(), text);
    while (line.line_number() < header_lines && line.next()) {
    }
    for (const PlyElement& element : header.elements) {
        for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
            next_promised_line(line, i, element.count);
            if (line.fields().size() < element.properties.size()) {
                line.fail("is truncated: the header promises " +
                          std::to_string(element.properties.size()) + " values");
            }
            if (&element == &vertex) {
                builder.add_line(line);
            }
        }
    }
}

// Steps through a binary body, and fails where it ends too early.
class Body {
public:
    Body(InputFile& input, bool little_endian)
        : file_(input.path()), bytes_(input.read(static_cast<std::size_t>(input.remaining()))),
          little_endian_(little_endian) {}

    const char* take(std::size_t count, std::size_t item_bytes) {
        if (item_bytes > 0 && count > (bytes_.size() - position_) / item_bytes) {
            fail(file_, "is truncated: its header promises more records than it holds");
        }
        const char* start = bytes_.data() + position_;
        position_ += count * item_bytes;
        return start;
    }

    const char* take_record(const PlyElement& element) {
        const char* start = take(0, 0);
        for (const Property& property : element.properties) {
            take(property.list_length ? take_length(*property.list_length) : 1,
                 element_bytes(property.element));
        }
        return start;
    }

private:
    std::size_t take_length(Element element) {
        const double length = load_number(take(1, element_bytes(element)), element, little_endian_);
        if (!(length >= 0 && length <= static_cast<double>(bytes_.size()))) {
            fail(file_, "is damaged: a list has an impossible length");
        }
        return static_cast<std::size_t>(length);
    }

    std::filesystem::path file_;
    std::string bytes_;
    std::size_t position_ = 0;
    bool little_endian_;
};

void read_binary(InputFile& input, const PlyHeader& header, const PlyElement& vertex,
                 CloudBuilder& builder) {
    for (const PlyElement& element : header.elements) {
        if (!element.properties.empty()) {
            input.require(element.count, element.least_bytes());
        }
    }
    input.require(input.remaining(), 1);
    builder.reserve(vertex.count);
    const bool little_endian = header.format == "binary_little_endian";
    Body body(input, little_endian);
    for (const PlyElement& element : header.elements) {
        const auto use = [&](const char* records, std::size_t count) {
            if (&element == &vertex) {
                builder.add_records(records, count, little_endian);
            }
        };
        if (element.has_list()) {
            for (std::size_t i = 0; i < element.count; ++i) {
                use(body.take_record(element), 1);
            }
        } else {
            use(body.take(element.count, element.least_bytes()), element.count);
        }
    }
}

} // namespace

Cloud read_ply(const std::filesystem::path& file) {
    InputFile input(file);
    const std::string start = input.peek(kMaxCloudHeaderBytes);
    TextReader line(file, start);
    const PlyHeader header = parse_header(input, line);
    input.skip(start.size() - line.rest().size());

    const auto vertex = std::find_if(header.elements.begin(), header.elements.end(),
                                     [](const PlyElement& e) { return e.name == "vertex"; });
    if (vertex == header.elements.end()) {
        input.fail("has no vertex element");
    }
    checked_point_count(file, static_cast<std::int64_t>(vertex->count));
    CloudBuilder builder(file, vertex_fields(*vertex, header.format == "ascii"));
    if (header.format == "ascii") {
        read_ascii(input, header, *vertex, line.line_number(), builder);
    } else if (header.format == "binary_little_endian" || header.format == "binary_big_endian") {
        read_binary(input, header, *vertex, builder);
    } else {
        input.fail("has the unknown format " + excerpt(header.format));
    }
    return builder.finish();
}

} // namespace detail

namespace {

bool floats_lose_nothing(const Cloud& cloud) {
    const auto fits = [](double value) {
        return !std::isfinite(value) || (std::abs(value) <= std::numeric_limits<float>::max() &&
                                         static_cast<double>(static_cast<float>(value)) == value);
    };
    return std::all_of(cloud.points.begin(), cloud.points.end(),
                       [&](const auto& p) { return fits(p[0]) && fits(p[1]) && fits(p[2]); });
}

std::string header_for(const Cloud& cloud, bool as_floats) {
    std::string header = "ply\nformat binary_";
    header += detail::host_is_little_endian() ? "little" : "big";
    header += "_endian 1.0\nelement vertex " + std::to_string(cloud.points.size()) + "\n";
    const auto declare = [&](const char* attribute, std::size_t count, const std::string& type,
                             std::initializer_list<const char*> names) {
        if (count != cloud.points.size()) {
            throw InvalidArgument("write_ply: " + std::to_string(count) + " " + attribute +
                                  " for " + std::to_string(cloud.points.size()) + " points");
        }
        for (const char* name : names) {
            header += "property " + type + " " + name + "\n";
        }
    };
    declare("points", cloud.points.size(), as_floats ? "float" : "double", {"x", "y", "z"});
    if (!cloud.normals.empty()) {
        declare("normals", cloud.normals.size(), "float", {"nx", "ny", "nz"});
    }
    if (!cloud.colors.empty()) {
        declare("colors", cloud.colors.size(), "uchar", {"red", "green", "blue"});
    }
    if (!cloud.curvature.empty()) {
        declare("curvature values", cloud.curvature.size(), "float", {"curvature"});
    }
    return header + "end_header\n";
}

template <class T> void append(std::string& bytes, const T& value) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), &value, raw.size());
    bytes.append(raw.data(), raw.size());
}

} // namespace

void write_ply(const std::filesystem::path& file, const Cloud& cloud) {
    constexpr std::size_t kFlushBytes = std::size_t{1} << 20;
    const bool as_floats = floats_lose_nothing(cloud);
    std::string bytes = header_for(cloud, as_floats);
    OutputFile output(file);
    for (std::size_t i = 0; i < cloud.points.size(); ++i) {
        const auto [x, y, z] = cloud.points[i];
        if (as_floats) {
            append(bytes,
                   std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
        } else {
            append(bytes, cloud.points[i]);
        }
        if (!cloud.normals.empty()) {
            append(bytes, cloud.normals[i]);
        }
        if (!cloud.colors.empty()) {
            append(bytes, cloud.colors[i]);
        }
        if (!cloud.curvature.empty()) {
            append(bytes, cloud.curvature[i]);
        }
        if (bytes.size() >= kFlushBytes) {
            output.write(bytes);
            bytes.clear();
        }
    }
    output.write(bytes);
    output.commit();
}

} // namespace ocellus::io
