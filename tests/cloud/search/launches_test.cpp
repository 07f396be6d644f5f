// No launch on a GPU may run so long that a display watchdog ends it.
#include "cloud/checks.hpp"
#include "scenes/random.hpp"
#include "support/launches.hpp"

#include <cmath>

namespace ocellus::test {
namespace {

void shrink_limits(const Octree& tree, int steps) {
    detail::SearchLimits& limits = limits_of(tree);
    limits.first_queries = 20;
    limits.first_steps = steps;
    limits.later_queries = 7;
    limits.later_steps = 2 * steps;
    limits.extended_queries = 1;
    limits.sorted_entries = 1;
    limits.group_row = 290;
}

// No box is farther from the origin than the nearest point, so a walk from there reads them all.
Points sphere(std::size_t count) {
    Random random(1);
    Points points(count);
    for (Float3& point : points) {
        const std::array xyz{random.normal(1), random.normal(1), random.normal(1)};
        const auto unit = [&](std::size_t axis) {
            return static_cast<float>(xyz.at(axis) / std::hypot(xyz[0], xyz[1], xyz[2]));
        };
        point = {unit(0), unit(1), unit(2)};
    }
    return points;
}

TEST_CASE("searches go on from launch to launch on a tiny cloud", "[small]") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 300, 1), queue(Tuning::Gpu));
    shrink_limits(cloud.tree, 25);
    cloud.check_nearest({cloud.points[0]}, nearest(70));
    cloud.check_radius({cloud.points[0]}, within(2));
}

TEST_CASE("searches that are cut into many launches equal brute force") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Searchable cloud(make_cloud(kind, 1000, 1), queue(Tuning::Gpu));
    shrink_limits(cloud.tree, GENERATE(3, 17));
    const Points queries = make_cloud(kind, 45, 2);
    for (const int k : {1, 16, 70}) {
        cloud.check_nearest(queries, nearest(k));
    }
    cloud.check_nearest({queries[0], {NAN, 0, 0}}, nearest(280, 0.3F));
    cloud.check_nearest({queries[0], {NAN, 0, 0}}, nearest(1100));
    const Points few(queries.begin(), queries.begin() + 9);
    for (const int cap : {0, 12, 280}) {
        cloud.check_radius(few, within(0.5F, cap));
    }
}

TEST_CASE("inexact searches find the same neighbours however they are cut") {
    const Searchable whole(make_cloud(CloudKind::Uniform, 3000, 1), queue(Tuning::Cpu));
    const Searchable cut(whole.points, queue(Tuning::Gpu));
    shrink_limits(cut.tree, 3);
    const Points queries = make_cloud(CloudKind::Uniform, 100, 2);
    NearestOptions options = nearest(GENERATE(1, 16, 70));
    options.approximate = GENERATE(false, true);
    options.epsilon = options.approximate ? 0 : 1;
    CHECK(cut.search(queries, options).indices == whole.search(queries, options).indices);
}

TEST_CASE("a walk through a whole cloud takes several launches") {
    Queue queue = counting_queue(Tuning::Gpu);
    const Searchable cloud(sphere(300000), queue);
    cloud.check_nearest({cloud.points[0]}, nearest(1));
    CHECK(launches(queue, "octree/collect_nearest") == 0);
    cloud.check_nearest({{0, 0, 0}, cloud.points[0]}, nearest(1));
    CHECK(launches(queue, "octree/collect_nearest") >= 2);
    const auto counts = radius_count(queue, cloud.tree, queue.upload(Points(1)), within(1));
    CHECK(launches(queue, "octree/count_neighbors") >= 3);
    CHECK(queue.download(counts).at(0) ==
          static_cast<int>(brute_force(cloud.points, {}, SIZE_MAX, 1).indices.size()));
}

TEST_CASE("a huge row is collected in several launches, and no single group sorts it") {
    Queue queue = counting_queue(Tuning::Gpu);
    const Searchable cloud(make_cloud(CloudKind::Uniform, 300000, 1), queue);
    const bool by_radius = GENERATE(false, true);
    if (by_radius) {
        cloud.check_radius({cloud.points[0]}, within(2));
    } else {
        cloud.check_nearest({cloud.points[0]}, nearest(70000));
    }
    const auto profile = queue.take_profile();
    CHECK(launches(profile, by_radius ? "octree/collect_all" : "octree/collect_nearest") >= 3);
    CHECK(launches(profile, "octree/sort_long_rows") == 0);
    CHECK(launches(profile, "octree/report_keys") == 1);
}

TEST_CASE("a normal is fitted to a limited number of neighbours, the nearest") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 200, 1));
    const auto curvature = [&](const CloudNormalOptions& options) {
        return cloud.queue.download(cloud_normals(cloud.queue, cloud.tree, options).curvature);
    };
    const std::vector<float> expected = curvature({12});
    limits_of(cloud.tree).plane_points = 12;
    CHECK(curvature({100}) == expected);
    CHECK(curvature({0, 2}) == expected);
}

TEST_CASE("many queries take several launches") {
    Queue queue = counting_queue(Tuning::Gpu);
    const Searchable cloud(make_cloud(CloudKind::Uniform, 30, 1), queue);
    const auto units = static_cast<std::size_t>(detail::tuning(queue).compute_units);
    cloud.check_nearest(make_cloud(CloudKind::Uniform, 10000 * units, 2), nearest(1));
    CHECK(launches(queue, "octree/find_nearest") == 2);
}

} // namespace
} // namespace ocellus::test
