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
using Vector = std::array<double, 3>;

constexpr std::size_t kTumNumbers = 8;
constexpr std::size_t kKittiNumbers = 12;
constexpr std::size_t kSquareMatrixNumbers = 16;
// Files round their numbers, some to three places.
constexpr double kTolerance = 0.01;

double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector unit(const Vector& v) {
    const double length = std::sqrt(dot(v, v));
    return {v[0] / length, v[1] / length, v[2] / length};
}

/// The camera's axes and its place, in the file's world.
struct Placement {
    Vector right, down, forward, position;
};

Placement from_tum(const TextReader& reader, const std::vector<double>& numbers) {
    const double x = numbers[4];
    const double y = numbers[5];
    const double z = numbers[6];
    const double w = numbers[7];
    const double squared_length = x * x + y * y + z * z + w * w;
    if (std::abs(std::sqrt(squared_length) - 1) > kTolerance) {
        reader.fail("the last four numbers are not a unit quaternion; expected "
                    "'time tx ty tz qx qy qz qw'");
    }
    const double s = 2 / squared_length;
    return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
            {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
            {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
            {numbers[1], numbers[2], numbers[3]}};
}

Placement from_matrix(const TextReader& reader, const std::vector<double>& numbers) {
    const auto column = [&](std::size_t i) {
        return Vector{numbers[i], numbers[i + 4], numbers[i + 8]};
    };
    const Vector right = column(0);
    const Vector down = column(1);
    const Vector forward = column(2);
    const std::array<double, 4> errors{dot(right, right) - 1, dot(down, down) - 1,
                                       dot(forward, forward) - 1,
                                       dot(cross(right, down), forward) - 1};
    if (std::any_of(errors.begin(), errors.end(),
                    [](double error) { return !(std::abs(error) < kTolerance); })) {
        reader.fail("the matrix's first three columns are not a rotation; expected it row by row");
    }
    if (numbers.size() == kSquareMatrixNumbers &&
        std::vector<double>(numbers.begin() + kKittiNumbers, numbers.end()) !=
            std::vector<double>{0, 0, 0, 1}) {
        reader.fail("the matrix's last row is not 0 0 0 1; expected it row by row");
    }
    // Takes out what the file's rounding put in.
    const Vector exact_right = unit(cross(down, forward));
    return {exact_right, cross(unit(forward), exact_right), unit(forward), column(3)};
}

Pose with_z_up(const Placement& placement, Axis up_axis) {
    const auto index = static_cast<std::size_t>(up_axis);
    Vector up{};
    up[index % 3] = index < 3 ? 1 : -1;
    const Vector ahead = up[2] != 0 ? Vector{1, 0, 0} : Vector{0, 0, 1};
    const std::array<Vector, 3> axes{ahead, cross(up, ahead), up};
    Pose pose;
    for (std::size_t row = 0; row < 3; ++row) {
        pose.rotation[3 * row] = dot(axes[row], placement.right);
        pose.rotation[3 * row + 1] = dot(axes[row], placement.down);
        pose.rotation[3 * row + 2] = dot(axes[row], placement.forward);
        pose.translation[row] = dot(axes[row], placement.position);
    }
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
