#pragma once

// The octree's peer on a CPU: nanoflann, with its queries spread over all cores.

#include "scenes/clouds.hpp"

#include <memory>

namespace ocellus::bench {

class KdTree {
public:
    /// Queries that follow each other in space keep the tree in the cache. Sorting them is timed.
    enum class Order { Given, Morton };

    /// Whether nanoflann was found. If not, the constructor throws.
    static bool available();

    /// `points` must be finite and outlive the tree.
    explicit KdTree(const scenes::Points& points);

    /// Fills `result` with k entries for each query.
    void nearest(const scenes::Points& queries, std::size_t k, scenes::NeighborTable& result,
                 Order order = Order::Given) const;
    /// Finds and sorts each query's neighbours, and returns how many there are in all.
    std::size_t within(const scenes::Points& queries, float radius,
                       Order order = Order::Given) const;

private:
    struct Body;
    std::shared_ptr<const Body> body_;
};

} // namespace ocellus::bench
