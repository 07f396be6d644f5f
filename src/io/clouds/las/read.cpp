// Reads LAS. A LAZ file differs only in how its points are stored.
#include "io/clouds/las/layout.hpp"

#include <cmath>

namespace ocellus::io::detail {
namespace las {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

std::string text_at(std::string_view bytes, std::size_t position, std::size_t length) {
    const std::string_view text = bytes.substr(position, length);
    return std::string(text.substr(0, text.find('\0')));
}

std::string read_header(InputFile& input) {
    const std::string start = input.peek(kShortHeaderEnd);
    if (!starts_with(start, "LASF")) {
        input.fail("is not a LAS file");
    }
    input.require(kShortHeaderEnd, 1);
    const bool is_long = load<uint8_t>(start, kVersionMinor) >= 4;
    const auto size = load<uint16_t>(start, kHeaderSize);
    if (load<uint8_t>(start, kVersionMajor) != 1 ||
        size < (is_long ? kLongHeaderEnd : kShortHeaderEnd)) {
        input.fail("has a LAS header of an unknown version, or one that is too short");
    }
    // What an earlier version lacks reads as zero.
    std::string header = input.read(size).substr(0, is_long ? kLongHeaderEnd : kShortHeaderEnd);
    header.resize(kLongHeaderEnd);
    return header;
}

// Extended records come back as ordinary ones. Those that are too long for that are waveforms.
std::vector<std::string> read_records(InputFile& input, const std::string& header) {
    std::vector<std::string> records;
    for (auto left = load<uint32_t>(header, kRecordCount); left > 0; --left) {
        const std::string head = input.read(kRecordData);
        records.push_back(head + input.read(load<uint16_t>(head, kRecordLength)));
    }
    InputFile end(input.path());
    auto left = load<uint32_t>(header, kExtendedRecordCount);
    end.skip(left > 0 ? load<uint64_t>(header, kExtendedRecordsStart) : 0);
    for (; left > 0; --left) {
        std::string head = end.read(kExtendedRecordData);
        const auto length = load<uint64_t>(head, kRecordLength);
        if (length > UINT16_MAX) {
            end.skip(length);
        } else {
            head.erase(kRecordDescription, kExtendedRecordData - kRecordData);
            records.push_back(head + end.read(length));
        }
    }
    return records;
}

std::string user_of(const std::string& record) {
    return text_at(record, kUser, kRecordId - kUser);
}

bool describes_extra_bytes(const std::string& record) {
    return user_of(record) == kSpecUser && load<uint16_t>(record, kRecordId) == kExtraBytesId;
}

// These tell how the points were stored, and would be false in another file.
bool is_about_storage(const std::string& record) {
    const std::string user = user_of(record);
    return describes_extra_bytes(record) || user == "laszip encoded" || user == "copc";
}

Column scaled(const Column& stored, double scale, double offset) {
    std::vector<double> values = stored.values.to_doubles();
    for (double& value : values) {
        value = value * scale + offset;
    }
    return make_column(stored.name, values, Element::Float64);
}

struct Points {
    std::string records;
    std::size_t count = 0;
    std::size_t length = 0;

