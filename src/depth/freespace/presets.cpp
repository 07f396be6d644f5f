// The presets, and the choice between them.

#include <ocellus/freespace.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ocellus {
namespace {

// A frame is from a road if the sensor is high, and the ground it sees is farther than a room's.
constexpr float kLeastRoadHeight = 0.8F;
constexpr float kRoomRange = 8;
constexpr float kRoomBlindZone = 5;

/// Whether a tenth of a picture's columns show such ground.
bool columns_reach_far(Queue& queue, const FreeSpace& found) {
    const std::vector<Stixel> stixels = queue.download(found.stixels);
    const auto far = std::count_if(stixels.begin(), stixels.end(), [](const Stixel& s) {
        return s.free_range > kRoomRange || s.near_range > kRoomBlindZone;
    });
    return 10 * static_cast<std::size_t>(far) >= stixels.size();
}

/// Whether a tenth of a sweep's free area is such ground.
bool map_reaches_far(Queue& queue, const FreeSpace& found) {
    const HostImage<std::uint8_t> map = queue.download(found.map);
    int free = 0;
    int far = 0;
    for (int y = 0; y < map.height(); ++y) {
        for (int x = 0; x < map.width(); ++x) {
            const double cells = std::hypot(x - map.width() / 2, y - map.height() / 2);
            free += map(x, y) == kFree ? 1 : 0;
            far += map(x, y) == kFree && cells * found.extent.cell_size > kRoomRange ? 1 : 0;
        }
    }
    return far > 0 && 10 * far >= free;
}

std::optional<FreeSpacePreset> choose(Queue& queue, const FreeSpaceOptions& known,
                                      const std::function<FreeSpace(const FreeSpaceOptions&)>& find,
                                      bool (*reaches_far)(Queue&, const FreeSpace&)) {
    const auto try_out = [&](FreeSpaceOptions options) {
        options.camera_height = known.camera_height;
        options.pitch = known.pitch;
        options.roll = known.roll;
        options.min_range = known.min_range;
        options.mask = known.mask;
        return find(options);
    };
    // A stance that is partly guessed says nothing about the scene.
    const auto is_placed = [&](const Ground& ground) {
        return ground.status == GroundStatus::Assumed ? known.pitch && known.roll
                                                      : ground.has_frame();
    };
    const FreeSpace road = try_out(FreeSpaceOptions::road());
    const Ground ground = queue.download(road.ground).front();
    if (ground.camera.height >= kLeastRoadHeight && reaches_far(queue, road)) {
        return FreeSpacePreset::Road;
    }
    if (is_placed(queue.download(try_out(FreeSpaceOptions::indoor()).ground).front())) {
        return FreeSpacePreset::Indoor;
    }
    // The sensor may be too high for a robot, and still see nothing far away.
    return is_placed(ground) ? std::optional(FreeSpacePreset::Road) : std::nullopt;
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
    options.max_bank = 1;
    return options;
}

std::optional<FreeSpacePreset> choose_preset(Queue& queue, const DepthView& depth,
                                             const Intrinsics& camera,
                                             const FreeSpaceOptions& known) {
    const auto find = [&](const FreeSpaceOptions& options) {
        return free_space(queue, depth, camera, options);
    };
    return choose(queue, known, find, columns_reach_far);
}

std::optional<FreeSpacePreset> choose_preset(Queue& queue, const PointsView& cloud,
                                             const FreeSpaceOptions& known) {
    const auto find = [&](const FreeSpaceOptions& options) {
        return free_space(queue, cloud, options);
    };
    return choose(queue, known, find, map_reaches_far);
}

} // namespace ocellus
