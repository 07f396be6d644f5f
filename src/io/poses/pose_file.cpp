#include "io/poses/pose_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/input_file.hpp"
#include "io/poses/columns.hpp"
#include "io/tables/header.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

constexpr std::size_t kMatrixNumbers = 12;
constexpr std::size_t kSquareMatrixNumbers = 16;
// Files round their numbers, some to three places.
constexpr double kTolerance = 0.01;

double finite_number(const TextReader& row, std::size_t column) {
    const double value = row.number(column);
    if (!std::isfinite(value)) {
        row.fail("a number is not finite");
    }
    return value;
}

bool is_last_row(const double* row) {
    constexpr double kRoundingError = 1e-5;
    return (Eigen::Vector4d(row) - Eigen::Vector4d::UnitW()).norm() < kRoundingError;
}

Isometry3d from_matrix(const TextReader& row, const std::vector<double>& numbers) {
    const std::optional<Isometry3d> motion = rigid_motion(numbers);
    if (!motion) {
        row.fail(
            rigid_motion({numbers.begin(), numbers.begin() + kMatrixNumbers})
                ? "the matrix's last row is not 0 0 0 1; expected it row by row"
                : "the matrix's first three columns are not a rotation; expected it row by row");
    }
    return *motion;
}

Isometry3d pose_in(const TextReader& row, const PoseColumns& columns) {
    const auto number = [&](const PoseColumns::Column& column) {
        return column ? finite_number(row, *column) : 0;
    };
    std::vector<double> matrix(columns.matrix.back() ? kSquareMatrixNumbers : kMatrixNumbers);
    std::transform(columns.matrix.begin(), columns.matrix.begin() + matrix.size(), matrix.begin(),
                   number);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        matrix[4 * axis + 3] *= columns.position_units.at(axis);
    }
    if (!columns.has_quaternion()) {
        return from_matrix(row, matrix);
    }
    Eigen::Quaterniond rotation; // x, y, z, w
    std::transform(columns.quaternion.begin(), columns.quaternion.end(), rotation.coeffs().data(),
                   number);
    if (std::abs(rotation.norm() - 1) > kTolerance) {
        row.fail("read as \"" + columns.description +
                 "\", it has no unit quaternion; --pose-columns names another order");
    }
    return Eigen::Translation3d(matrix[3], matrix[7], matrix[11]) * rotation.normalized();
}

/// A time since 1970 shows its unit by its size.
double seconds_in_unit_of(double time) {
    constexpr double kMostSeconds = 1e11; // the year 5138
    double unit = 1;
    for (const double finer : {1e-3, 1e-6, 1e-9}) {
        unit = std::abs(time) * unit > kMostSeconds ? finer : unit;
    }
    return unit;
}

void add_row(const TextReader& row, const PoseColumns& columns, PoseFile& read) {
    constexpr double kNanosecond = 1e-9;
    read.poses.push_back(pose_in(row, columns));
    if (columns.time) {
        const double time = finite_number(row, *columns.time);
        const double fraction = columns.nanoseconds ? finite_number(row, *columns.nanoseconds) : 0;
        read.times.push_back(time * columns.time_unit.value_or(seconds_in_unit_of(time)) +
                             fraction * kNanosecond);
    }
}

PoseFile read_table(TextReader& reader, std::string_view above, std::string_view names) {
    const PoseColumns columns = find_pose_columns(reader, above, names);
    PoseFile read;
    read.description = columns.description;
    if (columns.has_quaternion()) {
        read.up = Axis::Z;
    } else {
        read.description = columns.time ? "a time and a matrix a line" : "a matrix a line";
        read.up = Axis::MinusY;
    }
    const std::size_t count = reader.fields().size();
    // Only a header's names leave room for a column of notes that some rows lack.
    do {
        if (!columns.is_named && reader.fields().size() != count) {
            reader.fail(std::to_string(reader.fields().size()) +
                        " numbers, where the poses before have " + std::to_string(count));
        }
        add_row(reader, columns, read);
    } while (reader.next());
    return read;
}

