#include "scenes/cloud_oracles.hpp"

#include <algorithm>
#include <map>

namespace ocellus::scenes {
namespace {

using Indices = std::vector<std::int32_t>;

float squared_distance(Float3 a, Float3 b) {
    const Float3 d{a.x - b.x, a.y - b.y, a.z - b.z};
    return (d.x * d.x + d.y * d.y) + d.z * d.z;
}

// Slices along x that are a little wider than the radius. All neighbours lie in three of them.
class Slices {
public:
    Slices(const Points& points, float radius) : points_(points), radius_(radius) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (std::isfinite(points[i].x + points[i].y + points[i].z)) {
                members_[slice_of(i)].push_back(i);
            }
        }
    }

    std::vector<std::size_t> neighbors(std::size_t i) const {
        std::vector<std::size_t> found;
        if (!std::isfinite(points_[i].x)) {
            return found;
        }
        const auto end = members_.upper_bound(slice_of(i) + 1);
        for (auto slice = members_.lower_bound(slice_of(i) - 1); slice != end; ++slice) {
            std::copy_if(slice->second.begin(), slice->second.end(), std::back_inserter(found),
                         [&](std::size_t j) {
                             return std::sqrt(squared_distance(points_[i], points_[j])) <= radius_;
                         });
        }
        return found;
    }

private:
    double slice_of(std::size_t i) const { return std::floor(points_[i].x / (1.01 * radius_)); }

    const Points& points_;
    float radius_;
    std::map<double, std::vector<std::size_t>> members_;
};

Indices numbered_by_first_point(Indices labels, int min_size) {
    std::map<std::int32_t, int> sizes;
    for (const std::int32_t label : labels) {
        ++sizes[label];
    }
    std::map<std::int32_t, std::int32_t> numbers;
    for (std::int32_t& label : labels) {
        const bool is_kept = label >= 0 && sizes[label] >= min_size;
        label =
            is_kept
                ? numbers.emplace(label, static_cast<std::int32_t>(numbers.size())).first->second
                : -1;
    }
    return labels;
}

} // namespace

Doubles to_doubles(const Points& points, const std::array<double, 3>& shift) {
    Doubles doubles;
    for (const auto& [x, y, z] : points) {
        doubles.push_back({x + shift[0], y + shift[1], z + shift[2]});
    }
    return doubles;
}

VoxelMeans plain_voxel_means(const Doubles& points, double voxel) {
    std::map<std::array<double, 3>, std::vector<std::size_t>> members;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto [x, y, z] = points[i];
        if (std::isfinite(x + y + z)) {
            members[{std::floor(x / voxel), std::floor(y / voxel), std::floor(z / voxel)}]
                .push_back(i);
        }
    }
    VoxelMeans result{{}, Indices(points.size(), -1)};
    for (const auto& [cell, indices] : members) {
        std::array<double, 3> mean{};
        for (const std::size_t i : indices) {
            result.voxels[i] = static_cast<std::int32_t>(result.means.size());
            for (std::size_t axis = 0; axis < mean.size(); ++axis) {
                mean[axis] += points[i][axis] / static_cast<double>(indices.size());
            }
        }
        result.means.push_back(mean);
    }
    return result;
}

Indices plain_farthest(const Points& points, std::size_t count) {
    std::vector<float> gaps;
    for (const auto& [x, y, z] : points) {
        gaps.push_back(std::isfinite(x + y + z) ? INFINITY : -1);
    }
    Indices picked;
    while (picked.size() < std::min(count, points.size())) {
        const auto next =
            static_cast<std::size_t>(std::max_element(gaps.begin(), gaps.end()) - gaps.begin());
        if (gaps[next] < 0) {
            break;
        }
        picked.push_back(static_cast<std::int32_t>(next));
        gaps[next] = -1;
        for (std::size_t i = 0; i < points.size(); ++i) {
            gaps[i] = std::min(gaps[i], squared_distance(points[i], points[next]));
        }
    }
    return picked;
}

Indices plain_dbscan(const Points& points, float radius, int min_points, int min_size) {
    const Slices slices(points, radius);
    Indices labels(points.size(), -1);
    for (std::size_t seed = 0; seed < points.size(); ++seed) {
        for (std::vector<std::size_t> open(labels[seed] < 0 ? 1 : 0, seed); !open.empty();) {
            const std::vector<std::size_t> near = slices.neighbors(open.back());
            open.pop_back();
            for (const std::size_t i : near) {
                if (near.size() >= static_cast<std::size_t>(min_points) && labels[i] < 0) {
                    labels[i] = static_cast<std::int32_t>(seed);
                    open.push_back(i);
                }
            }
        }
    }
    return numbered_by_first_point(labels, min_size);
}

PoseError pose_error(const Pose& found, const Pose& truth) {
    constexpr double kDegreesPerRadian = 57.29577951308232;
    double squares = 0;
    for (std::size_t i = 0; i < found.rotation.size(); ++i) {
        squares += std::pow(found.rotation.at(i) - truth.rotation.at(i), 2);
    }
    const auto along = [&](std::size_t axis) {
        return found.translation.at(axis) - truth.translation.at(axis);
    };
    return {2 * std::asin(std::min(std::sqrt(squares / 8), 1.0)) * kDegreesPerRadian,
            std::hypot(along(0), along(1), along(2))};
}

} // namespace ocellus::scenes
