#include "cloud/checks.hpp"

#include <ocellus/outliers.hpp>

#include <numeric>

namespace ocellus::test {
namespace {

using Mask = std::vector<std::uint8_t>;

Mask plain_statistical(const Points& points, int k, double sigma) {
    std::vector<double> spacings;
    double sum = 0;
    double count = 0;
    for (const Float3 point : points) {
        const std::vector<float> row =
            brute_force(points, point, static_cast<std::size_t>(k) + 1).distances;
        spacings.push_back(row.empty() ? NAN
                                       : std::accumulate(row.begin(), row.end(), 0.0) /
                                             static_cast<double>(row.size() - 1));
        sum += row.empty() ? 0 : spacings.back();
        count += row.empty() ? 0 : 1;
    }
    double squares = 0;
    for (const double spacing : spacings) {
        squares += std::isnan(spacing) ? 0 : std::pow(spacing - sum / count, 2);
    }
    Mask mask;
    for (const double spacing : spacings) {
        mask.push_back(spacing <= sum / count + sigma * std::sqrt(squares / (count - 1)) ? 0 : 1);
    }
    return mask;
}

Mask plain_by_radius(const Points& points, float radius, int min_neighbors) {
    Mask mask;
    for (const Float3 point : points) {
        const std::size_t found = brute_force(points, point, SIZE_MAX, radius).indices.size();
        mask.push_back(found > static_cast<std::size_t>(min_neighbors) ? 0 : 1);
    }
    return mask;
}

void check_outliers(const Points& points, const OutlierOptions& options) {
    const Mask expected = options.radius > 0
                              ? plain_by_radius(points, options.radius, options.min_neighbors)
                              : plain_statistical(points, options.k, options.sigma);
    std::vector<std::int32_t> inliers;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (expected[i] == 0) {
            inliers.push_back(static_cast<std::int32_t>(i));
        }
    }
    const Outliers result = outliers(queue(), Octree(queue(), points), options);
    CHECK((queue().download(result.mask) == expected));
    CHECK((queue().download(result.inliers) == inliers));
    const auto is_point = [&](std::int32_t i, Float3 p) { return points[std::size_t(i)].z == p.z; };
    const Points kept = queue().download(result.points);
    CHECK(std::equal(inliers.begin(), inliers.end(), kept.begin(), kept.end(), is_point));
}

TEST_CASE("outliers of both kinds equal brute force", "[small]") {
    Points points = make_cloud(CloudKind::Uniform, 70, 1);
    points[3].y = NAN;
    check_outliers(points, {4, 1});
    check_outliers(points, {4, 1, 0.25F, 3});
}

TEST_CASE("outliers of every kind of cloud") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    CAPTURE(name_of(kind));
    const Points points = make_cloud(kind, 1500, 2);
    check_outliers(points, {7, 1.5F});
    check_outliers(points, {7, 1.5F, 0.0625F, 4});
    check_outliers(points, {7, 1.5F, 0.3F, 120});
}

TEST_CASE("long rows go in batches, and k may exceed the cloud") {
    check_outliers(make_cloud(CloudKind::Uniform, 1500, 3), {200, 1});
    check_outliers(make_cloud(CloudKind::Uniform, 6, 3), {20, 0.5F});
}

TEST_CASE("searches that are too long for one launch give the same outliers") {
    const Searchable cloud(make_cloud(CloudKind::Uniform, 800, 5), queue(Tuning::Gpu));
    limits_of(cloud.tree).later_steps = 4;
    const Outliers result = outliers(cloud.queue, cloud.tree, {7, 1});
    CHECK((cloud.queue.download(result.mask) == plain_statistical(cloud.points, 7, 1)));
}

TEST_CASE("equal spacings make no outlier, and nor does a lone point") {
    const auto mask_of = [](const Points& points) {
        return queue().download(outliers(queue(), Octree(queue(), points), {1, 0}).mask);
    };
    CHECK(mask_of({{0, 0, 0}, {0.3F, 0, 0}, {0, 5, 0}, {0.3F, 5, 0}}) == Mask(4, 0));
    CHECK(mask_of({{1, 2, 3}, {NAN, 0, 0}}) == Mask{0, 1});
    CHECK(mask_of({{NAN, 0, 0}}) == Mask{1});
    CHECK(mask_of({}).empty());
    CHECK_THROWS_WITH(outliers(queue(), Octree(queue(), Points{}), {0}), mentions("outliers: k"));
}

TEST_CASE("outliers take at most 100 bytes a point") {
    constexpr std::size_t kCount = 60'000;
    Queue own(queue().context());
    const auto points = own.upload(make_cloud(CloudKind::Uniform, kCount, 4));
    const std::size_t before = own.memory_use().in_use;
    CHECK(outliers(own, Octree(own, points), {7}).inliers.size() > kCount / 2);
    CHECK(own.memory_use().peak - before <= 100 * kCount);
}

} // namespace
} // namespace ocellus::test
