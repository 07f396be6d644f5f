#include "cli/volumes/tiff_description.hpp"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "cli/files.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

struct Unit {
    std::string_view spelling;
    const char* name;
    double meters;
};

/// The micro sign, Greek mu, and the micro sign as Latin-1 and as ImageJ escapes it.
constexpr std::array<Unit, 14> kUnits{{{"m", "m", 1},
                                       {"cm", "cm", 1e-2},
                                       {"mm", "mm", 1e-3},
                                       {"um", "um", 1e-6},
                                       {"micron", "um", 1e-6},
                                       {"microns", "um", 1e-6},
                                       {"\xC2\xB5m", "um", 1e-6},
                                       {"\xCE\xBCm", "um", 1e-6},
                                       {"\xB5m", "um", 1e-6},
                                       {"\\u00B5m", "um", 1e-6},
                                       {"nm", "nm", 1e-9},
                                       {"\xC3\x85", "\\u00C5", 1e-10},
                                       {"\\u00C5", "\\u00C5", 1e-10},
                                       {"pm", "pm", 1e-12}}};

const Unit* unit_named(std::string_view spelling) {
    const auto* unit = std::find_if(kUnits.begin(), kUnits.end(),
                                    [&](const Unit& known) { return known.spelling == spelling; });
    return unit != kUnits.end() ? unit : nullptr;
}

/// Brings the spacings to the unit of x. One that cannot be converted counts as missing.
void unify_units(const std::array<std::string, 3>& units, StackDescription& stack) {
    const Unit* common = unit_named(units[0]);
    stack.unit = common != nullptr ? common->name : "";
    for (std::size_t axis = 1; axis < 3; ++axis) {
        std::optional<double>& spacing = stack.spacing.at(axis);
        const Unit* own = unit_named(units.at(axis));
        if (spacing && units.at(axis) != units[0]) {
            spacing = own != nullptr && common != nullptr
                          ? std::optional(*spacing * own->meters / common->meters)
                          : std::nullopt;
        }
    }
}

/// Three of them can be multiplied.
std::uint64_t page_count(std::optional<double> number) {
    constexpr double kMost = 1 << 21;
    return number && *number >= 1 ? static_cast<std::uint64_t>(std::min(*number, kMost)) : 1;
}

StackDescription from_imagej(const std::string& text,
                             const std::array<std::optional<float>, 2>& resolution) {
    std::map<std::string, std::string> fields;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t equals = line.find('='); equals != std::string::npos) {
            fields[line.substr(0, equals)] = line.substr(equals + 1);
        }
    }
    const auto count = [&](const char* name) { return page_count(parse_number(fields[name])); };
    StackDescription stack{count("slices"), count("channels"), count("frames"), true, true, {}, {}};
    stack.slices = stack.pages() == 1 ? count("images") : stack.slices;
    stack.spacing[2] = parse_number(fields["spacing"]);
    const std::string unit = fields["unit"];
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::optional<float> pixels = resolution.at(axis);
        if (pixels && (*pixels != 1 || stack.spacing[2] || !unit.empty())) {
            stack.spacing.at(axis) = *pixels > 0 ? 1.0 / *pixels : 0;
        }
    }
    const auto unit_of = [&](const char* name) {
        return fields[name].empty() ? unit : fields[name];
    };
    unify_units({unit, unit_of("yunit"), unit_of("zunit")}, stack);
    // A resolution is a rounded reciprocal, which must not spoil a cube.
    constexpr double kRounding = 1e-6;
    const double depth = stack.spacing[2].value_or(0);
    for (std::optional<double>& step : stack.spacing) {
        step = step && std::abs(*step - depth) < kRounding * depth ? depth : step;
    }
    return stack;
}

/// OME may place each page where it likes. Only the order that it declares is read.
void check_page_order(const fs::path& file, pugi::xml_node pixels, const StackDescription& stack) {
    for (const pugi::xpath_node& found : pixels.select_nodes("*[local-name()='TiffData'][@IFD]")) {
        const auto number = [&](const char* name) {
            return found.node().attribute(name).as_ullong();
        };
        const std::uint64_t page = stack.channels_first
                                       ? number("FirstZ") * stack.channels + number("FirstC")
                                       : number("FirstC") * stack.slices + number("FirstZ");
        if (stack.times == 1 && page != number("IFD")) {
            fail(file, "is an OME-TIFF whose planes lie out of order, or in several files");
        }
    }
}

StackDescription from_ome(const fs::path& file, const std::string& text, int samples) {
    pugi::xml_document document;
    if (!document.load_string(text.c_str())) {
        fail(file, "has OME metadata that is not well-formed XML");
    }
    const pugi::xml_node pixels = document.select_node("//*[local-name()='Pixels']").node();
    const auto number = [&](const std::string& name) {
        return parse_number(pixels.attribute(name.c_str()).value());
    };
    const std::string order = pixels.attribute("DimensionOrder").value();
    StackDescription stack;
    stack.slices = page_count(number("SizeZ"));
    stack.channels = page_count(number("SizeC").value_or(1) / samples);
    stack.times = page_count(number("SizeT"));
    stack.channels_first = order.find('C') <= order.find('Z');
    std::array<std::string, 3> units;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = std::string("PhysicalSize") + "XYZ"[axis];
        stack.spacing.at(axis) = number(name);
        units.at(axis) = pixels.attribute((name + "Unit").c_str()).as_string("um");
    }
    unify_units(units, stack);
    check_page_order(file, pixels, stack);
    return stack;
}

/// tifffile records the array's shape, and its axes if it was told them.
StackDescription from_tifffile(const nlohmann::json& fields, int samples) {
    const nlohmann::json& shape = fields["shape"];
    const nlohmann::json named = fields.value("axes", nlohmann::json());
    const std::string axes = named.is_string() ? named.get<std::string>() : "";
    StackDescription stack;
    stack.may_be_contiguous = true;
    // A last axis of 1 is a lone channel, which the page leaves out.
    const std::size_t page_axes = samples > 1 || (!shape.empty() && shape.back() == 1) ? 3 : 2;
    for (std::size_t axis = 0; axis + page_axes < shape.size(); ++axis) {
        const std::uint64_t count =
            shape[axis].is_number() ? page_count(shape[axis].get<double>()) : 1;
        if (count > 1 && axis < axes.size() && axes[axis] == 'C') {
            stack.channels = count;
            stack.channels_first = stack.slices > 1;
        } else if (count > 1) {
            (stack.slices == 1 ? stack.slices : stack.times) = count;
        }
    }
    return stack;
}

} // namespace

StackDescription describe_stack(const fs::path& file, const std::string& text,
                                const std::array<std::optional<float>, 2>& resolution,
                                int samples) {
    if (text.rfind("ImageJ=", 0) == 0 || text.rfind("SCIFIO=", 0) == 0) {
        return from_imagej(text, resolution);
    }
    if (text.find("<OME") != std::string::npos || text.find(":OME") != std::string::npos) {
        return from_ome(file, text, samples);
    }
    const nlohmann::json fields = nlohmann::json::parse(text, nullptr, false);
    const bool has_shape =
        fields.is_object() && fields.contains("shape") && fields["shape"].is_array();
    return has_shape ? from_tifffile(fields, samples) : StackDescription();
}

} // namespace ocellus::cli
