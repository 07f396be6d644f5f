// Sorts the rows that a GPU has collected, in launches of bounded work.
#include "cloud/search/searcher.hpp"
#include "primitives/sort.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

using std::uint32_t;

void sort_huge_row(Queue& queue, const NeighborRows& rows, const OctreeRequest& request,
                   uint32_t number, std::size_t length) {
    const Program program = search_program(queue);
    const auto keys = queue.buffer<std::uint64_t>(length);
    program.launch("pack_row", items(length), number, request, rows.offsets, rows.indices,
                   rows.distances, keys);
    program.launch("report_keys", items(length), number, request, rows.offsets, rows.indices,
                   rows.distances, sort_pairs(queue, keys).keys);
}

void sort_long_rows(Queue& queue, const NeighborRows& rows, const OctreeRequest& request,
                    const Buffer<uint32_t>& numbers, const SearchLimits& limits) {
    const std::vector<std::int64_t> offsets = queue.download(rows.offsets);
    std::vector<uint32_t> batch;
    std::size_t entries = 0;
    const auto sort_batch = [&] {
        const auto size = static_cast<uint32_t>(batch.size());
        search_program(queue).launch("sort_long_rows", groups(size), queue.upload(batch), 0U, size,
                                     request, rows.offsets, rows.indices, rows.distances);
        batch.clear();
        entries = 0;
    };
    for (const uint32_t number : queue.download(numbers)) {
        const auto length = static_cast<std::size_t>(
            offsets.empty() ? request.row_length : offsets[number + 1] - offsets[number]);
        if (length > limits.group_row) {
            sort_huge_row(queue, rows, request, number, length);
            continue;
        }
        batch.push_back(number);
        entries += length;
        if (entries >= per_launch(queue, limits.sorted_entries)) {
            sort_batch();
        }
    }
    sort_batch();
}

} // namespace

void sort_rows(Queue& queue, const NeighborRows& rows, const OctreeRequest& request,
               const Buffer<uint32_t>& numbers, uint32_t count, const SearchLimits& limits) {
    const Postponed long_rows(queue, count);
    const uint32_t step = per_launch(queue, limits.first_queries);
    for (uint32_t begin = 0; begin < count; begin += step) {
        const uint32_t size = std::min(step, count - begin);
        search_program(queue).launch(
            "sort_short_rows",
            groups(std::min(size, per_launch(queue, tuning_table::kRowSortersPerUnit))), numbers,
            begin, begin + size, request, rows.offsets, rows.indices, rows.distances,
            long_rows.list());
    }
    if (request.row_length > 0 && request.row_length <= kOctreeShortRow) {
        return;
    }
    if (const auto left = long_rows.numbers(); !left.empty()) {
        sort_long_rows(queue, rows, request, left, limits);
    }
}

} // namespace ocellus::detail