/// Matrices of three or four lines. In Open3D's .log files a line of three counts precedes each.
PoseFile read_matrices(TextReader& reader) {
    PoseFile read;
    read.description = "matrices of a row a line";
    const bool is_log = reader.fields().size() == 3;
    std::vector<double> numbers;
    do {
        if (is_log && numbers.empty() && reader.fields().size() == 3) {
            continue;
        }
        if (reader.fields().size() != 4) {
            reader.fail(std::to_string(reader.fields().size()) +
                        " numbers, where a row of a pose's matrix has 4");
        }
        const std::vector<double> row{finite_number(reader, 0), finite_number(reader, 1),
                                      finite_number(reader, 2), finite_number(reader, 3)};
        if (numbers.empty() && !read.poses.empty() && is_last_row(row.data())) {
            continue;
        }
        numbers.insert(numbers.end(), row.begin(), row.end());
        if (numbers.size() == kMatrixNumbers) {
            read.poses.push_back(from_matrix(reader, std::exchange(numbers, {})));
        }
    } while (reader.next());
    if (!numbers.empty() || read.poses.empty()) {
        reader.fail("the last matrix is incomplete, or its last row is not 0 0 0 1");
    }
    return read;
}

/// Lines of "IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME", each with a line of points below it.
PoseFile read_colmap_images(TextReader& reader) {
    constexpr std::size_t kNameField = 9;
    const PoseColumns columns = find_pose_columns(reader, {}, "id qw qx qy qz tx ty tz");
    PoseFile read;
    read.description = "COLMAP's images, in its unit of length";
    read.is_world_to_camera = true;
    std::size_t points_line = 0;
    do {
        if (reader.line_number() == points_line && reader.is_number(reader.fields().size() - 1)) {
            continue;
        }
        if (reader.fields().size() <= kNameField) {
            reader.fail("expected COLMAP's IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME");
        }
        add_row(reader, columns, read);
        const std::string_view line = reader.line();
        read.names.emplace_back(line.substr(
            static_cast<std::size_t>(reader.fields()[kNameField].data() - line.data())));
        points_line = reader.line_number() + 1;
    } while (reader.next());
    return read;
}

} // namespace

std::optional<Isometry3d> rigid_motion(const std::vector<double>& rows) {
    if (rows.size() != kMatrixNumbers &&
        (rows.size() != kSquareMatrixNumbers || !is_last_row(&rows[kMatrixNumbers]))) {
        return std::nullopt;
    }
    const Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>> matrix(rows.data());
    const Eigen::Matrix3d axes = matrix.leftCols<3>();
    const bool has_unit_axes =
        ((axes.colwise().squaredNorm().array() - 1).abs() < kTolerance).all();
    if (!has_unit_axes || std::abs(axes.determinant() - 1) >= kTolerance) {
        return std::nullopt;
    }
    // Making the axes exactly orthonormal takes out what the file's rounding put in.
    const Vector3d right = axes.col(1).cross(axes.col(2)).normalized();
    const Vector3d forward = axes.col(2).normalized();
    Isometry3d motion = Isometry3d::Identity();
    motion.affine() << right, forward.cross(right), forward, matrix.col(3);
    return motion;
}

PoseFile read_pose_file(const std::filesystem::path& file, std::string_view columns) {
    const std::string text = read_text(file);
    TextReader reader(file, text);
    if (!read_headers(reader)) {
        fail(file, "holds no poses");
    }
    const std::string_view above(text.data(),
                                 static_cast<std::size_t>(reader.line().data() - text.data()));
    const std::size_t fields = reader.fields().size();
    const bool has_names = fields == 10 && trim(above).empty() && !reader.is_number(fields - 1);
    if (columns.empty() && (has_names || above.find("IMAGE_ID, QW") != std::string_view::npos)) {
        return read_colmap_images(reader);
    }
    return fields == 3 || fields == 4 ? read_matrices(reader) : read_table(reader, above, columns);
}

} // namespace ocellus::io::detail
