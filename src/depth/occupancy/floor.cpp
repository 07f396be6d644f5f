#include "depth/occupancy/floor.hpp"

#include "depth/freespace/frame.hpp"
#include "geometry/angles.hpp"
#include "geometry/eigen.hpp"
#include "runtime/operation.hpp"

#include <cmath>
#include <utility>

namespace ocellus::detail::freespace {
namespace {

// How far the floor in view may be from where it is expected, in degrees and as a ratio of heights.
constexpr double kLeeway = 6;
constexpr double kHeightLeeway = 1.15;
// A floor within this many degrees of level is level.
constexpr double kLevel = 4;
// Beyond this many degrees, the pose or the plane is wrong.
constexpr double kMaxTilt = 45;
// A smaller share of the picture gives too rough a plane to keep, once there is another.
constexpr float kFirmSupport = 0.08F;
// A surface that lies more metres than this below the camera is not suspected of being a table.
constexpr double kTableReach = 1.2;

const std::array<double, 3> kWorldUp{0, 0, 1};

/// One frame, whose ground may be sought in several places.
class Search {
public:
    Search(Queue& queue, const DepthView& depth, const Intrinsics& camera, const Pose& pose,
           const FreeSpaceOptions& options, FreeSpace reuse)
        : queue_(queue), depth_(depth), camera_(camera), options_(options),
          rotation_(pose.rotation.data()), position_(pose.translation.data()),
          result_(std::move(reuse)) {}

    /// The floor is where it was, or else the vehicle has carried the camera up or down a slope.
    void follow(Floor& floor) {
        Expectation same_place = over(floor);
        same_place.assumed_height = std::max(height_over(floor), 0.0);
        if (!finds(same_place)) {
            FreeSpace assumed = std::exchange(result_, {});
            if (!finds(at_same_height(floor))) {
                result_ = std::move(assumed);
                return;
            }
        }
        if (ground_.support >= kFirmSupport) {
            floor = seen_floor();
        }
    }

    /// The first floor is the world's z = 0, else the lowest level surface, else any ground.
    std::optional<Floor> begin() {
        const Floor zero{{0, 0, 0}, kWorldUp, position_.z()};
        const bool may_be_zero = position_.z() >= options_.min_camera_height &&
                                 position_.z() <= options_.max_camera_height;
        if (is_upright() && may_be_zero && finds(over(zero))) {
            return seen_floor();
        }
        const bool finds_any = finds(std::nullopt);
        const bool is_level = finds_any && tilt() < kLeeway;
        const bool may_be_table = !options_.camera_height && ground_.camera.height < kTableReach;
        if (is_level && !may_be_table) {
            return seen_floor();
        }
        if (is_upright() && finds(lowest())) {
            return seen_floor();
        }
        if (is_upright() && (!finds_any || (is_level && may_be_zero))) {
            return std::nullopt;
        }
        // Either a drop is in view, or the world is tilted, as the first camera's frame may be.
        const bool is_kept = finds(std::nullopt) && !is_level && tilt() < kMaxTilt;
        return is_kept ? std::optional(seen_floor()) : std::nullopt;
    }

    FreeSpace result() { return std::move(result_); }

private:
    bool finds(const std::optional<Expectation>& expected) {
        result_ =
            frame_space(queue_, depth_, camera_, options_, Fused{expected}, std::move(result_));
        ground_ = read_value(queue_, result_.ground.view());
        return ground_.status <= GroundStatus::Contradicted;
    }

    double height_over(const Floor& floor) const {
        return (position_ - Vector3(floor.point.data())).dot(Vector3(floor.up.data()));
    }

    Expectation tilted_as(const std::array<double, 3>& up) const {
        const Vector3 down = -(rotation_.transpose() * Vector3(up.data()));
        return {std::atan2(down.z(), std::hypot(down.x(), down.y())) / kRadiansPerDegree,
                std::atan2(down.x(), down.y()) / kRadiansPerDegree, kLeeway};
    }

    Expectation over(const Floor& floor) const {
        Expectation expected = tilted_as(floor.up);
        expected.min_height = height_over(floor) / kHeightLeeway;
        expected.max_height = height_over(floor) * kHeightLeeway;
        return expected;
    }

    Expectation at_same_height(const Floor& floor) const {
        Expectation expected = tilted_as(floor.up);
        expected.leeway += options_.max_slope;
        expected.min_height = floor.camera_height / kHeightLeeway;
        expected.max_height = floor.camera_height * kHeightLeeway;
        return expected;
    }

    Expectation lowest() const {
        Expectation expected = tilted_as(kWorldUp);
        expected.min_height = options_.min_camera_height;
        expected.max_height = options_.max_camera_height;
        expected.seeks_lowest = !options_.camera_height;
        return expected;
    }

    /// Whether the pose holds the camera as the options allow. A wrong up would make a wall level.
    bool is_upright() const {
        const Expectation level = tilted_as(kWorldUp);
        const double roll = std::remainder(level.roll - options_.roll.value_or(0), 360);
        return std::abs(level.pitch - options_.pitch.value_or(0)) <= options_.max_pitch + kLeeway &&
               std::abs(roll) <= kMaxTilt;
    }

    Vector3 seen_up() const {
        return (rotation_ * Vector3(ground_.up.x, ground_.up.y, ground_.up.z)).normalized();
    }

    double tilt() const { return std::acos(std::min(seen_up().z(), 1.0)) / kRadiansPerDegree; }

    Floor seen_floor() const {
        const Vector3 up = tilt() < kLevel ? Vector3(kWorldUp.data()) : seen_up();
        const double height = ground_.camera.height;
        const Vector3 point = position_ - up * height;
        return {{point.x(), point.y(), point.z()}, {up.x(), up.y(), up.z()}, height};
    }

    Queue& queue_;
    const DepthView& depth_;
    const Intrinsics& camera_;
    const FreeSpaceOptions& options_;
    Matrix3 rotation_;
    Vector3 position_;
    FreeSpace result_;
    Ground ground_{};
};

} // namespace

FreeSpace space_over_floor(Queue& queue, const DepthView& depth, const Intrinsics& camera,
                           const Pose& pose, const FreeSpaceOptions& options,
                           std::optional<Floor>& floor, FreeSpace reuse) {
    Search search(queue, depth, camera, pose, options, std::move(reuse));
    if (floor) {
        search.follow(*floor);
    } else {
        floor = search.begin();
    }
    return search.result();
}

} // namespace ocellus::detail::freespace
