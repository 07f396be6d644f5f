// Orders the queries, picks the kernel for the length of their rows, and launches it.
#include "cloud/search/searcher.hpp"

#include "primitives/scan.hpp"
#include "primitives/sort.h"
#include "primitives/sort.hpp"
#include "runtime/interruptible.hpp"

#include <algorithm>

namespace ocellus::detail {
namespace {

using std::int32_t;
using std::uint32_t;

} // namespace

Program search_program(Queue& queue) {
    return {queue, "cloud/search/search_*.cl"};
}

Postponed::Postponed(Queue& queue, uint32_t capacity)
    : queue_(queue), list_(queue.buffer<uint32_t>(capacity + kOctreePostponedList)) {
    queue.fill(list_.slice(0, kOctreePostponedList), 0);
}

Buffer<uint32_t> Postponed::numbers() const {
    auto numbers = queue_.buffer<uint32_t>(count());
    queue_.copy(list_.slice(kOctreePostponedList, numbers.size()), numbers.view());
    return numbers;
}

template <class... Rest>
void Searcher::launch(const Program& program, std::string_view kernel, const Turns& turns,
                      const Rest&... rest) const {
    const std::size_t size = turns.end - turns.begin;
    const Range range = on_cpu_ ? tasks(ceil_div(size, kOctreeTaskQueries))
                                : groups(ceil_div(size, program.group_size()));
    program.launch(kernel, range, tree_.planes, tree_.plane_size, tree_.nodes, tree_.root,
                   queries_.rows, queries_.selection, queries_.layout, turns.order, turns.begin,
                   turns.end, radii_, request_, rest...);
}

template <class... Rest>
void Searcher::launch_all(const Program& program, std::string_view kernel,
                          const Rest&... rest) const {
    // A CPU has no watchdog, but POCL compiles a kernel again for a grid wider than 65535.
    constexpr std::size_t kCpuTasks = 1 << 15;
    for (uint32_t begin = 0, step = 0; begin < count_; begin += step) {
        step = on_cpu_ ? kOctreeTaskQueries *
                             interruptible_tasks(queue_, step / kOctreeTaskQueries, kCpuTasks)
                       : per_launch(queue_, tree_.limits.first_queries);
        launch(program, kernel, {order_, begin, std::min(begin + step, count_)}, rest...);
    }
}

template <class... Results>
void Searcher::run_on_gpu(std::string_view kernel, const Results&... results) const {
    const Postponed postponed(queue_, count_);
    launch_all(search_program(queue_), kernel, tree_.limits.first_steps, postponed.list(),
               Buffer<OctreeProgress>(), false, results...);
    finish_in_turns(kernel, postponed.numbers(), results...);
}

// A few queries at a time get as many launches as they need.
template <class... Results>
void Searcher::finish_in_turns(std::string_view kernel, const Buffer<uint32_t>& numbers,
                               const Results&... results) const {
    const auto count = static_cast<uint32_t>(numbers.size());
    const uint32_t step = per_launch(queue_, tree_.limits.later_queries);
    for (uint32_t begin = 0; begin < count; begin += step) {
        const uint32_t size = std::min(step, count - begin);
        const auto saved = queue_.buffer<OctreeProgress>(size);
        for (bool resumes = false;; resumes = true) {
            const Postponed unfinished(queue_, size);
            launch(search_program(queue_), kernel, {numbers, begin, begin + size},
                   tree_.limits.later_steps, unfinished.list(), saved, resumes, results...);
            if (unfinished.count() == 0) {
                break;
            }
        }
    }
}

Searcher::Searcher(Queue& queue, const OctreeBody& tree, const PointsView& queries,
                   const BufferView<float>& radii, const OctreeRequest& request, Order order)
    : queue_(queue), tree_(tree), queries_(queries), radii_(radii), request_(request),
      count_(queries_.layout.count), on_cpu_(on_cpu(queue)) {
    if (order == Order::Any) {
        order_ = order_queries();
    }
}

void Searcher::count(const Buffer<int32_t>& counts) const {
    if (on_cpu_) {
        launch_all(search_program(queue_), "count_neighbors", counts);
    } else {
        run_on_gpu("count_neighbors", counts);
    }
}

void Searcher::fill(const NeighborRows& rows) const {
    const int longest = request_.row_length;
    if (on_cpu_) {
        launch_all(search_program(queue_), "find_nearest", rows.offsets, rows.indices,
                   rows.distances);
    } else if (longest > 0 && longest <= tuning(queue_).most_neighbors_in_registers) {
        fill_from_registers(rows);
    } else {
        run_on_gpu(longest == 0 ? "collect_all" : "collect_nearest", rows.offsets, rows.indices,
                   rows.distances);
        sort_rows(queue_, rows, request_, {}, count_, tree_.limits);
    }
}

// Teams pay where queries lie about as close as points, and are so many that the slowest sub-group
// does not set the time. What an inexact search returns depends on the order of the lone walk.
bool Searcher::suits_teams() const {
    constexpr uint32_t kMostPointsPerQuery = 4;
    constexpr uint32_t kLeastRounds = 4;
    const bool exact = request_.shrink == 1 && request_.descend_once == 0;
    return exact && !tree_.crowded && count_ >= tree_.finite_size / kMostPointsPerQuery &&
           count_ >= per_launch(queue_, kLeastRounds * tree_.limits.unsorted_queries);
}

void Searcher::fill_from_registers(const NeighborRows& rows) const {
    constexpr int kLeastCapacity = 8; // each capacity is a program to compile
    const int longest = request_.row_length;
    const int capacity = longest == 1 ? 1 : std::max(1 << bits_for(longest), kLeastCapacity);
    const Postponed postponed(queue_, count_);
    const OctreeAllowance allowance{tree_.limits.first_steps, tree_.limits.later_steps,
                                    per_launch(queue_, tree_.limits.extended_queries)};
    launch_all(Program(queue_, "cloud/search/nearest_gpu.cl", {{"CAPACITY", capacity}}),
               "find_nearest", suits_teams(), static_cast<int32_t>(tree_.finite_size), allowance,
               postponed.list(), rows.offsets, rows.indices, rows.distances);
    if (const auto numbers = postponed.numbers(); !numbers.empty()) {
        finish_in_turns("collect_nearest", numbers, rows.offsets, rows.indices, rows.distances);
        sort_rows(queue_, rows, request_, numbers, static_cast<uint32_t>(numbers.size()),
                  tree_.limits);
    }
}

Buffer<uint32_t> Searcher::order_by_counting(int cell_bits) const {
    const Program program(queue_, "cloud/search/order_gpu.cl");
    const auto cells = zeros<uint32_t>(queue_, std::size_t{1} << cell_bits);
    const auto ranks = queue_.buffer<std::uint64_t>(count_);
    auto order = queue_.buffer<uint32_t>(count_);
    program.launch("count_in_cells", items(count_), queries_.rows, queries_.selection,
                   queries_.layout, tree_.bounds, cell_bits, cells, ranks);
    exclusive_scan(queue_, cells, cells.view());
    program.launch("place_in_cells", items(count_), ranks, count_, cells, order);
    return order;
}

// Queries that follow each other should read the same leaves. The outermost grid tells which do,
// unless most leaves lie within its cells; then each query descends to find out.
Buffer<uint32_t> Searcher::order_queries() const {
    constexpr int kBitsPerPass = 8;
    constexpr int kBitsWithinLeaf = 4;
    constexpr int kBitsBelowLeaf = 3;
    constexpr int kFinerBits = 2; // where the table stays small
    // Queries of one cell wait for each other's atomics, so they must be few, and so must all.
    constexpr int kMostSpareBits = 5;
    constexpr uint32_t kMostCounted = 1U << 24;
    if (count_ < per_launch(queue_, tree_.limits.unsorted_queries)) {
        return {};
    }
    const int cell_bits = tree_.leaf_depth + kBitsBelowLeaf;
    const int spare_bits = bits_for(count_) - cell_bits;
    if (!on_cpu_ && count_ <= kMostCounted && spare_bits >= -1 && spare_bits <= kMostSpareBits) {
        return order_by_counting(cell_bits + std::min(spare_bits + 1, kFinerBits));
    }
    if (tree_.leaf_depth < kOctreeCodeBits) {
        int bits = std::min<int>(round_up(tree_.leaf_depth, kBitsPerPass), kOctreeCodeBits);
        if (on_cpu_ && bits == 3 * kBitsPerPass) {
            bits = 2 * kSortCpuDigitBits; // the last two bits are not worth a third pass
        }
        const BitRange leading{kOctreeCodeBits - bits, kOctreeCodeBits};
        return sort_pairs(queue_, morton_codes(queue_, tree_, queries_), {}, leading).values;
    }
    const auto places = queue_.buffer<uint32_t>(count_);
    launch_all(search_program(queue_), "locate_queries", places);
    const int bits = std::max(bits_for(tree_.finite_size), kBitsWithinLeaf);
    return sort_pairs(queue_, places, {}, {kBitsWithinLeaf, bits}).values;
}

} // namespace ocellus::detail
