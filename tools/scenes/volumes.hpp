#pragma once

// Volumes whose truth is known, and the checks of distances and supervoxels against it. Voxels are
// packed in a vector.

#include <ocellus/volume.hpp>

#include <cstdint>
#include <vector>

namespace ocellus::scenes {

/// A mask that is 0 at that share of its voxels.
std::vector<std::uint8_t> random_voxels(Size3 size, double density, std::uint64_t seed);

/// `count` balls with the labels from 1, later ones on top, on a ground of 0. Their radii are from
/// a 32nd to an eighth of the longest side.
std::vector<std::int32_t> balls(Size3 size, int count, std::uint64_t seed, Spacing spacing = {});

/// The squared distance from each voxel to the nearest zero in double precision, by the lower
/// envelope of parabolas (Felzenszwalb and Huttenlocher, 2012). Infinite if there is none.
std::vector<double> squared_distances(const std::vector<std::uint8_t>& mask, Size3 size,
                                      Spacing spacing = {});

/// A scan of `tissues`: each of their labels has a grey of its own, with Gaussian `noise`.
std::vector<std::uint8_t> scan_of(const std::vector<std::int32_t>& tissues, double noise,
                                  std::uint64_t seed);

/// Whether the labels that are not negative are 0 to `count` - 1, each one region joined by faces.
bool are_connected(const std::vector<std::int32_t>& labels, Size3 size, int count);

/// The share of the labelled voxels whose tissue is not the commonest of their label.
double share_astray(const std::vector<std::int32_t>& labels,
                    const std::vector<std::int32_t>& tissues);

} // namespace ocellus::scenes
