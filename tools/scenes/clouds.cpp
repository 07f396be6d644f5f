#include "scenes/clouds.hpp"

#include "scenes/random.hpp"

#include <algorithm>

namespace ocellus::scenes {
namespace {

Float3 point(double x, double y, double z) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Float3 uniform_point(Random& random) {
    const std::array xyz{random.uniform(), random.uniform(), random.uniform()};
    return point(xyz[0], xyz[1], xyz[2]);
}

Float3 clustered_point(Random& random) {
    constexpr int kClusters = 20;
    const int cluster = random.integer(0, kClusters - 1);
    Random shape(static_cast<std::uint64_t>(cluster));
    const Float3 centre = uniform_point(shape);
    const double sigma = std::pow(10.0, -2 - cluster % 4);
    const std::array offset{random.normal(sigma), random.normal(sigma), random.normal(sigma)};
    return point(centre.x + offset[0], centre.y + offset[1], centre.z + offset[2]);
}

// The spacing is a power of two, so equal distances are equal as floats too.
Float3 lattice_point(std::size_t index, std::size_t count) {
    const auto side = static_cast<std::size_t>(std::ceil(std::cbrt(static_cast<double>(count))));
    const double spacing = std::exp2(-std::ceil(std::log2(static_cast<double>(side))));
    const auto along = [&](std::size_t steps) {
        return static_cast<double>(steps % side) * spacing;
    };
    return point(along(index), along(index / side), along(index / side / side));
}

Float3 cloud_point(CloudKind kind, std::size_t index, std::size_t count, Random& random) {
    const Float3 uniform = uniform_point(random);
    const bool stray = index == count / 2;
    switch (kind) {
    case CloudKind::Clustered:
        return clustered_point(random);
    case CloudKind::Planar:
        return {uniform.x, uniform.y, 0.25F};
    case CloudKind::Collinear:
        return {uniform.x, 0.5F * uniform.x, 1 - uniform.x};
    case CloudKind::Lattice:
        return lattice_point(index, count);
    case CloudKind::Duplicates:
        return stray ? uniform : Float3{0.5F, 0.25F, 0.75F};
    case CloudKind::FarOutlier:
        return stray ? Float3{1e9F, -1e9F, 1e9F} : uniform;
    case CloudKind::Uniform:
        break;
    }
    return uniform;
}

bool is_finite(Float3 p) {
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

} // namespace

const char* name_of(CloudKind kind) {
    constexpr std::array kNames{"uniform", "clustered",  "planar",     "collinear",
                                "lattice", "duplicates", "far outlier"};
    return kNames.at(static_cast<std::size_t>(kind));
}

Points make_cloud(CloudKind kind, std::size_t count, std::uint64_t seed) {
    Random random(seed);
    Points points(count);
    for (std::size_t i = 0; i < count; ++i) {
        points[i] = cloud_point(kind, i, count, random);
        if (kind == CloudKind::Lattice) {
            std::swap(points[i], points[random.bits() % (i + 1)]);
        }
    }
    return points;
}

NeighborRow brute_force(const Points& cloud, Float3 query, std::size_t most, float radius) {
    std::vector<std::pair<float, std::int32_t>> heap; // the worst on top
    for (std::size_t i = 0; i < cloud.size() && is_finite(query); ++i) {
        const Float3 d{cloud[i].x - query.x, cloud[i].y - query.y, cloud[i].z - query.z};
        const float squared = (d.x * d.x + d.y * d.y) + d.z * d.z;
        const bool full = heap.size() == most;
        if ((full && !(squared < heap.front().first)) || !(std::sqrt(squared) <= radius) ||
            !is_finite(cloud[i])) {
            continue;
        }
        if (full) {
            std::pop_heap(heap.begin(), heap.end());
            heap.pop_back();
        }
        heap.emplace_back(squared, static_cast<std::int32_t>(i));
        std::push_heap(heap.begin(), heap.end());
    }
    std::sort_heap(heap.begin(), heap.end());
    NeighborRow row;
    for (const auto& [squared, index] : heap) {
        row.indices.push_back(index);
        row.distances.push_back(std::sqrt(squared));
    }
    return row;
}

NeighborRow padded_brute_force(const Points& cloud, Float3 query, std::size_t k, float radius) {
    NeighborRow row = brute_force(cloud, query, k, radius);
    row.indices.resize(k, -1);
    row.distances.resize(k, INFINITY);
    return row;
}

NeighborRow NeighborTable::between(std::size_t begin, std::size_t end) const {
    return {{indices.data() + begin, indices.data() + end},
            {distances.data() + begin, distances.data() + end}};
}

} // namespace ocellus::scenes
