#include "cloud/checks.hpp"
#include "scenes/random.hpp"

#include <cmath>

namespace ocellus::test {
namespace {

// Of the cloud's own shape, anywhere near it, and a few far outside.
Points mixed_queries(CloudKind kind) {
    Points queries = make_cloud(kind, 3500, 2);
    Random random(3);
    for (const Float3 p : make_cloud(CloudKind::Uniform, 700, 4)) {
        const float scale = random.chance(0.2) ? 300 : 1.2F;
        queries.push_back({(p.x - 0.1F) * scale, (p.y - 0.5F) * scale, (p.z - 0.1F) * scale});
    }
    return queries;
}

TEST_CASE("every kernel of the octree runs on a tiny cloud", "[small]") {
    Points points = make_cloud(CloudKind::FarOutlier, 200, 1);
    points.insert(points.end(), 70, points[0]);
    points[5].y = NAN;
    const Searchable cloud(points);
    const Points queries(points.begin(), points.begin() + 6);
    for (const int k : {1, 8, 70}) {
        cloud.check_nearest(queries, nearest(k));
    }
    cloud.check_nearest({points[1]}, nearest(401));
    Points enough_to_sort(1024, {NAN, 0, 0});
    enough_to_sort[700] = points[9];
    cloud.check_nearest(enough_to_sort, nearest(1));
    cloud.check_radius(queries, within(0.3F));
    cloud.check_radius(queries, within(0.3F, 5));
    const auto normals =
        cloud.queue.download(cloud_normals(cloud.queue, cloud.tree, {5}).curvature);
    CHECK(std::isnan(normals[5]));
    CHECK(normals[6] >= 0);
}

TEST_CASE("k_nearest equals brute force on every kind of cloud") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Searchable cloud(make_cloud(kind, 20000, 1));
    const Points queries = mixed_queries(kind);
    for (const int k : {1, 5, 16}) {
        cloud.check_nearest(queries, nearest(k));
    }
    cloud.check_nearest({queries.begin() + 3400, queries.begin() + 3600}, nearest(100));
    cloud.check_nearest(queries, nearest(1, 0.01F));
    cloud.check_nearest(queries, nearest(16, 0.0625F));
    CHECK(cloud.tree.memory_bytes() <= 32 * cloud.points.size());
}

TEST_CASE("many queries are sorted, split among launches and written back in their own order") {
    const CloudKind kind = GENERATE(CloudKind::Uniform, CloudKind::FarOutlier);
    const Searchable cloud(make_cloud(kind, 3000, 1));
    const Points queries = make_cloud(kind, 150000, 2);
    cloud.check_nearest(queries, nearest(1));
    cloud.check_nearest(queries, nearest(3));
    cloud.check_radius(queries, within(0.05F));
}

TEST_CASE("queries are sorted by counting on a tiny cloud", "[small]") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 100, 1), queue(Tuning::Gpu));
    limits_of(cloud.tree).unsorted_queries = 0;
    Points queries = make_cloud(CloudKind::Uniform, 40, 2);
    queries[7].z = NAN;
    cloud.check_nearest(queries, nearest(1));
}

// A GPU with sub-groups searches sorted queries in teams.
TEST_CASE("sorted queries equal brute force on every kind and size of cloud") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    const std::size_t size = GENERATE(1, 30, 1500, 12001);
    CAPTURE(name_of(kind));
    Points points = make_cloud(kind, size, 1);
    points.push_back({INFINITY, 0, 0});
    const Searchable cloud(points);
    limits_of(cloud.tree).unsorted_queries = 0;
    Points queries = mixed_queries(kind);
    queries.insert(queries.begin(), {{0, NAN, 0}, {0, 0, 0}, {1e30F, 0, 0}});
    for (const int k : {1, 5, 16, 40}) {
        cloud.check_nearest(queries, nearest(k));
    }
    cloud.check_nearest(queries, nearest(1, 0.02F));
    cloud.check_nearest(queries, nearest(16, 0.0625F));
    cloud.check_radius(queries, within(0.0625F, 12));
}

TEST_CASE("k_nearest equals brute force for random sizes and k") {
    Random random(5);
    for (int round = 0; round < 40; ++round) {
        const CloudKind kind = kCloudKinds.at(random.bits() % kCloudKinds.size());
        const auto size = static_cast<std::size_t>(random.integer(1, round % 2 == 0 ? 80 : 3000));
        CAPTURE(round, name_of(kind));
        const Searchable cloud(make_cloud(kind, size, random.bits()));
        limits_of(cloud.tree).unsorted_queries = random.chance(0.5) ? 0 : 1000;
        const auto count = static_cast<std::size_t>(random.integer(1, 1000));
        cloud.check_nearest(make_cloud(kind, count, random.bits()), nearest(random.integer(1, 90)));
    }
}

