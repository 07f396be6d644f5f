#include "io/input_file.hpp"
#include "io/text.hpp"

#include <ocellus/error.hpp>
#include <ocellus/io/array.hpp>
#include <ocellus/io/file.hpp>
#include <ocellus/io/ros_map.hpp>

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace {

namespace fs = std::filesystem;

// What map_saver writes. map_server reads a value v as the occupancy (255 - v) / 255, which for
// kRosUnknown is 0.19608: any greater free_thresh would make unknown space free.
constexpr std::uint8_t kRosOccupied = 0;
constexpr std::uint8_t kRosUnknown = 205;
constexpr std::uint8_t kRosFree = 254;
constexpr const char* kThresholds = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";

std::string yaml_string(const std::string& text) {
    YAML::Emitter emitter;
    emitter << YAML::DoubleQuoted << text;
    return emitter.c_str();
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

/// A map's YAML file, which is held to the standard as map_server holds it. Numbers are taken from
/// their text, because yaml-cpp's conversions follow the caller's locale.
class Description {
public:
    explicit Description(const fs::path& file) : file_(file) {
        try {
            root_ = YAML::Load(detail::read_text(file, detail::kMaxSettingsBytes));
        } catch (const YAML::Exception& error) {
            fail("line " + std::to_string(error.mark.line + 1) +
                 ": not valid YAML: " + detail::excerpt(error.msg));
        }
    }

    std::string text(const std::string& name) const { return value(name).Scalar(); }
    double number(const std::string& name) const { return to_number(name, value(name)); }

    /// In lower case; empty if it is not given.
    std::string word(const std::string& name) const {
        return has(name) ? detail::to_lower(text(name)) : "";
    }

    MapExtent place() const {
        const double resolution = number("resolution");
        const YAML::Node origin = value("origin");
        if (resolution <= 0) {
            fail("resolution must be positive");
        }
        if (!origin.IsSequence() || origin.size() != 3) {
            fail("origin must be [x, y, yaw], with decimal points");
        }
        if (to_number("origin", origin[2]) != 0) {
            fail("the origin has a yaw, which is not supported");
        }
        return {{}, resolution, to_number("origin", origin[0]), to_number("origin", origin[1])};
    }

    [[noreturn]] void fail(const std::string& cause) const { detail::fail(file_, cause); }

private:
    bool has(const std::string& name) const { return root_.IsMap() && root_[name].IsDefined(); }

    YAML::Node value(const std::string& name) const {
        if (!has(name)) {
            fail("is not a ROS map: it has no " + name);
        }
        return root_[name];
    }

    double to_number(const std::string& name, const YAML::Node& node) const {
        const double number = detail::parse_number(node.Scalar()).value_or(NAN);
        if (!std::isfinite(number)) {
            fail(name + " must be a finite number, not " + detail::excerpt(node.Scalar()));
        }
        return number;
    }

    fs::path file_;
    YAML::Node root_;
};

} // namespace

void write_ros_map(const fs::path& yaml, const HostView<const std::uint8_t>& states,
                   const MapExtent& extent) {
    if (states.empty() || states.size() != extent.size) {
        throw InvalidArgument("write_ros_map: the states are empty, or not of the extent's size");
    }
    const fs::path picture = fs::path(yaml).replace_extension(".pgm");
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

RosMap read_ros_map(const fs::path& yaml) {
    const Description description(yaml);
    MapExtent extent = description.place();
    if (description.word("mode") == "raw") {
        description.fail("mode raw is not supported");
    }
    const std::string negate = description.word("negate");
    const bool is_negated = negate == "1" || negate == "true";
    const double occupied = description.number("occupied_thresh");
    const double free = description.number("free_thresh");

    const fs::path file = yaml.parent_path() / fs::u8path(description.text("image"));
    double white = 0;
    const Array picture = read_netpbm(file, &white);
    const auto* values = picture.data<std::uint8_t>();
    if (values == nullptr || picture.shape.size() != 2) {
        detail::fail(file, "is not an 8-bit grey picture");
    }
    extent.size = {static_cast<int>(picture.shape[1]), static_cast<int>(picture.shape[0])};
    const HostImage<std::uint8_t> states(extent.size);
    std::transform(values, values + picture.count(), states.begin(), [&](std::uint8_t value) {
        const double occupancy = (is_negated ? value : white - value) / white;
        const std::uint8_t other = occupancy < free ? kFree : kUnknown;
        return occupancy > occupied ? kOccupied : other;
    });
    return {states, extent};
}

} // namespace ocellus::io
