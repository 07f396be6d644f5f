// The presets, and the choice between them.

#include <ocellus/freespace.hpp>

#include <algorithm>

namespace ocellus {
namespace {

/// What a preset makes of a frame.
struct Trial {
    Ground ground;
    std::vector<Stixel> stixels;
};

/// A frame is from a road if the camera is high, and the ground it sees is farther than a room's.
bool looks_like_a_road(const Trial& trial) {
    constexpr float kLeastHeight = 0.8F;
    constexpr float kRoomRange = 8;
    constexpr float kRoomBlindZone = 5;
    const auto far = std::count_if(trial.stixels.begin(), trial.stixels.end(), [](const Stixel& s) {
        return s.free_range > kRoomRange || s.near_range > kRoomBlindZone;
    });
    return trial.ground.camera.height >= kLeastHeight &&
           10 * static_cast<std::size_t>(far) >= trial.stixels.size();
}

} // namespace

FreeSpaceOptions FreeSpaceOptions::indoor() {
    FreeSpaceOptions options;
    options.max_range = 5;
    options.half_width = 4;
    options.cell_size = 0.05;
    options.min_obstacle_height = 0.04;
    options.clearance = 0.6;
    options.sill_height = 0.1;
    options.min_drop = 0.04;
    options.cross_fall = 0.01;
    options.min_hanging_area = 0.005;
    options.max_gap = 0.2;
    options.depth_noise = 0.005;
    options.min_camera_height = 0.05;
    options.max_camera_height = 2.5;
    options.max_pitch = 60;
    options.max_roll = 25;
    return options;
}

std::optional<FreeSpacePreset> choose_preset(Queue& queue, const DepthView& depth,
                                             const Intrinsics& camera,
                                             const FreeSpaceOptions& known) {
    const auto try_out = [&](FreeSpaceOptions options) {
        options.camera_height = known.camera_height;
        options.pitch = known.pitch;
        options.roll = known.roll;
        const FreeSpace found = free_space(queue, depth, camera, options);
        return Trial{queue.download(found.ground).front(), queue.download(found.stixels)};
    };
    const Trial road = try_out(FreeSpaceOptions::road());
    if (looks_like_a_road(road)) {
        return FreeSpacePreset::Road;
    }
    if (try_out(FreeSpaceOptions::indoor()).ground.has_frame()) {
        return FreeSpacePreset::Indoor;
    }
    // The camera may be too high for a robot, and still see nothing far away.
    return road.ground.has_frame() ? std::optional(FreeSpacePreset::Road) : std::nullopt;
}

} // namespace ocellus
