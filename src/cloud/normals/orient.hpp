#pragma once

#include "cloud/octree/body.hpp"

namespace ocellus::detail {

/// The edges between neighbours are numbered in 32 bits.
constexpr std::size_t kMaxOrientedPoints = std::size_t{1} << 28;

/// Turns `normals`, which are in the caller's order, as Orient::Consistent says. Waits.
void orient_consistently(Queue& queue, const OctreeBody& tree, const Buffer<Float3>& normals);

} // namespace ocellus::detail
