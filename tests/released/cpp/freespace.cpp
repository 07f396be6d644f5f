// Free space and occupancy maps.

#include <ocellus/freespace.hpp>

#include "check.hpp"
#include "scenes.hpp"

#include <algorithm>
#include <utility>

namespace released {
using namespace ocellus;

static_assert(kOccupied == 0 && kUnknown == 127 && kFree == 255);
// Python shows these as numbers.
static_assert(static_cast<int>(StixelEnding::Unknown) == 0);
static_assert(static_cast<int>(StixelEnding::Open) == 1);
static_assert(static_cast<int>(StixelEnding::Obstacle) == 2);
static_assert(static_cast<int>(StixelEnding::Drop) == 3);

void is_for_the_road(const FreeSpaceOptions& o) {
    CHECK(o.max_range == 50 && o.half_width == 25 && o.cell_size == 0.2);
    CHECK(o.min_obstacle_height == 0.2 && o.clearance == 2 && o.sill_height == 0.6);
    CHECK(o.min_drop == 0.2 && o.cross_fall == 0.04 && o.min_obstacle_pixels == 64);
    CHECK(o.min_hanging_area == 0.2 && o.max_gap == 1);
    CHECK(o.disparity_noise == 0.5 && o.depth_noise == 0.0013);
    CHECK(!o.camera_height && !o.pitch && !o.roll && !o.plain_rule);
    CHECK(o.min_camera_height == 0.5 && o.max_camera_height == 4);
    CHECK(o.max_pitch == 20 && o.max_roll == 15 && o.method == BoundaryMethod::Viterbi);
}

void defaults() {
    is_for_the_road({});
    is_for_the_road(FreeSpaceOptions::road());
    is_for_the_road({50,   25, 0.2, 0.2, 2,   0.6,    0.2,
                     0.04, 64, 0.2, 1,   0.5, 0.0013, {},
                     {},   {}, 0.5, 4,   20,  15,     BoundaryMethod::Viterbi,
                     {}});
    const FreeSpaceOptions in = FreeSpaceOptions::indoor();
    CHECK(in.max_range == 5 && in.half_width == 4 && in.cell_size == 0.05);
    CHECK(in.min_obstacle_height == 0.04 && in.clearance == 0.6 && in.sill_height == 0.1);
    CHECK(in.min_drop == 0.04 && in.cross_fall == 0.01 && in.min_obstacle_pixels == 64);
    CHECK(in.min_hanging_area == 0.005 && in.max_gap == 0.2);
    CHECK(in.disparity_noise == 0.5 && in.depth_noise == 0.005);
    CHECK(in.min_camera_height == 0.05 && in.max_camera_height == 2.5);
    CHECK(in.max_pitch == 60 && in.max_roll == 25);
    validate(in);
    CHECK(throws<InvalidArgument>([] { validate(FreeSpaceOptions{-1}); }));

    for (const auto& rule : DefaultAnd<PlainObstacleRule>({0.62, 0.38})) {
        CHECK(rule.threshold == 0.62 && rule.bottom_share == 0.38);
    }
    for (const auto& o : DefaultAnd<OccupancyOptions>({0.7, 0.4, 0.12, 0.97})) {
        CHECK(o.hit == 0.7 && o.miss == 0.4);
        CHECK(o.min_probability == 0.12 && o.max_probability == 0.97);
    }
    for (const auto& pose : DefaultAnd<Pose>({{1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0, 0}})) {
        CHECK(pose.rotation == std::array<double, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1});
        CHECK(pose.translation == std::array<double, 3>{});
    }
}

/// The cell that holds the point `x` ahead.
template <class T> T cell_at(const HostImage<T>& cells, const MapExtent& extent, double x) {
    return cells(static_cast<int>((x - extent.origin_x) / extent.cell_size),
                 extent.size.height - 1 - static_cast<int>(-extent.origin_y / extent.cell_size));
}

