// Chooses a cloud file's reader, and reads the formats that are plain arrays.
#include "io/clouds/formats.hpp"
#include <ocellus/error.hpp>

#include <algorithm>

namespace ocellus::io {
namespace {

using detail::Names;

// Rows of numbers of one type. x, y and z come first unless the user has chosen others.
Cloud from_rows(const std::filesystem::path& file, const Names& names, const Names& chosen,
                const ArrayView& rows, bool little_endian) {
    const std::size_t item_bytes = element_bytes(rows.element);
    std::vector<detail::Field> fields;
    for (const std::string& name : names) {
        fields.push_back(
            {name, rows.element, fields.size() * item_bytes, names.size() * item_bytes});
    }
    return detail::assemble_cloud(
        detail::read_columns(fields, rows.data, rows.shape.at(0), little_endian),
        chosen.empty() ? detail::Axes{0, 1, 2} : detail::choose_axes(file, names, chosen));
}

Cloud read_lidar_sweep(const std::filesystem::path& file, const Names& chosen) {
    Names names{"x", "y", "z", "intensity"};
    if (detail::to_lower(file.stem().extension().u8string()) == ".pcd") {
        names.emplace_back("ring"); // nuScenes
    }
    const std::size_t record_bytes = names.size() * sizeof(float);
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
    return from_rows(file, names, chosen,
                     {Element::Float32, input.read(rows * record_bytes).data(), {rows}}, true);
}

Cloud read_npy_cloud(const std::filesystem::path& file, const Names& chosen) {
    const std::vector<std::size_t> shape = read_npy_shape(file);
    // A wide table is more likely a transposed cloud or a depth map than points with attributes.
    constexpr std::size_t kMaxColumns = 32;
    if (shape.size() < 2 || shape.size() > 3 || shape.back() < 3 || shape.back() > kMaxColumns) {
        Names extents;
        for (const std::size_t n : shape) {
            extents.push_back(std::to_string(n));
        }
        detail::fail(file, "has the shape (" + detail::listed(extents) +
                               "); points need (N, C) or (H, W, C), with x, y, z first of 3 to " +
                               std::to_string(kMaxColumns) + " columns");
    }
    const std::size_t rows = shape.size() == 3 ? shape[0] * shape[1] : shape[0];
    detail::checked_point_count(file, static_cast<std::int64_t>(rows));
    const Array array = read_npy(file);
    Names names;
    while (names.size() < shape.back()) {
        names.push_back(detail::numbered_name(names.size()));
    }
    Cloud cloud = from_rows(file, names, chosen,
                            {array.element, array.bytes.data(), {array.count() / names.size()}},
                            detail::host_is_little_endian());
    if (shape.size() == 3) {
        cloud.width = shape[1];
    }
    return cloud;
}

} // namespace

Cloud read_cloud(const std::filesystem::path& file) {
    return read_cloud(file, {});
}

Cloud read_cloud(const std::filesystem::path& file, const Names& columns) {
    if (!columns.empty() && columns.size() != 3) {
        throw InvalidArgument("read_cloud: columns must be three, those of x, y and z");
    }
    const std::string extension = detail::to_lower(file.extension().u8string());
    if (extension == ".pcd") {
        return detail::read_pcd(file, columns);
    }
    if (extension == ".ply") {
        return detail::read_ply(file, columns);
    }
    if (extension == ".las" || extension == ".laz") {
        if (!columns.empty()) {
            detail::fail(file, "is LAS, whose columns cannot be chosen");
        }
        return detail::read_las(file);
    }
    if (extension == ".bin") {
        return read_lidar_sweep(file, columns);
    }
    if (extension == ".npy") {
        return read_npy_cloud(file, columns);
    }
    for (const char* text_extension : {".xyz", ".csv", ".pts", ".txt", ".asc"}) {
        if (extension == text_extension) {
            return detail::read_text_cloud(file, columns);
        }
    }
    detail::fail(file, "is not a known cloud format (.pcd .ply .las .laz .bin .npy .xyz .csv .pts "
                       ".txt .asc)");
}

} // namespace ocellus::io
