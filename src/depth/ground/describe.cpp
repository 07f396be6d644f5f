#include "runtime/operation.hpp"

#include <ocellus/freespace.hpp>

#include <cmath>

namespace ocellus {
namespace {

std::string rounded(float value, double steps) {
    return detail::to_text(std::round(value * steps) / steps + 0.0); // adding zero turns -0 into 0
}

std::string stance_text(const CameraStance& stance) {
    return "height " + rounded(stance.height, 100) + " m, pitch " + rounded(stance.pitch, 10) +
           " and roll " + rounded(stance.roll, 10) + " degrees";
}

} // namespace

std::string describe(const Ground& ground) {
    switch (ground.status) {
    case GroundStatus::Found:
        return "ground found: sensor at " + stance_text(ground.camera);
    case GroundStatus::Contradicted:
        return "the sensor is taken to be at " + stance_text(ground.camera) +
               ", but the ground in view gives " + stance_text(ground.measured) +
               ", so the floor may show as a wall or a drop";
    case GroundStatus::Assumed:
        return "the sensor is taken to be at " + stance_text(ground.camera) +
               ", but no such ground is in view";
    case GroundStatus::NotFound:
        return "no ground in view, so nothing is free: no plane lies at a plausible height and "
               "tilt";
    case GroundStatus::NoDepth:
        return "no ground in view, so nothing is free: the input holds no measurements";
    case GroundStatus::AbsurdDepth:
        return "the depths are absurd (under 4 cm, over 300 m, or from disparities wider than the "
               "picture): check the scale, the baseline, and whether this is depth or disparity";
    }
    return "unknown status";
}

} // namespace ocellus