void one_frame(Queue& queue, const FreeSpace& found) {
    const Ground ground = queue.download(found.ground).at(0);
    CHECK(ground.status == GroundStatus::Found && ground.has_frame() && !describe(ground).empty());
    for (const CameraStance& stance : {ground.camera, ground.measured}) {
        CHECK(about(stance.height, 0.6, 0.03) && about(stance.pitch, 15, 1));
        CHECK(about(stance.roll, 0, 1) && ground.support > 0 && ground.support <= 1);
    }
    CHECK(about3(ground.up, kFloorNormal, 0.02) && about3(ground.left, {-1, 0, 0}, 0.02));
    CHECK(about3(ground.forward, {0, -kSin, kCos}, 0.02));

    const HostImage<std::uint8_t> mask = queue.download(found.mask);
    const HostImage<std::uint8_t> run = queue.download(found.free);
    CHECK(mask(80, kFloorRow) == kFree && mask(80, kWallRow) == kOccupied);
    CHECK(run(80, kFloorRow) == 255 && run(80, kWallRow) == 0);

    const Stixel s = queue.download(found.stixels).at(80);
    CHECK(s.ending == StixelEnding::Obstacle && s.near_row > 110 && about(s.far_row, 51, 3));
    CHECK(about(s.foot_row, 51, 3) && s.top_row < s.foot_row && s.height > 0.3);
    CHECK(s.near_range < 1 && about(s.free_range, 3, 0.25));
    CHECK(about(s.x, 3, 0.25) && about(s.y, 0, 0.25));

    const HostImage<ObstacleEvidence> evidence = queue.download(found.evidence);
    CHECK(evidence(80, 59).standing + evidence(80, 60).standing > 0);
    CHECK(evidence(80, 40).standing == 0 && evidence(80, 40).hanging == 0);
    CHECK(found.polar.size() == Size{160, 100} && queue.download(found.polar)(80, 40) == kFree);
    const MapExtent& extent = found.extent;
    CHECK(extent.size == Size{100, 160} && about(extent.cell_size, 0.05));
    CHECK(about(extent.origin_x, 0) && about(extent.origin_y, -4));
    CHECK(cell_at(queue.download(found.map), extent, 2) == kFree);
    CHECK(cell_at(queue.download(found.map), extent, 4) == kUnknown);
}

void statuses(Queue& queue, const Image<float>& room) {
    const auto status = [&](const Image<float>& depth, const FreeSpaceOptions& options) {
        return queue.download(free_space(queue, depth, kCamera, options).ground).at(0).status;
    };
    const auto flat = [&](float z) { return queue.upload(HostImage<float>(kSize, z)); };
    FreeSpaceOptions options = FreeSpaceOptions::indoor();
    CHECK(status(flat(0), options) == GroundStatus::NoDepth);
    CHECK(status(flat(2000), options) == GroundStatus::AbsurdDepth);
    CHECK(status(flat(2), options) == GroundStatus::NotFound);
    options.pitch = 18;
    CHECK(status(room, options) == GroundStatus::Contradicted);
    options.camera_height = 2;
    options.pitch = options.roll = 0;
    CHECK(status(flat(2), options) == GroundStatus::Assumed);
    CHECK(!queue.download(free_space(queue, flat(0), kCamera).ground).at(0).has_frame());
}

void the_plain_rule(Queue& queue, const Image<float>& room) {
    FreeSpaceOptions options = FreeSpaceOptions::indoor();
    options.method = BoundaryMethod::Threshold;
    options.plain_rule = PlainObstacleRule{0.3, 0.5};
    const auto mask = queue.download(free_space(queue, room, kCamera, options, FreeSpace{}).mask);
    CHECK(mask(80, 59) == kUnknown && mask(80, 60) == kOccupied && mask(80, 119) == kFree);
}

void fusion(Queue& queue, const FreeSpace& frame) {
    const Pose pose{{0, -kSin, kCos, -1, 0, 0, 0, -kCos, -kSin}, {1, 0, 0.6}};
    const MapExtent extent = extent_covering({pose}, FreeSpaceOptions::indoor());
    OccupancyMap first(queue, MapExtent{{4, 4}, 0.1, 0, 0});
    OccupancyMap map(std::move(first));
    CHECK(queue.download(map.states(queue))(0, 0) == kUnknown);
    CHECK(queue.download(map.log_odds(queue))(0, 0) == 0);

    OccupancyOptions options;
    options.miss = 0.25;
    map = OccupancyMap(queue, extent, options);
    map.integrate(queue, frame, pose);
    const OccupancyMap& fused = map;
    const auto states = queue.download(fused.states(queue, Image<std::uint8_t>()));
    const auto log_odds = queue.download(fused.log_odds(queue, Image<float>()));
    CHECK(fused.extent().size == extent.size && cell_at(states, extent, 3.5) == kFree);
    CHECK(std::count(states.begin(), states.end(), kOccupied) > 0);
    CHECK(about(cell_at(log_odds, extent, 3.5), -std::log(3), 0.01));
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    const auto room = queue.upload(released::room_depth());
    const auto frame =
        ocellus::free_space(queue, room, released::kCamera, ocellus::FreeSpaceOptions::indoor());
    released::defaults();
    released::one_frame(queue, frame);
    released::statuses(queue, room);
    released::the_plain_rule(queue, room);
    released::fusion(queue, frame);
    return released::exit_status();
}
