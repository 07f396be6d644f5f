#include "cloud/checks.hpp"
#include "scenes/cloud_oracles.hpp"
#include "scenes/street.hpp"

#include <ocellus/clusters.hpp>

namespace ocellus::test {
namespace {

using Labels = std::vector<std::int32_t>;

void check_clusters(const Points& points, const ClusterOptions& options) {
    CAPTURE(points.size(), options.radius, options.min_points, options.min_size);
    const Labels expected =
        plain_dbscan(points, options.radius, options.min_points, options.min_size);
    const Clusters result = clusters(queue(), Octree(queue(), points), options);
    CHECK((queue().download(result.labels) == expected));
    CHECK(result.count == *std::max_element(expected.begin(), expected.end()) + 1);
}

TEST_CASE("clusters equal plain DBSCAN", "[small]") {
    Points points = make_cloud(CloudKind::Uniform, 230, 1);
    points[0].x = NAN;
    check_clusters(points, {0.13F, 4, 5});
}

TEST_CASE("clusters of every kind of cloud, from single points to one lump") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Points points = make_cloud(kind, 2000, 2);
    for (const float radius : {0.001F, 0.02F, 0.0625F, 0.08F, 3.0F}) {
        check_clusters(points, {radius, 1, 2});
        check_clusters(points, {radius, 5});
    }
}

TEST_CASE("clusters of a lidar sweep, whose density varies a hundredfold") {
    const Points points = sweep_street(1, {}, 250);
    check_clusters(points, {0.5F, 10});
    check_clusters(points, {0.25F, 1, 20});
}

TEST_CASE("a point between two clusters joins the one that starts first") {
    const Points points{{1, 0, 0},    {0, 0, 0},  {-1, 0, 0},    {2, 0, 0},
                        {1, 0.9F, 0}, {-2, 0, 0}, {-1, 0.9F, 0}, {9, 9, 9}};
    CHECK(queue().download(clusters(queue(), Octree(queue(), points), {1, 4}).labels) ==
          Labels{0, 0, 1, 0, 0, 1, 1, -1});
}

TEST_CASE("clusters take at most 100 bytes a point, with thousands of neighbours") {
    constexpr std::size_t kCount = 100'000;
    Queue own(queue().context());
    const auto points = own.upload(make_cloud(CloudKind::Uniform, kCount, 4));
    const std::size_t before = own.memory_use().in_use;
    CHECK(clusters(own, Octree(own, points), {0.2F, 50}).count == 1);
    CHECK(own.memory_use().peak - before <= 100 * kCount);
}

TEST_CASE("summaries keep survey coordinates, and bad input is refused by name") {
    const Doubles points{{5e6, 1, 2}, {0, 0, 0}, {5e6 + 0.002, 3, 2}, {7, 7, 7}};
    const auto summaries = summarize_clusters(points, {0, -1, 0, 1});
    REQUIRE(summaries.size() == 2);
    CHECK(summaries[0].size == 2);
    CHECK(summaries[0].center[0] - 5e6 == Approx(0.001).margin(1e-8));
    CHECK(summaries[0].low == points[0]);
    CHECK(summaries[0].high == points[2]);
    CHECK_THROWS_WITH(summarize_clusters(points, {0}), mentions("one label for each"));
    CHECK_THROWS_WITH(clusters(queue(), Octree(queue(), points), {}), mentions("radius"));
    CHECK(clusters(queue(), Octree(queue(), Points{}), {1}).count == 0);
}

} // namespace
} // namespace ocellus::test
