#include "io/input_file.hpp"
#include "io/map_picture.hpp"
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

/// A file name need not be UTF-8, and only its own bytes lead to the file. yaml-cpp reads them, but
/// its emitter would replace them.
std::string yaml_string(const std::string& text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ') {
            constexpr std::string_view kDigits = "0123456789abcdef";
            quoted += {'\\', 'x', kDigits[c / 16], kDigits[c % 16]};
        } else {
            quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
    }
    return quoted + '"';
}

/// YAML 1.1 takes a number for a float only if it has a point, as in 1.0e-04.
std::string yaml_float(double value) {
    std::string text = detail::format_number(value);
    if (text.find('.') == std::string::npos) {
        text.insert(std::min(text.find('e'), text.size()), ".0");
    }
    return text;
}

std::string yaml_list(const std::array<double, 3>& values) {
    return '[' + yaml_float(values[0]) + ", " + yaml_float(values[1]) + ", " +
           yaml_float(values[2]) + ']';
}

/// Drops the dust of multiplying cells by their size.
double in_whole_nanometres(double metres) {
    constexpr double kNanometres = 1e9;
    return std::round(metres * kNanometres) / kNanometres;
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

    /// A number, or one of YAML's words for true and false. False if it is not given.
    bool is_set(const std::string& name) const {
        bool flag = false;
        return has(name) &&
               (YAML::convert<bool>::decode(value(name), flag) ? flag : number(name) != 0);
    }

    std::array<double, 3> three_numbers(const std::string& name, const std::string& form) const {
        const YAML::Node list = value(name);
        if (!list.IsSequence() || list.size() != 3) {
            fail(name + " must be " + form + ", with decimal points");
        }
        return {to_number(name, list[0]), to_number(name, list[1]), to_number(name, list[2])};
    }

    MapExtent place() const {
        const double resolution = number("resolution");
        const auto [x, y, yaw] = three_numbers("origin", "[x, y, yaw]");
        if (resolution <= 0) {
            fail("resolution must be positive");
        }
        return {{}, resolution, x, y, yaw};
    }

    std::optional<Floor> floor() const {
        if (!has("floor_point")) {
            return std::nullopt;
        }
        return Floor{three_numbers("floor_point", "[x, y, z]"),
                     three_numbers("floor_up", "[x, y, z]"), number("camera_height")};
    }

    fs::path named_file(const std::string& name) const {
        return file_.parent_path() / fs::u8path(text(name));
    }

    bool has(const std::string& name) const { return root_.IsMap() && root_[name].IsDefined(); }

    [[noreturn]] void fail(const std::string& cause) const { detail::fail(file_, cause); }

private:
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

std::vector<std::size_t> shape_of(Size size) {
    return {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)};
}

/// Writes the picture, and returns the keys that map_server reads.
std::string write_picture(const fs::path& yaml, const HostView<const std::uint8_t>& states,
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
    write_netpbm(picture, {values.data(), shape_of(values.size())});
    return "image: " + yaml_string(picture.filename().u8string()) + "\nmode: trinary" +
           "\nresolution: " + yaml_float(in_whole_nanometres(extent.cell_size)) + "\norigin: " +
           yaml_list({in_whole_nanometres(extent.origin_x), in_whole_nanometres(extent.origin_y),
                      extent.yaw}) +
           '\n' + kThresholds;
}

HostImage<std::uint8_t> read_states(const Description& description) {
    if (description.word("mode") == "raw") {
        description.fail("mode raw is not supported");
    }
    const bool is_negated = description.is_set("negate");
    const double occupied = description.number("occupied_thresh");
    const double free = description.number("free_thresh");
    const HostImage<double> shades = detail::read_map_picture(description.named_file("image"));
    HostImage<std::uint8_t> states(shades.size());
    std::transform(shades.begin(), shades.end(), states.begin(), [&](double shade) {
        const double occupancy = is_negated ? shade : 1 - shade;
        const std::uint8_t other = occupancy < free ? kFree : kUnknown;
        return occupancy > occupied ? kOccupied : other;
    });
    return states;
}

/// The picture is what people copy, crop and edit, so the evidence counts only where it agrees.
void read_evidence(const Description& description, RosMap& map) {
    const fs::path file = description.has("evidence") ? description.named_file("evidence") : "";
    std::error_code ignored;
    const bool fits =
        fs::exists(file, ignored) && read_npy_shape(file) == shape_of(map.extent.size);
    const Array stored = fits ? read_npy(file) : Array();
    const auto* values = stored.data<float>();
    map.has_evidence = values != nullptr;
    map.log_odds = HostImage<float>(map.extent.size);

    const auto log_odds = [](double p) { return static_cast<float>(std::log(p / (1 - p))); };
    const float hit = log_odds(OccupancyOptions().hit);
    const float miss = log_odds(OccupancyOptions().miss);
    for (std::size_t i = 0; i < map.extent.size.area(); ++i) {
        const std::uint8_t state = map.states.data()[i];
        const float once = state == kUnknown ? 0 : (state == kFree ? miss : hit);
        map.log_odds.data()[i] = map.has_evidence && values[i] * once > 0 ? values[i] : once;
    }
}

} // namespace

void write_ros_map(const fs::path& yaml, const HostView<const std::uint8_t>& states,
                   const MapExtent& extent) {
    write_file(yaml, write_picture(yaml, states, extent));
}

void write_ros_map(const fs::path& yaml, const RosMap& map) {
    if (!map.log_odds.empty() && map.log_odds.size() != map.extent.size) {
        throw InvalidArgument("write_ros_map: the log odds are not of the extent's size");
    }
    std::string keys = write_picture(yaml, map.states, map.extent);
    if (!map.frame.empty()) {
        keys += "frame: " + yaml_string(map.frame) + '\n';
    }
    if (!map.log_odds.empty()) {
        const fs::path file = fs::path(yaml).replace_extension(".evidence.npy");
        write_npy(file, {map.log_odds.data(), shape_of(map.extent.size)});
        keys += "evidence: " + yaml_string(file.filename().u8string()) + '\n';
    }
    if (map.floor) {
        keys += "floor_point: " + yaml_list(map.floor->point) +
                "\nfloor_up: " + yaml_list(map.floor->up) +
                "\ncamera_height: " + yaml_float(map.floor->camera_height) + '\n';
    }
    write_file(yaml, keys);
}

RosMap read_ros_map(const fs::path& yaml) {
    const Description description(yaml);
    RosMap map;
    map.extent = description.place();
    map.states = read_states(description);
    map.extent.size = map.states.size();
    map.floor = description.floor();
    map.frame = description.has("frame") ? description.text("frame") : "";
    read_evidence(description, map);
    return map;
}

} // namespace ocellus::io
