#pragma once

// Aligns two point clouds that already lie roughly on each other, by iterating closest points.

#include <ocellus/freespace.hpp>
#include <ocellus/octree.hpp>

#include <optional>
#include <string>

namespace ocellus {

enum class RegisterMethod {
    Gicp,  ///< Generalised ICP: distances across the surfaces of both clouds.
    Plane, ///< Distances to the target's planes.
    Point, ///< Distances to the target's points.
};

/// A cloud's "spread" is the median distance of its points from their middle.
struct RegisterOptions {
    RegisterMethod method = RegisterMethod::Gicp;
    /// Both clouds are first thinned to voxels of this side; 0 keeps all points. Without it, clouds
    /// of more than 20,000 points are thinned to a 40th of the source's spread.
    std::optional<double> voxel;
    /// Points that are farther apart do not match. Coarse rounds reach four times as far. 0 stands
    /// for four voxels, or else for a tenth of the source's spread.
    double max_distance = 0;
    /// The most steps, over all rounds.
    int max_iterations = 100;
    /// Where to start.
    Pose initial;
};
OCELLUS_API OptionTable option_table(RegisterOptions& options);

struct Alignment {
    /// target = transform * source. The last estimate, even if it has not converged.
    Pose transform;
    /// The share of the thinned source that has a match, and the root mean square of its distances.
    double fitness = 0;
    double rmse = 0;
    int iterations = 0;
    /// False if the steps did not settle, or if the clouds do not pin the transform down.
    bool converged = false;
    /// Why not, in words.
    std::string reason;
};

/// Waits. Points that are not finite are left out.
OCELLUS_API Alignment register_clouds(Queue& queue, const PointsView& source,
                                      const PointsView& target,
                                      const RegisterOptions& options = {});
OCELLUS_API Alignment register_clouds(Queue& queue, const HostPoints& source,
                                      const HostPoints& target,
                                      const RegisterOptions& options = {});

/// The pose that moves a point by `second` after `first`. It chains transforms into a trajectory.
OCELLUS_API Pose compose(const Pose& second, const Pose& first);

} // namespace ocellus
