// The picture that a ROS map's YAML file names.
#pragma once

#include <ocellus/host_image.hpp>

#include <filesystem>

namespace ocellus::io::detail {

/// Each pixel's mean colour, from 0 for black to 1 for white; NaN where it is not opaque. Reads
/// PGM, PPM, PAM and, if the library was built with libpng, PNG. Throws FileError.
HostImage<double> read_map_picture(const std::filesystem::path& file);

} // namespace ocellus::io::detail
