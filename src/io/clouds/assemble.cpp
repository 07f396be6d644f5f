#include "io/clouds/assemble.hpp"

#include "io/input_file.hpp"
#include "io/text.hpp"
#include <ocellus/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::io::detail {
namespace {

using Triple = std::array<const Column*, 3>;
using Color = std::array<std::uint8_t, 3>;

bool is_whole(const Triple& triple) {
    return std::find(triple.begin(), triple.end(), nullptr) == triple.end();
}

template <class T, class Convert>
std::vector<std::array<T, 3>> interleave(const Triple& triple, const Convert& convert) {
    std::vector<std::array<T, 3>> rows(triple[0]->values.count());
    for (std::size_t part = 0; part < triple.size(); ++part) {
        const std::vector<double> values = triple.at(part)->values.to_doubles();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i][part] = convert(values[i]);
        }
    }
    return rows;
}

constexpr double kFullByte = 255;
constexpr double kFullWord = 65535;

// The value that is full brightness. It is judged from the whole cloud, never point by point.
double white_of(const Triple& channels) {
    double greatest = 0;
    for (const Column* channel : channels) {
        for (const double value : channel->values.to_doubles()) {
            greatest = std::max(greatest, value);
        }
    }
    const bool any_real = std::any_of(channels.begin(), channels.end(), [](const Column* channel) {
        return is_real(channel->values.element);
    });
    // Floats may overshoot a little.
    constexpr double kOvershoot = 1.01;
    if (any_real && greatest <= kOvershoot) {
        return 1;
    }
    return greatest <= kFullByte * kOvershoot ? kFullByte : kFullWord;
}

// PCL packs 0x00RRGGBB into four bytes, and declares them an integer or a float.
std::vector<Color> unpack_colors(const Column& packed) {
    std::vector<Color> colors(packed.values.count());
    for (std::size_t i = 0; i < colors.size(); ++i) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &packed.values.bytes[i * sizeof(bits)], sizeof(bits));
        colors[i] = {static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
                     static_cast<std::uint8_t>(bits)};
    }
    return colors;
}

// Returns the columns that `colors` now stands for.
std::vector<const Column*> take_colors(const Columns& columns, Cloud& cloud) {
    const Triple channels{find_column(columns, {"red", "diffuse_red", "r"}),
                          find_column(columns, {"green", "diffuse_green", "g"}),
                          find_column(columns, {"blue", "diffuse_blue", "b"})};
    if (is_whole(channels)) {
        const double white = white_of(channels);
        cloud.colors = interleave<std::uint8_t>(channels, [white](double value) {
            return static_cast<std::uint8_t>(
                value > 0 ? std::lround(std::min(value / white, 1.0) * kFullByte) : 0);
        });
        const bool deep = channels[0]->values.element == Element::UInt16;
        return deep ? std::vector<const Column*>() : std::vector(channels.begin(), channels.end());
    }
    const Column* packed = find_column(columns, {"rgb", "rgba"});
    if (packed == nullptr || element_bytes(packed->values.element) != sizeof(std::uint32_t)) {
        return {};
    }
    cloud.colors = unpack_colors(*packed);
    return {packed};
}

} // namespace

Cloud assemble_cloud(Columns columns, const Axes& axes) {
    const auto to_float = [](double value) { return static_cast<float>(value); };
    const Triple coordinates{&columns.at(axes[0]), &columns.at(axes[1]), &columns.at(axes[2])};
    Cloud cloud;
    cloud.points = interleave<double>(coordinates, [](double value) { return value; });
    cloud.reading = "x, y and z from the columns " +
                    listed({coordinates[0]->name, coordinates[1]->name, coordinates[2]->name});
    std::vector<const Column*> taken = take_colors(columns, cloud);
    taken.insert(taken.end(), coordinates.begin(), coordinates.end());
    const Triple normal{find_column(columns, {"nx", "normal_x", "normalx"}),
                        find_column(columns, {"ny", "normal_y", "normaly"}),
                        find_column(columns, {"nz", "normal_z", "normalz"})};
    if (is_whole(normal)) {
        cloud.normals = interleave<float>(normal, to_float);
        taken.insert(taken.end(), normal.begin(), normal.end());
    }
    if (const Column* curvature = find_column(columns, {"curvature"})) {
        const std::vector<double> values = curvature->values.to_doubles();
        std::transform(values.begin(), values.end(), std::back_inserter(cloud.curvature), to_float);
        taken.push_back(curvature);
    }
    for (Column& column : columns) {
        if (std::find(taken.begin(), taken.end(), &column) == taken.end()) {
            cloud.attributes.push_back(std::move(column));
        }
    }
    return cloud;
}

void check_lengths(std::string_view operation, const Cloud& cloud, bool with_attributes) {
    const auto check = [&](const std::string& what, std::size_t count, bool optional) {
        if (count != cloud.points.size() && !(optional && count == 0)) {
            throw InvalidArgument(std::string(operation) + ": " + std::to_string(count) + " " +
                                  what + " for " + std::to_string(cloud.points.size()) + " points");
        }
    };
    check("normals", cloud.normals.size(), true);
    check("colors", cloud.colors.size(), true);
    check("curvature values", cloud.curvature.size(), true);
    for (std::size_t i = 0; i < cloud.attributes.size() && with_attributes; ++i) {
        check("values of " + cloud.attributes[i].name, cloud.attributes[i].values.count(), false);
    }
}

std::vector<double> coordinates_along(const Cloud& cloud, std::size_t axis) {
    std::vector<double> values(cloud.points.size());
    std::transform(cloud.points.begin(), cloud.points.end(), values.begin(),
                   [axis](const auto& point) { return point[axis]; });
    return values;
}

Columns coordinate_columns(const Cloud& cloud) {
    Element element = Element::Float32;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        element =
            holds_exactly(element, coordinates_along(cloud, axis)) ? element : Element::Float64;
    }
    Columns columns;
    for (const char* name : {"x", "y", "z"}) {
        columns.push_back(make_column(name, coordinates_along(cloud, columns.size()), element));
    }
    return columns;
}

template <class T>
void append_triples(Columns& columns, const std::vector<std::array<T, 3>>& triples,
                    const std::array<const char*, 3>& names) {
    for (std::size_t part = 0; part < names.size() && !triples.empty(); ++part) {
        columns.push_back(
            read_column({names.at(part), element_of<T>(), part * sizeof(T), sizeof(triples[0])},
                        triples.data(), triples.size(), host_is_little_endian()));
    }
}

template void append_triples(Columns&, const std::vector<std::array<float, 3>>&,
                             const std::array<const char*, 3>&);
template void append_triples(Columns&, const std::vector<Color>&,
                             const std::array<const char*, 3>&);

void append_curvature(Columns& columns, const Cloud& cloud) {
    if (!cloud.curvature.empty()) {
        columns.push_back(read_column({"curvature", Element::Float32, 0, sizeof(float)},
                                      cloud.curvature.data(), cloud.curvature.size(),
                                      host_is_little_endian()));
    }
}

bool is_deep_color(const Cloud& cloud, const Column& attribute) {
    const std::string name = to_lower(attribute.name);
    return !cloud.colors.empty() && (name == "red" || name == "green" || name == "blue");
}

} // namespace ocellus::io::detail
