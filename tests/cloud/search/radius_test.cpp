#include "cloud/checks.hpp"
#include "scenes/random.hpp"

namespace ocellus::test {
namespace {

TEST_CASE("radius_search equals brute force on every kind of cloud") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Searchable cloud(make_cloud(kind, 5000, 1));
    Points queries = make_cloud(kind, 60, 2);
    queries.push_back({50, -50, 50});
    for (const float radius : {0.0F, 0.0625F, 0.3F}) { // the second is two steps of the lattice
        for (const int cap : {0, 1, 12, 500}) {
            cloud.check_radius(queries, within(radius, cap));
        }
    }
    cloud.check_radius({queries.back()}, within(INFINITY));
}

TEST_CASE("each query can have its own radius, and an index list chooses queries") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 8000, 1));
    Queue& queue = cloud.queue;
    Random random(2);
    std::vector<std::int32_t> chosen{0, -1, 8000};
    std::vector<float> radii{0, 1, 1};
    Points queries(2, {NAN, NAN, NAN});
    for (int i = 0; i < 4500; ++i) {
        chosen.push_back(random.integer(0, 7999));
        radii.push_back(i % 7 == 0 ? NAN : static_cast<float>(random.uniform(-0.01, 0.1)));
        queries.push_back(cloud.points[static_cast<std::size_t>(chosen.back())]);
    }
    const auto all = queue.upload(cloud.points);
    const auto device_chosen = queue.upload(chosen);
    const auto device_radii = queue.upload(radii);
    const PointsView selected = PointsView(all).select(device_chosen.slice(1, queries.size()));
    RadiusOptions options = within(0, GENERATE(0, 9));
    options.radii = device_radii.slice(1, queries.size());
    cloud.check_result(queries, options, radius_search(queue, cloud.tree, selected, options));
    CHECK((table_of(queue, k_nearest(queue, cloud.tree, selected)).indices ==
           cloud.search(queries, {}).indices));
}

TEST_CASE("a point at exactly the returned distance is in range") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 2000, 1));
    const Points queries = make_cloud(CloudKind::Uniform, 1000, 2);
    const auto radii = cloud.queue.upload(cloud.search(queries, {}).distances);
    RadiusOptions options;
    options.radii = radii;
    const auto counts = radius_count(cloud.queue, cloud.tree, cloud.queue.upload(queries), options);
    CHECK((cloud.queue.download(counts) == std::vector(1000, 1)));
}

TEST_CASE("a cap of 32 on 1,000 points in range keeps the nearest and reports all") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 1000, 1));
    const Points queries = make_cloud(CloudKind::Uniform, 3, 2);
    const RadiusNeighbors result =
        radius_search(cloud.queue, cloud.tree, cloud.queue.upload(queries), within(2, 32));
    CHECK(cloud.queue.download(result.counts) == std::vector(3, 1000));
    CHECK(cloud.queue.download(result.indices) == cloud.search(queries, nearest(32)).indices);
}

TEST_CASE("results larger than the device's memory come in batches") {
    QueueOptions small_device;
    small_device.memory_limit = std::size_t{2} << 20;
    Queue queue(test::queue().context(), small_device);
    const Searchable cloud(make_cloud(CloudKind::Uniform, 4000, 1), queue);
    const auto queries = queue.upload(cloud.points);
    const RadiusOptions options = within(0.21F);
    REQUIRE_THROWS_AS(radius_search(queue, cloud.tree, queries, options), OutOfMemory);

    constexpr std::size_t kBatch = 40000;
    std::size_t next = 0;
    const auto check_batch = [&](std::size_t first, const RadiusNeighbors& batch) {
        REQUIRE(first == next);
        CHECK(batch.indices.size() <= kBatch);
        next += batch.counts.size();
        cloud.check_result({cloud.points.data() + first, cloud.points.data() + next}, options,
                           batch);
    };
    radius_search_in_batches(queue, cloud.tree, queries, options, check_batch, kBatch);
    CHECK(next == cloud.points.size());
}

TEST_CASE("a query with more neighbours than a batch holds is a batch by itself") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 50, 1));
    const auto radii = cloud.queue.upload(std::vector<float>{0, 0, 9, 0});
    RadiusOptions options;
    options.radii = radii;
    std::vector<std::size_t> sizes;
    radius_search_in_batches(
        cloud.queue, cloud.tree, cloud.queue.upload(cloud.points.data(), 4), options,
        [&](std::size_t, const RadiusNeighbors& batch) { sizes.push_back(batch.indices.size()); },
        10);
    CHECK(sizes == std::vector<std::size_t>{2, 50, 1});
}

TEST_CASE("radius_search refuses bad options by name") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 10, 1));
    const auto queries = cloud.queue.upload(cloud.points);
    const auto search = [&](const RadiusOptions& options) {
        return radius_search(cloud.queue, cloud.tree, queries, options);
    };
    CHECK_THROWS_WITH(search(within(-1)), mentions("radius"));
    CHECK_THROWS_WITH(search(within(NAN)), mentions("radius"));
    CHECK_THROWS_WITH(search(within(1, -1)), mentions("max_neighbors"));
    const auto radii = cloud.queue.buffer<float>(9);
    CHECK_THROWS_WITH(search({0, radii}), mentions("radii"));
}

} // namespace
} // namespace ocellus::test
