#include "io/fields.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/ros_map.hpp>

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace {

// What map_saver writes. map_server reads a value v as the occupancy (255 - v) / 255, which for
// kRosUnknown is 0.19608: any greater free_thresh would make unknown space free.
constexpr std::uint8_t kRosOccupied = 0;
constexpr std::uint8_t kRosUnknown = 205;
constexpr std::uint8_t kRosFree = 254;
constexpr const char* kThresholds = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";

std::string yaml_string(const std::string& text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ') {
            constexpr const char* kDigits = "0123456789abcdef";
            quoted += {'\\', 'x', kDigits[c / 16], kDigits[c % 16]};
        } else {
            quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
    }
    return quoted + '"';
}

/// YAML 1.1 takes a number for a float only if it has a point, as in 1.0e-04.
std::string yaml_float(double value) {
    constexpr double kNanometres = 1e9; // drops the dust of multiplying cells by their size
    std::string text = detail::format_number(std::round(value * kNanometres) / kNanometres);
    if (text.find('.') == std::string::npos) {
        text.insert(std::min(text.find('e'), text.size()), ".0");
    }
    return text;
}

template <class T>
T required(const detail::Fields& fields, const std::string& name, const std::optional<T>& value) {
    if (!value) {
        fields.fail("is not a ROS map: it has no " + name);
    }
    return *value;
}

MapExtent read_place(const detail::Fields& fields) {
    const double resolution = required(fields, "resolution", fields.number({"resolution"}));
    const std::vector<double> origin = required(fields, "origin", fields.list({"origin"}, 3));
    if (resolution <= 0) {
        fields.fail("resolution must be positive");
    }
    if (origin[2] != 0) {
        fields.fail("the origin has a yaw, which is not supported");
    }
    return {{}, resolution, origin[0], origin[1]};
}

} // namespace

void write_ros_map(const std::filesystem::path& yaml, const HostView<const std::uint8_t>& states,
                   const MapExtent& extent) {
    if (states.empty() || states.size() != extent.size) {
        throw InvalidArgument("write_ros_map: the states are empty, or not of the extent's size");
    }
    const std::filesystem::path picture = std::filesystem::path(yaml).replace_extension(".pgm");
    if (picture == yaml) {
        throw InvalidArgument("write_ros_map: name the YAML file, not the picture");
    }
    const HostImage<std::uint8_t> values(states.size());
    for (int y = 0; y < states.height(); ++y) {
        std::transform(states.row(y), states.row(y) + states.width(), values.row(y),
                       [](std::uint8_t state) {
                           const std::uint8_t other = state == kFree ? kRosFree : kRosUnknown;
                           return state == kOccupied ? kRosOccupied : other;
                       });
    }
    write_netpbm(picture, {values.data(),
                           {static_cast<std::size_t>(values.height()),
                            static_cast<std::size_t>(values.width())}});
    write_file(yaml, "image: " + yaml_string(picture.filename().u8string()) + "\nmode: trinary" +
                         "\nresolution: " + yaml_float(extent.cell_size) + "\norigin: [" +
                         yaml_float(extent.origin_x) + ", " + yaml_float(extent.origin_y) +
                         ", 0.0]\n" + kThresholds);
}

RosMap read_ros_map(const std::filesystem::path& yaml) {
    const detail::Fields fields(yaml, detail::read_text(yaml));
    MapExtent extent = read_place(fields);
    if (detail::to_lower(fields.word({"mode"}).value_or("trinary")) == "raw") {
        fields.fail("mode raw is not supported");
    }
    const std::string negate = detail::to_lower(fields.word({"negate"}).value_or("0"));
    const bool is_negated = negate == "1" || negate == "true";
    const double occupied = required(fields, "occupied_thresh", fields.number({"occupied_thresh"}));
    const double free = required(fields, "free_thresh", fields.number({"free_thresh"}));

    const std::filesystem::path file =
        yaml.parent_path() /
        std::filesystem::u8path(required(fields, "image", fields.word({"image"})));
    const Array picture = read_netpbm(file);
    const auto* values = picture.data<std::uint8_t>();
    if (values == nullptr || picture.shape.size() != 2) {
        detail::fail(file, "is not an 8-bit grey picture");
    }
    extent.size = {static_cast<int>(picture.shape[1]), static_cast<int>(picture.shape[0])};
    const HostImage<std::uint8_t> states(extent.size);
    std::transform(values, values + picture.count(), states.begin(), [&](std::uint8_t value) {
        const double occupancy = (is_negated ? value : 255 - value) / 255.0;
        const std::uint8_t other = occupancy < free ? kFree : kUnknown;
        return occupancy > occupied ? kOccupied : other;
    });
    return {states, extent};
}

} // namespace ocellus::io
