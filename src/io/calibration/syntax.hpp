// What Fields asks of each syntax: a flat list of names and values.
#pragma once

#include "io/calibration/fields.hpp"

namespace ocellus::io::detail {

using Entries = std::vector<Fields::Entry>;

/// No calibration nests more deeply.
constexpr std::size_t kMaxDepth = 16;

/// YAML or JSON.
Entries read_yaml(const std::filesystem::path& file, std::string_view text);
/// OpenCV's XML, which is only elements and their text.
Entries read_xml(const std::filesystem::path& file, std::string_view text);

// Each of these is nullopt for a text that does not have its layout.

/// COLMAP's cameras.txt. Each camera is a section, named by its number.
std::optional<Entries> read_colmap_cameras(const std::filesystem::path& file,
                                           std::string_view text);
/// What `rs-enumerate-devices -c` prints, and the metadata that the RealSense Viewer saves.
std::optional<Entries> read_realsense_listing(const std::filesystem::path& file,
                                              std::string_view text);
/// Nothing but the numbers of K or P.
std::optional<Entries> read_bare_matrix(const std::filesystem::path& file, std::string text);
Entries entries_of_matrix(std::vector<double> numbers);

/// "parent.name", in lower case. The numbers of a matrix are filed under the matrix's own name.
std::string nested_name(const std::string& parent, std::string_view name);

/// The numbers of a list, with decimal points and ", " between them. Other text is unchanged.
std::string plain_numbers(std::string_view list);

} // namespace ocellus::io::detail
