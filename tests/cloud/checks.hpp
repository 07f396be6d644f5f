#pragma once

// Compares searches with brute force.

#include "catch.hpp"
#include "cloud/octree/body.hpp"
#include "scenes/clouds.hpp"
#include "support/device.hpp"

#include <ocellus/octree.hpp>

#include <algorithm>

namespace ocellus::test {

inline NearestOptions nearest(int k, float max_distance = INFINITY) {
    NearestOptions options;
    options.k = k;
    options.max_distance = max_distance;
    return options;
}

inline RadiusOptions within(float radius, int max_neighbors = 0) {
    RadiusOptions options;
    options.radius = radius;
    options.max_neighbors = max_neighbors;
    return options;
}

/// Lower limits make small searches take the paths of large ones.
inline detail::SearchLimits& limits_of(const Octree& tree) {
    return const_cast<detail::OctreeBody&>(tree.body()).limits;
}

template <class Result> NeighborTable table_of(Queue& queue, const Result& result) {
    return {queue.download(result.indices), queue.download(result.distances)};
}

inline void require_same_row(const NeighborRow& found, const NeighborRow& expected,
                             std::size_t query) {
    if (!(found == expected)) {
        CAPTURE(query);
        REQUIRE(found.indices == expected.indices);
        REQUIRE(found.distances == expected.distances);
    }
}

/// A cloud and its tree. The checks run all queries, and compare a few hundred, evenly spread.
struct Searchable {
    explicit Searchable(Points cloud, Queue& on = test::queue())
        : queue(on), points(std::move(cloud)), tree(queue, points) {}

    NeighborTable search(const Points& queries, const NearestOptions& options) const {
        return table_of(queue, k_nearest(queue, tree, queue.upload(queries), options));
    }

    void check_nearest(const Points& queries, const NearestOptions& options) const {
        CAPTURE(points.size(), options.k, options.max_distance);
        const auto k = static_cast<std::size_t>(options.k);
        const NeighborTable found = search(queries, options);
        REQUIRE(found.indices.size() == queries.size() * k);
        for (std::size_t q = 0; q < queries.size(); q += step(queries)) {
            require_same_row(found.between(q * k, (q + 1) * k),
                             padded_brute_force(points, queries[q], k, options.max_distance), q);
        }
    }

    void check_radius(const Points& queries, const RadiusOptions& options) const {
        const auto uploaded = queue.upload(queries);
        const RadiusNeighbors result = radius_search(queue, tree, uploaded, options);
        check_result(queries, options, result);
        CHECK(queue.download(radius_count(queue, tree, uploaded, options)) ==
              queue.download(result.counts));
    }

    void check_result(const Points& queries, const RadiusOptions& options,
                      const RadiusNeighbors& result) const {
        CAPTURE(points.size(), options.radius, options.max_neighbors);
        const NeighborTable found = table_of(queue, result);
        const auto signed_offsets = queue.download(result.offsets);
        const std::vector<std::size_t> offsets(signed_offsets.begin(), signed_offsets.end());
        const auto counts = queue.download(result.counts);
        const auto radii = queue.download(options.radii);
        REQUIRE(offsets.size() == queries.size() + 1);
        REQUIRE(offsets.front() == 0);
        REQUIRE(offsets.back() == found.indices.size());
        for (std::size_t q = 0; q < queries.size(); q += step(queries)) {
            NeighborRow expected = brute_force(points, queries[q], SIZE_MAX,
                                               radii.empty() ? options.radius : radii[q]);
            REQUIRE(static_cast<std::size_t>(counts[q]) == expected.indices.size());
            if (options.max_neighbors > 0 && counts[q] > options.max_neighbors) {
                expected.indices.resize(static_cast<std::size_t>(options.max_neighbors));
                expected.distances.resize(expected.indices.size());
            }
            require_same_row(found.between(offsets[q], offsets[q + 1]), expected, q);
        }
    }

    std::size_t step(const Points& queries) const {
        constexpr std::size_t kDistanceBudget = 6'000'000;
        return queries.size() * points.size() / kDistanceBudget + 1;
    }

    Queue& queue;
    Points points;
    Octree tree;
};

} // namespace ocellus::test
