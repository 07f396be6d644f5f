#include "cloud/checks.hpp"
#include "scenes/cloud_oracles.hpp"
#include "scenes/random.hpp"

#include <ocellus/downsample.hpp>

namespace ocellus::test {
namespace {

using Indices = std::vector<std::int32_t>;

DownsampleOptions voxels_of(double side) {
    return {side};
}

DownsampleOptions farthest(int count, int clouds = 1) {
    return {0, count, clouds};
}

void check_voxels(const Downsampled& result, const Doubles& points, double voxel,
                  double tolerance) {
    const VoxelMeans expected = plain_voxel_means(points, voxel);
    REQUIRE((queue().download(result.voxels) == expected.voxels));
    const Doubles means = to_doubles(queue().download(result.points), result.origin);
    REQUIRE(means.size() == expected.means.size());
    double worst = 0;
    for (std::size_t i = 0; i < 3 * means.size(); ++i) {
        worst = std::max(worst, std::abs(means[i / 3][i % 3] - expected.means[i / 3][i % 3]));
    }
    CHECK(worst <= tolerance);
}

Points with_holes(Points points) {
    points.front().x = NAN;
    points[points.size() / 2].z = INFINITY;
    return points;
}

TEST_CASE("voxel means equal the plain ones, in short voxels and long", "[small]") {
    Points points = with_holes(make_cloud(CloudKind::Uniform, 100, 1));
    points.insert(points.end(), 600, {-0.3F, 0.1F, 0.2F});
    points.back().x = -0.4F;
    check_voxels(downsample(queue(), points, voxels_of(0.25)), to_doubles(points), 0.25, 2e-7);
}

TEST_CASE("voxel means of every kind of cloud") {
    const CloudKind kind = GENERATE(CloudKind::Clustered, CloudKind::Lattice, CloudKind::Duplicates,
                                    CloudKind::Planar);
    const double voxel = GENERATE(2e-6, 0.03, 0.125, 1000.0); // the first needs keys of 64 bits
    CAPTURE(name_of(kind), voxel);
    const Points points = with_holes(make_cloud(kind, 9000, 2));
    check_voxels(downsample(queue(), points, voxels_of(voxel)), to_doubles(points), voxel, 3e-7);
}

TEST_CASE("a float on a voxel's border falls where doubles put it") {
    const double voxel = GENERATE(0.1, 0.07, 0.3, 1.0 / 3, 0.05, 2.5);
    const float shift = GENERATE(0.0F, 4e6F);
    Points points{{shift - 0.0F, -1e-30F, 1e-42F}};
    for (int n = -2000; n <= 2000; ++n) {
        const auto border = static_cast<float>(n * voxel);
        points.push_back(
            {shift + 0.25F * static_cast<float>(n), border, std::nextafter(border, 0.0F)});
        points.push_back({shift, 0.5F * static_cast<float>(n), 0});
    }
    const Indices found = queue().download(downsample(queue(), points, voxels_of(voxel)).voxels);
    CHECK((found == plain_voxel_means(to_doubles(points), voxel).voxels));
}

TEST_CASE("survey coordinates in whole centimetres fall where doubles put them") {
    Random random(3);
    Doubles points(20000);
    for (auto& point : points) {
        point = {636000 + 0.01 * random.integer(0, 300), 5648349 + 0.01 * random.integer(0, 300),
                 -0.01 * random.integer(0, 50)};
    }
    const double voxel = GENERATE(0.1, 0.25, 0.01);
    check_voxels(downsample(queue(), points, voxels_of(voxel)), points, voxel, 1e-6);
}

TEST_CASE("farthest points equal the plain ones, in a batch too", "[small]") {
    const Points first = with_holes(make_cloud(CloudKind::Lattice, 64, 1));
    Points second = make_cloud(CloudKind::Uniform, 64, 2);
    std::fill(second.begin() + 5, second.end(), Float3{NAN, 0, 0});
    Points both = first;
    both.insert(both.end(), second.begin(), second.end());
    Indices expected = plain_farthest(first, 8);
    for (const std::int32_t index : plain_farthest(second, 8)) {
        expected.push_back(index);
    }
    expected.resize(16, -1);
    const Downsampled result = downsample(queue(), both, farthest(8, 2));
    CHECK(queue().download(result.indices) == expected);
    const Points picked = queue().download(result.points);
    CHECK(picked.at(9).y == second.at(static_cast<std::size_t>(expected[9])).y);
    CHECK(std::isnan(picked.at(15).x));
}

TEST_CASE("farthest points of every kind of cloud") {
    const CloudKind kind = GENERATE(from_range(kCloudKinds));
    const std::size_t size = GENERATE(1, 33, 5000);
    CAPTURE(name_of(kind), size);
    const Points points = make_cloud(kind, size, 3);
    CHECK((queue().download(downsample(queue(), points, farthest(200)).indices) ==
           plain_farthest(points, 200)));
}

TEST_CASE("farthest points go on over several launches, until every point is picked") {
    const Points points = with_holes(make_cloud(CloudKind::Uniform, 4500, 4));
    CHECK((queue().download(downsample(queue(), points, farthest(5000)).indices) ==
           plain_farthest(points, 5000)));
}

TEST_CASE("downsample takes empty clouds, and refuses what it cannot do by name") {
    const auto run = [](const Points& points, const DownsampleOptions& options) {
        return downsample(queue(), points, options);
    };
    CHECK(run({}, voxels_of(1)).points.empty());
    CHECK(run({}, farthest(3)).points.empty());
    CHECK(queue().download(run({{NAN, 0, 0}}, voxels_of(1)).voxels) == Indices{-1});
    const Points wide{{0, 0, 0}, {3e6F, 0, 0}, {1, 1, 1}};
    CHECK_THROWS_WITH(run(wide, voxels_of(1)), mentions("too small for a cloud"));
    CHECK_THROWS_WITH(downsample(queue(), to_doubles(wide), voxels_of(1e-7)),
                      mentions("too small"));
    CHECK_THROWS_WITH(run({{4e6F, 0, 0}}, voxels_of(0.001)), mentions("pass doubles"));
    CHECK_THROWS_WITH(run(wide, {}), mentions("either voxel or farthest"));
    CHECK_THROWS_WITH(run(wide, farthest(1, 2)), mentions("do not divide"));
}

} // namespace
} // namespace ocellus::test
