// The forms in which points reach the tree.
#include "cloud/checks.hpp"
#include "scenes/random.hpp"

#include <cstring>
#include <thread>

namespace ocellus::test {
namespace {

std::vector<std::int32_t> own_neighbors(Queue& queue, const Octree& tree,
                                        const PointsView& points) {
    return queue.download(k_nearest(queue, tree, points, nearest(4)).indices);
}

template <class Real> std::vector<Real> spread(const Points& points, std::size_t stride) {
    std::vector<Real> records(points.size() * stride + 1, NAN);
    for (std::size_t i = 0; i < points.size(); ++i) {
        records[1 + i * stride] = points[i].x;
        records[2 + i * stride] = points[i].y;
        records[3 + i * stride] = points[i].z;
    }
    return records;
}

TEST_CASE("points of any stride, on the host or the device, give the same neighbours") {
    const Searchable packed(make_cloud(CloudKind::Lattice, 700, 1));
    Queue& queue = packed.queue;
    const auto expected = packed.search(packed.points, nearest(4)).indices;
    const std::size_t stride = GENERATE(3U, 4U, 8U, 13U);

    const auto floats = spread<float>(packed.points, stride);
    const auto doubles = spread<double>(packed.points, stride);
    for (const HostPoints& host : {HostPoints(&floats[1], 700, stride * sizeof(float)),
                                   HostPoints(&doubles[1], 700, stride * sizeof(double))}) {
        const Octree tree(queue, host);
        CHECK(own_neighbors(queue, tree, tree.upload(queue, host)) == expected);
        CHECK(own_neighbors(queue, tree, tree.upload(queue, packed.points)) == expected);
        CHECK(own_neighbors(queue, tree, tree.points(queue)) == expected);
    }
    const auto records = queue.upload(floats);
    const PointsView device(records.slice(1, floats.size() - 1), stride * sizeof(float));
    CHECK(own_neighbors(queue, Octree(queue, device), device) == expected);
}

TEST_CASE("a region of an image of points is numbered row by row") {
    Points points = make_cloud(CloudKind::FarOutlier, std::size_t{37} * 21, 1);
    points[40].z = NAN;
    const Searchable packed(points);
    Queue& queue = packed.queue;
    const auto image = upload_padded(queue, HostView<Float3>(points.data(), {37, 21}));
    CHECK(own_neighbors(queue, Octree(queue, image), image) ==
          packed.search(points, nearest(4)).indices);
    CHECK(own_neighbors(queue, packed.tree, PointsView(image).slice(30, 50)) ==
          packed.search({points.begin() + 30, points.begin() + 80}, nearest(4)).indices);
}

TEST_CASE("a centimetre grid at UTM coordinates has the neighbours that it has at the origin") {
    Queue& queue = test::queue();
    Random random(1);
    std::vector<std::array<double, 3>> local;
    for (int i = 0; i < 60 * 60; ++i) {
        const std::div_t cell = std::div(i, 60); // the jitter breaks ties that rounding would break
        local.push_back({cell.quot * 0.01 + random.uniform(0, 1e-3),
                         cell.rem * 0.01 + random.uniform(0, 1e-3), 0});
    }
    auto survey = local;
    for (auto& p : survey) {
        p = {p[0] + 388096, p[1] + 3948996, 120};
    }
    survey.push_back({0, 0, 0}); // a lost fix must not move the origin
    const Octree near_tree(queue, local);
    const Octree far_tree(queue, survey);
    CHECK(std::abs(far_tree.origin()[1] - 3948996) < 1);
    survey.pop_back();
    const auto a =
        table_of(queue, k_nearest(queue, near_tree, near_tree.points(queue), nearest(5)));
    const auto b =
        table_of(queue, k_nearest(queue, far_tree, far_tree.upload(queue, survey), nearest(5)));
    CHECK((a.indices == b.indices));
    for (std::size_t i = 0; i < a.distances.size(); ++i) {
        REQUIRE(std::abs(a.distances[i] - b.distances[i]) < 1e-6F);
    }
}

TEST_CASE("a tree outlives its points, and threads with their own queues share it") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 5000, 1));
    const auto expected = cloud.search(cloud.points, nearest(4)).indices;
    std::array<std::vector<std::int32_t>, 3> found;
    std::vector<std::thread> threads;
    threads.reserve(found.size());
    for (auto& result : found) {
        threads.emplace_back([&] {
            Queue own(cloud.queue.context());
            result = own_neighbors(own, cloud.tree, cloud.tree.points(own));
        });
    }
    for (std::size_t i = 0; i < threads.size(); ++i) {
        threads[i].join();
        CHECK((found.at(i) == expected));
    }
}

TEST_CASE("a result that is passed back in is reused, and the tree's size is what it keeps") {
    Queue queue(test::queue().context());
    const auto points = queue.upload(make_cloud(CloudKind::Uniform, 30000, 1));
    const std::size_t before = queue.memory_use().in_use;
    const Octree tree(queue, points);
    CHECK(queue.memory_use().in_use - before == tree.memory_bytes());
    const Neighbors first = k_nearest(queue, tree, points);
    CHECK(k_nearest(queue, tree, points, {}, first).indices.memory() == first.indices.memory());
}

TEST_CASE("bad points are refused by name") {
    Queue& queue = test::queue();
    const std::array<float, 6> xyz{};
    CHECK_THROWS_WITH(Octree(queue, HostPoints(xyz.data(), 2, 8)), mentions("stride"));
    CHECK_THROWS_WITH(Octree(queue, HostPoints(static_cast<const float*>(nullptr), 2)),
                      mentions("null"));
    CHECK_THROWS_WITH(Octree(queue, HostPoints(xyz.data(), kMaxPoints + 1)),
                      mentions("number of points"));
    const auto records = queue.upload(xyz.data(), xyz.size());
    CHECK_THROWS_WITH(PointsView(records, 14), mentions("stride"));
    CHECK_THROWS_AS(PointsView(records, 12).slice(1, 2), InvalidArgument);
    CHECK_THROWS_WITH(PointsView(records, 12).slice(1, 1).select({}), mentions("slice"));

    const Octree tree(queue, PointsView(records, 12));
    Queue other{Context()};
    CHECK_THROWS_WITH(k_nearest(other, tree, {}), mentions("another context"));
}

} // namespace
} // namespace ocellus::test
