// The Stanford polygon format: a text header that lists elements, then their records in that order.
#include "io/clouds/formats.hpp"

#include <algorithm>

namespace ocellus::io::detail {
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
    // The sized names, such as uint8 and float32, are NumPy's.
    const std::string name = word(line, index);
    for (std::size_t i = 0; i < kPlyTypes.size(); ++i) {
        const auto element = static_cast<Element>(i);
        if (name == kPlyTypes[i] || name == element_name(element)) {
            return element;
        }
    }
    line.fail(excerpt(name) + " is not a PLY type");
}

Property parse_property(const TextReader& line) {
    if (word(line, 1) == "list") {
        return {word(line, 4), parse_type(line, 3), parse_type(line, 2)};
    }
    word(line, 2); // fails if the name is missing
    return {std::string(line.fields()[2]), parse_type(line, 1), std::nullopt};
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

// The properties that are no lists, as they would lie in records of their own.
std::vector<Field> plain_fields(const PlyElement& vertex) {
    std::vector<Field> fields;
    std::size_t length = 0;
    for (const Property& property : vertex.properties) {
        if (!property.list_length) {
            fields.push_back({property.name, property.element, length});
            length += element_bytes(property.element);
        }
    }
    for (Field& field : fields) {
        field.stride = length;
    }
    return fields;
}

void read_vertex_line(const TextReader& line, const PlyElement& vertex,
                      std::vector<std::vector<double>>& values) {
    auto column = values.begin();
    std::size_t field = 0;
    for (const Property& property : vertex.properties) {
        if (!property.list_length) {
            (column++)->push_back(line.number(field++));
            continue;
        }
        const std::int64_t length = line.integer(field++);
        if (length < 0 || static_cast<std::size_t>(length) > line.fields().size() - field) {
            line.fail("is truncated or damaged: a list has an impossible length");
        }
        field += static_cast<std::size_t>(length);
    }
}

Columns read_ascii(const InputFile& input, const PlyHeader& header, const PlyElement& vertex,
                   std::size_t header_lines, const Axes& axes) {
    for (const PlyElement& e : header.elements) {
        require_lines(input, e.count, e.properties.size());
    }
    const std::string text = read_text(input.path(), kMaxFileBytes);
    const std::vector<Field> fields = plain_fields(vertex);
    std::vector<std::vector<double>> values(fields.size());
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
                read_vertex_line(line, vertex, values);
            }
        }
    }
    return typed_columns(fields, std::move(values), axes);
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

    /// Appends the properties that are no lists to `plain`, unless that is null.
    void take_record(const PlyElement& element, std::string* plain) {
        for (const Property& property : element.properties) {
            const std::size_t item_bytes = element_bytes(property.element);
            if (property.list_length) {
                take(take_length(*property.list_length), item_bytes);
            } else if (const char* item = take(1, item_bytes); plain != nullptr) {
                plain->append(item, item_bytes);
            }
        }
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

Columns read_binary(InputFile& input, const PlyHeader& header, const PlyElement& vertex) {
    for (const PlyElement& element : header.elements) {
        if (!element.properties.empty()) {
            input.require(element.count, element.least_bytes());
        }
    }
    const bool little_endian = header.format == "binary_little_endian";
    Body body(input, little_endian);
    Columns columns;
    for (const PlyElement& element : header.elements) {
        const bool is_wanted = &element == &vertex;
        const bool has_list = element.has_list();
        std::string plain;
        for (std::size_t i = 0; i < element.count && has_list; ++i) {
            body.take_record(element, is_wanted ? &plain : nullptr);
        }
        const char* records =
            has_list ? plain.data() : body.take(element.count, element.least_bytes());
        if (is_wanted) {
            columns = read_columns(plain_fields(vertex), records, vertex.count, little_endian);
        }
    }
    return columns;
}

} // namespace

Cloud read_ply(const std::filesystem::path& file, const Names& chosen) {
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
    const Axes axes = choose_axes(file, names_of(plain_fields(*vertex)), chosen);
    if (header.format == "ascii") {
        return assemble_cloud(read_ascii(input, header, *vertex, line.line_number(), axes), axes);
    }
    if (header.format != "binary_little_endian" && header.format != "binary_big_endian") {
        input.fail("has the unknown format " + excerpt(header.format));
    }
    return assemble_cloud(read_binary(input, header, *vertex), axes);
}

} // namespace ocellus::io::detail
