// Calibrations that programs print in layouts of their own, turned into names and values.
#include <algorithm>
#include <array>

#include "io/calibration/syntax.hpp"
#include "io/tables/split.hpp"
#include "io/tables/text_reader.hpp"
#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

// The parameters of COLMAP's models. The others are refused by their names.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kColmapModels{{
    {"simple_pinhole", "f cx cy"},
    {"pinhole", "fx fy cx cy"},
    {"simple_radial", "f cx cy k1"},
    {"radial", "f cx cy k1 k2"},
    {"opencv", "fx fy cx cy k1 k2 p1 p2"},
    {"full_opencv", "fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6"},
    {"simple_fisheye", "f cx cy"},
    {"fisheye", "fx fy cx cy"},
    {"simple_radial_fisheye", "f cx cy k1"},
    {"radial_fisheye", "f cx cy k1 k2"},
    {"opencv_fisheye", "fx fy cx cy k1 k2 k3 k4"},
}};

constexpr std::size_t kColmapLeadingFields = 4; // CAMERA_ID MODEL WIDTH HEIGHT

bool is_colmap_camera(const TextReader& line) {
    return line.fields().size() > kColmapLeadingFields && line.is_number(0) && !line.is_number(1) &&
           line.is_number(2) && line.is_number(3);
}

void add_colmap_camera(const TextReader& line, Entries& entries) {
    // COLMAP has the centre of the first pixel at (0.5, 0.5).
    constexpr double kHalfPixel = 0.5;
    const std::string section = std::to_string(line.integer(0)) + '.';
    const auto add = [&](std::string_view name, double value) {
        entries.push_back({section + std::string(name), format_number(value)});
    };
    const std::string model = to_lower(line.fields()[1]);
    const auto* known = std::find_if(kColmapModels.begin(), kColmapModels.end(),
                                     [&](const auto& row) { return row.first == model; });
    if (known == kColmapModels.end()) {
        line.fail("COLMAP's lens model " + excerpt(line.fields()[1]) +
                  " is not supported; undistort the pictures with colmap image_undistorter");
    }
    std::vector<std::string_view> names;
    split_fields(known->second, names);
    if (line.fields().size() != kColmapLeadingFields + names.size()) {
        line.fail("COLMAP's " + model + " has the parameters " + std::string(known->second));
    }
    entries.push_back({section + "lens_model", model});
    add("width", line.number(2));
    add("height", line.number(3));
    for (std::size_t i = 0; i < names.size(); ++i) {
        const double value = line.number(kColmapLeadingFields + i);
        if (names[i] == "f") {
            add("fx", value);
            add("fy", value);
        } else {
            add(names[i], names[i][0] == 'c' ? value - kHalfPixel : value);
        }
    }
}

/// `Intrinsic of "Infrared 1" / 640x480 / {Y8}` gives "infrared1.640x480.".
std::string realsense_section(std::string_view title) {
    std::string section;
    title.remove_prefix(std::min(title.find('"'), title.size()));
    for (int part = 0; part < 2; ++part) {
        const std::size_t slash = std::min(title.find('/'), title.size());
        section += letters_and_digits(title.substr(0, slash)) + '.';
        title.remove_prefix(std::min(slash + 1, title.size()));
    }
    return section;
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kRealSenseNames{{
    {"width resolutionx", "width"},
    {"height resolutiony", "height"},
    {"fx", "fx"},
    {"fy", "fy"},
    {"ppx", "ppx"},
    {"ppy", "ppy"},
    {"distortion distorsion", "distortion_model"},
    {"coeffs", "coeffs"},
}};

} // namespace

std::optional<Entries> read_colmap_cameras(const std::filesystem::path& file,
                                           std::string_view text) {
    TextReader reader(file, text);
    if (!reader.next() || !is_colmap_camera(reader)) {
        return std::nullopt;
    }
    Entries entries;
    do {
        if (!is_colmap_camera(reader)) {
            reader.fail("expected COLMAP's CAMERA_ID MODEL WIDTH HEIGHT PARAMS");
        }
        add_colmap_camera(reader, entries);
    } while (reader.next());
    return entries;
}

std::optional<Entries> read_realsense_listing(const std::filesystem::path& file,
                                              std::string_view text) {
    constexpr std::string_view kTitle = "Intrinsic of \"";
    bool is_listing = false;
    Entries entries;
    std::string section;
    for (TextReader reader(file, text); reader.next();) {
        const std::string_view line = reader.line();
        is_listing = is_listing || starts_with(line, kTitle) || starts_with(line, "Frame Info");
        section = starts_with(line, kTitle) ? realsense_section(line) : section;
        const std::size_t end = std::min(line.find_first_of(":,;"), line.size() - 1);
        const std::string name = letters_and_digits(line.substr(0, end));
        for (const auto& [theirs, ours] : kRealSenseNames) {
            if (is_one_of(name, theirs)) {
                entries.push_back(
                    {section + std::string(ours), plain_numbers(trim(line.substr(end + 1)))});
            }
        }
    }
    return is_listing ? std::optional(entries) : std::nullopt;
}

Entries entries_of_matrix(std::vector<double> numbers) {
    constexpr std::size_t kPadded = 16;
    constexpr std::size_t kProjection = 12;
    if (numbers.size() == kPadded) {
        // ScanNet pads K to 4x4. Any other such matrix fails as a projection.
        numbers.resize(kProjection);
    }
    std::string list;
    for (const double number : numbers) {
        list += format_number(number) + ' ';
    }
    return {{numbers.size() == kProjection ? "projection_matrix" : "camera_matrix", list}};
}

std::optional<Entries> read_bare_matrix(const std::filesystem::path& file, std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '[' || c == ']'; }, ' ');
    std::vector<double> numbers;
    for (TextReader reader(file, text); reader.next();) {
        // MATLAB ends rows with semicolons, between numbers that blanks or commas separate.
        for (const std::string_view field : reader.fields()) {
            const auto some = parse_numbers(field);
            if (!some) {
                return std::nullopt;
            }
            numbers.insert(numbers.end(), some->begin(), some->end());
        }
    }
    return numbers.empty() ? std::nullopt : std::optional(entries_of_matrix(numbers));
}

} // namespace ocellus::io::detail
