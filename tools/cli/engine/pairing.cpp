#include "cli/engine/pairing.hpp"

#include <array>
#include <cmath>
#include <string_view>
#include <tuple>

#include "cli/engine/folder.hpp"
#include "cli/text.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSeparators = "_-. ";

// "right" is no role: depth and calibration belong to the left picture.
Role role_of(const std::string& word) {
    constexpr std::array<std::pair<Role, std::string_view>, 6> kWords{
        {{Role::Color, " color colour colors rgb image img left leftimg8bit im0 photo "},
         {Role::Depth, " depth depths disparity disp disp0 "},
         {Role::Mask, " mask "},
         {Role::Camera, " camera cam calib calibration intrinsics "},
         {Role::Queries, " queries query "},
         {Role::Pose, " pose "}}};
    for (const auto& [role, words] : kWords) {
        if (words.find(' ' + to_lower(word) + ' ') != std::string_view::npos) {
            return role;
        }
    }
    return Role::None;
}

// What is left of a stem without any role word. Files with one key belong together.
std::string key_of(const std::string& stem) {
    RoleSplit split = split_role(stem);
    while (split.role != Role::None) {
        split = split_role(split.rest);
    }
    return to_lower(split.rest);
}

// Lower is better.
int fit_of(const std::string& candidate, const std::string& stem, Role wanted) {
    const RoleSplit split = split_role(candidate);
    if (split.role == wanted && split.rest == stem) {
        return 0;
    }
    if (candidate == stem) {
        return 1;
    }
    return split.role == wanted ? 2 : 3;
}

} // namespace

RoleSplit split_role(const std::string& stem) {
    const std::size_t last = stem.find_last_of(kSeparators);
    if (last == std::string::npos) {
        const Role role = role_of(stem);
        return {role == Role::None ? stem : "", role};
    }
    if (const Role role = role_of(stem.substr(last + 1)); role != Role::None) {
        return {stem.substr(0, last), role};
    }
    const std::size_t first = stem.find_first_of(kSeparators);
    const Role role = role_of(stem.substr(0, first));
    return {role == Role::None ? stem : stem.substr(first + 1), role};
}

std::optional<double> timestamp_of(const std::string& stem) {
    constexpr std::size_t kNanosecondDigits = 19;
    constexpr double kNanosecond = 1e-9;
    const std::string key = key_of(stem);
    if (key.find_first_not_of("0123456789.") != std::string::npos) {
        return std::nullopt;
    }
    const std::optional<double> number = parse_number(key);
    if (!number || key.find('.') != std::string::npos) {
        return number;
    }
    return key.size() == kNanosecondDigits ? std::optional(*number * kNanosecond) : std::nullopt;
}

Catalog::Catalog(fs::path folder, const std::vector<fs::path>& files, Role role)
    : folder_(std::move(folder)), role_(role) {
    for (const fs::path& file : files) {
        const std::string stem = stem_of(file).u8string();
        by_key_.emplace(key_of(stem), file);
        branches_.insert(file.parent_path());
        const Role own = split_role(stem).role;
        const std::optional<double> seconds = timestamp_of(stem);
        if (seconds && (own == role || own == Role::None)) {
            by_time_.emplace(*seconds, file);
        }
    }
}

std::vector<fs::path> Catalog::find(const std::string& stem, const fs::path& branch,
                                    const fs::path& input) const {
    // Sequences number their frames alike, so another's file must not fill a gap in this one.
    std::error_code ignored;
    const bool is_mirrored = !branch.empty() && branches_.count(branch) != 0 &&
                             !fs::equivalent(folder_ / branch, input.parent_path(), ignored);
    using Rank = std::tuple<bool, bool, int>;
    std::map<Rank, std::vector<fs::path>> ranked;
    const auto consider = [&](const std::string& key) {
        const auto [first, last] = by_key_.equal_range(key);
        for (auto entry = first; entry != last; ++entry) {
            const fs::path& file = entry->second;
            const bool is_input = file.filename() == input.filename() &&
                                  fs::equivalent(folder_ / file, input, ignored);
            if (is_input || (is_mirrored && file.parent_path() != branch)) {
                continue;
            }
            const Rank rank{file.parent_path() != branch, has_output_name(file),
                            fit_of(stem_of(file).u8string(), stem, role_)};
            ranked[rank].push_back(folder_ / file);
        }
    };
    consider(key_of(stem));
    if (const std::optional<double> seconds = timestamp_of(stem); seconds && ranked.empty()) {
        if (const auto key = nearest_in_time(*seconds, is_mirrored ? &branch : nullptr)) {
            consider(*key);
        }
    }
    return ranked.empty() ? std::vector<fs::path>() : ranked.begin()->second;
}

std::optional<std::string> Catalog::nearest_in_time(double seconds, const fs::path* branch) const {
    std::optional<std::string> key;
    double least = HUGE_VAL;
    const auto last = by_time_.upper_bound(seconds + kMaxSecondsApart);
    for (auto entry = by_time_.lower_bound(seconds - kMaxSecondsApart); entry != last; ++entry) {
        const auto& [time, file] = *entry;
        if (std::abs(time - seconds) < least &&
            (branch == nullptr || file.parent_path() == *branch)) {
            least = std::abs(time - seconds);
            key = key_of(stem_of(file).u8string());
        }
    }
    return key;
}

} // namespace ocellus::cli
