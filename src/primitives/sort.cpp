#include "primitives/sort.hpp"

#include "primitives/sort.h"

#include <algorithm>
#include <limits>

namespace ocellus::detail {
namespace {

using std::uint32_t;

template <class Key> Program sort_program(Queue& queue) {
    return {queue, "primitives/sort_*.cl", {{"Key", opencl_type_name<Key>()}}};
}

// Moves the pairs into the order of one digit.
template <class Key>
void gpu_pass(Queue& queue, const SortedPairs<Key>& from, BitRange digit,
              const SortedPairs<Key>& to) {
    constexpr std::size_t kDigits = 1 << kSortGpuDigitBits;
    const Program program = sort_program<Key>(queue);
    const auto count = static_cast<uint32_t>(from.keys.size());
    const uint32_t tiles = ceil_div(count, kSortTile);
    const uint32_t mask = (1U << (digit.end - digit.begin)) - 1;
    const auto counts = queue.buffer<uint32_t>(kDigits * tiles);
    const auto totals = tiles > 1 ? queue.buffer<uint32_t>(kDigits) : counts;
    program.launch("count_digits", groups(tiles), from.keys, count, digit.begin, mask, counts);
    if (tiles > 1) {
        program.launch("scan_digit_counts", groups(mask + 1), counts, tiles, totals);
    }
    program.launch("move_pairs", groups(tiles), from.keys, from.values, count, digit.begin, mask,
                   counts, totals, to.keys, to.values);
}

template <class Key>
void cpu_pass(Queue& queue, const SortedPairs<Key>& from, BitRange digit,
              const SortedPairs<Key>& to) {
    using namespace tuning_table;
    const Program program = sort_program<Key>(queue);
    const auto count = static_cast<uint32_t>(from.keys.size());
    const auto wished_tasks =
        static_cast<uint32_t>(kSortTasksPerUnit * tuning(queue).compute_units);
    const uint32_t parts =
        std::min({ceil_div(count, kLeastKeysPerTask), wished_tasks, uint32_t{kMostSortTasks}});
    const uint32_t mask = (1U << (digit.end - digit.begin)) - 1;
    const auto counts = queue.buffer<uint32_t>(std::size_t{parts} * (mask + 1));
    program.launch("count_digits", tasks(parts), from.keys, count, digit.begin, mask, counts);
    program.launch("move_pairs", tasks(parts), from.keys, from.values, count, digit.begin, mask,
                   counts, to.keys, to.values);
}

} // namespace

template <class Key>
SortedPairs<Key> sort_pairs(Queue& queue, const Buffer<Key>& keys, const Buffer<uint32_t>& values,
                            BitRange bits) {
    const std::size_t count = keys.size();
    require(values.empty() || values.size() == count, "sort", "keys and values differ in number");
    require(count <= std::numeric_limits<std::int32_t>::max(), "sort", "there are too many keys");
    require_between("sort", "bits.end", bits.end, 0, std::numeric_limits<Key>::digits);
    require_between("sort", "bits.begin", bits.begin, 0, bits.end);
    if (count == 0) {
        return {};
    }
    const int digit_bits = on_cpu(queue) ? int{kSortCpuDigitBits} : int{kSortGpuDigitBits};
    SortedPairs<Key> pairs{keys, values.empty() ? Buffer<uint32_t>() : values};
    for (int passes = std::max(ceil_div(bits.end - bits.begin, digit_bits), 1); passes > 0;
         --passes) {
        const BitRange digit{bits.begin, bits.begin + ceil_div(bits.end - bits.begin, passes)};
        SortedPairs<Key> moved{queue.buffer<Key>(count), queue.buffer<uint32_t>(count)};
        (on_cpu(queue) ? cpu_pass<Key> : gpu_pass<Key>)(queue, pairs, digit, moved);
        pairs = std::move(moved);
        bits.begin = digit.end;
    }
    return pairs;
}

template SortedPairs<uint32_t> sort_pairs(Queue&, const Buffer<uint32_t>&, const Buffer<uint32_t>&,
                                          BitRange);
template SortedPairs<std::uint64_t> sort_pairs(Queue&, const Buffer<std::uint64_t>&,
                                               const Buffer<uint32_t>&, BitRange);

} // namespace ocellus::detail
