// Between a Cloud's own members and the columns of a file.
#pragma once

#include "io/clouds/columns.hpp"
#include "io/clouds/coordinates.hpp"

namespace ocellus::io::detail {

/// Takes the columns that a Cloud has a member for by their usual names, and keeps the others as
/// attributes.
Cloud assemble_cloud(Columns columns, const Axes& axes);

/// Throws InvalidArgument if an attribute's length is not that of the points.
void check_lengths(std::string_view operation, const Cloud& cloud, bool with_attributes = true);

/// One axis of the points.
std::vector<double> coordinates_along(const Cloud& cloud, std::size_t axis);

/// x, y and z: floats if that loses nothing, else doubles.
Columns coordinate_columns(const Cloud& cloud);

/// A column for each of the three parts of normals or colours. None if there are no `triples`.
template <class T>
void append_triples(Columns& columns, const std::vector<std::array<T, 3>>& triples,
                    const std::array<const char*, 3>& names);
void append_curvature(Columns& columns, const Cloud& cloud);

/// Whether an attribute is one of the channels that `colors` holds in eight bits.
bool is_deep_color(const Cloud& cloud, const Column& attribute);

} // namespace ocellus::io::detail
