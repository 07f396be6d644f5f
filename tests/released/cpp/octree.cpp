// Neighbour search and the normals of clouds.

#include <ocellus/octree.hpp>

#include "check.hpp"

#include <limits>
#include <utility>
#include <vector>

namespace released {
using namespace ocellus;

using Indices = std::vector<std::int32_t>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
static_assert(kMaxPoints >= std::size_t{1} << 30);

/// Along x at 0, 1, 3 and 7, and one that is nobody's neighbour.
std::vector<Float3> row_of_points() {
    return {{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {7, 0, 0}, {kInfinity, 0, 0}};
}

void defaults() {
    for (const auto& o : DefaultAnd<NearestOptions>({1, kInfinity, 0, false, false})) {
        CHECK(o.k == 1 && o.max_distance == kInfinity && o.epsilon == 0);
        CHECK(!o.approximate && !o.squared);
    }
    for (const auto& o : DefaultAnd<RadiusOptions>({0, BufferView<float>(), 0, false})) {
        CHECK(o.radius == 0 && o.radii.empty() && o.max_neighbors == 0 && !o.squared);
    }
    for (const auto& o : DefaultAnd<CloudNormalOptions>({16, kInfinity, {0, 0, 0}})) {
        CHECK(o.k == 16 && o.radius == kInfinity && o.viewpoint == std::array<double, 3>{});
    }
}

void points_on_the_host(Queue& queue, const Octree& tree) {
    CHECK(tree.size() == 5 && tree.finite_size() == 4 && tree.memory_bytes() > 0);
    CHECK(tree.origin() == std::array<double, 3>{});
    CHECK(queue.download(tree.points(queue)).at(2).x == 3);

    const auto nearest = [&](const HostPoints& queries) {
        return queue.download(k_nearest(queue, tree, tree.upload(queue, queries)).indices);
    };
    const std::array<float, 7> floats{7, 0, 0, 3, 1, 0, 0};
    const std::array<double, 7> doubles{7, 0, 0, 3, 1, 0, 0};
    CHECK(nearest({floats.data(), 2}) == Indices{3, 2});
    CHECK(nearest({floats.data(), 2, 4 * sizeof(float)}) == Indices{3, 1});
    CHECK(nearest({doubles.data(), 2}) == Indices{3, 2});
    const HostPoints strided(doubles.data(), 2, 32);
    CHECK(nearest(strided) == Indices{3, 1} && strided.data == doubles.data());
    CHECK(strided.size == 2 && strided.stride == 32 && strided.doubles);

    const std::vector<std::array<double, 3>> survey{{5e5, 4e6, 9}, {5e5, 4e6 + 0.001, 9}};
    const Octree shifted(queue, survey);
    CHECK(about(shifted.origin()[1], 4e6, 1000));
    CHECK(queue.download(k_nearest(queue, shifted, shifted.upload(queue, survey)).indices) ==
          Indices{0, 1});
}

void points_on_the_device(Queue& queue, const Octree& tree) {
    const auto nearest = [&](const PointsView& queries) {
        return queue.download(k_nearest(queue, tree, queries).indices);
    };
    const auto threes = queue.upload(row_of_points());
    const auto fours = queue.upload(std::vector<Float4>{{7, 0, 0, 9}, {1, 0, 0, 9}});
    CHECK(nearest(threes) == Indices{0, 1, 2, 3, -1} && nearest(fours) == Indices{3, 1});
    CHECK(nearest(ImageView<Float3>(threes.memory(), {2, 2})) == Indices{0, 1, 2, 3});
    CHECK(nearest(ImageView<Float4>(fours.memory(), {1, 2})) == Indices{3, 1});
    CHECK(nearest({BufferView<float>(fours.memory(), 8), 16}) == Indices{3, 1});
    CHECK(nearest(PointsView(threes).slice(1, 2)) == Indices{1, 2});
    const auto chosen = queue.upload(Indices{3, 0});
    CHECK(nearest(PointsView(threes).select(chosen)) == Indices{3, 0});
    CHECK(PointsView().size() == 0 && Octree(queue, PointsView(fours)).size() == 2);
}

void searches(Queue& queue, const Octree& tree) {
    const auto queries = queue.upload(std::vector<Float3>{{1, 0, 0}, {7, 0, 0}});
    NearestOptions nearest;
    nearest.k = 3;
    nearest.max_distance = 4;
    nearest.squared = true;
    const Neighbors found = k_nearest(queue, tree, queries, nearest, Neighbors{});
    CHECK(queue.download(found.indices) == Indices{1, 0, 2, 3, 2, -1});
    CHECK(queue.download(found.distances) == std::vector<float>{0, 1, 4, 0, 16, kInfinity});

    RadiusOptions options;
    options.radius = 2;
    CHECK(queue.download(radius_count(queue, tree, queries, options)) == Indices{3, 1});
    RadiusNeighbors all = radius_search(queue, tree, queries, options);
    CHECK(queue.download(all.offsets) == std::vector<std::int64_t>{0, 3, 4});
    CHECK(queue.download(all.indices) == Indices{1, 0, 2, 3});
    CHECK(queue.download(all.distances) == std::vector<float>{0, 1, 2, 0});

    std::vector<std::size_t> firsts;
    const RadiusBatchHandler note = [&](std::size_t first_query, const RadiusNeighbors& batch) {
        firsts.push_back(first_query);
        CHECK(queue.download(batch.offsets).at(0) == 0);
    };
    radius_search_in_batches(queue, tree, queries, options, note);
    radius_search_in_batches(queue, tree, queries, options, note, 3);
    CHECK(firsts == std::vector<std::size_t>{0, 0, 1});

    const auto radii = queue.upload(std::vector<float>{1, 6});
    options.radii = radii;
    options.max_neighbors = 1;
    all = radius_search(queue, tree, queries, options, std::move(all));
    CHECK(queue.download(all.indices) == Indices{1, 3});
    CHECK(queue.download(all.counts) == Indices{2, 3});
    CHECK(queue.download(radius_count(queue, tree, queries, options, all.counts)) == Indices{2, 3});
}

void normals_of_a_sheet(Queue& queue) {
    const Octree tree(queue, std::vector<Float3>{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}, {1, 1, 2}});
    CloudNormals found = cloud_normals(queue, tree);
    CHECK(about3(queue.download(found.normals).at(0), {0, 0, -1}));
    CHECK(about(queue.download(found.curvature).at(0), 0));
    CloudNormalOptions options;
    options.viewpoint = {0, 0, 9};
    found = cloud_normals(queue, tree, options, std::move(found));
    CHECK(about3(queue.download(found.normals).at(0), {0, 0, 1}));
}

} // namespace released

int main() {
    ocellus::Queue queue{ocellus::Context()};
    const ocellus::Octree tree(queue, released::row_of_points());
    released::defaults();
    released::points_on_the_host(queue, tree);
    released::points_on_the_device(queue, tree);
    released::searches(queue, tree);
    released::normals_of_a_sheet(queue);
    return released::exit_status();
}
