#include "io/calibration/cameras.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/text.hpp"

namespace ocellus::io::detail {
namespace {

using Sections = std::vector<std::string>;

// Each camera's reading goes through all the file's entries.
constexpr std::size_t kMostEntriesVisited = std::size_t{1} << 18;

std::string parent_of(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::string leaf_of(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
}

/// "left.intrinsics" and "right.intrinsics" are the cameras "left" and "right".
void drop_common_leaves(Sections& sections) {
    const auto shares_leaf = [&](const std::string& section) {
        return !parent_of(section).empty() && leaf_of(section) == leaf_of(sections.front());
    };
    while (std::all_of(sections.begin(), sections.end(), shares_leaf)) {
        std::transform(sections.begin(), sections.end(), sections.begin(), parent_of);
    }
}

std::string listing(const Sections& sections) {
    constexpr std::size_t kMostListed = 12;
    return excerpts(sections, kMostListed) + (sections.size() > kMostListed ? " and more" : "");
}

Sections named(const Sections& sections, const std::string& name) {
    Sections found;
    std::copy_if(sections.begin(), sections.end(), std::back_inserter(found),
                 [wanted = '.' + to_lower(name) + '.'](const std::string& section) {
                     return ('.' + section + '.').find(wanted) != std::string::npos;
                 });
    return found;
}

Sections chosen_sections(const Fields& fields, const Sections& sections, const std::string& name) {
    if (!name.empty()) {
        const Sections found = named(sections, name);
        if (found.empty()) {
            fields.fail("has no camera " + excerpt(name) + "; --camera-name takes " +
                        listing(sections));
        }
        return found;
    }
    for (const char* first : {"cam0", "camera0", "left", "camera1", "cam1", "camera"}) {
        if (Sections found = named(sections, first); !found.empty()) {
            return found;
        }
    }
    return sections;
}

/// Kalibr's cam1 gives a baseline if it is cam0, moved along x: the pair is then rectified.
std::optional<double> kalibr_baseline(const Fields& fields) {
    constexpr double kMostDeviation = 1e-4;
    const std::vector<double> motion = fields.numbers({"cam1.t_cn_cnm1"});
    if (motion.size() != 16 ||
        fields.numbers({"cam0.intrinsics"}) != fields.numbers({"cam1.intrinsics"})) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < motion.size(); ++i) {
        if (i != 3 && !(std::abs(motion[i] - (i % 5 == 0 ? 1 : 0)) <= kMostDeviation)) {
            return std::nullopt;
        }
    }
    return motion[3] < -kMostDeviation ? std::optional(-motion[3]) : std::nullopt;
}

CalibrationFile interpret_all(const Fields& fields, const Sections& sections,
                              const Sections& chosen, const CalibrationOptions& options) {
    if (chosen.size() * fields.entries().size() > kMostEntriesVisited) {
        fields.fail("describes many cameras; choose with --camera-name among " + listing(chosen));
    }
    CalibrationFile file;
    std::vector<Calibration::Camera> cameras;
    for (const std::string& section : chosen) {
        const Fields own = fields.within(section, sections);
        if (own.numbers({"height"}) == std::vector{0.0}) {
            continue; // an unused row of RealSense's table
        }
        const CalibrationFile one = interpret_calibration(own, options);
        if (const auto& camera =
                one.calibration.raw ? one.calibration.raw : one.calibration.rectified) {
            file = cameras.empty() ? one : file;
            cameras.push_back({camera->intrinsics, camera->size, section});
        }
    }
    file.calibration.alternatives = std::move(cameras);
    return file;
}

} // namespace

Sections camera_sections(const Fields& fields) {
    for (const std::string_view keys :
         {"fx fu", "intrinsics cameramatrix intrinsicmatrix k mtx camk"}) {
        std::set<std::string> parents;
        for (const Fields::Entry& entry : fields.entries()) {
            if (is_one_of(entry.leaf(), keys)) {
                parents.insert(parent_of(entry.name));
            }
        }
        if (parents.size() == 1 || parents.count("") != 0) {
            return {};
        }
        if (Sections sections(parents.begin(), parents.end()); !sections.empty()) {
            drop_common_leaves(sections);
            return sections;
        }
    }
    return {};
}

Fields one_camera(const Fields& fields, const std::string& name) {
    const Sections sections = camera_sections(fields);
    if (sections.empty()) {
        return fields;
    }
    const Sections chosen = chosen_sections(fields, sections, name);
    if (chosen.size() > 1) {
        fields.fail("describes several cameras; keep one of " + listing(chosen));
    }
    return fields.within(chosen.front(), sections);
}

CalibrationFile interpret_cameras(const Fields& fields, const CalibrationOptions& options) {
    const Sections sections = camera_sections(fields);
    if (sections.empty()) {
        const bool is_named = std::any_of(
            fields.entries().begin(), fields.entries().end(), [&](const Fields::Entry& entry) {
                return !named({parent_of(entry.name)}, options.camera_name).empty();
            });
        if (!options.camera_name.empty() && !is_named) {
            fields.fail("has no camera " + excerpt(options.camera_name) + " for --camera-name");
        }
        return interpret_calibration(fields, options);
    }
    const Sections chosen = chosen_sections(fields, sections, options.camera_name);
    if (chosen.size() > 1) {
        return interpret_all(fields, sections, chosen, options);
    }
    CalibrationFile file = interpret_calibration(fields.within(chosen.front(), sections), options);
    Calibration& calibration = file.calibration;
    calibration.description += ", camera " + excerpt(chosen.front());
    if (!calibration.baseline && chosen.front() == "cam0") {
        calibration.baseline = kalibr_baseline(fields);
    }
    return file;
}

} // namespace ocellus::io::detail
