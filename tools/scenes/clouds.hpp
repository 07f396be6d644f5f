#pragma once

// Generated point clouds, and neighbour search by brute force.

#include <ocellus/types.hpp>

#include <array>
#include <cmath>
#include <vector>

namespace ocellus::scenes {

using Points = std::vector<Float3>;

/// All lie in or around the unit cube, but for the strays that their names tell of.
enum class CloudKind {
    Uniform,
    Clustered,  ///< Twenty Gaussian clusters, from 1e-2 down to 1e-5 wide.
    Planar,     ///< z is constant.
    Collinear,  ///< On a slanted line.
    Lattice,    ///< Equal distances everywhere. In random order.
    Duplicates, ///< Copies of one point, and one other.
    FarOutlier, ///< Uniform, and one point at 1e9.
};

inline constexpr std::array kCloudKinds{
    CloudKind::Uniform, CloudKind::Clustered,  CloudKind::Planar,    CloudKind::Collinear,
    CloudKind::Lattice, CloudKind::Duplicates, CloudKind::FarOutlier};

const char* name_of(CloudKind kind);

/// Another seed gives other points of the same shape.
Points make_cloud(CloudKind kind, std::size_t count, std::uint64_t seed);

/// A query's neighbours, nearest first.
struct NeighborRow {
    std::vector<std::int32_t> indices;
    std::vector<float> distances;

    friend bool operator==(const NeighborRow& a, const NeighborRow& b) {
        return a.indices == b.indices && a.distances == b.distances;
    }
};

/// The nearest `most` points at a distance up to `radius`, by the library's documented formula.
NeighborRow brute_force(const Points& cloud, Float3 query, std::size_t most,
                        float radius = INFINITY);

/// The same, filled up to `k` entries with -1 and infinity.
NeighborRow padded_brute_force(const Points& cloud, Float3 query, std::size_t k,
                               float radius = INFINITY);

/// A search's results on the host.
struct NeighborTable {
    std::vector<std::int32_t> indices;
    std::vector<float> distances;

    NeighborRow between(std::size_t begin, std::size_t end) const;
};

} // namespace ocellus::scenes
