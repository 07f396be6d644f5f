#include "io/clouds/coordinates.hpp"

#include "io/input_file.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::io::detail {
namespace {

using Words = std::initializer_list<std::string_view>;

// "Pos_X", "pos.x" and "pos x" are all "posx".
Names without_punctuation(Names names) {
    const auto is_punctuation = [](char c) {
        return std::string_view("_.:-/ ").find(c) != std::string_view::npos;
    };
    for (std::string& name : names) {
        name = to_lower(name);
        name.erase(std::remove_if(name.begin(), name.end(), is_punctuation), name.end());
    }
    return names;
}

std::optional<Axes> find_all(const Names& names, const std::array<Words, 3>& spellings,
                             const std::string& before = {}, std::string_view after = {}) {
    Axes axes{};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        auto found = names.end();
        for (const std::string_view word : spellings.at(axis)) {
            if (found == names.end()) {
                found = std::find(names.begin(), names.end(),
                                  std::string(before).append(word).append(after));
            }
        }
        if (found == names.end()) {
            return std::nullopt;
        }
        axes.at(axis) = static_cast<std::size_t>(found - names.begin());
    }
    return axes;
}

// Names such as pos_x, x_m and Points:0. The three must share their stem and their unit.
std::vector<Axes> qualified_axes(const Names& names) {
    const Words stems{"",       "p",        "pt",     "pos", "position",   "point",
                      "points", "coord",    "coords", "loc", "coordinate", "coordinates",
                      "xyz",    "location", "world",  "utm", "vertex",     "cartesian"};
    const Words endings{"",       "m",    "mm",  "cm",    "um",         "nm",       "ft", "meters",
                        "metres", "feet", "pos", "coord", "coordinate", "position", "utm"};
    const Words x{"x", "easting"};
    const Words y{"y", "northing"};
    const Words z{"z", "elevation", "height", "altitude"};
    std::vector<Axes> found;
    for (const std::string_view stem : stems) {
        for (const std::string_view ending : endings) {
            if (const auto axes = find_all(names, {x, y, z}, std::string(stem), ending)) {
                found.push_back(*axes);
            }
        }
        const auto numbered = find_all(names, {{{"0"}, {"1"}, {"2"}}}, std::string(stem));
        if (numbered && stem.size() > 2) {
            found.push_back(*numbered);
        }
    }
    return found;
}

std::size_t chosen_column(const std::filesystem::path& file, const Names& names,
                          const std::string& choice) {
    const auto named = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
        return to_lower(name) == to_lower(trim(choice));
    });
    if (named != names.end()) {
        return static_cast<std::size_t>(named - names.begin());
    }
    const double number = parse_number(choice).value_or(0);
    if (!(number >= 1 && number <= static_cast<double>(names.size())) ||
        number != std::floor(number)) {
        fail(file, "has no column " + excerpt(choice) + ", only " + listed(names));
    }
    return static_cast<std::size_t>(number) - 1;
}

} // namespace

std::optional<Axes> named_axes(const Names& given) {
    const Names names = without_punctuation(given);
    if (const auto plain =
            find_all(names, {{{"x", "easting", "east", "e"},
                              {"y", "northing", "north", "n"},
                              {"z", "elevation", "height", "altitude", "h", "elev"}}})) {
        return plain;
    }
    const std::vector<Axes> found = qualified_axes(names);
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

Axes choose_axes(const std::filesystem::path& file, const Names& names, const Names& chosen) {
    if (!chosen.empty()) {
        return {chosen_column(file, names, chosen.at(0)), chosen_column(file, names, chosen.at(1)),
                chosen_column(file, names, chosen.at(2))};
    }
    const std::optional<Axes> axes = named_axes(names);
    if (!axes) {
        constexpr std::size_t kMostShown = 32;
        fail(file, "has no x, y and z fields that can be told among its columns " +
                       excerpts(names, kMostShown) + kHowToChoose);
    }
    return *axes;
}

std::string numbered_name(std::size_t column) {
    return "column_" + std::to_string(column + 1);
}

} // namespace ocellus::io::detail