TEST_CASE("100,000 copies of a point and one other give ties by index") {
    const Searchable cloud(make_cloud(CloudKind::Duplicates, 100001, 1));
    for (const int k : {1, 16}) {
        cloud.check_nearest(cloud.points, nearest(k));
    }
    cloud.check_nearest({cloud.points[0], cloud.points[50000], {9, 9, 9}}, nearest(3000));
    CHECK(cloud.search({cloud.points[99999]}, nearest(3)).indices == std::vector{0, 1, 2});
    CHECK(cloud.tree.memory_bytes() <= 17 * cloud.points.size());
}

TEST_CASE("from so far away that distances tie, the lowest indices win") {
    const Searchable cloud(make_cloud(CloudKind::FarOutlier, 20000, 1));
    const Points queries{cloud.points[10000], {1e9F, 0, 0}, {1e6F, 1e6F, 0}, {0, 0, -3e7F}};
    for (const int k : {1, 16, 100, 500}) {
        cloud.check_nearest(queries, nearest(k));
    }
    CHECK(cloud.search({queries[0]}, nearest(3)).indices == std::vector{10000, 0, 1});
}

TEST_CASE("a cloud that spans the whole range of floats is searched exactly") {
    Random random(6);
    Points points = make_cloud(CloudKind::Uniform, 6000, 1);
    for (Float3& p : points) {
        const auto scale = static_cast<float>(std::pow(10.0, random.uniform(-12, 38)));
        p = {(p.x - 0.5F) * scale, (p.y - 0.5F) * scale, (p.z - 0.5F) * scale};
    }
    points[0] = {3e38F, -3e38F, 0};
    points[1] = {-3e38F, 3e38F, 0};
    const Searchable cloud(points);
    limits_of(cloud.tree).unsorted_queries = 0;
    cloud.check_nearest({points.begin(), points.begin() + 1500}, nearest(1));
    cloud.check_nearest({points.begin(), points.begin() + 1500}, nearest(7));
}

TEST_CASE("any k works: past 2048, and past the size of the cloud") {
    const Searchable cloud(make_cloud(CloudKind::Lattice, 2500, 1));
    const Points queries = make_cloud(CloudKind::Uniform, 9, 2);
    for (const int k : {32, 33, 64, 65, 256, 257, 400, 401, 2049, 2500, 2600}) {
        cloud.check_nearest(queries, nearest(k));
        cloud.check_nearest(queries, nearest(k, 0.2F));
    }
}

TEST_CASE("non-finite points are skipped and keep the others' indices") {
    Points points = make_cloud(CloudKind::Uniform, 5000, 1);
    for (std::size_t i = 0; i + 2 < points.size(); i += 10) {
        points[i].x = NAN;
        points[i + 1].y = INFINITY;
        points[i + 2].z = -INFINITY;
    }
    const Searchable cloud(points);
    CHECK(cloud.tree.size() == 5000);
    CHECK(cloud.tree.finite_size() == 3500);
    for (const int k : {1, 6}) {
        cloud.check_nearest(points, nearest(k));
    }
    cloud.check_radius(points, within(0.1F));
    CHECK(cloud.search({points[0], points[3]}, nearest(1)).indices == std::vector{-1, 3});
}

TEST_CASE("empty clouds and empty lists of queries give empty rows") {
    const Points queries = make_cloud(CloudKind::Uniform, 5, 1);
    for (const Points& points : {Points{}, Points(100, {NAN, 0, 0}), queries}) {
        const Searchable cloud(points);
        for (const Points& asked : {queries, Points{}}) {
            cloud.check_nearest(asked, nearest(3));
            cloud.check_radius(asked, within(1));
            cloud.check_radius(asked, within(1, 2));
        }
    }
}

TEST_CASE("squared distances are the formula's own") {
    const Searchable cloud({{0, 0, 0}, {1, 2, 3}});
    NearestOptions options = nearest(3);
    options.squared = true;
    CHECK(cloud.search({{0, 0, 1}}, options).distances == std::vector{1.0F, 9.0F, INFINITY});
}

