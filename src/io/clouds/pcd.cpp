// The Point Cloud Library's PCD format, versions 0.5 to 0.7.
#include <algorithm>
#include <string_view>

extern "C" { // only Debian's copy of the header says so itself
#include <lzf.h>
}

#include "io/clouds/formats.hpp"

namespace ocellus::io::detail {
namespace {

// Descriptors have a few thousand values at most.
constexpr std::size_t kMaxValuesPerPoint = std::size_t{1} << 16;

struct PcdHeader {
    std::vector<std::string> names;
    std::vector<std::string> types;
    std::vector<std::int64_t> sizes;
    std::vector<std::int64_t> counts;
    std::optional<std::size_t> width;
    std::size_t height = 1;
    std::optional<std::size_t> points;
    std::optional<std::array<double, 3>> viewpoint;
    std::string encoding;
};

std::vector<std::string> words_after_key(const TextReader& line) {
    return {line.fields().begin() + 1, line.fields().end()};
}

std::vector<std::int64_t> integers_after_key(const TextReader& line) {
    std::vector<std::int64_t> values;
    for (std::size_t i = 1; i < line.fields().size(); ++i) {
        values.push_back(line.integer(i));
    }
    return values;
}

PcdHeader parse_header(const InputFile& input, TextReader& line) {
    PcdHeader header;
    const auto point_count = [&] { return checked_point_count(input.path(), line.integer(1)); };
    while (header.encoding.empty()) {
        if (!line.next()) {
            input.fail("is truncated or no PCD file: its header has no DATA line");
        }
        const std::string key = to_lower(line.fields()[0]);
        if (key == "fields" || key == "columns") {
            header.names = words_after_key(line);
        } else if (key == "type") {
            header.types = words_after_key(line);
        } else if (key == "size") {
            header.sizes = integers_after_key(line);
        } else if (key == "count") {
            header.counts = integers_after_key(line);
        } else if (key == "width") {
            header.width = point_count();
        } else if (key == "height") {
            header.height = point_count();
        } else if (key == "points") {
            header.points = point_count();
        } else if (key == "viewpoint") {
            header.viewpoint = {line.number(1), line.number(2), line.number(3)};
        } else if (key == "data" && line.fields().size() > 1) {
            header.encoding = to_lower(line.fields()[1]);
        } else if (key != "version") {
            line.fail(excerpt(line.line()) + " is not part of a PCD header");
        }
    }
    return header;
}

std::size_t promised_points(const InputFile& input, const PcdHeader& header) {
    if (!header.width) {
        if (!header.points) {
            input.fail("has neither POINTS nor WIDTH in its header");
        }
        return *header.points;
    }
    const std::int64_t area =
        static_cast<std::int64_t>(*header.width) * static_cast<std::int64_t>(header.height);
    const std::size_t count = checked_point_count(input.path(), area);
    if (header.points && *header.points != count) {
        input.fail("promises " + std::to_string(*header.points) +
                   " points, but WIDTH x HEIGHT is " + std::to_string(count));
    }
    return count;
}

Element element_from(const InputFile& input, const std::string& type, std::int64_t size) {
    // NumPy's names start with the same letters: float32, int8, uint16.
    for (int i = 0; i <= static_cast<int>(Element::Float64); ++i) {
        const auto element = static_cast<Element>(i);
        if (to_lower(type) == std::string_view(element_name(element), 1) &&
            size == static_cast<std::int64_t>(element_bytes(element))) {
            return element;
        }
    }
    input.fail("has a field of unknown TYPE " + excerpt(type) + " and SIZE " +
               std::to_string(size));
}

struct Record {
    /// One for each value, so a field with a COUNT of 3 is three. Padding is left out.
    std::vector<Field> fields;
    /// For each, where the values of its field start in a record.
    std::vector<std::size_t> starts;
    std::size_t length = 0; // in numbers for ascii, else in bytes
};

// Each value's place in one record, and its field's length as the stride.
Record lay_out(const InputFile& input, PcdHeader header) {
    const std::size_t count = header.names.size();
    if (header.types.empty()) {
        header.types.assign(count, "F");
    }
    if (header.sizes.empty()) {
        header.sizes.assign(count, sizeof(float));
    }
    if (header.counts.empty()) {
        header.counts.assign(count, 1);
    }
    if (header.types.size() != count || header.sizes.size() != count ||
        header.counts.size() != count) {
        input.fail("has FIELDS, SIZE, TYPE and COUNT lines of different lengths");
    }
    Record record;
    for (std::size_t i = 0; i < count; ++i) {
        const auto values = static_cast<std::size_t>(header.counts[i]);
        if (values > kMaxValuesPerPoint - record.fields.size()) {
            input.fail("has a field with COUNT " + std::to_string(header.counts[i]));
        }
        const Element element = element_from(input, header.types[i], header.sizes[i]);
        const std::size_t size = header.encoding == "ascii" ? 1 : element_bytes(element);
        for (std::size_t n = 0; n < values && header.names[i] != "_"; ++n) {
            const std::string suffix = values > 1 ? "_" + std::to_string(n) : "";
            record.fields.push_back(
                {header.names[i] + suffix, element, record.length + n * size, values * size});
            record.starts.push_back(record.length);
        }
        record.length += values * size;
    }
    return record;
}

std::string read_compressed(InputFile& input, std::uint64_t promised_bytes) {
    constexpr std::uint64_t kMaxExpansion = 88; // three bytes of LZF stand for 264 at most
    const auto read_size = [&] {
        return static_cast<unsigned>(load_number(input.read(4).data(), Element::UInt32, true));
    };
    const unsigned packed_size = read_size();
    const unsigned size = read_size();
    input.require(packed_size, 1);
    if (size != promised_bytes || size > packed_size * kMaxExpansion) {
        input.fail("promises " + std::to_string(promised_bytes) +
                   " bytes of points, which its compressed data does not hold");
    }
    std::string bytes(size, '\0');
    if (lzf_decompress(input.read(packed_size).data(), packed_size, bytes.data(), size) != size) {
        input.fail("has damaged compressed data");
    }
    return bytes;
}

Columns read_binary(InputFile& input, Record record, std::size_t count, bool compressed) {
    std::string bytes;
    if (compressed) {
        if (count > 0) {
            bytes = read_compressed(input, std::uint64_t{count} * record.length);
        }
        for (std::size_t i = 0; i < record.fields.size(); ++i) {
            record.fields[i].position += record.starts[i] * (count - 1); // stored field by field
        }
    } else {
        input.require(count, record.length);
        bytes = input.read(count * record.length);
        for (Field& field : record.fields) {
            field.stride = record.length;
        }
    }
    return read_columns(record.fields, bytes.data(), count, true);
}

Columns read_ascii(const InputFile& input, const Record& record, std::size_t count,
                   std::size_t header_lines, const Axes& axes) {
    require_lines(input, count, record.length);
    const std::string text = read_text(input.path(), kMaxFileBytes);
    TextReader line(input.path(), text);
    while (line.line_number() < header_lines && line.next()) {
    }
    std::vector<std::vector<double>> values(record.fields.size());
    for (std::size_t i = 0; i < count; ++i) {
        next_promised_line(line, i, count);
        if (line.fields().size() != record.length) {
            line.fail("has " + std::to_string(line.fields().size()) +
                      " values, where the header promises " + std::to_string(record.length));
        }
        for (std::size_t n = 0; n < values.size(); ++n) {
            values[n].push_back(line.number(record.fields[n].position));
        }
    }
    if (line.next()) {
        line.fail("is past the " + std::to_string(count) + " points of the header");
    }
    return typed_columns(record.fields, std::move(values), axes);
}

} // namespace

Cloud read_pcd(const std::filesystem::path& file, const Names& chosen) {
    InputFile input(file);
    const std::string start = input.peek(kMaxCloudHeaderBytes);
    TextReader line(file, start);
    const PcdHeader header = parse_header(input, line);
    input.skip(start.size() - line.rest().size());
    const std::size_t count = promised_points(input, header);
    const Record record = lay_out(input, header);
    const Axes axes = choose_axes(file, names_of(record.fields), chosen);

    Cloud cloud;
    if (header.encoding == "ascii") {
        cloud = assemble_cloud(read_ascii(input, record, count, line.line_number(), axes), axes);
    } else if (header.encoding == "binary" || header.encoding == "binary_compressed") {
        cloud =
            assemble_cloud(read_binary(input, record, count, header.encoding != "binary"), axes);
    } else {
        input.fail("has the unknown encoding " + excerpt(header.encoding));
    }
    if (header.height > 1) {
        cloud.width = header.width.value_or(0);
    }
    cloud.viewpoint = header.viewpoint;
    return cloud;
}

} // namespace ocellus::io::detail
