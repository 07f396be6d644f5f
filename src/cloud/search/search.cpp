// The public searches: their checks, their results, and the two steps of a radius search.
#include "cloud/search/searcher.hpp"
#include "primitives/scan.hpp"
#include "runtime/option_table.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ocellus {
namespace detail {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;

// 1 / (1 + epsilon)^2, raised so that rounding cannot break the promised bound.
float shrink_for(float epsilon) {
    constexpr double kRoundingMargin = 1 + 1e-6;
    const double factor = 1 + static_cast<double>(epsilon);
    return static_cast<float>(std::min(kRoundingMargin / (factor * factor), 1.0));
}

void check(std::string_view operation, const Queue& queue, const Octree& tree,
           const PointsView& queries, const RadiusOptions& options) {
    require_same_context(operation, queue, tree);
    check_options(operation, options);
    require(options.radii.empty() || options.radii.size() == queries.size(), operation,
            "radii must hold one radius for each query");
}

// A radius search in two steps, between which the caller learns how large the result is.
class RadiusSearch {
public:
    RadiusSearch(Queue& queue, const Octree& tree, const PointsView& queries,
                 const RadiusOptions& options)
        : queue_(queue), query_count_(queries.size()), cap_(options.max_neighbors) {
        if (tree.finite_size() > 0 && queries.size() > 0) {
            search_.emplace(queue, tree.body(), queries,
                            options.radii.empty() ? BufferView<float>() : options.radii,
                            OctreeRequest{options.radius, 1, 0, options.max_neighbors,
                                          options.squared ? 1 : 0});
        }
    }

    void count(Buffer<int32_t>& counts) const {
        reuse_or_allocate(queue_, counts, query_count_);
        if (search_) {
            search_->count(counts);
        } else {
            queue_.fill(counts, 0);
        }
    }

    void fill(RadiusNeighbors& result) const {
        reuse_or_allocate(queue_, result.offsets, query_count_ + 1);
        exclusive_scan(queue_, row_lengths(result.counts), result.offsets.view());
        const auto total =
            static_cast<std::size_t>(read_value(queue_, result.offsets, query_count_));
        reuse_or_allocate(queue_, result.indices, total);
        reuse_or_allocate(queue_, result.distances, total);
        if (search_ && total > 0) {
            search_->fill({result.offsets, result.indices, result.distances});
        }
    }

private:
    Buffer<uint32_t> row_lengths(const Buffer<int32_t>& counts) const {
        if (cap_ == 0) {
            return {counts.memory(), counts.size(), counts.owner()};
        }
        auto lengths = queue_.buffer<uint32_t>(query_count_);
        search_program(queue_).launch("cap_counts", items(query_count_), counts,
                                      static_cast<uint32_t>(query_count_), cap_, lengths);
        return lengths;
    }

    Queue& queue_;
    std::size_t query_count_;
    int32_t cap_;
    std::optional<Searcher> search_;
};

// Where the batch that starts at query `first` ends.
std::size_t batch_end(const std::vector<int32_t>& counts, std::size_t first, int cap,
                      std::size_t batch_size) {
    std::size_t end = first;
    for (std::size_t total = 0; end < counts.size(); ++end) {
        total += static_cast<std::size_t>(cap > 0 ? std::min(counts[end], cap) : counts[end]);
        if (total > batch_size && end > first) {
            break;
        }
    }
    return end;
}

} // namespace
} // namespace detail

Neighbors k_nearest(Queue& queue, const Octree& tree, const PointsView& queries,
                    const NearestOptions& options, Neighbors reuse) {
    constexpr std::string_view kName = "k_nearest";
    detail::require_same_context(kName, queue, tree);
    detail::check_options(kName, options);
    const std::size_t entries = queries.size() * static_cast<std::size_t>(options.k);
    detail::reuse_or_allocate(queue, reuse.indices, entries);
    detail::reuse_or_allocate(queue, reuse.distances, entries);
    if (entries == 0 || tree.finite_size() == 0) {
        queue.fill(reuse.indices, -1);
        queue.fill(reuse.distances, std::numeric_limits<float>::infinity());
        return reuse;
    }
    const OctreeRequest request{options.max_distance, detail::shrink_for(options.epsilon),
                                options.approximate ? 1 : 0, options.k, options.squared ? 1 : 0};
    detail::Searcher(queue, tree.body(), queries, {}, request)
        .fill({{}, reuse.indices, reuse.distances});
    return reuse;
}

Buffer<std::int32_t> radius_count(Queue& queue, const Octree& tree, const PointsView& queries,
                                  const RadiusOptions& options, Buffer<std::int32_t> reuse) {
    detail::check("radius_count", queue, tree, queries, options);
    detail::RadiusSearch(queue, tree, queries, options).count(reuse);
    return reuse;
}

RadiusNeighbors radius_search(Queue& queue, const Octree& tree, const PointsView& queries,
                              const RadiusOptions& options, RadiusNeighbors reuse) {
    detail::check("radius_search", queue, tree, queries, options);
    const detail::RadiusSearch search(queue, tree, queries, options);
    search.count(reuse.counts);
    search.fill(reuse);
    return reuse;
}

void radius_search_in_batches(Queue& queue, const Octree& tree, const PointsView& queries,
                              const RadiusOptions& options, const RadiusBatchHandler& handle,
                              std::size_t batch_size) {
    constexpr std::string_view kName = "radius_search_in_batches";
    detail::check(kName, queue, tree, queries, options);
    detail::require(batch_size > 0, kName, "batch_size must be above zero");
    detail::require(handle != nullptr, kName, "the handler is empty");
    const std::vector<std::int32_t> counts =
        queue.download(radius_count(queue, tree, queries, options));
    for (std::size_t first = 0; first < counts.size();) {
        const std::size_t size =
            detail::batch_end(counts, first, options.max_neighbors, batch_size) - first;
        RadiusOptions part = options;
        if (!options.radii.empty()) {
            part.radii = options.radii.slice(first, size);
        }
        RadiusNeighbors batch;
        batch.counts = queue.upload(&counts[first], size);
        detail::RadiusSearch(queue, tree, queries.slice(first, size), part).fill(batch);
        handle(first, batch);
        first += size;
    }
}

} // namespace ocellus
