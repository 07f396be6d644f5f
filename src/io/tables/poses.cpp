#include "geometry/eigen.hpp"
#include "io/input_file.hpp"
#include "io/tables/header.hpp"
#include "io/text.hpp"

#include <ocellus/io/poses.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace ocellus::io {
namespace {

using detail::TextReader;
using Eigen::Isometry3d;
using Eigen::Vector3d;

constexpr std::size_t kTumNumbers = 8;
constexpr std::size_t kKittiNumbers = 12;
constexpr std::size_t kSquareMatrixNumbers = 16;
// Files round their numbers, some to three places.
constexpr double kTolerance = 0.01;

Isometry3d from_tum(const TextReader& reader, const std::vector<double>& numbers) {
    const Eigen::Map<const Vector3d> position(&numbers[1]);
    const Eigen::Map<const Eigen::Quaterniond> rotation(&numbers[4]); // x, y, z, w
    if (std::abs(rotation.norm() - 1) > kTolerance) {
        reader.fail("the last four numbers are not a unit quaternion; expected "
                    "'time tx ty tz qx qy qz qw'");
    }
    return Eigen::Translation3d(position) * rotation.normalized();
}

Isometry3d from_matrix(const TextReader& reader, const std::vector<double>& numbers) {
    const Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>> matrix(numbers.data());
    const Eigen::Matrix3d axes = matrix.leftCols<3>();
    const bool has_unit_axes =
        ((axes.colwise().squaredNorm().array() - 1).abs() < kTolerance).all();
    if (!has_unit_axes || std::abs(axes.determinant() - 1) >= kTolerance) {
        reader.fail("the matrix's first three columns are not a rotation; expected it row by row");
    }
    if (numbers.size() == kSquareMatrixNumbers &&
        Eigen::Vector4d(&numbers[kKittiNumbers]) != Eigen::Vector4d::UnitW()) {
        reader.fail("the matrix's last row is not 0 0 0 1; expected it row by row");
    }
    // Making the axes exactly orthonormal takes out what the file's rounding put in.
    const Vector3d right = axes.col(1).cross(axes.col(2)).normalized();
    const Vector3d forward = axes.col(2).normalized();
    Isometry3d camera_to_world = Isometry3d::Identity();
    camera_to_world.affine() << right, forward.cross(right), forward, matrix.col(3);
    return camera_to_world;
}

Pose with_z_up(const Isometry3d& camera_to_world, Axis up_axis) {
    const auto index = static_cast<int>(up_axis);
    Vector3d up = Vector3d::Zero();
    up[index % 3] = index < 3 ? 1 : -1;
    const Vector3d ahead = up.z() != 0 ? Vector3d::UnitX() : Vector3d::UnitZ();
    Eigen::Matrix3d turn;
    turn << ahead.transpose(), up.cross(ahead).transpose(), up.transpose();
    Pose pose;
    Eigen::Matrix<double, 3, 3, Eigen::RowMajor>::Map(pose.rotation.data()) =
        turn * camera_to_world.linear();
    Vector3d::Map(pose.translation.data()) = turn * camera_to_world.translation();
    return pose;
}

/// The columns of time tx ty tz qx qy qz qw.
using TumColumns = std::array<std::size_t, kTumNumbers>;

/// Nullopt unless a header names the quaternion. What it does not name has its usual place.
std::optional<TumColumns> named_columns(const TextReader& first_row,
                                        const std::vector<detail::TableHeader>& headers) {
    for (const detail::TableHeader& header : headers) {
        const auto w = header.find({"qw", "q_w", "q.w", "quat_w", "w"});
        if (!w) {
            continue;
        }
        const TumColumns columns{header.find({"timestamp", "time", "t", "stamp"}).value_or(0),
                                 header.find({"tx", "px", "p_x", "pos_x", "x"}).value_or(1),
                                 header.find({"ty", "py", "p_y", "pos_y", "y"}).value_or(2),
                                 header.find({"tz", "pz", "p_z", "pos_z", "z"}).value_or(3),
                                 header.find({"qx", "q_x", "q.x", "quat_x"}).value_or(4),
                                 header.find({"qy", "q_y", "q.y", "quat_y"}).value_or(5),
                                 header.find({"qz", "q_z", "q.z", "quat_z"}).value_or(6),
                                 *w};
        if (std::set(columns.begin(), columns.end()).size() != columns.size()) {
            first_row.fail("the header above must name the columns time tx ty tz qx qy qz qw");
        }
        return columns;
    }
    return std::nullopt;
}

/// In their usual order. `expected` is the count on the lines before, or 0.
std::vector<double> pose_numbers(const TextReader& reader, const std::optional<TumColumns>& columns,
                                 std::size_t expected) {
    std::vector<double> numbers = columns ? std::vector<double>(kTumNumbers) : reader.numbers();
    if (columns) {
        std::transform(columns->begin(), columns->end(), numbers.begin(),
                       [&](std::size_t column) { return reader.number(column); });
    }
    const std::size_t count = numbers.size();
    if (count != kTumNumbers && count != kKittiNumbers && count != kSquareMatrixNumbers) {
        reader.fail(std::to_string(count) + " numbers, where a TUM pose has 8 and a KITTI pose 12");
    }
    if (expected != 0 && count != expected) {
        reader.fail(std::to_string(count) + " numbers, where the poses before have " +
                    std::to_string(expected));
    }
    if (!std::all_of(numbers.begin(), numbers.end(), [](double v) { return std::isfinite(v); })) {
        reader.fail("a number is not finite");
    }
    return numbers;
}

} // namespace

std::optional<std::size_t> Trajectory::nearest(double time, double tolerance) const {
    const auto best = std::min_element(times.begin(), times.end(), [&](double a, double b) {
        return std::abs(a - time) < std::abs(b - time);
    });
    if (best == times.end() || !(std::abs(*best - time) <= tolerance)) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(best - times.begin());
}

Trajectory read_poses(const std::filesystem::path& file, std::optional<Axis> world_up) {
    const std::string text = detail::read_text(file);
    TextReader reader(file, text);
    const auto headers = detail::read_headers(reader);
    if (!headers) {
        detail::fail(file, "holds no poses");
    }
    const std::optional<TumColumns> columns = named_columns(reader, *headers);
    Trajectory trajectory;
    std::size_t count = 0;
    do {
        const std::vector<double> numbers = pose_numbers(reader, columns, count);
        count = numbers.size();
        if (count == kTumNumbers) {
            trajectory.times.push_back(numbers[0]);
            trajectory.poses.push_back(
                with_z_up(from_tum(reader, numbers), world_up.value_or(Axis::Z)));
        } else {
            trajectory.poses.push_back(
                with_z_up(from_matrix(reader, numbers), world_up.value_or(Axis::MinusY)));
        }
    } while (reader.next());
    return trajectory;
}

} // namespace ocellus::io
