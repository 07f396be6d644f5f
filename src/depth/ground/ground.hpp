// The ground under a camera or a lidar: its plane at the vehicle, and the surface grown from that.
#pragma once

#include <ocellus/freespace.hpp>

namespace ocellus::detail::freespace {

#include "depth/ground/settings.h"

/// Where a pose and the frames before put the ground. What the options give comes first.
struct Expectation {
    double pitch = 0, roll = 0; ///< Degrees.
    double leeway = 0;          ///< To each side of both.
    double min_height = 0, max_height = 0;
    double assumed_height = 0; ///< If no such ground is in view; 0 to assume none.
    bool seeks_lowest = false;
};

/// The bounds on the plane and what is given of it. The caller adds what depends on the sensor.
GroundSettings plane_bounds(const FreeSpaceOptions& options,
                            const std::optional<Expectation>& expected = {});

/// What the options say of a surface that reaches `reach` metres out. The caller adds the rest.
SurfaceSettings surface_bounds(const FreeSpaceOptions& options, double reach);

/// `samples` is as cl/depth/ground/samples.h describes.
void fit_plane(Queue& queue, const Buffer<float>& samples, const GroundSettings& settings,
               const Buffer<Ground>& ground);

/// From the patches to the nodes of cl/depth/ground/surface.h.
Buffer<Float2> grow_surface(Queue& queue, const Buffer<Ground>& ground,
                            const BufferView<std::int32_t>& patches,
                            const SurfaceSettings& settings);

} // namespace ocellus::detail::freespace
