#pragma once

// A generated street, as a spinning lidar sees it.

#include "scenes/clouds.hpp"

#include <ocellus/freespace.hpp>

namespace ocellus::scenes {

/// A pose on the street: `x` along it, `y` to the left, and turned left by `yaw` degrees.
Pose street_pose(double x, double y, double yaw);

/// One turn of a sensor with 64 beams, 1.7 m above the road, in its own frame: x forward, z up.
/// Houses, cars and posts line the street; another `street` has others. Ranges have 1 cm of noise.
Points sweep_street(std::uint64_t street, const Pose& sensor, int steps_per_turn);

} // namespace ocellus::scenes
