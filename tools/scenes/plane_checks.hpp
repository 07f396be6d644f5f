#pragma once

// Compares found planes and cleaned depth with a rendered scene's truth.

#include "scenes/scene.hpp"

#include <ocellus/planes.hpp>

#include <vector>

namespace ocellus::scenes {

struct HostPlanes {
    HostPlanes(Queue& queue, const Planes& result);

    HostImage<std::int32_t> labels;
    std::vector<Plane> planes;
    HostImage<float> depth;
    HostImage<Float3> normals;
    float depth_noise;
};

struct PlaneMatch {
    int true_plane = 0;
    int pixels = 0;
    /// How many found planes have most of their pixels on it.
    int found = 0;
    // Of the found plane that covers most of it:
    double covered = 0;
    double degrees = 180;
    double metres = 0; ///< The difference in distance from the camera.
};

/// One for each true plane that fills 2% of the picture or more.
std::vector<PlaneMatch> match_large_planes(const Rendering& truth, const HostPlanes& found);

/// The RMS error of z over the measured pixels of all true planes. Pixels on a silhouette are left
/// out: a sensor may give them the depth of either side.
double error_on_planes(const Rendering& truth, const HostImage<float>& depth);

} // namespace ocellus::scenes