    Column column(const std::string& name, Element element, std::size_t position) const {
        return read_column({name, element, position, length}, records.data(), count, true);
    }
};

void append_fields(Columns& columns, const Points& points, const PointLayout& layout) {
    for (const PointField& field : layout.fields) {
        columns.push_back(points.column(field.name, field.element, field.position));
        if (field.bits > 0) {
            for (std::byte& byte : columns.back().values.bytes) {
                byte = byte >> field.shift & static_cast<std::byte>((1 << field.bits) - 1);
            }
        }
    }
}

void append_extra_bytes(const InputFile& input, Columns& columns, const Points& points,
                        std::string_view descriptions, std::size_t position) {
    constexpr int kTypes = 10; // the next ten are pairs of them, and the ten after that triples
    constexpr int kHasScale = 8;
    constexpr int kHasOffset = 16;
    for (; descriptions.size() >= kExtraEnd; descriptions.remove_prefix(kExtraEnd)) {
        const int type = load<uint8_t>(descriptions, kExtraType);
        const auto options = load<uint8_t>(descriptions, kExtraOptions);
        const auto parts = static_cast<std::size_t>((type + kTypes - 1) / kTypes);
        position += type == 0 ? options : 0; // bytes of no stated meaning
        for (std::size_t part = 0; part < parts; ++part) {
            const auto element = static_cast<Element>((type - 1) % kTypes);
            if (parts > 3 || position + element_bytes(element) > points.length) {
                input.fail("describes extra bytes that its points do not have");
            }
            const std::string suffix = parts > 1 ? "_" + std::to_string(part) : "";
            Column column = points.column(text_at(descriptions, kExtraName, kNameLength) + suffix,
                                          element, position);
            if ((options & (kHasScale | kHasOffset)) != 0) {
                const auto factor = [&](int flag, std::size_t start, double otherwise) {
                    return (options & flag) != 0
                               ? load<double>(descriptions, start + part * sizeof(double))
                               : otherwise;
                };
                column = scaled(column, factor(kHasScale, kExtraScale, 1),
                                factor(kHasOffset, kExtraOffset, 0));
            }
            columns.push_back(std::move(column));
            position += element_bytes(element);
        }
    }
}

Points read_points(const std::filesystem::path& file, const std::string& header) {
    const uint64_t count =
        std::max<uint64_t>(load<uint32_t>(header, kLegacyCount), load<uint64_t>(header, kCount));
    Points points{{},
                  checked_point_count(file, static_cast<std::int64_t>(count)),
                  load<uint16_t>(header, kPointLength)};
    if ((load<uint8_t>(header, kPointFormat) & kCompressedBits) != 0) {
        points.records = decompress_points(file, points.count);
        if (points.records.size() != points.count * points.length) {
            fail(file, "is damaged: its compressed points are not of the length that it declares");
        }
        return points;
    }
    InputFile input(file);
    input.skip(load<uint32_t>(header, kPointsStart));
    input.require(points.count, points.length);
    points.records = input.read(points.count * points.length);
    return points;
}

} // namespace
} // namespace las

Cloud read_las(const std::filesystem::path& file) {
    using namespace las;
    InputFile input(file);
    const std::string header = read_header(input);
    LasHeader kept;
    kept.point_format = load<uint8_t>(header, kPointFormat) & ~kCompressedBits;
    kept.global_encoding = load<uint16_t>(header, kGlobalEncoding);
    if (kept.point_format > kLastFormat ||
        load<uint16_t>(header, kPointLength) < point_layout(kept.point_format).length) {
        input.fail("has points of an unknown format, or of the wrong length for theirs");
    }
    const PointLayout layout = point_layout(kept.point_format);
    const std::vector<std::string> records = read_records(input, header);
    const Points points = read_points(file, header);

    Columns columns;
    for (const char* name : {"x", "y", "z"}) {
        const std::size_t axis = columns.size();
        const double scale = kept.scale.at(axis) =
            load<double>(header, kScale + axis * sizeof(double));
        const double offset = kept.offset.at(axis) =
            load<double>(header, kOffset + axis * sizeof(double));
        if (!std::isnormal(scale) || !std::isfinite(offset)) {
            input.fail("has a scale of zero, or a scale or an offset that is not finite");
        }
        columns.push_back(scaled(points.column(name, Element::Int32, axis * sizeof(std::int32_t)),
                                 scale, offset));
    }
    append_fields(columns, points, layout);
    for (const std::string& record : records) {
        if (describes_extra_bytes(record)) {
            append_extra_bytes(input, columns, points, std::string_view(record).substr(kRecordData),
                               layout.length);
        } else if (!is_about_storage(record)) {
            kept.records.push_back(record);
        }
    }
    Cloud cloud = assemble_cloud(std::move(columns), {0, 1, 2});
    cloud.reading =
        "LAS points of format " + std::to_string(kept.point_format) +
        (layout.format_without_waves != kept.point_format ? "; their waveforms are left out" : "");
    kept.point_format = layout.format_without_waves;
    cloud.las = std::move(kept);
    return cloud;
}

} // namespace ocellus::io::detail
