// Which column of a pose table holds what.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "io/tables/text_reader.hpp"

namespace ocellus::io::detail {

struct PoseColumns {
    using Column = std::optional<std::size_t>;

    Column time;
    Column nanoseconds;              ///< To be added to `time`.
    std::optional<double> time_unit; ///< In seconds, if it is stated.
    /// The 4x4 matrix row by row, whose last column is the position.
    std::array<Column, 16> matrix;
    std::array<double, 3> position_units{1, 1, 1}; ///< In metres.
    std::array<Column, 4> quaternion;              ///< x, y, z and w.
    /// The names that count, in the file's order, for the user.
    std::string description;
    /// By a header or by the user, and not by custom.
    bool is_named = true;

    bool has_quaternion() const;
    /// Whether it has a position and a rotation.
    bool is_complete() const;
};

/// From the user's `names`, else from the header among the lines `above` the table, else from the
/// count of fields in its first row. Fails where that would be a guess.
PoseColumns find_pose_columns(const TextReader& first_row, std::string_view above,
                              std::string_view names);

} // namespace ocellus::io::detail
