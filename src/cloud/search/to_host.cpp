// Searches whose results are gathered on the host, one batch after another.

#include "runtime/operation.hpp"
#include "runtime/option_table.hpp"

#include <ocellus/binding.hpp>

#include <algorithm>

namespace ocellus::detail {
namespace {

void make_room(std::string_view operation, HostNeighbors& found, std::size_t total, int limit) {
    if (limit != 0 && total > static_cast<std::size_t>(limit)) {
        refuse(operation, "the result would hold " + std::to_string(total) +
                              " neighbours, past the limit of " + std::to_string(limit));
    }
    found.indices.resize(total);
    found.distances.resize(total);
}

template <class Batch>
void store(Queue& queue, const Batch& batch, HostNeighbors& found, std::size_t start) {
    queue.download(batch.indices, found.indices.data() + start);
    queue.download(batch.distances, found.distances.data() + start);
}

} // namespace

OptionTable option_table(BatchOptions& options) {
    return {
        OptionInfo("batch_size", &options.batch_size, "The most neighbours on the device at once")
            .range(1),
        OptionInfo("max_total", &options.max_total, "Refuse a result of more neighbours")
            .range(1)
            .or_zero(),
    };
}

HostNeighbors k_nearest_to_host(Queue& queue, const Octree& tree, const PointsView& queries,
                                const NearestOptions& options, const BatchOptions& batches) {
    constexpr std::string_view kName = "k_nearest";
    check_options(kName, options);
    check_options(kName, batches);
    const auto k = static_cast<std::size_t>(options.k);
    HostNeighbors found;
    make_room(kName, found, queries.size() * k, batches.max_total);
    const auto step = static_cast<std::size_t>(batches.batch_size / options.k);
    in_parts(queries.size(), step, [&](std::size_t first, std::size_t count) {
        store(queue, k_nearest(queue, tree, queries.slice(first, count), options), found,
              first * k);
    });
    return found;
}

HostNeighbors radius_search_to_host(Queue& queue, const Octree& tree, const PointsView& queries,
                                    const RadiusOptions& options, const BatchOptions& batches) {
    constexpr std::string_view kName = "radius_search";
    check_options(kName, batches);
    HostNeighbors found;
    found.counts = queue.download(radius_count(queue, tree, queries, options));
    const int cap = options.max_neighbors > 0 ? options.max_neighbors : INT32_MAX;
    found.offsets = {0};
    for (const std::int32_t count : found.counts) {
        found.offsets.push_back(found.offsets.back() + std::min(count, cap));
    }
    make_room(kName, found, static_cast<std::size_t>(found.offsets.back()), batches.max_total);
    const auto store_batch = [&](std::size_t first, const RadiusNeighbors& batch) {
        store(queue, batch, found, static_cast<std::size_t>(found.offsets[first]));
    };
    radius_search_in_batches(queue, tree, queries, options, store_batch,
                             static_cast<std::size_t>(batches.batch_size));
    return found;
}

} // namespace ocellus::detail
