// Which files belong together, told by their names.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ocellus::cli {

enum class Role { None, Color, Depth, Mask, Camera, Queries, Pose };

struct RoleSplit {
    std::string rest;
    Role role = Role::None;
};

/// Takes one role word off the end or the start of a stem: "a_depth" is "a" and Role::Depth.
RoleSplit split_role(const std::string& stem);

/// The seconds in a stem such as TUM's "1305031102.175304" or EuRoC's "1403636579763555584".
std::optional<double> timestamp_of(const std::string& stem);

/// The files of a companion folder, ready for looking up.
class Catalog {
public:
    /// `files` are relative to `folder`, and are wanted in `role`.
    Catalog(std::filesystem::path folder, const std::vector<std::filesystem::path>& files,
            Role role);

    /// The files that fit `stem` best, never `input` itself: one if all is well. Those in the
    /// subfolder `branch` come before all others, which do not count if the folder mirrors that
    /// one.
    std::vector<std::filesystem::path> find(const std::string& stem,
                                            const std::filesystem::path& branch,
                                            const std::filesystem::path& input) const;

    /// Two frames further apart than this show different scenes.
    static constexpr double kMaxSecondsApart = 0.1;

private:
    /// The key of that file. With a `branch`, only its files count.
    std::optional<std::string> nearest_in_time(double seconds,
                                               const std::filesystem::path* branch) const;

    std::filesystem::path folder_;
    Role role_;
    std::multimap<std::string, std::filesystem::path> by_key_;
    std::multimap<double, std::filesystem::path> by_time_;
    std::set<std::filesystem::path> branches_;
};

} // namespace ocellus::cli
