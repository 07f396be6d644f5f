// Writes LAS: version 1.2 for the point formats that it has, else 1.4. What a format has no field
// for goes into "extra bytes".
#include "io/clouds/las/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ocellus::io::detail {
namespace las {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

LasHeader header_for(const Cloud& cloud) {
    constexpr uint16_t kWellKnownText = 16; // the only coordinate systems of the extended formats
    constexpr uint16_t kWaveforms = 6;
    LasHeader header = cloud.las.value_or(LasHeader{
        {}, {}, kFirstExtendedFormat + (cloud.colors.empty() ? 0 : 1), kWellKnownText, {}});
    header.point_format =
        point_layout(std::clamp(header.point_format, 0, kLastFormat)).format_without_waves;
    header.global_encoding &= static_cast<uint16_t>(~kWaveforms);
    return header;
}

// Keeps a scale and an offset that hold the values. A new scale is the finest power of ten that
// does.
void fit_lattice(double low, double high, double& scale, double& offset) {
    constexpr double kFinestScale = 1e-9;
    const auto fits = [&] {
        return std::max(high - offset, offset - low) < INT32_MAX * std::abs(scale);
    };
    if (fits()) {
        return;
    }
    offset = std::round(low / 2 + high / 2);
    const double needed = std::max(high - offset, offset - low) / (INT32_MAX - 1);
    scale = fits() ? scale : std::pow(10, std::ceil(std::log10(std::max(needed, kFinestScale))));
}

// Returns the stored integers, and enters the axis into the header block.
Column store_axis(std::vector<double> values, std::size_t axis, LasHeader& header,
                  std::string& block) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    const double low = values.empty() ? 0 : *least;
    const double high = values.empty() ? 0 : *most;
    double& scale = header.scale.at(axis);
    double& offset = header.offset.at(axis);
    fit_lattice(low, high, scale, offset);
    const auto steps = [&](double value) { return std::round((value - offset) / scale); };
    store(block, kScale + axis * sizeof(double), scale);
    store(block, kOffset + axis * sizeof(double), offset);
    store(block, kBounds + 2 * axis * sizeof(double), steps(high) * scale + offset);
    store(block, kBounds + (2 * axis + 1) * sizeof(double), steps(low) * scale + offset);
    std::transform(values.begin(), values.end(), values.begin(), steps);
    return make_column({}, values, Element::Int32);
}

Columns all_attributes(const Cloud& cloud) {
    constexpr double kByteToWord = 257;
    Columns attributes = cloud.attributes;
    if (find_column(attributes, {"red"}) == nullptr) {
        const std::size_t first = attributes.size();
        append_triples(attributes, cloud.colors, {"red", "green", "blue"});
        for (std::size_t i = first; i < attributes.size(); ++i) {
            std::vector<double> values = attributes[i].values.to_doubles();
            std::transform(values.begin(), values.end(), values.begin(),
                           [](double value) { return value * kByteToWord; });
            attributes[i] = make_column(attributes[i].name, values, Element::UInt16);
        }
    }
    append_triples(attributes, cloud.normals, {"NormalX", "NormalY", "NormalZ"});
    append_curvature(attributes, cloud);
    return attributes;
}

// Takes a field's values out of `attributes`. One that does not fit stays there under another name.
std::vector<double> take_field(Columns& attributes, const PointField& field, std::size_t count,
                               Names& lost) {
    const std::string_view name = field.name;
    const bool counts_returns = name == "return_number" || name == "number_of_returns";
    const auto found =
        std::find_if(attributes.begin(), attributes.end(),
                     [&](const Column& column) { return to_lower(column.name) == name; });
    if (found != attributes.end()) {
        std::vector<double> values = found->values.to_doubles();
        const auto overflows = [&](double value) {
            return field.bits > 0 && value >= 1 << field.bits;
        };
        if (holds_exactly(field.element, values) &&
            std::none_of(values.begin(), values.end(), overflows)) {
            attributes.erase(found);
            return values;
        }
        found->name = "original_" + found->name;
        lost.push_back(std::string(name) + " in its own field (it is kept as " + found->name + ")");
    }
    std::vector<double> usual(count, counts_returns ? 1 : 0);
    return usual;
}

void count_returns(const std::vector<double>& returns, bool extended, std::string& block) {
    const std::size_t slots = extended ? 15 : 5;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        const auto count =
            std::count(returns.begin(), returns.end(), static_cast<double>(slot + 1));
        if (extended) {
            store(block, kReturns + slot * sizeof(uint64_t), static_cast<uint64_t>(count));
        } else {
            store(block, kLegacyReturns + slot * sizeof(uint32_t), static_cast<uint32_t>(count));
        }
    }
}

