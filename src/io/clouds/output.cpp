// Writes clouds. PLY and PCD are a header of text, and then a binary record for each point.
#include "io/clouds/formats.hpp"
#include <ocellus/error.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace detail {
namespace {

// A header's words are parted by blanks, and no two columns may share a name.
std::string name_among(const Columns& columns, std::string name) {
    const auto breaks_header = [](char c) {
        return static_cast<unsigned char>(c) <= ' ' ||
               std::string_view("#,;\"").find(c) != std::string_view::npos;
    };
    std::replace_if(name.begin(), name.end(), breaks_header, '_');
    while (name.empty() || find_column(columns, {to_lower(name)}) != nullptr) {
        name += '_';
    }
    return name;
}

void append_attributes(Columns& columns, const Cloud& cloud, Names& lost) {
    bool loses_depth = false;
    for (const Column& attribute : cloud.attributes) {
        if (is_deep_color(cloud, attribute)) {
            loses_depth |= !holds_exactly(Element::UInt8, attribute.values.to_doubles());
        } else {
            columns.push_back({name_among(columns, attribute.name), attribute.values});
        }
    }
    if (loses_depth) {
        lost.emplace_back("more than 8 bits of colour");
    }
}

Columns ply_columns(const Cloud& cloud) {
    Columns columns = coordinate_columns(cloud);
    append_triples(columns, cloud.normals, {"nx", "ny", "nz"});
    append_triples(columns, cloud.colors, {"red", "green", "blue"});
    append_curvature(columns, cloud);
    return columns;
}

// PLY has no integers of 64 bits.
void narrow_long_integers(Columns& columns, Names& lost) {
    for (Column& column : columns) {
        if (column.values.element == Element::Int64 || column.values.element == Element::UInt64) {
            const std::vector<double> values = column.values.to_doubles();
            if (make_column({}, values, column.values.element).values.bytes !=
                column.values.bytes) {
                lost.push_back("the last digits of " + column.name);
            }
            column = make_column(column.name, values, Element::Float64);
        }
    }
}

void write_table(const std::filesystem::path& file, const std::string& header,
                 const Columns& columns) {
    constexpr std::size_t kRecordsAtOnce = 1 << 14;
    const std::size_t count = columns.at(0).values.count();
    OutputFile output(file);
    output.write(header);
    for (std::size_t first = 0; first < count; first += kRecordsAtOnce) {
        output.write(pack_records(columns, first, std::min(kRecordsAtOnce, count - first)));
    }
    output.commit();
}

void write_ply_table(const std::filesystem::path& file, const Columns& columns) {
    std::string header = "ply\nformat binary_little_endian 1.0\nelement vertex " +
                         std::to_string(columns.at(0).values.count()) + "\n";
    for (const auto& [name, values] : columns) {
        header.append("property ")
            .append(kPlyTypes.at(static_cast<std::size_t>(values.element)))
            .append(" " + name + "\n");
    }
    write_table(file, header + "end_header\n", columns);
}

// As PCL writes it: 0x00RRGGBB, declared a float.
Column packed_colors(const Cloud& cloud) {
    std::vector<double> words;
    words.reserve(cloud.colors.size());
    for (const auto& [red, green, blue] : cloud.colors) {
        words.push_back(red << 16 | green << 8 | blue);
    }
    Column packed = make_column("rgb", words, Element::UInt32);
    packed.values.element = Element::Float32;
    return packed;
}

std::string pcd_header(const Cloud& cloud, const Columns& columns) {
    std::string fields;
    std::string sizes;
    std::string types;
    std::string counts;
    for (const auto& [name, values] : columns) {
        const char kind = *element_name(values.element);
        fields += " " + name;
        sizes += " " + std::to_string(element_bytes(values.element));
        types += kind == 'f' ? " F" : kind == 'u' ? " U" : " I";
        counts += " 1";
    }
    const std::size_t size = cloud.points.size();
    const std::size_t height =
        cloud.width > 0 && size > 0 && size % cloud.width == 0 ? size / cloud.width : 1;
    const auto [x, y, z] = cloud.viewpoint.value_or(std::array<double, 3>{});
    return "VERSION 0.7\nFIELDS" + fields + "\nSIZE" + sizes + "\nTYPE" + types + "\nCOUNT" +
           counts + "\nWIDTH " + std::to_string(size / height) + "\nHEIGHT " +
           std::to_string(height) + "\nVIEWPOINT " + format_number(x) + " " + format_number(y) +
           " " + format_number(z) + " 1 0 0 0\nPOINTS " + std::to_string(size) + "\nDATA binary\n";
}

void write_pcd(const std::filesystem::path& file, const Cloud& cloud, Names& lost) {
    Columns columns = coordinate_columns(cloud);
    if (!cloud.colors.empty()) {
        columns.push_back(packed_colors(cloud));
    }
    append_triples(columns, cloud.normals, {"normal_x", "normal_y", "normal_z"});
    append_curvature(columns, cloud);
    append_attributes(columns, cloud, lost);
    write_table(file, pcd_header(cloud, columns), columns);
}

void write_npy_cloud(const std::filesystem::path& file, const Cloud& cloud, Names& lost) {
    write_npy(file, {Element::Float64, cloud.points.data(), {cloud.points.size(), 3}});
    for (const auto& [name, count] : {std::pair{"normals", cloud.normals.size()},
                                      {"colours", cloud.colors.size()},
                                      {"curvature", cloud.curvature.size()}}) {
        if (count > 0) {
            lost.emplace_back(name);
        }
    }
    for (const Column& attribute : cloud.attributes) {
        if (!is_deep_color(cloud, attribute)) {
            lost.push_back(attribute.name);
        }
    }
}

bool has_coordinate_system(const Cloud& cloud) {
    const auto describes_it = [](const std::string& record) {
        return record.find("LASF_Projection") != std::string::npos;
    };
    return cloud.las &&
           std::any_of(cloud.las->records.begin(), cloud.las->records.end(), describes_it);
}

} // namespace
} // namespace detail

std::vector<std::string> write_cloud(const std::filesystem::path& file, const Cloud& cloud) {
    detail::check_lengths("write_cloud", cloud);
    const std::string extension = detail::to_lower(file.extension().u8string());
    if (extension == ".las" || extension == ".laz") {
        return detail::write_las(file, cloud, extension == ".laz");
    }
    detail::Names lost;
    if (extension == ".ply") {
        detail::Columns columns = detail::ply_columns(cloud);
        detail::append_attributes(columns, cloud, lost);
        detail::narrow_long_integers(columns, lost);
        detail::write_ply_table(file, columns);
    } else if (extension == ".pcd") {
        detail::write_pcd(file, cloud, lost);
    } else if (extension == ".npy") {
        detail::write_npy_cloud(file, cloud, lost);
    } else {
        detail::fail(file, "is not a cloud format that can be written (.ply .pcd .las .laz .npy)");
    }
    if (detail::has_coordinate_system(cloud)) {
        lost.emplace_back("the coordinate system");
    }
    return lost;
}

void write_ply(const std::filesystem::path& file, const Cloud& cloud) {
    detail::check_lengths("write_ply", cloud, false);
    detail::write_ply_table(file, detail::ply_columns(cloud));
}

} // namespace ocellus::io
