// Occupancy maps in the form of ROS's map_server: a YAML file and the picture that it names.
#pragma once

#include <ocellus/export.hpp>
#include <ocellus/freespace.hpp>
#include <ocellus/host_image.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace ocellus::io {

struct RosMap {
    HostImage<std::uint8_t> states; ///< kOccupied, kUnknown or kFree.
    MapExtent extent;

    // What it takes to go on fusing. map_server passes over these.

    /// For OccupancyMap::set_log_odds. A cell that has no stored evidence, or whose pixel has been
    /// painted over since, is read as if one frame had seen its state.
    HostImage<float> log_odds = {};
    bool has_evidence = false; ///< Whether any was stored. Only reading sets it.
    std::optional<Floor> floor = {};
    std::string frame = {}; ///< Any name for the frame that the map is in; empty if not known.
};

/// Writes `yaml`, and before it a PGM of the same name with the extension .pgm, each whole or not
/// at all. Throws InvalidArgument if `states` does not have the extent's size.
OCELLUS_IO_API void write_ros_map(const std::filesystem::path& yaml,
                                  const HostView<const std::uint8_t>& states,
                                  const MapExtent& extent);

/// The same, with the map's other fields. Its log odds, if any, go into a file with the extension
/// .evidence.npy.
OCELLUS_IO_API void write_ros_map(const std::filesystem::path& yaml, const RosMap& map);

/// Reads a map by map_server's trinary rule. The picture is a PGM, a PPM, a PAM or, if the
/// library was built with libpng, a PNG. Transparent pixels are unknown. Throws FileError.
OCELLUS_IO_API RosMap read_ros_map(const std::filesystem::path& yaml);

} // namespace ocellus::io
