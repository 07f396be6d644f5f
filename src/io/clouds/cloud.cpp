// Chooses a cloud file's reader, and reads the formats that are plain tables.
#include <ocellus/io/cloud.hpp>

#include <algorithm>

#include "io/clouds/builder.hpp"
#include "io/tables/header.hpp"
#include <ocellus/io/file.hpp>

namespace ocellus::io {
namespace {

using detail::CloudBuilder;
using detail::CloudField;
using detail::TextReader;

// x, y and z as the first three of a record's numbers.
std::vector<CloudField> leading_coordinates(Element element, std::size_t step, std::size_t stride) {
    return {
        {"x", element, 0, stride}, {"y", element, step, stride}, {"z", element, 2 * step, stride}};
}

Cloud from_table(const std::filesystem::path& file, const void* values, Element element,
                 std::size_t rows, std::size_t columns, bool little_endian) {
    const std::size_t item_bytes = element_bytes(element);
    CloudBuilder builder(file, leading_coordinates(element, item_bytes, columns * item_bytes));
    builder.reserve(rows);
    builder.add_records(static_cast<const char*>(values), rows, little_endian);
    return builder.finish();
}

Cloud read_lidar_sweep(const std::filesystem::path& file) {
    const bool nuscenes = detail::to_lower(file.stem().extension().u8string()) == ".pcd";
    const std::size_t columns = nuscenes ? 5 : 4;
    const std::size_t record_bytes = columns * sizeof(float);
    detail::InputFile input(file);
    if (input.size() == 0) {
        input.fail("is empty");
    }
    if (input.size() % record_bytes != 0) {
        input.fail("is truncated or no lidar sweep: its size is not a multiple of " +
                   std::to_string(record_bytes) + " bytes");
    }
    const std::size_t rows =
        detail::checked_point_count(file, static_cast<std::int64_t>(input.size() / record_bytes));
    return from_table(file, input.read(rows * record_bytes).data(), Element::Float32, rows, columns,
                      true);
}

Cloud read_npy_cloud(const std::filesystem::path& file) {
    const std::vector<std::size_t> shape = read_npy_shape(file);
    // A wide table is more likely a transposed cloud or a depth map than points with attributes.
    constexpr std::size_t kMaxColumns = 32;
    if (shape.size() < 2 || shape.size() > 3 || shape.back() < 3 || shape.back() > kMaxColumns) {
        std::string extents;
        for (const std::size_t n : shape) {
            extents += (extents.empty() ? "" : ", ") + std::to_string(n);
        }
        detail::fail(file, "has the shape (" + extents +
                               "); points need (N, C) or (H, W, C), with x, y, z first of 3 to " +
                               std::to_string(kMaxColumns) + " columns");
    }
    const std::size_t rows = shape.size() == 3 ? shape[0] * shape[1] : shape[0];
    detail::checked_point_count(file, static_cast<std::int64_t>(rows));
    const Array array = read_npy(file);
    Cloud cloud = from_table(file, array.bytes.data(), array.element, array.count() / shape.back(),
                             shape.back(), detail::host_is_little_endian());
    if (shape.size() == 3) {
        cloud.width = shape[1];
    }
    return cloud;
}

// Moves to the first line of numbers, and takes the columns from a header that names them.
std::vector<CloudField> read_columns(const std::filesystem::path& file, TextReader& line) {
    const auto headers = detail::read_headers(line);
    if (!headers) {
        detail::fail(file, "holds no points");
    }
    for (const detail::TableHeader& header : *headers) {
        std::vector<CloudField> named;
        for (const std::string& name : header.names) {
            named.push_back({name, Element::Int32, named.size(), 0});
        }
        if (CloudBuilder::has_coordinates(named)) {
            return named;
        }
    }
    return leading_coordinates(Element::Int32, 1, 0);
}

// A line with one number, as in .pts files, promises how many points follow.
Cloud read_text_cloud(const std::filesystem::path& file) {
    const std::string start = detail::InputFile(file).peek(detail::kMaxCloudHeaderBytes);
    if (TextReader first(file, start);
        first.next() && first.fields().size() == 1 && first.is_number(0)) {
        detail::checked_point_count(file, first.integer(0));
    }
    const std::string text = detail::read_text(file, kMaxFileBytes);
    TextReader line(file, text);
    CloudBuilder builder(file, read_columns(file, line));
    std::size_t promised = 0;
    std::size_t points = 0;
    std::size_t usual_values = 0;
    std::size_t last_values = 0;
    do {
        if (line.fields().size() == 1 && points == promised) {
            promised += detail::checked_point_count(file, line.integer(0));
            continue;
        }
        builder.add_line(line);
        last_values = line.fields().size();
        if (points == 0) {
            usual_values = last_values;
        }
        if (!line.rest().empty()) {
            usual_values = std::min(usual_values, last_values);
        }
        detail::checked_point_count(file, static_cast<std::int64_t>(++points));
    } while (line.next());

    if (points < promised) {
        line.fail("the file is truncated: it holds " + std::to_string(points) + " of the " +
                  std::to_string(promised) + " points that it promises");
    }
    if (last_values < usual_values) {
        line.fail("the file is truncated: its last line is cut short");
    }
    return builder.finish();
}

} // namespace

Cloud read_cloud(const std::filesystem::path& file) {
    const std::string extension = detail::to_lower(file.extension().u8string());
    if (extension == ".pcd") {
        return detail::read_pcd(file);
    }
    if (extension == ".ply") {
        return detail::read_ply(file);
    }
    if (extension == ".bin") {
        return read_lidar_sweep(file);
    }
    if (extension == ".npy") {
        return read_npy_cloud(file);
    }
    for (const char* text_extension : {".xyz", ".csv", ".pts", ".txt", ".asc"}) {
        if (extension == text_extension) {
            return read_text_cloud(file);
        }
    }
    detail::fail(file,
                 "is not a known cloud format (.pcd .ply .bin .npy .xyz .csv .pts .txt .asc)");
}

} // namespace ocellus::io
