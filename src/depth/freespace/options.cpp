#include "depth/freespace/settings.hpp"

#include <ocellus/freespace.hpp>

namespace ocellus {
namespace {

constexpr double kMaxPitch = 75; // beyond it "forward" loses its meaning
constexpr double kShortest = 1e-4;
constexpr double kLongest = 1e4;

OptionInfo length(const char* name, double& field, const char* help, double least = 0) {
    return OptionInfo(name, &field, help).in("metres").range(least, kLongest);
}

} // namespace

OptionTable option_table(FreeSpaceOptions& options) {
    return {
        OptionInfo("camera_height", &options.camera_height, "Else estimated")
            .in("metres")
            .range(kShortest, kLongest),
        OptionInfo("pitch", &options.pitch, "Positive looking down; else estimated")
            .in("degrees")
            .range(-kMaxPitch, kMaxPitch),
        OptionInfo("roll", &options.roll, "Positive with the right side down; else estimated")
            .in("degrees")
            .range(-180, 180),
        OptionInfo("method", &options.method, "viterbi|threshold", "How the boundary is found"),
        length("max_range", options.max_range, "How far ahead the grids reach", kShortest),
        length("half_width", options.half_width, "How far to each side the map reaches", kShortest),
        length("cell_size", options.cell_size, "The side of a cell", kShortest),
        length("min_obstacle_height", options.min_obstacle_height, "Lower things are ground"),
        length("clearance", options.clearance, "Higher things do not block"),
        length("sill_height", options.sill_height, "Obstacles stand below this and hang above it"),
        length("min_drop", options.min_drop, "What lies this far below the ground blocks"),
        OptionInfo("cross_fall", &options.cross_fall, "Sideways slope that is not a drop")
            .range(0, 1),
        OptionInfo("min_hanging_area", &options.min_hanging_area,
                   "Smaller overhangs and drops are false matches")
            .in("m^2")
            .range(1e-8, kLongest),
        length("max_gap", options.max_gap, "The longest hole in the ground that the grids bridge"),
        OptionInfo("disparity_noise", &options.disparity_noise, "Standard deviation of disparity")
            .in("pixels")
            .range(1e-3, 100),
        OptionInfo("depth_noise", &options.depth_noise, "Standard deviation of depth at 1 m")
            .in("metres")
            .range(1e-6, 1),
        length("min_camera_height", options.min_camera_height,
               "Above a plane that may be the ground", kShortest),
        length("max_camera_height", options.max_camera_height,
               "Above a plane that may be the ground", kShortest),
        OptionInfo("max_pitch", &options.max_pitch, "Of a plane that may be the ground")
            .in("degrees")
            .range(0, kMaxPitch),
        OptionInfo("max_roll", &options.max_roll, "Of a plane that may be the ground")
            .in("degrees")
            .range(0, detail::freespace::kMaxRoll),
        OptionInfo("min_obstacle_pixels", &options.min_obstacle_pixels,
                   "Smaller standing obstacles are false matches")
            .range(8, 1024),
        OptionInfo("max_slope", &options.max_slope,
                   "Ground may bend this far; steeper slopes block")
            .in("degrees")
            .range(0, 45),
        length("max_bank", options.max_bank, "A camera's ground may stand this far above its lane"),
        length("min_range", options.min_range, "A cloud's nearer points are the vehicle's own"),
    };
}

OptionTable option_table(PlainObstacleRule& rule) {
    return {
        OptionInfo(
            "plain_threshold", {{"plain_rule.threshold", &rule.threshold}},
            "Use the plain rule: a pixel no farther than this below the camera is an obstacle")
            .in("metres")
            .range(-kLongest, kLongest),
        OptionInfo("plain_share", {{"plain_rule.bottom_share", &rule.bottom_share}},
                   "The bottom share of the rows that it judges")
            .range(0, 1),
    };
}

void validate(const FreeSpaceOptions& options) {
    detail::freespace::check("free_space", options);
}

} // namespace ocellus
