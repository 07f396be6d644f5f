// From the caller's options to the kernels' settings.
#pragma once

#include "depth/ground/ground.hpp"

#include <ocellus/freespace.hpp>

#include <string_view>

namespace ocellus::detail::freespace {

#include "depth/freespace/settings.h"

/// Beyond it a picture's columns run sideways.
constexpr double kMaxRoll = 45;

/// Throws InvalidArgument, naming the option.
void check(std::string_view operation, const FreeSpaceOptions& options);

/// Where one frame's map lies in the ground frame. Its width is the count of range cells.
MapExtent frame_extent(const FreeSpaceOptions& options);

/// `greatest_ray` bounds the size of x / z and y / z over the picture.
GroundSettings ground_settings(const DepthView& depth, const Intrinsics& camera,
                               const FreeSpaceOptions& options,
                               const std::optional<Expectation>& expected, double greatest_ray);

/// The patches are measured in every so many rows.
int patch_row_step(Size size);

SurfaceSettings surface_settings(const DepthView& depth, const Intrinsics& camera,
                                 const FreeSpaceOptions& options);

GridSettings grid_settings(const DepthView& depth, const Intrinsics& camera,
                           const FreeSpaceOptions& options);

} // namespace ocellus::detail::freespace