// Fields that share a byte become one column.
void append_field(Columns& columns, const PointField& field, const std::vector<double>& values) {
    Column column = make_column(field.name, values, field.element);
    if (field.shift == 0) {
        columns.push_back(std::move(column));
        return;
    }
    std::vector<std::byte>& shared = columns.back().values.bytes;
    for (std::size_t i = 0; i < shared.size(); ++i) {
        shared[i] |= column.values.bytes[i] << field.shift;
    }
}

std::string describe_extra_bytes(const Columns& extras) {
    std::string record(kRecordData + extras.size() * kExtraEnd, '\0');
    kSpecUser.copy(&record[kUser], kSpecUser.size());
    store(record, kRecordId, kExtraBytesId);
    store(record, kRecordLength, static_cast<uint16_t>(extras.size() * kExtraEnd));
    for (std::size_t i = 0; i < extras.size(); ++i) {
        const std::size_t start = kRecordData + i * kExtraEnd;
        store(record, start + kExtraType,
              static_cast<uint8_t>(static_cast<int>(extras[i].values.element) + 1));
        extras[i].name.copy(&record[start + kExtraName], kNameLength - 1);
    }
    return record;
}

// Completes the header block, and appends the records to it.
void finish_header(std::string& block, const LasHeader& header, std::size_t count,
                   std::size_t length) {
    constexpr std::string_view kSignature = "LASF";
    constexpr std::string_view kName = "Ocellus";
    const bool extended = header.point_format >= kFirstExtendedFormat;
    kSignature.copy(block.data(), kSignature.size());
    kName.copy(&block[kSoftware], kName.size());
    store(block, kGlobalEncoding, header.global_encoding);
    store<uint8_t>(block, kVersionMajor, 1);
    store<uint8_t>(block, kVersionMinor, extended ? 4 : 2);
    store(block, kPointFormat, static_cast<uint8_t>(header.point_format));
    store(block, kPointLength, static_cast<uint16_t>(length));
    store(block, kLegacyCount, static_cast<uint32_t>(extended ? 0 : count));
    store<uint64_t>(block, kCount, count);
    block.resize(extended ? kLongHeaderEnd : kShortHeaderEnd);
    store(block, kHeaderSize, static_cast<uint16_t>(block.size()));
    store(block, kRecordCount, static_cast<uint32_t>(header.records.size()));
    for (const std::string& record : header.records) {
        block += record;
    }
    store(block, kPointsStart, static_cast<uint32_t>(block.size()));
}

std::vector<std::int32_t> finite_indices(const Cloud& cloud) {
    std::vector<std::int32_t> indices;
    for (std::size_t i = 0; i < cloud.points.size(); ++i) {
        const auto [x, y, z] = cloud.points[i];
        if (std::isfinite(x) && std::isfinite(y) && std::isfinite(z)) {
            indices.push_back(static_cast<std::int32_t>(i));
        }
    }
    return indices;
}

// The whole file of a cloud of finite points.
std::string encode(const Cloud& cloud, Names& lost) {
    constexpr std::size_t kMostExtras = UINT16_MAX / kExtraEnd;
    const std::size_t count = cloud.points.size();
    LasHeader header = header_for(cloud);
    std::string bytes(kLongHeaderEnd, '\0');
    Columns columns;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        columns.push_back(store_axis(coordinates_along(cloud, axis), axis, header, bytes));
    }
    Columns extras = all_attributes(cloud);
    for (const PointField& field : point_layout(header.point_format).fields) {
        const std::vector<double> values = take_field(extras, field, count, lost);
        append_field(columns, field, values);
        if (std::string_view(field.name) == "return_number") {
            count_returns(values, header.point_format >= kFirstExtendedFormat, bytes);
        }
    }
    for (; extras.size() > kMostExtras; extras.pop_back()) {
        lost.push_back(extras.back().name);
    }
    if (!extras.empty()) {
        header.records.push_back(describe_extra_bytes(extras));
    }
    std::move(extras.begin(), extras.end(), std::back_inserter(columns));
    finish_header(bytes, header, count, record_length(columns));
    return bytes.append(pack_records(columns, 0, count));
}

} // namespace
} // namespace las

Names write_las(const std::filesystem::path& file, const Cloud& cloud, bool compressed) {
    Names lost;
    const std::vector<std::int32_t> finite = las::finite_indices(cloud);
    const bool has_holes = finite.size() < cloud.points.size();
    if (has_holes) {
        lost.emplace_back("the points that are not finite");
    }
    const std::string bytes =
        has_holes ? las::encode(select_points(cloud, finite), lost) : las::encode(cloud, lost);
    if (compressed) {
        write_file(file, las::compress(file, bytes, finite.size()));
    } else {
        write_file(file, bytes);
    }
    return lost;
}

} // namespace ocellus::io::detail
