// Occupancy maps in the form of ROS's map_server: a YAML file and the picture that it names.
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/host_image.hpp>

#include <cstdint>
#include <filesystem>

namespace ocellus::io {

struct RosMap {
    HostImage<std::uint8_t> states; ///< kOccupied, kUnknown or kFree.
    MapExtent extent;
};

/// Writes `yaml`, and before it a PGM of the same name with the extension .pgm, each whole or not
/// at all. Throws InvalidArgument if `states` does not have the extent's size.
OCELLUS_IO_API void write_ros_map(const std::filesystem::path& yaml,
                                  const HostView<const std::uint8_t>& states,
                                  const MapExtent& extent);

/// Reads a map by map_server's trinary rule. The picture must be an 8-bit PGM, and the origin's
/// yaw zero. Throws FileError.
OCELLUS_IO_API RosMap read_ros_map(const std::filesystem::path& yaml);

} // namespace ocellus::io
