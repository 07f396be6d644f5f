// Searches of a cloud in itself, which the operations on clouds share. They go through the points
// in the tree's order, and keep no more than a few dozen bytes for each.
#pragma once

#include "cloud/octree/body.hpp"

#include <functional>

namespace ocellus::detail {

/// Receives the rows of `count` points, from the place `first` on.
using NeighborhoodHandler = std::function<void(int first, int count, const Neighbors& rows)>;

/// Finds the `k` nearest of every finite point, itself among them, in batches of about
/// `batch_bytes` for each point of the cloud.
void for_each_neighborhood(Queue& queue, const OctreeBody& tree, int k, std::size_t batch_bytes,
                           const NeighborhoodHandler& handle);

/// By place: 1 where a finite point has at least `count` points within `radius`, itself included.
Buffer<std::uint8_t> mark_dense(Queue& queue, const OctreeBody& tree, float radius, int count);

} // namespace ocellus::detail
