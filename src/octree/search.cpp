// Orders the queries, picks the kernel for the length of their rows, and launches it.
#include "octree/body.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ocellus {
namespace detail {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;

// Small groups retire early when their queries are easy, and suit the sorting of short rows.
constexpr int kGroupSize = 64;

Program general_program(Queue& queue) {
    const bool on_cpu = shape(queue) == Shape::Cpu;
    return {queue, on_cpu ? "octree/search_cpu.cl" : "octree/search_gpu.cl", {}, kGroupSize};
}

// Rows of `OctreeRequest::row_length`, or with offsets, rows of at most that length (0: any).
struct Rows {
    Buffer<int64_t> offsets;
    Buffer<int32_t> indices;
    Buffer<float> distances;
};

// One set of queries against a tree that holds points.
class Search {
public:
    Search(Queue& queue, const OctreeBody& tree, const PointsView& queries,
           const BufferView<float>& radii, const OctreeRequest& request)
        : queue_(queue), tree_(tree), queries_(queries), radii_(radii), request_(request),
          count_(queries_.layout.count), on_cpu_(shape(queue) == Shape::Cpu) {
        order_queries();
    }

    void count(const Buffer<int32_t>& counts) const {
        launch(general_program(queue_), "count_neighbors", 1, counts);
    }

    void fill(const Rows& rows) const {
        constexpr int kMaxInRegisters = 64;
        constexpr int kLeastCapacity = 8; // each capacity is a program to compile
        const std::size_t mean_length = ceil_div(rows.indices.size(), count_);
        const auto run = [&](const Program& program, std::string_view kernel) {
            launch(program, kernel, mean_length, rows.offsets, rows.indices, rows.distances);
        };
        const int longest = request_.row_length;
        if (on_cpu_) {

            run(general_program(queue_), "find_nearest");
        } else if (longest > 0 && longest <= kMaxInRegisters) {
            const int capacity =
                longest == 1 ? 1 : std::max(1 << bits_for(longest), kLeastCapacity);
            run(Program(queue_, "octree/nearest_gpu.cl", {{"CAPACITY", capacity}}, kGroupSize),
                "find_nearest");
        } else {
            run(general_program(queue_), longest == 0 ? "collect_all" : "collect_nearest");
            sort_rows(rows, mean_length);
        }
    }

private:
    // Bounds the work in one launch, so that no display watchdog ends it.
    uint32_t queries_per_launch(std::size_t row_length) const {
        constexpr std::size_t kResultsPerUnit = std::size_t{1} << 20;
        constexpr std::size_t kCostOfWalk = 16; // in results
        const auto units = static_cast<std::size_t>(tuning(queue_).compute_units);
        const std::size_t queries = units * kResultsPerUnit / (row_length + kCostOfWalk);
        return static_cast<uint32_t>(std::clamp<std::size_t>(queries, 1, count_));
    }

    template <class... Results>
    void launch(const Program& program, std::string_view kernel, std::size_t row_length,
                const Results&... results) const {

        const uint32_t step = queries_per_launch(row_length);
        for (uint32_t begin = 0; begin < count_; begin += step) {
            const uint32_t size = std::min(step, count_ - begin);
            program.launch(kernel,
                           on_cpu_ ? tasks(ceil_div(size, OCTREE_TASK_QUERIES)) : items(size),
                           tree_.planes, tree_.plane_size, tree_.nodes, tree_.root, queries_.rows,
                           queries_.selection, queries_.layout, order_, begin, begin + size, radii_,
                           request_, results...);
        }
    }

    void sort_rows(const Rows& rows, std::size_t mean_length) const {
        constexpr uint32_t kGroupsPerUnit = 64;
        const uint32_t most = kGroupsPerUnit * static_cast<uint32_t>(tuning(queue_).compute_units);
        const uint32_t step = queries_per_launch(mean_length);
        for (uint32_t begin = 0; begin < count_; begin += step) {
            const uint32_t size = std::min(step, count_ - begin);
            for (const char* kernel : {"sort_short_rows", "sort_long_rows"}) {
                general_program(queue_).launch(kernel, groups(std::min(size, most)), begin,
                                               begin + size, request_, rows.offsets, rows.indices,
                                               rows.distances);
            }
        }
    }

    // Queries that follow each other should read the same leaves. The outermost grid tells which
    // do, unless most leaves lie within its cells; then each query descends to find out.
    void order_queries() {
        // A GPU serves this many queries at once, in less time than the sort's launches take.
        constexpr uint32_t kUnsortedPerUnit = 1024;
        constexpr int kBitsPerPass = 8;
        constexpr int kBitsWithinLeaf = 4;
        if (count_ < kUnsortedPerUnit * static_cast<uint32_t>(tuning(queue_).compute_units)) {
            return;
        }
        if (tree_.leaf_depth < OCTREE_CODE_BITS) {
            const int bits = std::min(round_up(tree_.leaf_depth, kBitsPerPass), OCTREE_CODE_BITS);
            const BitRange leading{OCTREE_CODE_BITS - bits, OCTREE_CODE_BITS};
            order_ = sort_pairs(queue_, morton_codes(queue_, tree_, queries_), {}, leading).values;
        } else {
            const auto places = queue_.buffer<uint32_t>(count_);
            launch(general_program(queue_), "locate_queries", 0, places);
            const int bits = std::max(bits_for(tree_.finite_size), kBitsWithinLeaf);
            order_ = sort_pairs(queue_, places, {}, {kBitsWithinLeaf, bits}).values;
        }
    }

    Queue& queue_;
    const OctreeBody& tree_;
    PointSource queries_;
    BufferView<float> radii_;
    OctreeRequest request_;
    uint32_t count_;
    bool on_cpu_;
    Buffer<uint32_t> order_;
};

// 1 / (1 + epsilon)^2, raised so that rounding cannot break the promised bound.
float shrink_for(float epsilon) {
    constexpr double kRoundingMargin = 1 + 1e-6;
    const double factor = 1 + static_cast<double>(epsilon);
    return static_cast<float>(std::min(kRoundingMargin / (factor * factor), 1.0));
}

void check(std::string_view operation, const Queue& queue, const Octree& tree,
           const PointsView& queries, const RadiusOptions& options) {
    require_same_context(operation, queue, tree);
    require_between(operation, "radius", options.radius, 0, HUGE_VAL);
    require_between(operation, "max_neighbors", options.max_neighbors, 0, INT32_MAX);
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
        general_program(queue_).launch("cap_counts", items(query_count_), counts,
                                       static_cast<uint32_t>(query_count_), cap_, lengths);
        return lengths;
    }

    Queue& queue_;
    std::size_t query_count_;
    int32_t cap_;
    std::optional<Search> search_;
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
    constexpr double kMaxEpsilon = 1e6;
    detail::require_same_context(kName, queue, tree);
    detail::require_between(kName, "k", options.k, 1, kMaxPoints);
    detail::require_between(kName, "max_distance", options.max_distance, 0, HUGE_VAL);
    detail::require_between(kName, "epsilon", options.epsilon, 0, kMaxEpsilon);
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
    detail::Search(queue, tree.body(), queries, {}, request)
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
