// Neighbour search. Query times include ordering the queries and restoring their order.
#include "bench/inputs.hpp"
#include "bench/workloads/kd_tree.hpp"

#include <ocellus/octree.hpp>

#include <algorithm>
#include <numeric>

namespace ocellus::bench {
namespace {

using scenes::CloudKind;
using scenes::NeighborTable;
using scenes::Points;

constexpr std::size_t kMillion = 1'000'000;

struct Problem {
    Points cloud;
    Points queries;
    bool suits_peer = false; ///< nanoflann takes minutes on some clouds, and fails on NaN.
};

using MakeProblem = std::function<Problem(Row&)>;

Problem generated(CloudKind kind, std::size_t count = kMillion) {
    return {scenes::make_cloud(kind, count, 1), scenes::make_cloud(kind, count, 2),
            kind == CloudKind::Uniform && count <= kMillion};
}

// Without the data sets, a plane of the scan's size stands in.
Problem scanned(Row& row, const std::string& cloud, const std::string& queries, std::size_t size) {
    const auto cloud_file = row.data_file(cloud);
    const auto query_file = row.data_file(queries);
    if (!cloud_file || !query_file) {
        return generated(CloudKind::Planar, size);
    }
    return {read_points(*cloud_file), read_points(*query_file), true};
}

bool with_peer(const Row& row, const Problem& problem) {
    return problem.suits_peer && row.wants_cpu_peers() && KdTree::available();
}

template <class Result> NeighborTable download(Queue& queue, const Result& result) {
    return {queue.download(result.indices), queue.download(result.distances)};
}

// True if `holds` for evenly spread queries, as many as brute force can check in a moment.
bool holds_for_sample(const Problem& problem, const std::function<bool(std::size_t)>& holds) {
    constexpr std::size_t kDistances = 40 * kMillion;
    const std::size_t step = problem.queries.size() * problem.cloud.size() / kDistances + 1;
    for (std::size_t q = step / 2; q < problem.queries.size(); q += step) {
        if (!holds(q)) {
            return false;
        }
    }
    return true;
}

void check_nearest(Row& row, const Problem& problem, const Neighbors& result) {
    const std::size_t k = result.indices.size() / problem.queries.size();
    const auto matches = [&](std::size_t q) {
        const scenes::NeighborRow found{row.queue().download(result.indices.slice(q * k, k)),
                                        row.queue().download(result.distances.slice(q * k, k))};
        return found == scenes::padded_brute_force(problem.cloud, problem.queries[q], k);
    };
    row.check(holds_for_sample(problem, matches), "neighbours equal brute force");
}

void time_build(Row& row, const Problem& problem) {
    Queue& queue = row.queue();
    const auto points = queue.upload(problem.cloud);
    std::optional<Octree> tree;
    row.resident([&] { tree.emplace(queue, points); });
    check_nearest(row, problem, k_nearest(queue, tree.value(), queue.upload(problem.queries)));
    const std::size_t bytes = tree.value().memory_bytes();
    row.note(std::to_string(problem.cloud.size()) + " points, " +
             std::to_string((bytes - 1) / problem.cloud.size() + 1) + " bytes each");
    row.moves(problem.cloud.size() * sizeof(Float3) + bytes);
    row.host([&] { tree.emplace(queue, problem.cloud); });
    if (with_peer(row, problem)) {
        row.peer("nanoflann", [&] { const KdTree peer(problem.cloud); });
    }
}

void time_nearest(Row& row, const Problem& problem, int k) {
    Queue& queue = row.queue();
    const Octree tree(queue, problem.cloud);
    const auto queries = queue.upload(problem.queries);
    Neighbors result;
    row.resident([&] { result = k_nearest(queue, tree, queries, {k}, result); });
    check_nearest(row, problem, result);
    row.note(std::to_string(queries.size()) + " queries");
    row.moves(tree.memory_bytes() + queries.size() * sizeof(Float3) + result.indices.size() * 8);

    NeighborTable table = download(queue, result);
    row.host([&] {
        result = k_nearest(queue, tree, tree.upload(queue, problem.queries), {k}, result);
        queue.download(result.indices, table.indices.data());
        queue.download(result.distances, table.distances.data());
    });
    if (with_peer(row, problem)) {
        const KdTree peer(problem.cloud);
        row.peer("nanoflann",
                 [&] { peer.nearest(problem.queries, static_cast<std::size_t>(k), table); });
        row.peer("nanoflann, sorted", [&] {
            peer.nearest(problem.queries, static_cast<std::size_t>(k), table,
                         KdTree::Order::Morton);
        });
    }
}

void time_inexact(Row& row, const Problem& problem, const NearestOptions& options) {
    Queue& queue = row.queue();
    const Octree tree(queue, problem.cloud);
    const auto queries = queue.upload(problem.queries);
    Neighbors result;
    row.resident([&] { result = k_nearest(queue, tree, queries, options, result); });
    const Neighbors exact = k_nearest(queue, tree, queries);
    check_nearest(row, problem, exact);
    const std::vector<float> truth = queue.download(exact.distances);
    const std::vector<float> found = queue.download(result.distances);
    const double factor = options.approximate ? HUGE_VAL : 1.0 + options.epsilon;
    std::size_t hits = 0;
    bool bounded = true;
    for (std::size_t q = 0; q < found.size(); ++q) {
        hits += found[q] == truth[q] ? 1 : 0;
        bounded &=
            std::isfinite(found[q]) && found[q] >= truth[q] && !(found[q] > factor * truth[q]);
    }
    row.check(bounded, "every query has a neighbour within the promised bound");
    row.note("recall " + std::to_string(100 * hits / found.size()) + "%");
    row.moves(tree.memory_bytes() + queries.size() * (sizeof(Float3) + 8));
    row.host([&] {
        download(queue, k_nearest(queue, tree, tree.upload(queue, problem.queries), options));
    });
}

void time_radius(Row& row, const Problem& problem, float radius) {
    Queue& queue = row.queue();
    const Octree tree(queue, problem.cloud);
    const auto queries = queue.upload(problem.queries);
    RadiusOptions options;
    options.radius = radius;
    RadiusNeighbors result;
    row.resident([&] { result = radius_search(queue, tree, queries, options, result); });
    NeighborTable table = download(queue, result);
    std::vector<std::int64_t> offsets = queue.download(result.offsets);
    const auto matches = [&](std::size_t q) {
        return table.between(static_cast<std::size_t>(offsets[q]),
                             static_cast<std::size_t>(offsets[q + 1])) ==
               scenes::brute_force(problem.cloud, problem.queries[q], SIZE_MAX, radius);
    };
    row.check(holds_for_sample(problem, matches), "neighbours equal brute force");
    row.note(std::to_string(table.indices.size()) + " neighbours");
    row.moves(tree.memory_bytes() + queries.size() * (sizeof(Float3) + 12) +
              table.indices.size() * 8);
    row.host([&] {
        result = radius_search(queue, tree, tree.upload(queue, problem.queries), options, result);
        queue.download(result.offsets, offsets.data());
        queue.download(result.indices, table.indices.data());
        queue.download(result.distances, table.distances.data());
    });
    if (with_peer(row, problem)) {
        const KdTree peer(problem.cloud);
        row.peer("nanoflann", [&] { peer.within(problem.queries, radius); });
        row.peer("nanoflann, sorted",
                 [&] { peer.within(problem.queries, radius, KdTree::Order::Morton); });
    }
}

void add_rows(Bench& bench, const std::string& variant, const MakeProblem& make) {
    bench.row("octree-build", variant, [&](Row& row) { time_build(row, make(row)); });
    bench.row("octree-k1", variant, [&](Row& row) { time_nearest(row, make(row), 1); });
    bench.row("octree-k16", variant, [&](Row& row) { time_nearest(row, make(row), 16); });
}

void octree_workloads(Bench& bench) {
    for (const CloudKind kind : scenes::kCloudKinds) {
        add_rows(bench, kind == CloudKind::Uniform ? "" : scenes::name_of(kind),
                 [kind](Row&) { return generated(kind); });
    }
    // A scan searches itself, as for normals, or the one before it, as for registration.
    const auto add_scan = [&](const char* variant, const char* cloud, const char* queries,
                              std::size_t size) {
        add_rows(bench, variant, [&](Row& row) { return scanned(row, cloud, queries, size); });
    };
    const char* sweep = "clouds/velodyne/000001.bin";
    const char* office = "clouds/pcd/office1.pcd";
    add_scan("lidar sweep", sweep, sweep, 120'000);
    add_scan("office scan", office, office, 250'000);
    add_scan("lidar pair", "scans/kitti00_000014.ply", "scans/kitti00_000015.ply", 50'000);
    add_rows(bench, "10M", [](Row&) { return generated(CloudKind::Uniform, 10 * kMillion); });

    NearestOptions descent;
    descent.approximate = true;
    NearestOptions bounded;
    bounded.epsilon = 0.5F;
    bench.row("octree-k1", "single descent",
              [&](Row& row) { time_inexact(row, generated(CloudKind::Uniform), descent); });
    bench.row("octree-k1", "epsilon 0.5",
              [&](Row& row) { time_inexact(row, generated(CloudKind::Uniform), bounded); });
    constexpr float kThirtyNeighbors = 0.0194F; // among a million points in the unit cube
    bench.row("octree-radius", "",
              [](Row& row) { time_radius(row, generated(CloudKind::Uniform), kThirtyNeighbors); });
}

const Registration kRegistered(octree_workloads);

} // namespace
} // namespace ocellus::bench
