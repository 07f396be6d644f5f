#include "cloud/checks.hpp"

#include <ocellus/binding.hpp>

namespace ocellus::test {
namespace {

using detail::BatchOptions;
using detail::HostNeighbors;

TEST_CASE("searches that are gathered on the host equal brute force, whatever the batches") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 2000, 1));
    const Points queries = make_cloud(CloudKind::Uniform, 23, 2);
    const auto uploaded = cloud.queue.upload(queries);
    BatchOptions batches;
    batches.batch_size = GENERATE(1, 37, 1 << 24);
    const int cap = GENERATE(0, 6);
    CAPTURE(batches.batch_size, cap);

    const HostNeighbors closest =
        k_nearest_to_host(cloud.queue, cloud.tree, uploaded, nearest(5), batches);
    const HostNeighbors in_range =
        radius_search_to_host(cloud.queue, cloud.tree, uploaded, within(0.1F, cap), batches);
    REQUIRE(closest.indices.size() == 5 * queries.size());
    REQUIRE(in_range.offsets.size() == queries.size() + 1);
    REQUIRE(in_range.indices.size() == static_cast<std::size_t>(in_range.offsets.back()));
    for (std::size_t q = 0; q < queries.size(); ++q) {
        require_same_row(
            NeighborTable{closest.indices, closest.distances}.between(5 * q, 5 * q + 5),
            brute_force(cloud.points, queries[q], 5), q);
        require_same_row(NeighborTable{in_range.indices, in_range.distances}.between(
                             in_range.offsets[q], in_range.offsets[q + 1]),
                         brute_force(cloud.points, queries[q], cap > 0 ? cap : SIZE_MAX, 0.1F), q);
        CHECK(static_cast<std::size_t>(in_range.counts[q]) ==
              brute_force(cloud.points, queries[q], SIZE_MAX, 0.1F).indices.size());
    }
}

TEST_CASE("a result on the host may be as large as its limit, and no larger") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 10, 1));
    const auto queries = cloud.queue.upload(cloud.points);
    BatchOptions batches;
    batches.max_total = 30;
    const auto by_count = [&](int k) {
        return k_nearest_to_host(cloud.queue, cloud.tree, queries, nearest(k), batches);
    };
    const auto by_radius = [&](int cap) {
        return radius_search_to_host(cloud.queue, cloud.tree, queries, within(9, cap), batches);
    };
    CHECK(by_count(3).indices.size() == 30);
    CHECK(by_radius(3).indices.size() == 30);
    CHECK_THROWS_WITH(by_count(4), mentions("40 neighbours, past the limit of 30"));
    CHECK_THROWS_WITH(by_radius(0), mentions("100 neighbours, past the limit of 30"));
    batches.batch_size = 0;
    CHECK_THROWS_WITH(by_count(1), mentions("batch_size"));
}

} // namespace
} // namespace ocellus::test
