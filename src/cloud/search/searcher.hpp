#pragma once

// Launches the searches of one set of queries.

#include "cloud/octree/body.hpp"

namespace ocellus::detail {

/// Rows of `OctreeRequest::row_length`, or with offsets, rows of at most that length (0: any).
struct NeighborRows {
    Buffer<std::int64_t> offsets;
    Buffer<std::int32_t> indices;
    Buffer<float> distances;
};

/// The program with all search kernels but the GPU's for short rows.
Program search_program(Queue& queue);

/// Sorts and reports the rows of `count` queries that a GPU has collected: those in `numbers`, or
/// without it, all. Waits if rows may be long.
void sort_rows(Queue& queue, const NeighborRows& rows, const OctreeRequest& request,
               const Buffer<std::uint32_t>& numbers, std::uint32_t count,
               const SearchLimits& limits);

/// The queries that kernels list for later launches.
class Postponed {
public:
    Postponed(Queue& queue, std::uint32_t capacity);

    const Buffer<std::uint32_t>& list() const { return list_; }
    /// Waits.
    std::uint32_t count() const { return read_value(queue_, list_, kOctreePostponedCount); }
    /// Waits, and returns the numbers in no particular order.
    Buffer<std::uint32_t> numbers() const;

private:
    Queue& queue_;
    Buffer<std::uint32_t> list_;
};

/// At least one query against a tree that holds points. On a GPU, count and fill wait to learn
/// which queries need more launches.
class Searcher {
public:
    /// Queries that are a stretch of the tree's own points need no sorting.
    enum class Order { Any, ByPlace };

    Searcher(Queue& queue, const OctreeBody& tree, const PointsView& queries,
             const BufferView<float>& radii, const OctreeRequest& request,
             Order order = Order::Any);

    void count(const Buffer<std::int32_t>& counts) const;
    void fill(const NeighborRows& rows) const;

private:
    /// The queries order[begin] to order[end - 1]; without an order, begin to end - 1.
    struct Turns {
        Buffer<std::uint32_t> order;
        std::uint32_t begin;
        std::uint32_t end;
    };

    template <class... Rest>
    void launch(const Program& program, std::string_view kernel, const Turns& turns,
                const Rest&... rest) const;
    template <class... Rest>
    void launch_all(const Program& program, std::string_view kernel, const Rest&... rest) const;
    template <class... Results>
    void run_on_gpu(std::string_view kernel, const Results&... results) const;
    template <class... Results>
    void finish_in_turns(std::string_view kernel, const Buffer<std::uint32_t>& numbers,
                         const Results&... results) const;
    bool suits_teams() const;
    void fill_from_registers(const NeighborRows& rows) const;
    Buffer<std::uint32_t> order_queries() const;
    Buffer<std::uint32_t> order_by_counting(int cell_bits) const;

    Queue& queue_;
    const OctreeBody& tree_;
    PointSource queries_;
    BufferView<float> radii_;
    OctreeRequest request_;
    std::uint32_t count_;
    bool on_cpu_;
    Buffer<std::uint32_t> order_;
};

} // namespace ocellus::detail