TEST_CASE("the (1 + epsilon) search keeps its bound, and does cut corners") {
    const CloudKind kind = GENERATE(CloudKind::Uniform, CloudKind::Clustered, CloudKind::Planar);
    const Searchable cloud(make_cloud(kind, 20000, 1));
    const Points queries = mixed_queries(kind);
    for (const int k : {1, 8}) {
        const NeighborTable exact = cloud.search(queries, nearest(k));
        for (const float epsilon : {0.2F, 2.0F}) {
            NearestOptions options = nearest(k);
            options.epsilon = epsilon;
            const NeighborTable found = cloud.search(queries, options);
            std::size_t violations = 0;
            for (std::size_t i = 0; i < found.distances.size(); ++i) {
                const double truth = exact.distances[i];
                violations +=
                    found.distances[i] < truth || found.distances[i] > (1.0 + epsilon) * truth;
            }
            CHECK(violations == 0);
            CHECK((found.indices != exact.indices));
        }
    }
}

TEST_CASE("a query across a cell boundary from its neighbour stays within the bound") {
    // Two blocks whose faces are 0.1 apart, but for one point of the right block that leans over.
    Points points;
    for (const Float3 p : make_cloud(CloudKind::Lattice, 512, 1)) {
        points.push_back({-0.05F - p.x, p.y, p.z});
        points.push_back({0.05F + p.x, p.y, p.z});
    }
    points.push_back({1e-4F, 0.44F, 0.44F});
    const Searchable cloud(points);
    NearestOptions options;
    options.epsilon = 10;
    CHECK(cloud.search({{-1e-4F, 0.44F, 0.44F}}, options).indices == std::vector{1024});
}

TEST_CASE("the single descent returns a real point, and mostly the nearest") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 50000, 1));
    const Points queries = make_cloud(CloudKind::Uniform, 5000, 2);
    NearestOptions options;
    options.approximate = true;
    const NeighborTable exact = cloud.search(queries, {});
    const NeighborTable found = cloud.search(queries, options);
    double hits = 0;
    for (std::size_t q = 0; q < queries.size(); ++q) {
        const Float3 point = cloud.points.at(static_cast<std::size_t>(found.indices[q]));
        REQUIRE(brute_force({point}, queries[q], 1).distances[0] == found.distances[q]);
        hits += found.indices[q] == exact.indices[q] ? 1 : 0;
    }
    CHECK(hits / 5000 > 0.65);
    CHECK(hits / 5000 < 1);
    CHECK((cloud.search(cloud.points, options).distances == std::vector<float>(50000, 0)));
    options.k = 50;
    const auto indices = cloud.search(queries, options).indices;
    CHECK(std::count(indices.begin(), indices.end(), -1) == 0);
}

TEST_CASE("both shapes build the same tree and find the same neighbours, inexact ones too") {
    const CloudKind kind = GENERATE(CloudKind::Uniform, CloudKind::Clustered, CloudKind::Lattice);
    const Searchable gpu(make_cloud(kind, 20000, 1), queue(Tuning::Gpu));
    const Searchable cpu(gpu.points, queue(Tuning::Cpu));
    CHECK(gpu.tree.memory_bytes() == cpu.tree.memory_bytes());
    const Points queries = mixed_queries(kind);
    for (const int k : {1, 16, 70}) {
        for (const int mode : {0, 1, 2}) {
            CAPTURE(name_of(kind), k, mode);
            NearestOptions options = nearest(k, 100);
            options.epsilon = mode == 1 ? 0.5F : 0;
            options.approximate = mode == 2;
            const NeighborTable a = gpu.search(queries, options);
            const NeighborTable b = cpu.search(queries, options);
            CHECK((a.indices == b.indices));
            CHECK((a.distances == b.distances));
        }
    }
}

TEST_CASE("k_nearest refuses bad options by name") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 10, 1));
    CHECK_THROWS_WITH(cloud.search({}, nearest(0)), mentions("k_nearest: k"));
    CHECK_THROWS_WITH(cloud.search({}, nearest(1, -1)), mentions("max_distance"));
    CHECK_THROWS_WITH(cloud.search({}, nearest(1, NAN)), mentions("max_distance"));
    CHECK_THROWS_WITH(cloud.search({}, {1, 1, -0.1F}), mentions("epsilon"));
    const Points many(1 << 14, {0, 0, 0});
    CHECK_THROWS_AS(cloud.search(many, nearest(1 << 30)), OutOfMemory);
    cloud.check_nearest(cloud.points, nearest(2));
}

TEST_CASE("long rows of many queries equal brute force, with ties and a limit too") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Searchable cloud(make_cloud(kind, 3000, 1));
    const Points queries(cloud.points.begin(), cloud.points.begin() + 24);
    cloud.check_nearest(queries, nearest(130));
    cloud.check_nearest(queries, nearest(1500, 0.55F));
}

} // namespace
} // namespace ocellus::test
