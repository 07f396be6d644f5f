#include "cloud/search/neighborhoods.hpp"

#include "cloud/search/searcher.hpp"

namespace ocellus::detail {

void for_each_neighborhood(Queue& queue, const OctreeBody& tree, int k, std::size_t batch_bytes,
                           const NeighborhoodHandler& handle) {
    constexpr std::size_t kNeighborBytes = sizeof(std::int32_t) + sizeof(float);
    constexpr std::size_t kLeastBatchBytes = std::size_t{1} << 20; // spares small clouds launches
    const Buffer<Float3> points = points_by_place(queue, tree);
    const auto row_length = static_cast<std::size_t>(k);
    const std::size_t batches = ceil_div(points.size() * row_length * kNeighborBytes,
                                         std::max(points.size() * batch_bytes, kLeastBatchBytes));
    const std::size_t most = ceil_div(points.size(), std::max<std::size_t>(batches, 1));
    const Neighbors rows{queue.buffer<std::int32_t>(most * row_length),
                         queue.buffer<float>(most * row_length)};
    const OctreeRequest request{std::numeric_limits<float>::infinity(), 1, 0, k, 0};
    in_parts(points.size(), most, [&](int first, std::size_t count) {
        const auto queries = PointsView(points).slice(static_cast<std::size_t>(first), count);
        Searcher(queue, tree, queries, {}, request, Searcher::Order::ByPlace)
            .fill({{}, rows.indices, rows.distances});
        handle(first, static_cast<int>(count), rows);
    });
}

Buffer<std::uint8_t> mark_dense(Queue& queue, const OctreeBody& tree, float radius, int count) {
    auto dense = queue.buffer<std::uint8_t>(tree.finite_size);
    if (count <= 1) {
        queue.fill(dense, 1);
        return dense;
    }
    launch_walks(queue, Program(queue, "cloud/search/density.cl"), "mark_dense", tree, dense.size(),
                 static_cast<int>(tree.finite_size), radius, count, dense);
    return dense;
}

} // namespace ocellus::detail
