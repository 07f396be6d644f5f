// Stereo pairs of the ray-cast scenes, with their true disparity.
#pragma once

#include "scenes/scene.hpp"

#include <ocellus/stereo.hpp>

namespace ocellus::scenes {

/// The scene in grey, with a rough texture on every surface and a blank sky.
HostImage<std::uint8_t> textured_picture(const Scene& scene, const Viewpoint& viewpoint);

struct StereoPair {
    HostImage<std::uint8_t> left, right;
    HostImage<float> disparity; ///< Of the left picture; 0 where it is not known.
    StereoCamera camera;
};

/// `street_scene` from `street_viewpoint`, and from kStreetBaseline to its right.
StereoPair street_pair(Size size = {1242, 375});

/// Random grey levels: a wall at disparity `far`, and before its middle a board at `near`.
StereoPair board_pair(Size size, int far, int near, unsigned seed = 1);

/// The rig of cameras at two viewpoints.
StereoRig rig_of(const Viewpoint& left, const Viewpoint& right);

struct DisparityScore {
    double density = 0; ///< The share of the known pixels that have a disparity.
    double wrong = 0;   ///< The share of those that are off by more than the tolerance.
};
DisparityScore score_disparity(const HostImage<float>& found, const HostImage<float>& truth,
                               double tolerance);

} // namespace ocellus::scenes
